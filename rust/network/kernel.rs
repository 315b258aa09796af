//! The convolution, written once over a vector of [`Sums`].

use std::marker::PhantomData;

use super::forward::Convolve;
use super::shape::{Activations, CHANNELS, Convolution, Grid, QUAD};
use super::vector::Sums;
use crate::board::{POINTS, SIZE};

/// Holds a row of the board in registers, with `WIDTH` vectors for each point.
pub struct Rows<S, const WIDTH: usize> {
    sums: Grid<i16, CHANNELS>,
    vector: PhantomData<S>,
}

impl<S: Sums, const WIDTH: usize> Convolve for Rows<S, WIDTH> {
    const NEW: Self = Rows { sums: Grid([[0; CHANNELS]; POINTS]), vector: PhantomData };

    #[inline(always)]
    fn convolve<const INPUTS: usize, const RESIDUAL: bool>(
        &mut self,
        layer: &Convolution<INPUTS>,
        biases: &[i16; CHANNELS],
        input: &Grid<u8, INPUTS>,
        output: &mut Activations,
    ) {
        for row in 0..SIZE {
            for part in 0..CHANNELS / (WIDTH * S::CHANNELS) {
                self.sum_row(layer, input, row, part * WIDTH);
            }
        }
        activate::<RESIDUAL>(&self.sums, *biases, layer.multipliers, output);
    }
}

impl<S: Sums, const WIDTH: usize> Rows<S, WIDTH> {
    /// The sums of one row, for the `WIDTH` vectors of channels from the `first` on.
    #[inline(always)]
    fn sum_row<const INPUTS: usize>(
        &mut self,
        layer: &Convolution<INPUTS>,
        input: &Grid<u8, INPUTS>,
        row: usize,
        first: usize,
    ) {
        let mut sums = [[S::ZERO; WIDTH]; SIZE];
        // Taps that fall off the board are skipped, so nothing needs padding.
        for source in row.saturating_sub(1)..SIZE.min(row + 2) {
            let points = &input.rows()[source];
            let taps = &layer.taps[source + 1 - row];
            for quad in 0..taps.len().min(INPUTS / QUAD) {
                let mut weights = [[S::weights(&taps[quad][0], first); WIDTH]; 3];
                for tap in 0..3 {
                    for i in 0..WIDTH {
                        weights[tap][i] = S::weights(&taps[quad][tap], first + i);
                    }
                }
                let [left, middle, right] = &weights;
                // One broadcast serves the point itself and both of its neighbours.
                for column in 0..SIZE {
                    let x = S::broadcast(points[column].as_chunks().0[quad]);
                    for i in 0..WIDTH {
                        if column > 0 {
                            sums[column - 1][i].add_products(x, &right[i]);
                        }
                        sums[column][i].add_products(x, &middle[i]);
                        if column < SIZE - 1 {
                            sums[column + 1][i].add_products(x, &left[i]);
                        }
                    }
                }
            }
        }
        for column in 0..SIZE {
            for i in 0..WIDTH {
                sums[column][i].store(&mut self.sums.0[row * SIZE + column], first + i);
            }
        }
    }
}

/// Turns sums into activations, in the steps that vectors have instructions for.
#[inline(always)]
fn activate<const RESIDUAL: bool>(
    sums: &Grid<i16, CHANNELS>,
    biases: [i16; CHANNELS],
    multipliers: [i16; CHANNELS],
    output: &mut Activations,
) {
    for point in 0..POINTS {
        for channel in 0..CHANNELS {
            let sum = sums.0[point][channel].wrapping_add(biases[channel]);
            let scaled = ((i32::from(sum) * i32::from(multipliers[channel])) >> 16) as i16;
            let output = &mut output.0[point][channel];
            let residual = if RESIDUAL { *output as i8 } else { 0 };
            *output = (scaled.clamp(-128, 127) as i8).saturating_add(residual).max(0) as u8;
        }
    }
}
