//! What the evaluator said of each point's owner, at every node of a tree.

use crate::board::{Bitboard, Board, POINTS};

/// A byte's value for a point that surely is the mover's.
const OWNED: f32 = i8::MAX as f32;

/// The expected ownership of a point that is likely to be the mover's.
pub const LIKELY: f32 = 0.5;
/// A game with more empty points in doubt than this is not near its end.
const MAX_CONTESTED: u32 = 10;

/// Each point's expected owner, from -1 (the opponent) to 1 (the mover).
pub struct Ownership(pub [f32; POINTS]);

impl Ownership {
    pub fn above(&self, share: f32) -> Bitboard {
        Bitboard::from_bits(self.0.iter().rfold(0, |bits, &x| bits << 1 | u128::from(x > share)))
    }

    pub fn mean(&self, points: Bitboard) -> f32 {
        points.into_iter().map(|point| self.0[point.index()]).sum::<f32>() / points.len() as f32
    }

    /// The groups whose points are expected to go to the other side.
    pub fn dead(&self, board: &Board) -> Bitboard {
        let (ours, theirs) = (board.stones(board.to_play()), board.stones(!board.to_play()));
        let lost = ours.parts().filter(|&group| self.mean(group) < 0.0);
        lost.chain(theirs.parts().filter(|&group| self.mean(group) > 0.0)).collect()
    }

    pub fn is_near_the_end(&self, board: &Board) -> bool {
        (board.empty() & (self.above(-LIKELY) - self.above(LIKELY))).len() <= MAX_CONTESTED
    }
}

pub struct Owners {
    /// In the order of the evaluations, each for the side to move at its node.
    each: Vec<[i8; POINTS]>,
    /// For the side to move at the root.
    sums: [i64; POINTS],
    summed: u32,
}

impl Owners {
    pub const NONE: Owners = Owners { each: Vec::new(), sums: [0; POINTS], summed: 0 };

    pub fn make_room(&mut self, evaluations: usize) {
        self.each.reserve_exact(evaluations.saturating_sub(self.each.len()));
    }

    /// `sign` is 1 where the root's player is to move, and otherwise -1.
    pub fn push(&mut self, ownership: &[f32; POINTS], sign: i8) {
        self.add(ownership.map(|share| (share.clamp(-1.0, 1.0) * OWNED) as i8), sign);
    }

    /// Takes over an evaluation of an `old` tree.
    pub fn inherit(&mut self, old: &Owners, evaluation: usize, sign: i8) {
        self.add(old.each[evaluation], sign);
    }

    fn add(&mut self, shares: [i8; POINTS], sign: i8) {
        self.each.push(shares);
        self.count_again(self.each.len() - 1, sign);
    }

    /// For a simulation that has come to an end which was known.
    pub fn count_again(&mut self, evaluation: usize, sign: i8) {
        for (sum, share) in self.sums.iter_mut().zip(self.each[evaluation]) {
            *sum += i64::from(sign * share);
        }
        self.summed += 1;
    }

    pub fn of(&self, evaluation: usize) -> Ownership {
        Ownership(self.each[evaluation].map(|share| f32::from(share) / OWNED))
    }

    pub fn mean(&self) -> Ownership {
        Ownership(self.sums.map(|sum| sum as f32 / (OWNED * self.summed as f32)))
    }
}
