//! The convolution as it is defined: the twin that the vector kernel is tested against.

use super::forward::Convolve;
use super::shape::{Activations, CHANNELS, Convolution, Grid, QUAD};
use crate::board::Point;

pub struct Scalar;

impl Convolve for Scalar {
    const NEW: Self = Scalar;

    fn convolve<const INPUTS: usize, const RESIDUAL: bool>(
        &mut self,
        layer: &Convolution<INPUTS>,
        biases: &[i16; CHANNELS],
        input: &Grid<u8, INPUTS>,
        output: &mut Activations,
    ) {
        for point in Point::all() {
            let mut sums = biases.map(i32::from);
            for source in point.around() | point.alone() {
                let row = source.row() + 1 - point.row();
                let column = source.column() + 1 - point.column();
                for (from, &activation) in input.0[source.index()].iter().enumerate() {
                    let weights = &layer.taps[row][from / QUAD][column].0;
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        *sum += i32::from(activation) * i32::from(weights[from % QUAD]);
                    }
                }
            }
            for (to, output) in output.0[point.index()].iter_mut().enumerate() {
                let scaled = (i32::from(sums[to] as i16) * i32::from(layer.multipliers[to])) >> 16;
                let residual = if RESIDUAL { i32::from(*output) } else { 0 };
                *output = (scaled + residual).clamp(0, 127) as u8;
            }
        }
    }
}
