//! The convolution as it is defined: the twin that the vector kernel is tested against.

use super::forward::Convolve;
use super::layers::{Activations, Convolution, LANES, QUAD};
use crate::board::Point;

/// It reads the taps in the order of the file.
pub struct Scalar;

impl Convolve for Scalar {
    fn convolve<const C: usize>(
        layer: &Convolution,
        part: usize,
        biases: &[i16; LANES],
        input: &Activations<C>,
        output: &mut Activations<C>,
    ) {
        let (weights, reach) = (&layer.parts[part], usize::from(layer.is_wide));
        for (point, lane) in
            Point::all().flat_map(|point| (0..LANES).map(move |lane| (point, lane)))
        {
            let own = weights.by_point.as_ref().map_or(0, |all| all[point.index()][lane]);
            let mut sum = i32::from(biases[lane]) + i32::from(own);
            for source in if layer.is_wide { point.around() | point.alone() } else { point.alone() }
            {
                let row = source.row() + reach - point.row();
                let column = source.column() + reach - point.column();
                for from in 0..layer.quads * QUAD {
                    let tap =
                        &weights.taps[(row * layer.quads + from / QUAD) * (1 + 2 * reach) + column];
                    sum += i32::from(input.0[source.index()][from])
                        * i32::from(tap.0[lane][from % QUAD]);
                }
            }
            let output = &mut output.0[point.index()][part * LANES + lane];
            let scaled = (i32::from(sum as i16) * i32::from(weights.multipliers[lane])) >> 16;
            let residual = if layer.joins_trunk { i32::from(*output) } else { 0 };
            *output = (scaled + residual).clamp(0, 127) as u8;
        }
    }
}
