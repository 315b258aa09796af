//! These types may be used only inside a function that enables their instruction set.

use std::arch::x86_64::*;
use std::array::from_fn;
use std::mem::transmute;

use super::{LANES, QUAD, Sums, Tap};

/// Each sum is in two 16-bit halves: one in its own lane of the first vector, and the other in its
/// neighbour's lane of the second.
#[derive(Clone, Copy)]
pub struct Avx2([__m256i; 2]);

/// The shuffle that swaps neighbouring lanes.
// SAFETY: any bits of the right size are a vector.
static NEIGHBOURS: __m256i =
    unsafe { transmute([[0x0504_0706_0100_0302u64, 0x0d0c_0f0e_0908_0b0a]; 2]) };

impl Sums for Avx2 {
    type Weights = [__m256i; 2];
    type Quad = __m256i;
    // SAFETY: any bits of the right size are a vector.
    const ZERO: Self = Avx2(unsafe { transmute::<[i32; LANES], [__m256i; 2]>([0; LANES]) });

    /// An even lane multiplies the first two inputs of a quad, and an odd lane the last two.
    fn arrange(tap: Tap) -> Tap {
        Tap(from_fn(|row| from_fn(|i| tap.0[(2 * row % LANES + i / 2) ^ (2 * row / LANES)][i])))
    }

    #[inline(always)]
    fn weights(tap: &Tap) -> [__m256i; 2] {
        // SAFETY: any bits of the right size are a vector.
        unsafe { transmute::<Tap, [__m256i; 2]>(*tap) }
    }

    #[inline(always)]
    fn broadcast(activations: [u8; QUAD]) -> __m256i {
        // SAFETY: the caller enables the instruction set.
        unsafe { _mm256_set1_epi32(i32::from_le_bytes(activations)) }
    }

    #[inline(always)]
    fn add_products(&mut self, activations: __m256i, weights: &[__m256i; 2]) {
        for half in 0..2 {
            // SAFETY: the caller enables the instruction set.
            self.0[half] = unsafe {
                _mm256_add_epi16(self.0[half], _mm256_maddubs_epi16(activations, weights[half]))
            };
        }
    }

    #[inline(always)]
    fn add(&mut self, terms: &[i16; LANES]) {
        // SAFETY: the caller enables the instruction set.
        self.0[0] = unsafe { _mm256_add_epi16(self.0[0], vector(terms)) };
    }

    #[inline(always)]
    fn activate<const ADDS: bool>(self, multipliers: &[i16; LANES], output: &mut [u8; LANES]) {
        // SAFETY: the caller enables the instruction set, a static may be read, and any bits are
        // bytes or a vector.
        unsafe {
            // Were its value known, the compiler would make two shuffles of this one.
            let swapped = _mm256_shuffle_epi8(self.0[1], std::ptr::read_volatile(&NEIGHBOURS));
            let sums = _mm256_add_epi16(self.0[0], swapped);
            let scaled = _mm256_mulhi_epi16(sums, vector(multipliers));
            let high = _mm256_extracti128_si256::<1>(scaled);
            let mut bytes = _mm_packs_epi16(_mm256_castsi256_si128(scaled), high);
            if ADDS {
                bytes = _mm_adds_epi8(bytes, transmute::<[u8; LANES], __m128i>(*output));
            }
            *output = transmute::<__m128i, [u8; LANES]>(_mm_max_epi8(bytes, _mm_setzero_si128()));
        }
    }
}

macro_rules! one_vector {
    (
        $(#[$doc:meta])* $name:ident,
        add_products: |$sums:ident, $activations:ident, $weights:ident| $add_products:expr,
        add: $add:ident,
        low_halves: |$wide:ident| $low_halves:expr,
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(__m512i);

        impl Sums for $name {
            type Weights = __m512i;
            type Quad = __m512i;
            // SAFETY: any bits of the right size are a vector.
            const ZERO: Self = $name(unsafe { transmute::<[i32; LANES], __m512i>([0; LANES]) });

            #[inline(always)]
            fn weights(tap: &Tap) -> __m512i {
                // SAFETY: any bits of the right size are a vector.
                unsafe { transmute::<Tap, __m512i>(*tap) }
            }

            #[inline(always)]
            fn broadcast(activations: [u8; QUAD]) -> __m512i {
                // SAFETY: the caller enables the instruction set.
                unsafe { _mm512_set1_epi32(i32::from_le_bytes(activations)) }
            }

            #[inline(always)]
            fn add_products(&mut self, $activations: __m512i, &$weights: &__m512i) {
                let $sums = self.0;
                // SAFETY: the caller enables the instruction set.
                self.0 = unsafe { $add_products };
            }

            #[inline(always)]
            fn add(&mut self, terms: &[i16; LANES]) {
                // SAFETY: the caller enables the instruction set.
                self.0 = unsafe { $add(self.0, _mm512_cvtepu16_epi32(vector(terms))) };
            }

            #[inline(always)]
            fn activate<const ADDS: bool>(
                self,
                multipliers: &[i16; LANES],
                output: &mut [u8; LANES],
            ) {
                let $wide = self.0;
                // SAFETY: the caller enables the instruction set, and any bits are bytes or a vector.
                unsafe {
                    // The high halves are multiplied by 0.
                    let multipliers = _mm512_cvtepu16_epi32(vector(multipliers));
                    let mut scaled = _mm512_mulhi_epi16($low_halves, multipliers);
                    if ADDS {
                        let trunk = transmute::<[u8; LANES], __m128i>(*output);
                        scaled = _mm512_add_epi16(scaled, _mm512_cvtepu8_epi32(trunk));
                    }
                    let rectified = _mm512_max_epi16(scaled, _mm512_setzero_si512());
                    *output = transmute::<__m128i, [u8; LANES]>(_mm512_cvtsepi32_epi8(rectified));
                }
            }
        }
    };
}

one_vector! {
    /// Each sum is in two 16-bit halves, side by side.
    Avx512,
    add_products: |sums, x, w| _mm512_add_epi16(sums, _mm512_maddubs_epi16(x, w)),
    add: _mm512_add_epi16,
    low_halves: |v| _mm512_add_epi16(v, _mm512_srli_epi32::<16>(v)),
}

one_vector! {
    /// Each sum has 32 bits.
    Vnni,
    add_products: |sums, x, w| _mm512_dpbusd_epi32(sums, x, w),
    add: _mm512_add_epi32,
    low_halves: |v| v,
}

#[inline(always)]
fn vector(lanes: &[i16; LANES]) -> __m256i {
    // SAFETY: any bits of the right size are a vector.
    unsafe { transmute::<[i16; LANES], __m256i>(*lanes) }
}
