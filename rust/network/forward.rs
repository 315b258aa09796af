//! One evaluation, from the inputs to the heads.
//!
//! All of it is `#[inline(always)]`, so that it is compiled inside the function that enables an
//! instruction set. The loops are plain, and the compiler turns them into vector code.

use super::inputs::{Input, MAX_KOMI, POINTS_PER_UNIT};
use super::layers::{
    Activations, Convolution, Dense, LANES, Layers, MAX_HIDDEN, Matrix, ON, PADDED, PLANES,
    Pointwise, QUAD, SCALARS, Summary, WIDTHS,
};
use crate::board::{Bitboard, Move, POINTS, Point, Symmetry};
use crate::math::{ROUNDER, exp};

/// Beyond the komi that was trained on, the value is the `tanh` of this for each point of margin.
const VALUE_PER_POINT: f32 = 0.2;
/// Room for the inputs of any matrix: the widest pooling, the scalars and the count, in whole quads.
type Floats = [f32; 2 * WIDTHS[1] + 2 * QUAD];

/// What the network makes of a position, all for the player to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The policy before its softmax. The logit of an illegal move means nothing.
    pub logits: [f32; Move::COUNT],
    /// From -1 for a sure loss to 1 for a sure win.
    pub value: f32,
    /// The final margin in points, with komi and prisoners.
    pub margin: f32,
    /// From -1 for a point of the opponent's area to 1 for one of the mover's.
    pub ownership: [f32; POINTS],
}

/// A way to work out one part of a [`Convolution`], with `biases` in place of its own.
pub trait Convolve {
    fn convolve<const C: usize>(
        layer: &Convolution,
        part: usize,
        biases: &[i16; LANES],
        input: &Activations<C>,
        output: &mut Activations<C>,
    );
}

#[inline(always)]
pub fn forward<K: Convolve>(layers: &Layers, input: &Input, symmetry: Symmetry) -> Prediction {
    if layers.width == WIDTHS[0] {
        at_width::<K, { WIDTHS[0] }>(layers, input, symmetry)
    } else {
        at_width::<K, { WIDTHS[1] }>(layers, input, symmetry)
    }
}

#[inline(always)]
fn at_width<K: Convolve, const C: usize>(
    layers: &Layers,
    input: &Input,
    symmetry: Symmetry,
) -> Prediction {
    const TRUNK: usize = 0;
    // In a tuple, these would be made elsewhere and copied.
    let mut buffers = [Activations([[0; C]; PADDED]); 3];
    let (scalars, mut summary, mut last) = (input.scalars(), [0.0; _], 1);
    spread(&input.planes(), symmetry, &mut buffers[last]);
    for layer in &layers.convolutions {
        let next = if layer.joins_trunk { TRUNK } else { 1 + last % 2 };
        let [from, to] = buffers.get_disjoint_mut([last, next]).expect("the reader has checked it");
        match layer.shift {
            Some((Summary::Scalars, _)) => summary[..SCALARS].copy_from_slice(&scalars),
            Some((Summary::Pooled, _)) => pool(from, &mut summary),
            None => {}
        }
        for part in 0..layer.parts.len() {
            let mut biases = layer.parts[part].biases;
            if let Some((_, matrix)) = &layer.shift {
                let shifts = matrix.times(part, &summary);
                for lane in 0..LANES {
                    biases[lane] =
                        biases[lane].wrapping_add((shifts[lane] + ROUNDER).to_bits() as i16);
                }
            }
            K::convolve(layer, part, &biases, from, to);
        }
        last = next;
    }
    heads(layers, &buffers[last], &scalars, input.komi(), symmetry)
}

