//! This type may be used only inside a function that enables `dotprod`.

use std::arch::aarch64::*;
use std::arch::asm;
use std::mem::transmute;

use super::{LANES, QUAD, Sums, Tap};

/// Each sum has 32 bits.
#[derive(Clone, Copy)]
pub struct Neon([int32x4_t; 4]);

/// `vdotq_s32`, which is not stable yet. An activation is at most 127, so it may be signed.
#[inline]
#[target_feature(enable = "dotprod")]
fn dot(mut sums: int32x4_t, activations: int32x4_t, weights: int32x4_t) -> int32x4_t {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.4b[0]",
            inout(vreg) sums, in(vreg) weights, in(vreg) activations,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Sums for Neon {
    type Weights = [int32x4_t; 4];
    type Quad = int32x4_t;
    // SAFETY: any bits of the right size are a vector.
    const ZERO: Self = Neon(unsafe { transmute::<[i32; LANES], [int32x4_t; 4]>([0; LANES]) });

    #[inline(always)]
    fn weights(tap: &Tap) -> [int32x4_t; 4] {
        // SAFETY: any bits of the right size are a vector.
        unsafe { transmute::<Tap, [int32x4_t; 4]>(*tap) }
    }

    /// Only the first lane is read, so one plain load will do.
    #[inline(always)]
    fn broadcast(activations: [u8; QUAD]) -> int32x4_t {
        // SAFETY: any bits of the right size are a vector.
        unsafe { transmute::<[i32; 4], int32x4_t>([i32::from_le_bytes(activations), 0, 0, 0]) }
    }

    #[inline(always)]
    fn add_products(&mut self, x: int32x4_t, &[e, f, g, h]: &[int32x4_t; 4]) {
        let [a, b, c, d] = self.0;
        // SAFETY: the caller enables the instruction set.
        self.0 = unsafe { [dot(a, x, e), dot(b, x, f), dot(c, x, g), dot(d, x, h)] };
    }

    #[inline(always)]
    fn add(&mut self, terms: &[i16; LANES]) {
        // SAFETY: every ARM processor has these, and any bits of the right size are a vector.
        unsafe {
            let ([a, b, c, d], [e, f, g, h]) =
                (self.0, transmute::<[i16; LANES], [int16x4_t; 4]>(*terms));
            self.0 = [vaddw_s16(a, e), vaddw_s16(b, f), vaddw_s16(c, g), vaddw_s16(d, h)];
        }
    }

    #[inline(always)]
    fn activate<const ADDS: bool>(self, multipliers: &[i16; LANES], output: &mut [u8; LANES]) {
        // SAFETY: every ARM processor has these, and any bits of the right size are a vector.
        unsafe {
            let halves = transmute::<[int32x4_t; 4], [[int16x8_t; 2]; 2]>(self.0);
            let multipliers = transmute::<[i16; LANES], [int16x8_t; 2]>(*multipliers);
            let mut scaled = multipliers;
            for i in 0..2 {
                let sums = vuzp1q_s16(halves[i][0], halves[i][1]);
                // This doubles the product, and the shift below halves it.
                scaled[i] = vqdmulhq_s16(sums, multipliers[i]);
            }
            let mut bytes = vqshrn_high_n_s16::<1>(vqshrn_n_s16::<1>(scaled[0]), scaled[1]);
            if ADDS {
                bytes = vqaddq_s8(bytes, transmute::<[u8; LANES], int8x16_t>(*output));
            }
            *output = transmute::<int8x16_t, [u8; LANES]>(vmaxq_s8(bytes, vdupq_n_s8(0)));
        }
    }
}
