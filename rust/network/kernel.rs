//! The convolutions, written once over a vector of [`Sums`].
//!
//! Each holds a *tile* of points in registers, with the sums of one part of the outputs at each.

use std::marker::PhantomData;

use super::forward::Convolve;
use super::layers::{Activations, Convolution, LANES, PADDED, Part, QUAD};
use super::sums::Sums;
use crate::board::SIZE;

/// A loop that is written out if `S` is in registers, so that a tile stays there whatever the
/// compiler thinks.
macro_rules! unrolled {
    (for $i:ident in 0..$count:expr => $body:block) => {
        if const { S::IS_IN_REGISTERS } {
            unrolled!($i, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13);
        } else {
            for $i in 0..$count $body
        }
    };
    ($i:ident, $count:expr, $body:block, $($index:literal)*) => {
        $(if const { $index < $count } {
            let $i: usize = $index;
            $body
        })*
    };
}

/// A tile has `ROW` points of a row for a 3×3 filter, which is 3 or 9, and `RUN` points for a 1×1,
/// which is at most 14.
pub struct Tiles<S, const ROW: usize, const RUN: usize>(PhantomData<S>);

impl<S: Sums, const ROW: usize, const RUN: usize> Convolve for Tiles<S, ROW, RUN> {
    #[inline(always)]
    fn convolve<const C: usize>(
        layer: &Convolution,
        part: usize,
        biases: &[i16; LANES],
        input: &Activations<C>,
        output: &mut Activations<C>,
    ) {
        let (quads, weights) = (layer.quads.min(C / QUAD), &layer.parts[part]);
        let mut start = S::ZERO;
        start.add(biases);
        let job = Job { weights, quads, part: part.min(C / LANES - 1), start, input };
        match (layer.is_wide, layer.joins_trunk) {
            (true, true) => job.wide::<ROW, true>(output),
            (true, false) => job.wide::<ROW, false>(output),
            (false, true) => job.narrow::<RUN, true>(output),
            (false, false) => job.narrow::<RUN, false>(output),
        }
    }
}

/// One part of one layer. The bounds on `quads` and `part` let the compiler drop its checks.
struct Job<'a, S, const C: usize> {
    weights: &'a Part,
    quads: usize,
    part: usize,
    /// The biases.
    start: S,
    input: &'a Activations<C>,
}

impl<S: Sums, const C: usize> Job<'_, S, C> {
    #[inline(always)]
    fn narrow<const RUN: usize, const ADDS: bool>(&self, output: &mut Activations<C>) {
        let (taps, multipliers) = (&self.weights.taps[..self.quads], self.weights.multipliers);
        for tile in 0..PADDED / RUN {
            let (first, mut sums) = (tile * RUN, [self.start; RUN]);
            for quad in 0..self.quads {
                let weights = S::weights(&taps[quad]);
                unrolled!(for i in 0..RUN => {
                    let x = S::broadcast(self.input.0[first + i].as_chunks().0[quad]);
                    sums[i].add_products(x, &weights);
                });
            }
            if let Some(by_point) = &self.weights.by_point {
                for i in 0..RUN {
                    sums[i].add(&by_point[first + i]);
                }
            }
            for i in 0..RUN {
                let output = &mut output.0[first + i].as_chunks_mut().0[self.part];
                sums[i].activate::<ADDS>(&multipliers, output);
            }
        }
    }

    #[inline(always)]
    fn wide<const ROW: usize, const ADDS: bool>(&self, output: &mut Activations<C>) {
        for row in 0..SIZE {
            // Each tile is compiled for its own columns.
            self.wide_tile::<ROW, ADDS>(row, 0, output);
            if ROW < SIZE {
                self.wide_tile::<ROW, ADDS>(row, ROW, output);
                self.wide_tile::<ROW, ADDS>(row, 2 * ROW, output);
            }
        }
    }

    /// Taps that fall off the board are skipped, so nothing needs padding.
    #[inline(always)]
    fn wide_tile<const ROW: usize, const ADDS: bool>(
        &self,
        row: usize,
        first: usize,
        output: &mut Activations<C>,
    ) {
        let (taps, mut sums) = (self.weights.taps.as_chunks::<3>().0, [self.start; ROW]);
        for source in row.saturating_sub(1)..SIZE.min(row + 2) {
            let points = &self.input.0.as_chunks::<SIZE>().0[source];
            let taps = &taps[(source + 1 - row) * self.quads..][..self.quads];
            for quad in 0..self.quads {
                let [left, middle, right] = &taps[quad];
                let weights = [S::weights(left), S::weights(middle), S::weights(right)];
                // One broadcast serves the point itself and both of its neighbours.
                unrolled!(for i in 0..ROW + 2 => {
                    if (1..=SIZE).contains(&(first + i)) {
                        let x = S::broadcast(points[first + i - 1].as_chunks().0[quad]);
                        unrolled!(for tap in 0..3 => {
                            if let Some(sum) = sums.get_mut(i.wrapping_sub(tap)) {
                                sum.add_products(x, &weights[tap]);
                            }
                        });
                    }
                });
            }
        }
        for i in 0..ROW {
            let output = &mut output.0[row * SIZE + first + i].as_chunks_mut().0[self.part];
            sums[i].activate::<ADDS>(&self.weights.multipliers, output);
        }
    }
}
