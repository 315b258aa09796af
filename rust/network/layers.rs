//! A network, as a list of layers.
//!
//! ```text
//! planes ─ convolutions ─┬─ 1×1 ─ a logit for each point
//!                        ├─ 1×1 ─ ownership ─ its sum + komi ─┐
//!                        └─ sum and maximum, scalars ─────────┴─ hidden layers ─ pass, value, margin
//! ```
//!
//! Each convolution reads the one before it, and some add what they give to the *trunk*, which makes
//! residual blocks of any kind. `python/go9/nn/` has the design of the built-in network.
//!
//! Activations are bytes from 0 to 127, so that two products fit 16 bits. A convolution's sum is
//! defined modulo 2¹⁶, so every kernel agrees even where it overflows. The few `f32` sums run in a
//! fixed order, with no fused multiplication.

pub const PLANES: usize = 32;
pub const SCALARS: usize = 4;
/// The channels that are worked on together: a *part* of a layer's outputs.
pub const LANES: usize = 16;
/// The inputs that one lane of a vector multiplies at once.
pub const QUAD: usize = 4;
/// The widths that a trunk may have. No other layer is wider than it.
pub const WIDTHS: [usize; 2] = [32, 64];
pub const MAX_HIDDEN: usize = 128;
/// The points, and a few more, so that they divide into whole tiles.
pub const PADDED: usize = 84;
/// A set point in an input plane. It is more than 1 because a convolution can only scale down.
pub const ON: u8 = 16;

/// Up to `C` channels at each point, on whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Activations<const C: usize>(pub [[u8; C]; PADDED]);

pub struct Layers {
    /// That of the trunk, and of the last convolution.
    pub width: usize,
    pub convolutions: Vec<Convolution>,
    pub policy: Pointwise,
    pub ownership: Pointwise,
    /// The first reads the pooled channels, the scalars and two measures of the count. Each later
    /// one adds to the one before.
    pub hidden: Vec<Dense>,
    /// The pass's logit, the value before its `tanh`, and what the count lacks of the margin.
    pub output: Dense,
}

/// Each output is `(sum + bias) * multiplier >> 16`, plus the trunk if it joins that, clamped to an
/// activation.
pub struct Convolution {
    /// Whether its filter is 3×3, and not 1×1.
    pub is_wide: bool,
    pub joins_trunk: bool,
    pub quads: usize,
    pub parts: Vec<Part>,
    /// What adds to the biases, and how.
    pub shift: Option<(Summary, Matrix)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    Scalars,
    /// The sum of each of the layer's input channels over the board, and then its maximum.
    Pooled,
}

pub struct Part {
    /// The filter, as `[row][quad of inputs][column]`.
    pub taps: Vec<Tap>,
    pub biases: [i16; LANES],
    /// A further bias for each point, which only a 1×1 filter may have.
    pub by_point: Option<Box<[[i16; LANES]; PADDED]>>,
    pub multipliers: [i16; LANES],
}

/// For each output of a part, its weights for one quad of inputs at one place in the filter. A
/// kernel may put them in another order.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Tap(pub [[i8; QUAD]; LANES]);

/// A 1×1 layer with one output: `sum * scale + bias`.
pub struct Pointwise {
    pub weights: Vec<i16>,
    pub scale: f32,
    pub bias: f32,
}

/// As `[part][quad of inputs]`, with zeros to fill the last of each.
pub struct Matrix(pub Vec<Vec<[[f32; LANES]; QUAD]>>);

pub struct Dense {
    pub weights: Matrix,
    pub biases: Vec<f32>,
}
