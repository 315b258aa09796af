//! The convolution, written once over a vector of [`Sums`].

use std::marker::PhantomData;

use super::forward::Convolve;
use super::shape::{Activations, CHANNELS, Convolution, Grid, QUAD};
use super::vector::Sums;
use crate::board::SIZE;

/// Holds a row of the board in registers, with `WIDTH` vectors for each point.
pub struct Rows<S, const WIDTH: usize>(PhantomData<S>);

impl<S: Sums, const WIDTH: usize> Convolve for Rows<S, WIDTH> {
    #[inline(always)]
    fn convolve<const INPUTS: usize, const RESIDUAL: bool>(
        layer: &Convolution<INPUTS>,
        biases: &[i16; CHANNELS],
        input: &Grid<u8, INPUTS>,
        output: &mut Activations,
    ) {
        let mut sums = [[0; CHANNELS]; SIZE];
        for (row, output) in output.0.as_chunks_mut::<SIZE>().0.iter_mut().enumerate() {
            for part in 0..CHANNELS / (WIDTH * S::CHANNELS) {
                Self::sum_row(layer, input, row, part * WIDTH, &mut sums);
            }
            for column in 0..SIZE {
                activate::<RESIDUAL>(
                    &sums[column],
                    biases,
                    &layer.multipliers,
                    &mut output[column],
                );
            }
        }
    }
}

impl<S: Sums, const WIDTH: usize> Rows<S, WIDTH> {
    /// The sums of one row, for the `WIDTH` vectors of channels from the `first` on.
    #[inline(always)]
    fn sum_row<const INPUTS: usize>(
        layer: &Convolution<INPUTS>,
        input: &Grid<u8, INPUTS>,
        row: usize,
        first: usize,
        output: &mut [[i16; CHANNELS]; SIZE],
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
                sums[column][i].store(&mut output[column], first + i);
            }
        }
    }
}

/// One point's activations, in the steps that vectors have instructions for.
#[inline(always)]
fn activate<const RESIDUAL: bool>(
    sums: &[i16; CHANNELS],
    biases: &[i16; CHANNELS],
    multipliers: &[i16; CHANNELS],
    output: &mut [u8; CHANNELS],
) {
    for channel in 0..CHANNELS {
        let sum = sums[channel].wrapping_add(biases[channel]);
        let scaled = ((i32::from(sum) * i32::from(multipliers[channel])) >> 16) as i16;
        let residual = if RESIDUAL { output[channel] as i8 } else { 0 };
        output[channel] = (scaled.clamp(-128, 127) as i8).saturating_add(residual).max(0) as u8;
    }
}
