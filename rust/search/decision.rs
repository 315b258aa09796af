//! From a search's statistics to a move: above all, when to pass.
//!
//! Rollouts always leave some hope and some fear, so the tree alone would never stop playing. At
//! the end of a game, each move is therefore compared with the count as the board stands.

use super::estimate::outcome;
use crate::board::{Bitboard, Move, POINTS, Point};
use crate::judge::{Count, Rules};
use crate::sim::Game;

/// A game with more points in doubt than this is not near its end.
const MOST_CONTESTED: u32 = 14;

/// A move at the root, with its means for the mover.
#[derive(Clone, Copy)]
pub struct Choice {
    pub mv: Move,
    pub visits: u32,
    pub prior: f32,
    pub win_rate: f32,
    pub margin: f32,
}

/// Each point's expected owner, from -1 (the opponent) to 1 (the mover).
pub struct Ownership(pub [f32; POINTS]);

impl Ownership {
    fn above(&self, share: f32) -> Bitboard {
        Point::all().filter(|point| self.0[point.index()] > share).collect()
    }

    pub fn is_near_the_end(&self) -> bool {
        (self.above(-0.5) - self.above(0.5)).len() <= MOST_CONTESTED
    }
}

/// `choices` are in the search's order of preference, and include the pass.
pub fn decide(game: &Game, rules: &Rules, choices: &[Choice], ownership: &Ownership) -> Move {
    let stones = || choices.iter().filter_map(|choice| Some((choice.mv.point()?, choice)));
    let Some((_, best)) = stones().next() else { return Move::PASS };
    let (board, ends_the_game) = (&game.board, game.passes > 0);
    let (us, is_late) = (board.to_play(), ownership.is_near_the_end());
    if !is_late && !ends_the_game {
        return best.mv;
    }

    let count = Count::new(board, rules);
    let counted = count.margin(board, rules) * f32::from(us.sign());
    if ends_the_game && counted > 0.0 && best.win_rate < 0.8 {
        return Move::PASS;
    } else if !is_late {
        return best.mv;
    }
    let pass = choices.iter().find(|choice| choice.mv == Move::PASS).expect("a pass is legal");
    let (ours, hopeless) = (ownership.above(0.5), !ownership.above(-0.5));
    let gains = |&(point, choice): &(Point, &Choice)| {
        let (points, chances) = (choice.margin - pass.margin, choice.win_rate - pass.win_rate);
        if choice.visits == 0 || pass.visits == 0 || choice.visits * 8 < best.visits {
            false
        } else if count.territory[us].contains(point) {
            // Once the opponent has passed, there is no threat left to guard against.
            !ends_the_game && (points > 1.5 || chances > 0.1)
        } else if count.territory[!us].contains(point) {
            ours.contains(point) || (!hopeless.contains(point) && choice.win_rate > 0.1)
        } else {
            (points > 0.4 || chances > 0.05) && (!hopeless.contains(point) || choice.win_rate > 0.1)
        }
    };
    if let Some((_, choice)) = stones().find(gains) {
        return choice.mv;
    }

    // What the search expects to own and the count does not give: an open border, or stones that
    // the count takes for alive.
    let between = count.living[0].neighbors() & count.living[1].neighbors();
    let unclaimed = (count.neutral() - between) & ours;
    let uncaptured = count.living[!us] & ownership.above(0.8);
    let work = count.neutral().connected_to(unclaimed) | board.liberties(uncaptured);
    let would_lose_a_won_game =
        outcome(counted) < 1.0 && best.win_rate > outcome(counted).max(0.4) + 0.1;
    match stones().find(|&(point, _)| work.contains(point) && !hopeless.contains(point)) {
        Some((_, choice)) => choice.mv,
        None if would_lose_a_won_game => best.mv,
        None => Move::PASS,
    }
}
