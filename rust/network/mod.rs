//! The built-in network: its inputs, its weights, and inference in integers.
//!
//! [`layers`] describes it. Every kernel gives the same bits on every processor.
#![allow(unsafe_code)]
// Channels and columns index several arrays at once.
#![allow(clippy::needless_range_loop)]

mod forward;
mod inputs;
mod kernel;
mod ladders;
pub mod layers;
mod openings;
#[cfg(test)]
mod scalar;
mod sums;
#[cfg(test)]
mod tests;
mod weights;

pub use forward::Prediction;
pub use inputs::{FEATURES, Input};
pub use weights::{WeightsError, sealed};

use crate::board::Symmetry;
use crate::sim::{InstructionSet, Kernel};
use forward::forward;
use kernel::Tiles;
use layers::{Layers, Tap};
use openings::Openings;
use sums::Sums;
use weights::Weights;

/// A network that is ready to run.
pub struct Network {
    weights: Weights,
    form: Form,
    openings: Openings,
}

impl Network {
    /// The weights that come with go9.
    pub const BUILT_IN: &[u8] = include_bytes!("weights.bin");

    /// Reads a weights file, to run on `kernel`'s instruction set.
    pub fn from_bytes(bytes: &[u8], kernel: Kernel) -> Result<Network, WeightsError> {
        let (mut weights, form) = (weights::read(bytes)?, Form::of(kernel));
        let parts = weights.layers.convolutions.iter_mut().flat_map(|layer| &mut layer.parts);
        parts.flat_map(|part| &mut part.taps).for_each(|tap| *tap = (form.arrange)(*tap));
        Ok(Network { weights, form, openings: Openings::default() })
    }

    /// The hash in the file's header, which identifies the weights.
    pub fn hash(&self) -> u64 {
        self.weights.hash
    }

    /// Whether the file says that its training goes on, so that its answers may be poor.
    pub fn is_learning(&self) -> bool {
        self.weights.is_learning
    }

    /// Looks at the position under `symmetry`, and answers for the board as it was given.
    pub fn predict(&self, input: &Input, symmetry: Symmetry) -> Prediction {
        // SAFETY: only `Form::of` chooses a form, from features that were detected.
        unsafe { (self.form.forward)(&self.weights.layers, input, symmetry) }
    }
}

/// Inference on one instruction set.
struct Form {
    arrange: fn(Tap) -> Tap,
    forward: unsafe fn(&Layers, &Input, Symmetry) -> Prediction,
}

/// The tiles are as large as the registers allow.
macro_rules! form {
    ($sums:ident, tiles: ($row:literal, $run:literal) $(, $features:literal)?) => {{
        $(#[target_feature(enable = $features)])?
        fn run(layers: &Layers, input: &Input, symmetry: Symmetry) -> Prediction {
            forward::<Tiles<sums::$sums, $row, $run>>(layers, input, symmetry)
        }
        Form { arrange: sums::$sums::arrange, forward: run }
    }};
}

impl Form {
    /// The fastest form within `kernel`'s instruction set, whose AVX-512 may be the bare foundation.
    fn of(kernel: Kernel) -> Form {
        match kernel.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 if is_x86_feature_detected!("avx512bw") => {
                if is_x86_feature_detected!("avx512vnni") {
                    form!(Vnni, tiles: (9, 14), "avx512bw,avx512vnni")
                } else {
                    form!(Avx512, tiles: (9, 14), "avx512bw")
                }
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx2 => form!(Avx2, tiles: (3, 6), "avx2"),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => form!(Neon, tiles: (3, 6), "dotprod"),
            InstructionSet::Portable => form!(Portable, tiles: (3, 3)),
        }
    }
}
