//! The built-in network: its inputs, its weights, and inference in integers.
//!
//! [`shape`] describes it. Every kernel gives the same bits on every processor.
#![allow(unsafe_code)]
// Channels and columns index several arrays at once.
#![allow(clippy::needless_range_loop)]

mod forward;
mod inputs;
mod kernel;
mod ladders;
#[cfg(test)]
mod scalar;
pub mod shape;
#[cfg(test)]
mod tests;
mod vector;
mod weights;

pub use forward::Prediction;
pub use inputs::Input;
pub use weights::WeightsError;

use crate::board::{POINTS, Point, Symmetry};
use crate::sim::{InstructionSet, Kernel};
use forward::{View, forward};
use kernel::Rows;
use shape::Layers;

/// A network that is ready to run.
pub struct Network {
    layers: Layers,
    hash: u64,
    form: Form,
    /// For each symmetry.
    views: Vec<View>,
}

impl Network {
    /// The weights that come with go9.
    pub const BUILT_IN: &[u8] = include_bytes!("weights.bin");

    /// Reads a weights file, to run on `kernel`'s instruction set.
    pub fn from_bytes(bytes: &[u8], kernel: Kernel) -> Result<Network, WeightsError> {
        let (layers, hash) = weights::read(bytes)?;
        let views = Symmetry::all().map(view).collect();
        Ok(Network { layers, hash, form: Form::of(kernel), views })
    }

    /// The hash in the file's header, which identifies the weights.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Looks at the position under `symmetry`, and answers for the board as it was given.
    pub fn predict(&self, input: &Input, symmetry: Symmetry) -> Prediction {
        let (layers, view) = (&self.layers, &self.views[symmetry.index()]);
        match self.form {
            // SAFETY: only `Form::of` chooses a form, from features that were detected.
            #[cfg(target_arch = "x86_64")]
            Form::Vnni => unsafe { forward_vnni(layers, input, view) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Form::Avx512 => unsafe { forward_avx512(layers, input, view) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Form::Avx2 => unsafe { forward_avx2(layers, input, view) },
            Form::Portable => forward::<Rows<vector::Portable, 1>>(layers, input, view),
        }
    }
}

fn view(symmetry: Symmetry) -> View {
    let mut view = [0; POINTS];
    for point in Point::all() {
        view[point.index()] = symmetry.point(point).index() as u8;
    }
    view
}

#[derive(Clone, Copy, Debug)]
enum Form {
    #[cfg(target_arch = "x86_64")]
    Vnni,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Form {
    /// The fastest form within `kernel`'s instruction set, whose AVX-512 may be the bare foundation.
    fn of(kernel: Kernel) -> Form {
        match kernel.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 if is_x86_feature_detected!("avx512bw") => {
                if is_x86_feature_detected!("avx512vnni") { Form::Vnni } else { Form::Avx512 }
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx2 => Form::Avx2,
            InstructionSet::Portable => Form::Portable,
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vnni")]
fn forward_vnni(layers: &Layers, input: &Input, view: &View) -> Prediction {
    forward::<Rows<vector::Vnni, 2>>(layers, input, view)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
fn forward_avx512(layers: &Layers, input: &Input, view: &View) -> Prediction {
    forward::<Rows<vector::Avx512, 2>>(layers, input, view)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn forward_avx2(layers: &Layers, input: &Input, view: &View) -> Prediction {
    forward::<Rows<vector::Avx2, 1>>(layers, input, view)
}
