//! A vector of running sums, on each instruction set.

use super::shape::{CHANNELS, QUAD, Tap};

/// The sums of a few neighbouring output channels at one point. Only their low 16 bits count.
pub trait Sums: Copy {
    /// A quad of weights for each channel.
    type Weights: Copy;
    type Activations: Copy;
    const CHANNELS: usize;
    const ZERO: Self;

    /// The weights of the `part`th vector of channels.
    fn weights(tap: &Tap, part: usize) -> Self::Weights;
    /// The same four activations for every channel.
    fn broadcast(activations: [u8; QUAD]) -> Self::Activations;
    fn add_products(&mut self, activations: Self::Activations, weights: &Self::Weights);
    fn store(self, sums: &mut [i16; CHANNELS], part: usize);
}

/// Plain integers, for any processor. The compiler maps them to the vectors it knows of.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Portable([i16; CHANNELS]);

impl Sums for Portable {
    type Weights = [Portable; QUAD];
    type Activations = [u8; QUAD];
    const CHANNELS: usize = CHANNELS;
    const ZERO: Self = Portable([0; CHANNELS]);

    #[inline(always)]
    fn weights(tap: &Tap, _: usize) -> Self::Weights {
        let mut weights = [Portable::ZERO; QUAD];
        for channel in 0..CHANNELS {
            // Shifts become vector code, where picking out bytes would not.
            let [a, b, c, d] = tap.0[channel];
            let quad = i32::from_le_bytes([a as u8, b as u8, c as u8, d as u8]);
            for input in 0..QUAD {
                weights[input].0[channel] = (quad << (24 - 8 * input) >> 24) as i16;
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
        for channel in 0..CHANNELS {
            for input in 0..QUAD {
                let product = i16::from(activations[input]) * weights[input].0[channel];
                self.0[channel] = self.0[channel].wrapping_add(product);
            }
        }
    }

    #[inline(always)]
    fn store(self, sums: &mut [i16; CHANNELS], _: usize) {
        *sums = self.0;
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512, Vnni};

/// These types may be used only inside a function that enables their instruction set.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{CHANNELS, QUAD, Sums, Tap};

    macro_rules! sums {
        (
            $(#[$doc:meta])* $name:ident($vector:ty; $channels:literal),
            broadcast: $broadcast:ident,
            add_products: |$sums:ident, $activations:ident, $weights:ident| $add_products:expr,
            narrow: |$wide:ident| -> $half:ty $narrow:block,
        ) => {
            $(#[$doc])*
            #[derive(Clone, Copy)]
            pub struct $name($vector);

            impl Sums for $name {
                type Weights = $vector;
                type Activations = $vector;
                const CHANNELS: usize = $channels;
                // SAFETY: any bits of the right size are a vector.
                const ZERO: Self = $name(unsafe { transmute::<[i32; $channels], $vector>([0; $channels]) });

                #[inline(always)]
                fn weights(tap: &Tap, part: usize) -> $vector {
                    // SAFETY: a tap has the size and the alignment of these vectors.
                    unsafe { transmute::<&Tap, &[$vector; CHANNELS / $channels]>(tap)[part] }
                }

                #[inline(always)]
                fn broadcast(activations: [u8; QUAD]) -> $vector {
                    // SAFETY: the caller enables the instruction set.
                    unsafe { $broadcast(i32::from_le_bytes(activations)) }
                }

                #[inline(always)]
                fn add_products(&mut self, $activations: $vector, &$weights: &$vector) {
                    let $sums = self.0;
                    // SAFETY: the caller enables the instruction set.
                    self.0 = unsafe { $add_products };
                }

                #[inline(always)]
                fn store(self, sums: &mut [i16; CHANNELS], part: usize) {
                    let $wide = self.0;
                    // SAFETY: the caller enables the instruction set, and any bits are integers.
                    let narrow = unsafe { transmute::<$half, [i16; $channels]>($narrow) };
                    sums.as_chunks_mut().0[part] = narrow;
                }
            }
        };
    }

    sums! {
        /// Each sum is in two 16-bit halves.
        Avx2(__m256i; 8),
        broadcast: _mm256_set1_epi32,
        add_products: |sums, x, w| _mm256_add_epi16(sums, _mm256_maddubs_epi16(x, w)),
        narrow: |v| -> __m128i {
            _mm_hadd_epi16(_mm256_castsi256_si128(v), _mm256_extracti128_si256::<1>(v))
        },
    }

    sums! {
        /// As [`Avx2`], and twice as wide.
        Avx512(__m512i; 16),
        broadcast: _mm512_set1_epi32,
        add_products: |sums, x, w| _mm512_add_epi16(sums, _mm512_maddubs_epi16(x, w)),
        narrow: |v| -> __m256i {
            _mm512_cvtepi32_epi16(_mm512_add_epi16(v, _mm512_srli_epi32::<16>(v)))
        },
    }

    sums! {
        /// Each sum has 32 bits.
        Vnni(__m512i; 16),
        broadcast: _mm512_set1_epi32,
        add_products: |sums, x, w| _mm512_dpbusd_epi32(sums, x, w),
        narrow: |v| -> __m256i { _mm512_cvtepi32_epi16(v) },
    }
}
