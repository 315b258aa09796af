//! What the evaluator said of each point's owner, at every node of a tree.

use crate::board::POINTS;
use crate::search::ending::Ownership;

/// A byte's value for a point that surely is the mover's.
const OWNED: f32 = i8::MAX as f32;

pub struct Owners {
    /// In the order of the evaluations, each for the side to move at its node.
    each: Vec<[i8; POINTS]>,
    /// For the side to move at the root.
    sums: [i64; POINTS],
}

impl Owners {
    pub const NONE: Owners = Owners { each: Vec::new(), sums: [0; POINTS] };

    pub fn make_room(&mut self, evaluations: usize) {
        self.each.reserve_exact(evaluations.saturating_sub(self.each.len()));
    }

    /// `sign` is 1 where the root's player is to move, and otherwise -1.
    pub fn push(&mut self, ownership: &[f32; POINTS], sign: i8) {
        self.add(ownership.map(|share| (share * OWNED) as i8), sign);
    }

    /// Takes over an evaluation of an `old` tree.
    pub fn inherit(&mut self, old: &Owners, evaluation: usize, sign: i8) {
        self.add(old.each[evaluation], sign);
    }

    fn add(&mut self, shares: [i8; POINTS], sign: i8) {
        for (sum, share) in self.sums.iter_mut().zip(shares) {
            *sum += i64::from(sign) * i64::from(share);
        }
        self.each.push(shares);
    }

    pub fn of(&self, evaluation: usize) -> Ownership {
        Ownership(self.each[evaluation].map(|share| f32::from(share) / OWNED))
    }

    pub fn mean(&self) -> Ownership {
        Ownership(self.sums.map(|sum| sum as f32 / (OWNED * self.each.len() as f32)))
    }
}
