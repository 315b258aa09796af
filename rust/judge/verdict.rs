//! Which stones are dead: the network's opinion where that is clear, and care where it is not.

use super::fights::{Fight, fighters, groups, settle};
use super::opinion::{DOUBTFUL, Opinion, PROVED, SURE, untrapped};
use super::weighing::{QUICK, verdicts};
use crate::board::{Bitboard, Board, Color, Symmetry};
use crate::game::Count;

/// The network has seen no human's ending, so a board counts as finished down to these log odds.
/// Down to these, it still gets rollouts.
const FINISHED: f32 = -3.0;
const UNFINISHED: f32 = -5.0;

/// The positions that the solver may look at for one board.
const BUDGET: u32 = 100_000;
/// And for a search that doubts other groups than the judge does.
const FURTHER_BUDGET: u32 = 10_000;
/// On an unfinished board most doubts turn on who moves, and no effort would settle them. The solver
/// looks at one only if the network is sure of all but a few groups.
const BUDGET_IF_UNFINISHED: u32 = 1_000;
const MAX_GROUPS_IF_UNFINISHED: usize = 4;

/// A group that is not shut in is dead only beyond these log odds.
const DEAD_IN_THE_OPEN: f32 = 0.8;

/// Whether every empty point is a one-point eye and every group has two, as at the end of a random
/// game. All stones are then unconditionally alive.
#[inline]
pub fn is_settled(board: &Board) -> bool {
    board.in_atari().is_empty()
        && board.enclosed(Color::Black) | board.enclosed(Color::White) == board.empty()
}

/// The dead stones of a position in which both sides have passed. Only the stones matter.
pub fn dead_stones(board: &Board) -> Bitboard {
    dead_stones_and_fights(board, &mut Vec::new())
}

/// The same, and it gives the `fights` that it has read to their ends on the way.
pub fn dead_stones_and_fights(board: &Board, fights: &mut Vec<Fight>) -> Bitboard {
    if is_settled(board) {
        return Bitboard::EMPTY;
    }
    let opinion = Opinion::of(board);
    let (is_finished, may_be_finished) =
        (opinion.finished > FINISHED, opinion.finished > UNFINISHED);
    let needs_rollouts =
        |opinion: &Opinion| may_be_finished && !opinion.within(DOUBTFUL).is_empty();
    let is_worth_solving =
        is_finished || groups(board, opinion.within(SURE)).count() <= MAX_GROUPS_IF_UNFINISHED;
    let fighters = if is_worth_solving { fighters(board, &opinion) } else { Bitboard::EMPTY };
    if fighters.is_empty() && !needs_rollouts(&opinion) {
        return likeliest(board, &opinion);
    }
    in_standard_form(board, |board, symmetry| {
        let mut opinion = opinion.transformed(symmetry);
        let budget = if is_finished { BUDGET } else { BUDGET_IF_UNFINISHED };
        let read = settle(board, &mut opinion, symmetry.set(fighters), budget);
        fights.extend(read.into_iter().map(|fight| fight.turned_back(symmetry)));
        if !needs_rollouts(&opinion) {
            return likeliest(board, &opinion);
        }
        let doubts = opinion.within(DOUBTFUL);
        verdicts(board, opinion.above(0.0) - doubts, doubts, QUICK)[0].dead
    })
}

/// What Benson's algorithm and the solver prove of a board on which play may go on.
pub struct Reading {
    /// The stones that live, and those that die, whoever moves first.
    pub alive: Bitboard,
    pub dead: Bitboard,
    pub fights: Vec<Fight>,
}

/// Reads the fights of some `stones`, beyond those that are `known` from the verdict.
pub fn read(board: &Board, mut stones: Bitboard, known: &[Fight]) -> Reading {
    let (mut opinion, mut fights) = (Opinion::of(board), known.to_vec());
    for fight in known {
        stones -= fight.group;
        fight.convince(board, &mut opinion);
    }
    fights.extend(settle(board, &mut opinion, stones, FURTHER_BUDGET));
    // To have room is no proof of life.
    let proved = board.occupied() - opinion.within(PROVED) - untrapped(board);
    Reading { alive: proved - opinion.above(0.0), dead: proved & opinion.above(0.0), fights }
}

/// The dead stones by the network's opinion alone.
pub fn at_a_glance(board: &Board) -> Bitboard {
    if is_settled(board) { Bitboard::EMPTY } else { likeliest(board, &Opinion::of(board)) }
}

fn likeliest(board: &Board, opinion: &Opinion) -> Bitboard {
    let count = Count::new(board, opinion.above(0.0));
    let shut_in = Color::BOTH.map(|color| board.stones(color) & count.territory[!color]);
    opinion.above(DEAD_IN_THE_OPEN) | shut_in[0] | shut_in[1]
}

/// Judges the least of the board's 16 turned, flipped and recoloured forms in its place, since the
/// order of a search and the dice of a rollout would differ between them.
fn in_standard_form(board: &Board, judge: impl FnOnce(&Board, Symmetry) -> Bitboard) -> Bitboard {
    let forms = Symmetry::all().flat_map(|symmetry| {
        let [black, white] = Color::BOTH.map(|color| symmetry.set(board.stones(color)));
        [([black, white], symmetry), ([white, black], symmetry)]
    });
    let forms: Vec<_> = forms.collect();
    let &(least, symmetry) = forms.iter().min_by_key(|(stones, _)| stones).expect("there are 16");
    let standard = Board::from_stones(least, Color::Black).expect("it is a legal position");
    let dead = judge(&standard, symmetry);
    // A symmetric board reaches that form in several ways, and a stone must be dead in each.
    let is_dead = |&point: &_| {
        let mut ways = forms.iter().filter(|&&(stones, _)| stones == least);
        ways.all(|(_, symmetry)| dead.contains(symmetry.point(point)))
    };
    board.occupied().into_iter().filter(is_dead).collect()
}
