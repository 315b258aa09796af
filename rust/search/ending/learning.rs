//! When to pass, for a network that is still learning: the judge's count checks the search.

use std::cell::LazyCell;

use super::sensible_points;
use crate::board::{Board, Move};
use crate::game::Count;
use crate::judge;
use crate::search::{Candidate, Search};

/// The win rates under which a game is lost, and over which it is won.
const HOPELESS: f32 = 0.025;
const SURE: f32 = 0.9;
/// An evaluator prefers a move whose prior is this many times another's.
const PREFERRED: f32 = 2.0;
/// A smaller gain in the margin may be the evaluator's error.
const POINT: f32 = 1.0;

/// The search's `favorite`, unless a proof or the count knows better. `candidates` are best first.
pub fn choose(search: &Search, favorite: Move, candidates: &[Candidate]) -> Move {
    let tree = &search.tree;
    let (board, may_end) = (&tree.root().game.board, tree.root().game.passes > 0);
    let ours = |count: Count, at: &Board| count.margin_for(board.to_play(), at, &tree.rules);
    let counted = LazyCell::new(|| ours(tree.count(), board));
    let of = |mv: Move| candidates.iter().find(|one| one.mv == mv);
    let stones = || candidates.iter().filter(|one| one.mv != Move::PASS);
    let tried = || stones().filter(|one| one.visits > 0);

    let proven = tree.winning_move().filter(|_| !tree.has_margin);
    let favorite = proven.unwrap_or(favorite);
    // A search may have been too short to try anything but the pass.
    let has_tried = tried().next().is_some();
    let hopeful = stones().find(|one| (one.visits > 0 || !has_tried) && one.win_rate > HOPELESS);
    let is_refuted =
        tree.branch(favorite).is_some_and(|one| one.is_solved && one.mean.value == 1.0);
    let Some(pass) = of(Move::PASS) else {
        return hopeful.filter(|_| is_refuted).map_or(favorite, |one| one.mv);
    };

    let is_sensible = |one: &&Candidate| {
        one.mv.point().is_some_and(|point| sensible_points(board).contains(point))
    };
    let count_after = |one: &Candidate| {
        let mut after = *board;
        after.play_legal(one.mv);
        ours(judge::count(&after, &tree.rules), &after)
    };
    let is_preferred = |one: &Candidate, other: &Candidate| one.prior > PREFERRED * other.prior;
    let gains_points = |one: &&Candidate| {
        if tree.has_margin {
            one.margin > POINT + if pass.visits > 0 { pass.margin } else { *counted }
        } else {
            is_preferred(one, pass) && count_after(one) > *counted
        }
    };
    if hopeful.is_none() && proven.is_none() {
        // No stone can win the game, so none is played that only makes the loss larger.
        let is_trusted = |one: &&Candidate| {
            let is_harmless = || !is_preferred(pass, one) && count_after(one) >= *counted;
            !may_end && (is_preferred(one, pass) || is_harmless())
        };
        let is_compared = !tree.has_margin || (pass.visits > 0 && pass.win_rate <= HOPELESS);
        let smaller_loss =
            || tried().filter(|_| is_compared).filter(is_sensible).find(gains_points);
        // Without a margin, lost moves differ only by noise, and the priors know better.
        let likeliest = stones().min_by(|a, b| b.prior.total_cmp(&a.prior));
        let best = if tree.has_margin { of(favorite) } else { likeliest };
        let trusted = best.filter(is_sensible).filter(is_trusted);
        return trusted.or_else(smaller_loss).map_or(Move::PASS, |one| one.mv);
    }
    let has_won = may_end && *counted > 0.0;
    if has_won || (favorite == Move::PASS && *counted >= 0.0) {
        // A certain win is given up only where the evaluator and the search are both sure.
        let is_sure = tree.has_margin || 0.5 + 0.5 * search.expected.value > SURE;
        let larger_win = tried().filter(|one| is_sure && one.win_rate > SURE).find(gains_points);
        return larger_win.map_or(Move::PASS, |one| one.mv);
    }
    // Here a pass would let the opponent end the game and win.
    hopeful.filter(|_| favorite == Move::PASS || is_refuted).map_or(favorite, |one| one.mv)
}
