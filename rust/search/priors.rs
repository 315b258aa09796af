//! A node's probabilities for the moves that it has not tried, in loops that compile to vector code.

// Unlike zipped iterators, indices do so whatever the compiler inlines.
#![allow(clippy::needless_range_loop)]

use crate::board::{Bitboard, Move, POINTS};
use crate::math::exp;

/// The moves, padded to whole vectors.
const PADDED: usize = 88;
/// A logit this low, such as -∞, rules its move out.
const MASKED: f32 = -1e30;

/// Zero for a move that is illegal, ruled out or taken. Until [`Priors::normalize`], the logits.
#[derive(Clone)]
pub struct Priors([f32; PADDED]);

impl Priors {
    pub fn new(logits: &[f32; Move::COUNT]) -> Priors {
        let mut padded = [0.0; PADDED];
        padded[..Move::COUNT].copy_from_slice(logits);
        Priors(padded)
    }

    /// Takes the softmax over `points`, and the pass if it `may_pass`. If all of those are ruled out, none is.
    pub fn normalize(&mut self, points: Bitboard, may_pass: bool) {
        let (mut is_legal, odds) = ([0; PADDED], &mut self.0);
        points.write_plane(is_legal.first_chunk_mut().expect("the points come first"));
        is_legal[POINTS] = may_pass.into();
        for i in 0..PADDED {
            let logit = larger(odds[i], MASKED);
            odds[i] = if is_legal[i] == 0 { 2.0 * MASKED } else { logit };
        }
        let highest = reduce(odds, larger);
        let floor = if highest > MASKED { MASKED } else { 2.0 * MASKED };
        for logit in odds.iter_mut() {
            *logit = exp(*logit - highest) * f32::from(*logit > floor);
        }
        let scale = 1.0 / reduce(odds, |a, b| a + b);
        odds.iter_mut().for_each(|odds| *odds *= scale);
    }

    pub fn get(&self, mv: Move) -> f32 {
        self.0[mv.index()]
    }

    pub fn replace(&mut self, mv: Move, prior: f32) -> f32 {
        std::mem::replace(&mut self.0[mv.index()], prior)
    }

    /// The first move with the highest prior, and that prior.
    pub fn likeliest(&self) -> (Move, f32) {
        // These order as their bits do.
        let (mut highest, mut first) = (0, PADDED as i32);
        for i in 0..PADDED {
            highest = highest.max(self.0[i].to_bits() as i32);
        }
        for i in 0..PADDED {
            first =
                first.min(if self.0[i].to_bits() as i32 == highest { i as i32 } else { i32::MAX });
        }
        let mv = Move::new(first as usize).expect("the padding is never highest alone");
        (mv, self.get(mv))
    }

    pub fn all(&self) -> [f32; Move::COUNT] {
        *self.0.first_chunk().expect("the moves come first")
    }
}

/// `f32::max` without its care for NaN, which keeps a loop from compiling to vector code.
#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Folds in eight interleaved strands, for the same reason.
#[inline(always)]
fn reduce(values: &[f32; PADDED], combine: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, _) = values.as_chunks::<8>();
    let mut strands = chunks[0];
    for chunk in &chunks[1..] {
        for i in 0..8 {
            strands[i] = combine(strands[i], chunk[i]);
        }
    }
    strands[1..].iter().fold(strands[0], |a, &b| combine(a, b))
}
