//! When a trained network passes: once the count gives it all that the search expects.
//!
//! Until then the board is unfinished somewhere, and a stone there only has to do no harm. Where
//! the count and the search agree on the owner, a stone costs a point, and must gain over the pass.

use super::{has_yet_to_live, is_late};
use crate::board::{Bitboard, Board, Move, Point};
use crate::game::{Count, Rules};
use crate::judge::{self, Fight};
use crate::search::choice::MAX_VISIT_RATIO;
use crate::search::owners::{LIKELY, Ownership};
use crate::search::tree::Tree;
use crate::search::{Candidate, Search};
use crate::tactics::after;

/// The network's errors on a finished board are smaller than these, in points and in win rate.
const NOISE: f32 = 1.5;
const WIN_RATE_NOISE: f32 = 0.1;
/// A count that wins is given up only for a move with this win rate.
const SAFE: f32 = 0.95;

/// The count as the board stands, beside what the search expects. Margins are the mover's.
struct Standing<'a> {
    board: &'a Board,
    rules: &'a Rules,
    ownership: Ownership,
    /// By the judge's verdict, even where the rules would not remove the dead stones.
    judged: Count,
    counted: f32,
    /// The count by the search's own verdict.
    expected: f32,
    /// What the count lacks because the rules leave the opponent's dead stones on the board.
    uncaptured: f32,
    /// The opponent's stones that the count leaves alive, and that the search or the judge does not.
    doomed: Bitboard,
}

impl Standing<'_> {
    fn of(tree: &Tree) -> Standing<'_> {
        let (board, rules, ownership) = (&tree.root().game.board, &tree.rules, tree.ownership());
        let (us, count, dead) = (board.to_play(), tree.count(), ownership.dead(board));
        let margin = |dead| judge::count_with(board, rules, dead).margin_for(us, board, rules);
        let counted = count.margin_for(us, board, rules);
        Standing {
            judged: Count::new(board, tree.dead()),
            counted,
            expected: margin(dead),
            uncaptured: margin(count.dead | (tree.dead() & count.living[!us])) - counted,
            doomed: (dead | tree.dead()) & count.living[!us],
            board,
            rules,
            ownership,
        }
    }

    /// The points that close a border, fill a neutral point or a last ko, or attack doomed stones.
    fn unfinished(&self) -> Bitboard {
        let (board, Count { living, territory, .. }) = (self.board, self.judged);
        let (us, beside_doomed) = (board.to_play(), board.liberties(self.doomed));
        let within_reach = self.ownership.above(-LIKELY) | living[us].neighbors();
        let points = (self.judged.neutral() & within_reach)
            | (territory[!us] & self.ownership.above(0.0))
            | board.liberties((living[us] | living[!us]) & board.in_atari());
        let is_no_gift = |&point: &Point| {
            after(board, us, point).1.has_several() || point.neighbors().meets(board.in_atari())
        };
        points.into_iter().filter(is_no_gift).collect::<Bitboard>() | beside_doomed
    }

    /// Whether a stone on `point` puts living stones into atari, or the judge then has them dead.
    /// A sacrifice inside a group that stays dead is not fatal.
    fn is_fatal(&self, point: Point) -> bool {
        let (us, mut next) = (self.board.to_play(), *self.board);
        let beside = (self.judged.living[us] - self.board.in_atari()) & point.neighbors();
        next.play_legal(point.into());
        let group = next.group(point);
        let is_tight = next.liberties(group).len() <= 2;
        let is_in_an_eye = self.judged.territory[us].contains(point);
        if beside.is_empty() || !(is_tight || is_in_an_eye) {
            return false;
        }
        let dead = judge::dead_stones(&next);
        let prey = dead & self.judged.dead & next.stones(!us) & group.neighbors();
        (dead | next.in_atari()).meets(beside) && prey.is_empty()
    }
}

/// The moves that [`choose`] will compare, likeliest first. Before the end there are none.
pub fn probes(tree: &Tree) -> Vec<Move> {
    if !is_late(tree) {
        return Vec::new();
    }
    let (points, priors) = (Standing::of(tree).unfinished() & tree.points, tree.priors());
    let mut stones: Vec<Move> = points.into_iter().map(Move::from).collect();
    stones.sort_by(|a, b| priors[b.index()].total_cmp(&priors[a.index()]));
    [vec![Move::PASS], stones].concat()
}

