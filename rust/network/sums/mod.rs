//! A vector of running sums, on each instruction set.

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512, Vnni};

use std::array::from_fn;

use super::layers::{LANES, QUAD, Tap};

/// The sums of one part of the outputs at one point. Only their low 16 bits count.
pub trait Sums: Copy {
    type Weights: Copy;
    type Quad: Copy;
    const ZERO: Self;
    /// Otherwise it is plain integers, which become vector code only in plain loops.
    const IS_IN_REGISTERS: bool = true;

    /// Puts a tap into the order that [`Sums::weights`] reads, once, when the weights are loaded.
    fn arrange(tap: Tap) -> Tap {
        tap
    }

    fn weights(tap: &Tap) -> Self::Weights;
    /// The same four activations for every channel.
    fn broadcast(activations: [u8; QUAD]) -> Self::Quad;
    fn add_products(&mut self, activations: Self::Quad, weights: &Self::Weights);
    fn add(&mut self, terms: &[i16; LANES]);

    /// Makes activations of the sums. If it `ADDS`, they add to those in `output`.
    fn activate<const ADDS: bool>(self, multipliers: &[i16; LANES], output: &mut [u8; LANES]);
}

/// Plain integers, for any processor. The compiler maps them to the vectors it knows of.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Portable([i16; LANES]);

impl Sums for Portable {
    type Weights = [Portable; QUAD];
    type Quad = [u8; QUAD];
    const ZERO: Self = Portable([0; LANES]);
    const IS_IN_REGISTERS: bool = false;

    /// As `[input][output]`.
    fn arrange(tap: Tap) -> Tap {
        Tap(from_fn(|row| from_fn(|i| tap.0[(QUAD * row + i) % LANES][QUAD * row / LANES])))
    }

    #[inline(always)]
    fn weights(tap: &Tap) -> Self::Weights {
        let mut weights = [Portable::ZERO; QUAD];
        for input in 0..QUAD {
            for lane in 0..LANES {
                weights[input].0[lane] = tap.0.as_flattened()[input * LANES + lane].into();
            }
        }
        weights
    }

    #[inline(always)]
    fn broadcast(activations: [u8; QUAD]) -> [u8; QUAD] {
        activations
    }

    #[inline(always)]
    fn add_products(&mut self, activations: [u8; QUAD], weights: &Self::Weights) {
        for input in 0..QUAD {
            for lane in 0..LANES {
                let product = i16::from(activations[input]) * weights[input].0[lane];
                self.0[lane] = self.0[lane].wrapping_add(product);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, terms: &[i16; LANES]) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(terms[lane]);
        }
    }

    #[inline(always)]
    fn activate<const ADDS: bool>(self, multipliers: &[i16; LANES], output: &mut [u8; LANES]) {
        for lane in 0..LANES {
            let scaled = ((i32::from(self.0[lane]) * i32::from(multipliers[lane])) >> 16) as i16;
            let residual = if ADDS { output[lane].into() } else { 0 };
            output[lane] = (scaled + residual).clamp(0, 127) as u8;
        }
    }
}