#[inline(always)]
fn heads<const C: usize>(
    layers: &Layers,
    last: &Activations<C>,
    scalars: &[f32; SCALARS],
    komi: f32,
    symmetry: Symmetry,
) -> Prediction {
    let (points, mut owners) =
        (layers.policy.apply(last, symmetry), layers.ownership.apply(last, symmetry));
    let mut strands = [0.0; QUAD];
    for owner in &mut owners {
        // Multiples of 2⁻¹⁶ have an exact sum, in any order.
        *owner = (tanh(*owner) + 192.0) - 192.0;
    }
    owners[POINTS..].fill(0.0);
    for quad in owners.as_chunks::<QUAD>().0 {
        for i in 0..QUAD {
            strands[i] += quad[i];
        }
    }
    let trained_komi = komi.clamp(-MAX_KOMI, MAX_KOMI);
    let count = strands.iter().sum::<f32>() + trained_komi;

    let mut units: Floats = [0.0; _];
    pool(last, &mut units);
    units[2 * C..][..SCALARS].copy_from_slice(scalars);
    // The second measure is steep where a point decides the game.
    units[2 * C + SCALARS..][..2]
        .copy_from_slice(&[count / POINTS_PER_UNIT, count / (count.abs() + 2.0)]);
    for (depth, layer) in layers.hidden.iter().enumerate() {
        let outputs = layer.apply(&units);
        for unit in 0..MAX_HIDDEN {
            let sum = outputs[unit] + if depth > 0 { units[unit] } else { 0.0 };
            units[unit] = if sum > 0.0 { sum } else { 0.0 };
        }
    }
    let [pass, value, correction, ..] = layers.output.apply(&units);

    let mut logits = [pass; Move::COUNT];
    logits[..POINTS].copy_from_slice(&points[..POINTS]);
    let ownership = *owners.first_chunk().expect("the points come first");
    let margin = count + correction * POINTS_PER_UNIT + (komi - trained_komi);
    let value = tanh(if komi == trained_komi { value } else { margin * VALUE_PER_POINT });
    Prediction { logits, value, margin, ownership }
}

/// The planes as activations.
#[inline(always)]
fn spread<const C: usize>(
    planes: &[Bitboard; PLANES],
    symmetry: Symmetry,
    to: &mut Activations<C>,
) {
    let mut bytes = [[0; PLANES]; Bitboard::BYTES];
    for plane in 0..PLANES {
        let set = planes[plane].bits().to_le_bytes();
        for byte in 0..Bitboard::BYTES {
            bytes[byte][plane] = set[byte];
        }
    }
    for point in Point::all() {
        let mut activations = bytes[point.index() / 8];
        for byte in &mut activations {
            *byte = if *byte & (1 << (point.index() % 8)) == 0 { 0 } else { ON };
        }
        to.0[symmetry.point(point).index()][..PLANES].copy_from_slice(&activations);
    }
}

/// Each channel's sum over the board, and then its maximum.
#[inline(always)]
fn pool<const C: usize>(activations: &Activations<C>, pooled: &mut Floats) {
    let (mut sums, mut maxima) = ([0u16; C], [0u8; C]);
    for point in &activations.0[..POINTS] {
        for channel in 0..C {
            sums[channel] += u16::from(point[channel]);
            maxima[channel] = maxima[channel].max(point[channel]);
        }
    }
    for channel in 0..C {
        (pooled[channel], pooled[C + channel]) = (sums[channel].into(), maxima[channel].into());
    }
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    1.0 - 2.0 / (exp(2.0 * x) + 1.0)
}

impl Pointwise {
    #[inline(always)]
    fn apply<const C: usize>(
        &self,
        activations: &Activations<C>,
        symmetry: Symmetry,
    ) -> [f32; PADDED] {
        let weights: [i16; C] = *self.weights.first_chunk().expect("it has one for each channel");
        let (mut sums, mut outputs) = ([0; PADDED], [0.0; PADDED]);
        for point in Point::all() {
            let seen = &activations.0[symmetry.point(point).index()];
            for channel in 0..C {
                sums[point.index()] += i32::from(seen[channel]) * i32::from(weights[channel]);
            }
        }
        for point in 0..PADDED {
            outputs[point] = sums[point] as f32 * self.scale + self.bias;
        }
        outputs
    }
}

impl Matrix {
    /// One part of its outputs. Four strands of sums need not wait for each other.
    #[inline(always)]
    fn times(&self, part: usize, inputs: &Floats) -> [f32; LANES] {
        let mut strands = [[0.0; LANES]; QUAD];
        for (weights, inputs) in self.0[part].iter().zip(inputs.as_chunks::<QUAD>().0) {
            for i in 0..QUAD {
                for lane in 0..LANES {
                    strands[i][lane] += inputs[i] * weights[i][lane];
                }
            }
        }
        let [mut sums, b, c, d] = strands;
        for lane in 0..LANES {
            sums[lane] = (sums[lane] + b[lane]) + (c[lane] + d[lane]);
        }
        sums
    }
}

impl Dense {
    #[inline(always)]
    fn apply(&self, inputs: &Floats) -> [f32; MAX_HIDDEN] {
        let mut outputs = [0.0; MAX_HIDDEN];
        for part in 0..self.weights.0.len() {
            outputs.as_chunks_mut().0[part] = self.weights.times(part, inputs);
        }
        for (output, bias) in outputs.iter_mut().zip(&self.biases) {
            *output += bias;
        }
        outputs
    }
}
