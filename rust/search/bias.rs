//! Subtree value bias, an idea of KataGo's: what the search finds wrong with one evaluation, it takes
//! to be wrong with those of other positions that follow the same move in the same shape.

use super::node::Estimate;
use crate::board::{Bitboard, Board, Move, Point, mix};
use crate::game::stones_of;

const BUCKETS: usize = 4096;
/// The share of a bucket's mean error that is corrected, and the weight of its first guess of none.
const SHARE: f32 = 0.5;
const FIRST_WEIGHT: f32 = 1.5;

/// Errors in the value and in the margin, times their weight, and that weight.
type Errors = [f32; 3];

pub struct Biases {
    buckets: Vec<Errors>,
    /// In the order of the tree's evaluations.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    bucket: usize,
    /// What the network said, and that with the correction which the node's mean now holds.
    raw: Estimate,
    corrected: Estimate,
    /// Its own part of its bucket.
    errors: Errors,
}

impl Biases {
    pub fn new() -> Biases {
        Biases { buckets: vec![[0.0; 3]; BUCKETS], entries: Vec::new() }
    }

    /// Takes the evaluation of the `board` after a move, and corrects it.
    pub fn push(&mut self, board: &Board, last: Move, raw: Estimate) -> Estimate {
        let near = last.point().map_or(Bitboard::EMPTY, Point::around);
        let sets =
            stones_of(board).into_iter().chain([board.in_atari()]).map(|set| (set & near).bits());
        let first = mix(2 * last.index() as u64 + board.to_play() as u64);
        let key = sets.fold(first, |key, bits| mix(key ^ bits as u64 ^ (bits >> 64) as u64));
        let bucket = key as usize % BUCKETS;
        let corrected = self.corrected(bucket, raw);
        self.entries.push(Entry { bucket, raw, corrected, errors: [0.0; 3] });
        corrected
    }

    /// Takes over an evaluation of an `old` tree.
    pub fn inherit(&mut self, old: &Biases, evaluation: usize) {
        let entry = old.entries[evaluation];
        (0..3).for_each(|i| self.buckets[entry.bucket][i] += entry.errors[i]);
        self.entries.push(entry);
    }

    /// Learns from a node that has had so many `visits` with this `mean`, and now gets one more
    /// `estimate` from below. Returns that, plus the change in the node's own corrected evaluation.
    pub fn update(
        &mut self,
        evaluation: usize,
        visits: u32,
        mean: Estimate,
        estimate: Estimate,
    ) -> Estimate {
        let Entry { bucket, raw, corrected: before, errors: old } = self.entries[evaluation];
        let (below, weight) = (visits as f32, (visits as f32).sqrt());
        let error = |part: fn(Estimate) -> f32| {
            weight * ((part(mean) * below + part(estimate) - part(before)) / below - part(raw))
        };
        let errors = [error(|one| one.value), error(|one| one.margin), weight];
        (0..3).for_each(|i| self.buckets[bucket][i] += errors[i] - old[i]);
        let corrected = self.corrected(bucket, raw);
        self.entries[evaluation] = Entry { bucket, raw, corrected, errors };
        Estimate {
            value: estimate.value + corrected.value - before.value,
            margin: estimate.margin + corrected.margin - before.margin,
        }
    }

    fn corrected(&self, bucket: usize, raw: Estimate) -> Estimate {
        let [value, margin, weight] = self.buckets[bucket];
        let share = SHARE / (weight + FIRST_WEIGHT);
        Estimate {
            value: (raw.value + share * value).clamp(-1.0, 1.0),
            margin: raw.margin + share * margin,
        }
    }
}
