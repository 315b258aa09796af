//! Which stones are dead.

use super::Unconditional;
use super::survey::{MAX_ROLLOUTS, Survey};
use super::weighing::{Verdict, candidates, hopeless};
use crate::board::{Bitboard, Board, Color, POINTS, Symmetry};

/// Stones that can reach this many points which no opposing stone touches are not trapped.
const OPEN_ROOM: u32 = 2 * POINTS as u32 / 3;

/// After each number of rollouts, the judge stops if the best verdict leads by this much. It always
/// stops if no group is in doubt.
const STAGES: [(u32, f32); 4] = [(16, 8.0), (40, 5.0), (96, 2.5), (MAX_ROLLOUTS, 0.0)];

/// With more contested points than this, the players stopped before they had closed their borders.
const MAX_CONTESTED: usize = 16;
const ROLLOUTS_IF_OPEN: u32 = 96;

/// Whether every empty point is a one-point eye and every group has two, as at the end of a random
/// game. All stones are then unconditionally alive.
#[inline]
pub fn is_settled(board: &Board) -> bool {
    board.in_atari().is_empty()
        && board.enclosed(Color::Black) | board.enclosed(Color::White) == board.empty()
}

/// The dead stones of a position in which both sides have passed. Only the stones matter.
pub fn dead_stones(board: &Board) -> Bitboard {
    if is_settled(board) {
        return Bitboard::EMPTY;
    }
    let (certain, undecided) = what_is_certain(board);
    if undecided.is_empty() {
        return certain;
    }
    // Each of the 16 turned, flipped and recoloured forms is judged as the least of them.
    let forms = Symmetry::all().flat_map(|symmetry| {
        let [black, white] = Color::BOTH.map(|color| symmetry.set(board.stones(color)));
        [([black, white], symmetry), ([white, black], symmetry)]
    });
    let forms: Vec<_> = forms.collect();
    let least = forms.iter().map(|&(stones, _)| stones).min().expect("there are 16 forms");
    let least_board = Board::from_stones(least, Color::Black).expect("it is a legal position");
    let best = possible_verdicts(&least_board).swap_remove(0);
    // A symmetric board reaches that form in several ways, and a stone must be dead in each.
    let is_dead = |&point: &_| {
        let mut ways = forms.iter().filter(|&&(stones, _)| stones == least);
        ways.all(|(_, symmetry)| best.dead.contains(symmetry.point(point)))
    };
    board.occupied().into_iter().filter(is_dead).collect()
}

/// The verdicts that the judge chooses among, best first.
pub fn possible_verdicts(board: &Board) -> Vec<Verdict> {
    let (certain, undecided) = what_is_certain(board);
    let (mut survey, mut verdicts) = (Survey::new(board, undecided), Vec::new());
    for (rollouts, lead) in STAGES {
        survey.extend_to(rollouts);
        if survey.contested() > MAX_CONTESTED {
            if rollouts < ROLLOUTS_IF_OPEN {
                continue;
            }
            return vec![hopeless(board, &survey, certain)];
        }
        verdicts = candidates(board, &survey, certain);
        verdicts.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        let is_clear = |second: &Verdict| {
            second.cost() - verdicts[0].cost() >= lead && !verdicts[0].overrules_the_rollouts()
        };
        if verdicts.get(1).is_none_or(is_clear) {
            break;
        }
    }
    verdicts
}

/// The stones that are dead for certain, and those that are neither that nor certainly alive.
fn what_is_certain(board: &Board) -> (Bitboard, Bitboard) {
    let (mut dead, mut undecided) = (Bitboard::EMPTY, board.occupied());
    // A few scattered stones can fence off a corner, but they make no territory yet.
    if undecided.len() <= 4 && !undecided.neighbors().meets(undecided) {
        return (dead, Bitboard::EMPTY);
    }
    for color in Color::BOTH {
        let (own, theirs) = (board.stones(color), board.stones(!color));
        let safe = Unconditional::of(board, color);
        dead |= safe.territory & theirs;
        undecided -= safe.area();
        let is_open = |room: &Bitboard| (*room - theirs.neighbors()).len() >= OPEN_ROOM;
        undecided -= own & (!theirs).parts_at(own).filter(is_open).collect();
    }
    (dead, undecided)
}
