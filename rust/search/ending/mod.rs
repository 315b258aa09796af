//! When to pass, and when to resign. The judge's count has the last word on both.

mod learning;
mod proof;
mod trained;

pub use proof::Proof;
pub use trained::probes;

use super::choice::Decision;
use super::node::Estimate;
use super::tree::Tree;
use super::{Candidate, Search};
use crate::board::{Bitboard, Board, Color, Move, POINTS, Point};
use crate::game::Count;
use crate::judge;

/// Against a person it resigns under this win rate and this margin, given so many visits and stones.
const HOPELESS: f32 = 0.03;
const FAR_BEHIND: f32 = -10.0;
const MIN_VISITS: u32 = 200;
const MIN_STONES: u32 = 20;
/// The judge takes little time beside this many simulations.
const JUDGES_TIME: f32 = 200.0;
/// A level that errs on purpose asks the judge only where a pass has this prior.
const LIKELY_PASS: f32 = 0.1;

impl Search {
    /// The search's `favorite`, unless it is time to pass, or not yet. `candidates` are best first.
    pub(super) fn stone_or_pass(&self, favorite: Move, candidates: &[Candidate]) -> Move {
        match (self.options.is_learning, self.options.budget.simulations) {
            (false, _) => {
                // An effort asks before it stops, and the judge is slow.
                let visits = self.tree.root().visits;
                let known = self.ruling.get().filter(|&(then, _)| then == visits);
                let mv = known.map_or_else(|| trained::choose(self, candidates), |(_, mv)| mv);
                self.ruling.set(Some((visits, mv)));
                mv
            }
            (true, 0) => favorite,
            (true, _) => learning::choose(self, favorite, candidates),
        }
    }

    /// The count, if that is how the game is expected to end after this `pass`.
    pub(super) fn final_count(&self, pass: &Candidate) -> Option<Estimate> {
        let (tree, board) = (&self.tree, &self.tree.root().game.board);
        let is_final = match tree.root().game.passes {
            0 => !tree.is_learning && !tree.is_a_corner() && trained::is_final(tree, pass),
            _ => true,
        };
        let margin = || tree.count().margin_for(board.to_play(), board, &tree.rules);
        is_final.then(|| Estimate::of_a_count(margin(), tree.has_margin))
    }

    pub(super) fn resigns(&self, &Decision { mv, win_rate, margin, .. }: &Decision) -> bool {
        let (tree, options, game) = (&self.tree, &self.options, &self.tree.root().game);
        let is_hopeless = match options.level {
            Some(level) => level.is_hopeless(margin, self.moves),
            None => {
                win_rate < HOPELESS
                    && margin < FAR_BEHIND
                    && tree.root().visits > MIN_VISITS
                    && game.board.occupied().len() >= MIN_STONES
            }
        };
        let (us, ends_the_game) = (game.board.to_play(), mv == Move::PASS && game.passes > 0);
        let would = (options.concedes && is_hopeless && mv != Move::PASS)
            || (f64::from(win_rate) < options.savings.resign && !ends_the_game);
        let loses_after = |mv: Move| {
            let mut board = game.board;
            board.play_legal(mv);
            judge::count(&board, &tree.rules).margin_for(us, &board, &tree.rules) < 0.0
        };
        // Whoever gives a handicap counts on the opponent's mistakes.
        would
            && !(self.has_handicap && us == Color::White)
            && loses_after(Move::PASS)
            && loses_after(mv)
    }
}

/// Whether a pass is worth a thought.
fn is_late(tree: &Tree) -> bool {
    let (game, board) = (&tree.root().game, &tree.root().game.board);
    if !tree.limits.may_pass || tree.is_a_corner() {
        return false;
    }
    let (ownership, priors) = (tree.ownership(), tree.priors());
    // A short search asks the judge only where it might pass, or else play inside a territory.
    let is_worth_the_time = || {
        if tree.is_careless {
            return priors[Move::PASS.index()] >= LIKELY_PASS;
        }
        let likeliest = Point::all().max_by_key(|point| priors[point.index()].to_bits());
        let is_open = |point| Count::new(board, ownership.dead(board)).neutral().contains(point);
        (priors[Move::PASS.index()] + 1.0 / JUDGES_TIME) * tree.usual_simulations as f32 >= 1.0
            || !likeliest.is_some_and(is_open)
    };
    game.passes > 0 || (ownership.is_near_the_end(board) && is_worth_the_time())
}

/// Whether most of the board is empty, and the mover has no stone that is expected to live. Against a high handicap, a
/// network gives the whole board away from the first move.
fn has_yet_to_live(tree: &Tree) -> bool {
    let board = &tree.root().game.board;
    2 * board.empty().len() as usize > POINTS
        && board.stones(board.to_play()).is_within(tree.ownership().dead(board))
}

/// The legal points, less the mover's own eyes where no group beside them is in atari.
pub fn sensible_points(board: &Board) -> Bitboard {
    let us = board.to_play();
    board.legal_points() - (board.eyes(us) - (board.stones(us) & board.in_atari()).neighbors())
}
