//! From a search's statistics to a move: above all, when to pass.
//!
//! Rollouts and networks always leave some hope and some fear, so the tree alone would never stop
//! playing. At the end of a game, each move is therefore compared with the count as the board stands.

use super::{Candidate, outcome};
use crate::board::{Bitboard, Board, Move, POINTS, Point};
use crate::game::{Count, Game, Rules};
use crate::judge;
use crate::tactics::{after, is_sound};

/// The expected ownership of a point that is likely to be the mover's, and of one that is sure to.
pub const LIKELY: f32 = 0.5;
const SURE: f32 = 0.8;
/// A group with no more liberties may need a protective move once its neutral points are filled.
const FEW_LIBERTIES: u32 = 4;

/// What a move gains over a pass, in points or else in win rate. A small gain is more than noise,
/// and a large one is worth a stone inside the mover's own territory.
pub const SMALL_GAIN: Gain = Gain { points: 0.4, win_rate: 0.05 };
const LARGE_GAIN: Gain = Gain { points: 1.5, win_rate: 0.1 };
/// Win rates: above the first there is hope, and under the second a won count is not risked.
pub const HOPEFUL: f32 = 0.1;
const SAFE: f32 = 0.8;
/// The best move has at most this many times the visits of one whose figures can be trusted.
pub const MAX_VISIT_RATIO: u32 = 8;

pub struct Gain {
    points: f32,
    pub win_rate: f32,
}

/// A game with more points in doubt than this is not near its end.
const MAX_CONTESTED: u32 = 14;

/// A player who has placed fewer stones than this, with more room than this in one piece, has not
/// yet tried to live.
const FIRST_STONES: u32 = 10;
const OPEN_ROOM: u32 = 2 * POINTS as u32 / 3;

/// Each point's expected owner, from -1 (the opponent) to 1 (the mover).
pub struct Ownership(pub [f32; POINTS]);

impl Ownership {
    fn above(&self, share: f32) -> Bitboard {
        Point::all().filter(|point| self.0[point.index()] > share).collect()
    }

    /// The count if each group goes to the side that is expected to own its points.
    pub fn count(&self, board: &Board, rules: &Rules) -> Count {
        let share =
            |group: Bitboard| group.into_iter().map(|point| self.0[point.index()]).sum::<f32>();
        let (ours, theirs) = (board.stones(board.to_play()), board.stones(!board.to_play()));
        let dead = ours
            .parts()
            .filter(|&group| share(group) < 0.0)
            .chain(theirs.parts().filter(|&group| share(group) > 0.0));
        judge::count_with(board, rules, dead.filter(|_| rules.remove_dead).collect())
    }

    pub fn is_near_the_end(&self) -> bool {
        (self.above(-LIKELY) - self.above(LIKELY)).len() <= MAX_CONTESTED
    }
}

/// The moves that finish a game cleanly, though each may gain nothing.
#[derive(Clone, Copy, Default)]
pub struct Cleanup {
    /// They claim what the search expects to own and the count does not give: they close a border,
    /// or capture stones that the count takes for alive.
    claims: Bitboard,
    /// They settle a question: a last ko, a group in doubt, or a neutral point whose filling may
    /// call for a protective move.
    questions: Bitboard,
}

impl Cleanup {
    pub fn new(board: &Board, count: &Count, ownership: &Ownership) -> Cleanup {
        let (us, neutral) = (board.to_play(), count.neutral());
        let hopeless = !ownership.above(-SURE);
        let between = count.living[0].neighbors() & count.living[1].neighbors();
        let unclaimed = neutral.connected_to((neutral - between) & ownership.above(LIKELY));
        let uncaptured = board.liberties(count.living[!us] & ownership.above(SURE));

        let living = count.living[0] | count.living[1];
        let groups = count.living.into_iter().flat_map(Bitboard::parts);
        let short: Bitboard =
            groups.filter(|&group| board.liberties(group).len() <= FEW_LIBERTIES).collect();
        let in_doubt = (board.occupied() - ownership.above(SURE) - hopeless).neighbors();
        let open = neutral.connected_to(neutral - between) - hopeless;
        let questions = board.liberties(living & board.in_atari())
            | (neutral & short.neighbors())
            | open
            | (in_doubt - count.territory[us] - hopeless);
        let is_safe = |&point: &Point| {
            is_sound(board, point)
                && (after(board, us, point).1.has_several()
                    || point.neighbors().meets(board.in_atari()))
        };
        Cleanup {
            claims: (unclaimed | uncaptured) & ownership.above(-LIKELY),
            questions: (questions & board.legal_points()).into_iter().filter(is_safe).collect(),
        }
    }