/// `candidates` are best first.
pub fn choose(search: &Search, candidates: &[Candidate]) -> Move {
    let (tree, favorite) = (&search.tree, candidates[0].mv);
    let stones = || candidates.iter().filter_map(|one| Some((one.mv.point()?, one)));
    let pass = candidates.iter().find(|one| one.mv == Move::PASS);
    let (Some((_, best)), Some(pass)) = (stones().next(), pass) else { return favorite };
    if tree.is_a_corner()
        || (favorite != Move::PASS && (search.probes.is_empty() || pass.visits == 0))
    {
        return favorite;
    }
    let (standing, ends_the_game) = (Standing::of(tree), tree.root().game.passes > 0);
    let Standing { counted, expected, .. } = standing;
    let may_win_now = ends_the_game && counted > 0.0;
    if !may_win_now && has_yet_to_live(tree) {
        return best.mv;
    }

    let gains = |&(point, one): &(Point, &Candidate)| {
        let mut gain = one.margin - standing.uncaptured - pass.margin;
        if standing.judged.territory[standing.board.to_play()].contains(point) && !tree.awaits_a_ko
        {
            // Such a stone only guards the count, against a threat that a pass has not given up.
            gain = gain.min(if ends_the_game { 0.0 } else { counted - pass.margin });
        }
        // No points are worth a lower win rate. Where the judge alone sees a win, nothing is risked
        // for a line that loses anyway.
        let least = if counted > 0.0 && expected <= 0.0 { WIN_RATE_NOISE } else { -1.0 };
        let keeps_hope = one.win_rate > least.max(pass.win_rate - WIN_RATE_NOISE);
        // The likelier the network finds a pass, the more it takes to overrule it. A gain that may
        // be noise is no reason to disturb a win that nothing threatens, or the opponent's territory.
        let is_won = counted > 0.0 && pass.margin > counted - NOISE;
        let wins = one.win_rate > (pass.win_rate + WIN_RATE_NOISE).max(0.5);
        let share = match (is_won, wins) {
            (false, true) => 0.0,
            (false, false) if standing.ownership.0[point.index()] > -LIKELY => pass.prior.sqrt(),
            _ => 1.0,
        };
        one.visits * MAX_VISIT_RATIO >= best.visits.max(1) && keeps_hope && gain > share * NOISE
    };
    let does_harm = |one: &Candidate| {
        let win_rate = pass.win_rate.min(0.5 + 0.5 * search.expected.value);
        one.margin < pass.margin.min(search.expected.margin) - NOISE
            || one.win_rate < win_rate - 2.0 * WIN_RATE_NOISE
    };
    let unfinished = standing.unfinished();
    let is_wanted = |stone @ &(point, one): &(Point, &Candidate)| {
        let captures = standing.uncaptured > 0.0 && point.neighbors().meets(standing.doomed);
        gains(stone) || (unfinished.contains(point) && (captures || !does_harm(one)))
    };
    // It may take any stone to prepare a capture.
    let is_needed = |&(_, one): &(Point, &Candidate)| {
        (standing.uncaptured > 0.0 && standing.rules.area)
            || (counted < 0.0 && expected > 0.0 && one.win_rate > 0.5)
    };
    let is_safe = |stone @ &(point, one): &(Point, &Candidate)| {
        // Where the search and the judge read the board alike, a sacrifice may be trusted to pay.
        let pays = (expected - counted).abs() < NOISE && one.visits > 1 && gains(stone);
        (!may_win_now || one.win_rate > SAFE) && (pays || !standing.is_fatal(point))
    };
    let mut wanted = stones().filter(is_wanted).chain(stones().take(1).filter(is_needed));
    match wanted.find(is_safe) {
        None if may_win_now => Move::PASS,
        stone => winning_its_fights(search, stone.map_or(pass, |one| one.1), candidates),
    }
}

/// The `chosen` move, unless it throws away a fight that another move is proved to win, and the
/// search prefers it by less than those stones are worth.
fn winning_its_fights(search: &Search, chosen: &Candidate, candidates: &[Candidate]) -> Move {
    let board = &search.tree.root().game.board;
    let loss = |one: &Candidate, if_unknown: bool| -> f32 {
        let is_lost = |fight: &&Fight| fight.is_lost_by(board, one.mv).unwrap_or(if_unknown);
        search.fights.iter().filter(is_lost).map(|fight| 2.0 * fight.group.len() as f32).sum()
    };
    let at_stake = loss(chosen, false);
    let is_better = |one: &&Candidate| {
        let saved = at_stake - loss(one, true);
        saved > 0.0 && one.margin + saved > chosen.margin + NOISE
    };
    candidates.iter().take_while(|_| at_stake > 0.0).find(is_better).unwrap_or(chosen).mv
}

/// Whether the opponent is expected to gain no area, or no points, by playing on after this `pass`.
pub fn is_final(tree: &Tree, pass: &Candidate) -> bool {
    let Standing { board, ownership, counted, expected, .. } = Standing::of(tree);
    let count = tree.count();
    let keeps_its_area = count.areas()[board.to_play()].is_within(ownership.above(0.0))
        && count.neutral().is_within(ownership.above(-LIKELY));
    keeps_its_area || pass.margin > counted.min(expected) - NOISE
}
