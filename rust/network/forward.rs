//! One evaluation, from the inputs to the heads.
//!
//! All of it is `#[inline(always)]`, so that it is compiled inside the function that enables an
//! instruction set. The loops are plain, and the compiler turns them into vector code.

use super::inputs::{Input, MAX_KOMI, POINTS_PER_UNIT};
use super::shape::{
    Activations, CHANNELS, Convolution, Dense, Grid, Layers, Matrix, ON, PLANES, POOLED, Pointwise,
    SCALARS, SUMMARY,
};
use crate::board::{Bitboard, Move, POINTS};
use crate::math::ROUNDER;
use crate::math::exp;

/// Beyond the komi that was trained on, the value is the `tanh` of this for each point of margin.
const VALUE_PER_POINT: f32 = 0.2;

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

/// Where the network sees each point of the board.
pub type View = [u8; POINTS];

/// A way to work out a [`Convolution`].
pub trait Convolve {
    const NEW: Self;

    /// `biases` replace the layer's own. With `RESIDUAL`, it adds to what `output` holds.
    fn convolve<const INPUTS: usize, const RESIDUAL: bool>(
        &mut self,
        layer: &Convolution<INPUTS>,
        biases: &[i16; CHANNELS],
        input: &Grid<u8, INPUTS>,
        output: &mut Activations,
    );
}

#[inline(always)]
pub fn forward<C: Convolve>(layers: &Layers, input: &Input, view: &View) -> Prediction {
    let (mut kernel, scalars) = (C::NEW, input.scalars());
    let (mut trunk, mut inner) = (Grid([[0; CHANNELS]; POINTS]), Grid([[0; CHANNELS]; POINTS]));
    let biases = shifted(&layers.stem.biases, &layers.scalars.times(&scalars));
    kernel.convolve::<_, false>(&layers.stem, &biases, &spread(&input.planes(), view), &mut trunk);
    for block in &layers.blocks {
        let biases = match &block.pooled {
            Some(matrix) => shifted(&block.first.biases, &matrix.times(&pool(&trunk))),
            None => block.first.biases,
        };
        kernel.convolve::<_, false>(&block.first, &biases, &trunk, &mut inner);
        kernel.convolve::<_, true>(&block.second, &block.second.biases, &inner, &mut trunk);
    }
    heads(layers, &trunk, &scalars, input.komi(), view)
}

#[inline(always)]
fn heads(
    layers: &Layers,
    trunk: &Activations,
    scalars: &[f32; SCALARS],
    komi: f32,
    view: &View,
) -> Prediction {
    let (mut logits, mut ownership) = ([0.0; Move::COUNT], [0.0; POINTS]);
    for point in 0..POINTS {
        let activations = &trunk.0[usize::from(view[point])];
        logits[point] = layers.policy.apply(activations);
        ownership[point] = layers.ownership.apply(activations);
    }
    for owner in &mut ownership {
        // Multiples of 2⁻¹⁶ have an exact sum, whichever way the board is turned.
        *owner = (tanh(*owner) + 192.0) - 192.0;
    }
    let trained_komi = komi.clamp(-MAX_KOMI, MAX_KOMI);
    let count = ownership.iter().sum::<f32>() + trained_komi;

    let mut summary = [0.0; SUMMARY];
    summary[..POOLED].copy_from_slice(&pool(trunk));
    summary[POOLED..][..SCALARS].copy_from_slice(scalars);
    // The second measure is steep where a point decides the game.
    summary[POOLED + SCALARS..]
        .copy_from_slice(&[count / POINTS_PER_UNIT, count / (count.abs() + 2.0)]);
    let mut hidden = layers.hidden.apply(&summary);
    for unit in &mut hidden {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
    let [pass, value, correction] = layers.output.apply(&hidden);

    let margin = count + correction * POINTS_PER_UNIT + (komi - trained_komi);
    let value = tanh(if komi == trained_komi { value } else { margin * VALUE_PER_POINT });
    logits[Move::PASS.index()] = pass;
    Prediction { logits, value, margin, ownership }
}

/// The planes as activations.
#[inline(always)]
fn spread(planes: &[Bitboard; PLANES], view: &View) -> Grid<u8, PLANES> {
    let mut bytes = [[0; PLANES]; Bitboard::BYTES];
    for plane in 0..PLANES {
        let set = planes[plane].bits().to_le_bytes();
        for byte in 0..Bitboard::BYTES {
            bytes[byte][plane] = set[byte];
        }
    }
    let mut grid = Grid([[0; PLANES]; POINTS]);
    for (point, &seen) in view.iter().enumerate() {
        let mut activations = bytes[point / 8];
        for byte in &mut activations {
            *byte = if *byte & (1 << (point % 8)) == 0 { 0 } else { ON };
        }
        grid.0[usize::from(seen)] = activations;
    }
    grid
}

#[inline(always)]
fn pool(trunk: &Activations) -> [f32; POOLED] {
    let (mut sums, mut maxima) = ([0u16; CHANNELS], [0u8; CHANNELS]);
    for point in &trunk.0 {
        for channel in 0..CHANNELS {
            sums[channel] += u16::from(point[channel]);
            maxima[channel] = maxima[channel].max(point[channel]);
        }
    }
    let mut pooled = [0.0; POOLED];
    for channel in 0..CHANNELS {
        (pooled[channel], pooled[CHANNELS + channel]) =
            (sums[channel].into(), maxima[channel].into());
    }
    pooled
}

/// `biases` plus the rounded `shifts`, modulo 2¹⁶.
#[inline(always)]
fn shifted(biases: &[i16; CHANNELS], shifts: &[f32; CHANNELS]) -> [i16; CHANNELS] {
    let mut biases = *biases;
    for channel in 0..CHANNELS {
        biases[channel] =
            biases[channel].wrapping_add((shifts[channel] + ROUNDER).to_bits() as i16);
    }
    biases
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    1.0 - 2.0 / (exp(2.0 * x) + 1.0)
}

impl Pointwise {
    #[inline(always)]
    fn apply(&self, activations: &[u8; CHANNELS]) -> f32 {
        let mut sum = 0;
        for channel in 0..CHANNELS {
            sum += i32::from(activations[channel]) * i32::from(self.weights[channel]);
        }
        sum as f32 * self.scale + self.bias
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize> Matrix<INPUTS, OUTPUTS> {
    #[inline(always)]
    fn times(&self, inputs: &[f32; INPUTS]) -> [f32; OUTPUTS] {
        let mut outputs = [0.0; OUTPUTS];
        for input in 0..INPUTS {
            for output in 0..OUTPUTS {
                outputs[output] += inputs[input] * self.0[input][output];
            }
        }
        outputs
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize> Dense<INPUTS, OUTPUTS> {
    #[inline(always)]
    fn apply(&self, inputs: &[f32; INPUTS]) -> [f32; OUTPUTS] {
        let mut outputs = self.weights.times(inputs);
        for output in 0..OUTPUTS {
            outputs[output] += self.biases[output];
        }
        outputs
    }
}
