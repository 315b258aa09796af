//! The network's shape, in the order of the weights file.
//!
//! ```text
//! 16 planes ─ 3×3 ─(+ scalars)─ blocks ─┬─ 1×1 ─ a logit for each point
//!                                       ├─ 1×1 ─ ownership ─ its sum + komi ─┐
//!                                       └─ sum and maximum, scalars ─────────┴─ 32 ─ pass, value, margin
//! a block:  x ─ 3×3 ─(+ pooled x, in every second block)─ 3×3 ─ + x
//! ```
//!
//! Activations are bytes from 0 to 127, so that two products fit 16 bits. A convolution's sum is
//! defined modulo 2¹⁶, so every kernel agrees even where it overflows. The few `f32` sums run in a
//! fixed order, with no fused multiplication.

use crate::board::{POINTS, SIZE};

pub const PLANES: usize = 16;
pub const SCALARS: usize = 4;
pub const CHANNELS: usize = 32;
/// The sum of each channel over the board, and then its maximum.
pub const POOLED: usize = 2 * CHANNELS;
/// The pooled trunk, the scalars, and two measures of the count.
pub const SUMMARY: usize = POOLED + SCALARS + 2;
pub const HIDDEN: usize = 32;
/// The inputs that one lane of a vector multiplies at once.
pub const QUAD: usize = 4;
/// A set point in an input plane. It is more than 1 because a convolution can only scale down.
pub const ON: u8 = 16;

/// Something for each point and channel, on whole cache lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Grid<T, const N: usize>(pub [[T; N]; POINTS]);

impl<T, const N: usize> Grid<T, N> {
    #[inline(always)]
    pub fn rows(&self) -> &[[[T; N]; SIZE]] {
        self.0.as_chunks().0
    }
}

pub type Activations = Grid<u8, CHANNELS>;

pub struct Layers {
    pub stem: Convolution<PLANES>,
    /// Adds to the stem's biases.
    pub scalars: Matrix<SCALARS, CHANNELS>,
    pub blocks: Vec<Block>,
    pub policy: Pointwise,
    pub ownership: Pointwise,
    pub hidden: Dense<SUMMARY, HIDDEN>,
    /// The pass's logit, the value before its `tanh`, and what the count lacks of the margin.
    pub output: Dense<HIDDEN, 3>,
}

pub struct Block {
    pub first: Convolution<CHANNELS>,
    /// Adds to the first layer's biases.
    pub pooled: Option<Matrix<POOLED, CHANNELS>>,
    pub second: Convolution<CHANNELS>,
}

/// A 3×3 layer. Each output is `(sum + bias) * multiplier >> 16`, plus the residual if it ends a
/// block, clamped to an activation.
pub struct Convolution<const INPUTS: usize> {
    /// The filter, as `[row][quad of inputs][column]`. The quads are in a `Vec` to hide their
    /// number: the compiler would unroll their loop, and then run out of registers.
    pub taps: [Vec<[Tap; 3]>; 3],
    pub biases: [i16; CHANNELS],
    pub multipliers: [i16; CHANNELS],
}

/// For each output, its weights for one quad of inputs at one place in the filter.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Tap(pub [[i8; QUAD]; CHANNELS]);

/// A 1×1 layer with one output: `sum * scale + bias`.
pub struct Pointwise {
    pub weights: [i16; CHANNELS],
    pub scale: f32,
    pub bias: f32,
}

pub struct Matrix<const INPUTS: usize, const OUTPUTS: usize>(pub [[f32; OUTPUTS]; INPUTS]);

pub struct Dense<const INPUTS: usize, const OUTPUTS: usize> {
    pub weights: Matrix<INPUTS, OUTPUTS>,
    pub biases: [f32; OUTPUTS],
}
