//! How the groups of a position fare in rollouts.

use crate::board::{Bitboard, Board, Color, Move, POINTS, Point};
use crate::random::Rng;
use crate::tactics::Rollout;

pub const MAX_ROLLOUTS: u32 = 384;

/// One bit for each rollout.
#[derive(Clone, Copy, Default)]
pub struct Trials([u64; MAX_ROLLOUTS as usize / 64]);

impl Trials {
    pub fn count(&self) -> u32 {
        self.0.iter().map(|bits| bits.count_ones()).sum()
    }

    pub fn differences(&self, other: &Trials) -> u32 {
        self.0.iter().zip(other.0).map(|(a, b)| (a ^ b).count_ones()).sum()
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
    /// For each point, the rollouts that gave it to Black less those that gave it to White.
    leads: [i16; POINTS],
    /// And those that gave it to either.
    owned: [i16; POINTS],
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
        Survey {
            rollouts: 0,
            fates,
            leads: [0; POINTS],
            owned: [0; POINTS],
            board: *board,
            rng: Rng::new(board.key(), 0),
        }
    }

    /// Plays on until there are this many rollouts. The colours take turns to move first.
    pub fn extend_to(&mut self, rollouts: u32) {
        while self.rollouts < rollouts {
            self.roll_out();
        }
    }

    /// How many empty points go to one colour in fewer than three of four rollouts that give them away.
    pub fn contested(&self) -> usize {
        let is_contested =
            |point: &Point| 2 * self.leads[point.index()].abs() < self.owned[point.index()];
        self.board.empty().into_iter().filter(is_contested).count()
    }

    fn roll_out(&mut self) {
        let trial = self.rollouts as usize;
        self.rollouts += 1;
        let start = self.board.with_to_play(Color::BOTH[trial % 2]);
        let areas = Rollout::new(start, Move::PASS, &mut self.rng).finish(|_, _| {});
        let [mut black, mut white] = [[0; POINTS]; 2];
        areas[Color::Black].write_plane(&mut black);
        areas[Color::White].write_plane(&mut white);
        for point in 0..POINTS {
            self.leads[point] += i16::from(black[point]) - i16::from(white[point]);
            self.owned[point] += i16::from(black[point] | white[point]);
        }
        let shared = !(areas[0] | areas[1]);
        let in_seki = areas.map(|area| area.connected_to(shared.neighbors()));
        for fate in &mut self.fates {
            if 2 * (fate.stones & areas[fate.color]).len() > fate.stones.len() {
                fate.lived.0[trial / 64] |= 1 << (trial % 64);
                fate.sekis += u32::from(fate.stones.meets(in_seki[fate.color]));
            }
        }
    }
}
