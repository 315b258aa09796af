//! A node's probabilities for the moves that it has not tried, in loops that compile to vector code.

use crate::board::{Bitboard, Move, POINTS};
use crate::math::exp;

/// The moves, padded to whole vectors.
const PADDED: usize = 88;
/// A logit this low, such as -∞, rules its move out.
const MASKED: f32 = -1e30;

/// Zero for a move that is illegal, ruled out or taken.
#[derive(Clone)]
pub struct Priors([f32; PADDED]);

impl Priors {
    pub const NONE: Priors = Priors([0.0; PADDED]);

    /// The softmax over `points` and the pass. If all of those are ruled out, none is.
    pub fn new(logits: &[f32; Move::COUNT], points: Bitboard) -> Priors {
        let (mut is_legal, mut odds) = ([0; PADDED], [0.0; PADDED]);
        points.write_plane(is_legal.first_chunk_mut().expect("the points come first"));
        is_legal[POINTS] = 1;
        odds[..Move::COUNT].copy_from_slice(logits);
        for (logit, legal) in odds.iter_mut().zip(is_legal) {
            *logit = if legal == 0 { 2.0 * MASKED } else { larger(*logit, MASKED) };
        }
        let highest = reduce(&odds, larger);
        let floor = if highest > MASKED { MASKED } else { 2.0 * MASKED };
        for logit in &mut odds {
            *logit = exp(*logit - highest) * f32::from(*logit > floor);
        }
        let scale = 1.0 / reduce(&odds, |a, b| a + b);
        odds.iter_mut().for_each(|odds| *odds *= scale);
        Priors(odds)
    }

    pub fn get(&self, mv: Move) -> f32 {
        self.0[mv.index()]
    }

    pub fn replace(&mut self, mv: Move, prior: f32) -> f32 {
        std::mem::replace(&mut self.0[mv.index()], prior)
    }

    pub fn likeliest(&self) -> Option<Move> {
        let highest = reduce(&self.0, larger);
        Move::new(self.0.iter().position(|&prior| prior == highest)?).filter(|_| highest > 0.0)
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
        strands
            .iter_mut()
            .zip(chunk)
            .for_each(|(strand, &value)| *strand = combine(*strand, value));
    }
    strands[1..].iter().fold(strands[0], |a, &b| combine(a, b))
}
