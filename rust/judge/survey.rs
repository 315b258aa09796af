//! How the groups of a position fare in rollouts.

use crate::board::{Bitboard, Board, Color, Move};
use crate::random::Rng;
use crate::tactics::Rollout;

pub const MAX_ROLLOUTS: u32 = 96;

/// One bit for each rollout.
#[derive(Clone, Copy, Default)]
pub struct Trials(u128);

impl Trials {
    pub fn count(&self) -> u32 {
        self.0.count_ones()
    }

    pub fn differences(&self, other: &Trials) -> u32 {
        (self.0 ^ other.0).count_ones()
    }
}

#[derive(Clone, Copy)]
pub struct Fate {
    pub stones: Bitboard,
    pub color: Color,
    /// The rollouts after which most of the stones' points were still their colour's.
    pub lived: Trials,
    /// How many of those left the group in a seki.
    pub sekis: u32,
}

pub struct Survey {
    pub rollouts: u32,
    pub fates: Vec<Fate>,
    board: Board,
    rng: Rng,
}

impl Survey {
    /// Follows each group among `stones`, largest first. The position seeds the rollouts.
    pub fn new(board: &Board, stones: Bitboard) -> Survey {
        let mut fates = Vec::new();
        for color in Color::BOTH {
            let fate = |stones| Fate { stones, color, lived: Trials::default(), sekis: 0 };
            fates.extend((stones & board.stones(color)).parts().map(fate));
        }
        fates.sort_by_key(|fate| std::cmp::Reverse(fate.stones.len()));
        Survey { rollouts: 0, fates, board: *board, rng: Rng::new(board.key(), 0) }
    }

    /// Plays on until there are this many rollouts. The colours take turns to move first.
    pub fn extend_to(&mut self, rollouts: u32) {
        while self.rollouts < rollouts {
            self.roll_out();
        }
    }

    fn roll_out(&mut self) {
        let trial = self.rollouts as usize;
        self.rollouts += 1;
        let start = self.board.with_to_play(Color::BOTH[trial % 2]);
        let areas = Rollout::new(start, Move::PASS, &mut self.rng).finish();
        let shared = !(areas[0] | areas[1]);
        let in_seki = areas.map(|area| area.connected_to(shared.neighbors()));
        for fate in &mut self.fates {
            if 2 * (fate.stones & areas[fate.color]).len() > fate.stones.len() {
                fate.lived.0 |= 1 << trial;
                fate.sekis += u32::from(fate.stones.meets(in_seki[fate.color]));
            }
        }
    }
}