    pub fn all(self) -> Bitboard {
        self.claims | self.questions
    }
}

/// `candidates` are in the search's order of preference, and include the pass. `count` gives the count
/// as the board stands, which is slow and seldom needed.
pub fn decide(
    game: &Game,
    rules: &Rules,
    count: impl Fn() -> Count,
    candidates: &[Candidate],
    ownership: &Ownership,
    is_late: bool,
) -> Move {
    let stones =
        || candidates.iter().filter_map(|candidate| Some((candidate.mv.point()?, candidate)));
    let Some((_, best)) = stones().next() else { return Move::PASS };
    let (board, ends_the_game) = (&game.board, game.passes > 0);
    let us = board.to_play();
    // Against a high handicap a search gives the whole board away from the first move.
    if !ends_the_game && (!is_late || (best.win_rate < 0.5 && has_only_begun(board))) {
        return best.mv;
    }

    let count = count();
    let counted = count.margin_for(us, board, rules);
    if ends_the_game && counted > 0.0 && best.win_rate < SAFE {
        return Move::PASS;
    } else if !is_late {
        return best.mv;
    }
    let pass =
        candidates.iter().find(|candidate| candidate.mv == Move::PASS).expect("a pass is legal");
    let (ours, theirs) = (ownership.above(LIKELY), !ownership.above(-LIKELY));
    let gains = |&(point, candidate): &(Point, &Candidate)| {
        let makes = |Gain { points, win_rate }| {
            candidate.margin - pass.margin > points || candidate.win_rate - pass.win_rate > win_rate
        };
        let has_hope = candidate.win_rate > HOPEFUL;
        if candidate.visits == 0
            || pass.visits == 0
            || candidate.visits * MAX_VISIT_RATIO < best.visits
        {
            false
        } else if count.territory[us].contains(point) {
            // Once the opponent has passed, there is no threat left to guard against.
            !ends_the_game && makes(LARGE_GAIN)
        } else if count.territory[!us].contains(point) {
            ours.contains(point) || (!theirs.contains(point) && has_hope)
        } else {
            makes(SMALL_GAIN) && (!theirs.contains(point) || has_hope)
        }
    };
    let cleanup = Cleanup::new(board, &count, ownership);
    let win_rate_if_passing = if ends_the_game { outcome(counted) } else { pass.win_rate };
    let is_cleanup = |&(point, candidate): &(Point, &Candidate)| {
        let is_harmless = candidate.margin > pass.margin - LARGE_GAIN.points
            && candidate.win_rate > win_rate_if_passing - LARGE_GAIN.win_rate;
        cleanup.claims.contains(point)
            || (cleanup.questions.contains(point) && candidate.visits > 0 && is_harmless)
    };
    let bar = if counted == 0.0 { 0.5 + LARGE_GAIN.win_rate } else { 0.5 };
    let would_lose_a_won_game = counted <= 0.0 && best.win_rate > bar;
    match stones().find(gains).or_else(|| stones().find(is_cleanup)) {
        Some((_, candidate)) => candidate.mv,
        None if would_lose_a_won_game => best.mv,
        None => Move::PASS,
    }
}

fn has_only_begun(board: &Board) -> bool {
    let us = board.to_play();
    board.stones(us).len().saturating_add(board.prisoners(!us)) < FIRST_STONES
        && board.empty().parts().any(|room| room.len() > OPEN_ROOM)
}
