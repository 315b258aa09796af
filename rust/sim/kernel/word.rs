//! A word of lanes, on each instruction set, and the transpose between lanes and numbers.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A function of three words, which is one instruction where the word has ternary logic. The
/// compiler finds only some of those by itself. Each input is a variable, or `name = value`.
macro_rules! logic {
    ($($input:ident $(= $value:expr)?),+ => $function:expr) => {{
        $($(let $input = $value;)?)+
        const TRUTH_TABLE: i32 = {
            let [$($input),+] = [0b1111_0000, 0b1100_1100, 0b1010_1010];
            $function & 0xff
        };
        if W::IS_TERNARY { W::ternary::<TRUTH_TABLE>($($input),+) } else { $function }
    }};
}
pub(super) use logic;

/// One bit for each of many games, held in 64-bit limbs. Lane `i` is bit `i % 64` of limb `i / 64`.
pub trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const LIMBS: usize;
    const LANES: usize = Self::LIMBS * 64;
    const NONE: Self;
    const ALL: Self;
    /// Whether [`Word::ternary`] is a single instruction.
    const IS_TERNARY: bool;

    fn splat(limb: u64) -> Self;
    fn add_limbs(self, other: Self) -> Self;
    fn shift_limbs_up(self, bits: u32) -> Self;
    fn shift_limbs_down(self, bits: u32) -> Self;
    fn limbs(&self) -> &[u64];
    fn limbs_mut(&mut self) -> &mut [u64];

    /// In each lane, the bit of `TRUTH_TABLE` whose place is the binary number `abc`. This plain
    /// form is the instruction's twin.
    fn ternary<const TRUTH_TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut result = Self::NONE;
        for case in 0..8 {
            if TRUTH_TABLE >> case & 1 == 1 {
                result = result | ([!a, a][case >> 2] & [!b, b][case >> 1 & 1] & [!c, c][case & 1]);
            }
        }
        result
    }

    #[inline(always)]
    fn any(self) -> bool {
        let mut bits = 0;
        for limb in self.limbs() {
            bits |= limb;
        }
        bits != 0
    }

    /// The lanes that are set, in ascending order.
    #[inline(always)]
    fn lanes(&self) -> impl Iterator<Item = usize> {
        let (limbs, mut limb, mut bits) = (self.limbs(), 0, self.limbs()[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                limb += 1;
                bits = *limbs.get(limb)?;
            }
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(limb * 64 + bit)
        })
    }

    #[inline(always)]
    fn has(&self, lane: usize) -> bool {
        self.limbs()[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    fn flip(&mut self, lane: usize) {
        self.limbs_mut()[lane / 64] ^= 1 << (lane % 64);
    }

    /// `self`, with the lanes of `lanes` all set to `value`.
    #[inline(always)]
    fn with(self, lanes: Self, value: bool) -> Self {
        (self & !lanes) | (lanes & Self::splat(u64::from(value).wrapping_neg()))
    }
}

/// One lane's number, from its bit planes, lowest first.
#[inline(always)]
pub fn number_in<W: Word>(planes: &[W], lane: usize) -> u128 {
    planes.iter().rfold(0, |number, plane| number << 1 | u128::from(plane.has(lane)))
}

/// `word`, and the lanes that are in both `a` and `b`.
#[inline(always)]
pub fn or_both<W: Word>(word: W, a: W, b: W) -> W {
    logic!(word, a, b => word | (a & b))
}

#[inline(always)]
pub fn all_three<W: Word>(a: W, b: W, c: W) -> W {
    logic!(a, b, c => a & b & c)
}

/// Swaps the roles of word and bit within each limb: bit `j` of word `i` becomes bit `i` of word
/// `j`. It turns 64 bit planes into a number for each lane, and back.
#[inline(always)]
pub fn transpose<W: Word>(words: &mut [W; 64]) {
    // Two rounds of eight words each, which is what fits the registers.
    for first in 0..8 {
        transpose_eight::<W, 8>(words, first);
    }
    for first in 0..8 {
        transpose_eight::<W, 1>(words, first * 8);
    }
}

#[inline(always)]
fn transpose_eight<W: Word, const STRIDE: usize>(words: &mut [W; 64], first: usize) {
    let mut eight = [W::NONE; 8];
    for i in 0..8 {
        eight[i] = words[first + i * STRIDE];
    }
    exchange(&mut eight, 4, STRIDE);
    exchange(&mut eight, 2, STRIDE);
    exchange(&mut eight, 1, STRIDE);
    for i in 0..8 {
        words[first + i * STRIDE] = eight[i];
    }
}

/// Exchanges the high blocks of each word with the low blocks of the word `gap` further on.
#[inline(always)]
fn exchange<W: Word>(eight: &mut [W; 8], gap: usize, stride: usize) {
    let width = (gap * stride) as u32;
    let low_blocks = W::splat(u64::MAX / ((1 << width) + 1));
    for i in 0..8 {
        if i & gap == 0 {
            let (first, second) = (eight[i], eight[i + gap]);
            let lowered = first.shift_limbs_down(width);
            // Selecting is one instruction with ternary logic, and a blend for wide blocks.
            (eight[i], eight[i + gap]) = if W::IS_TERNARY || width >= 16 {
                let raised = second.shift_limbs_up(width);
                (select(low_blocks, first, raised), select(low_blocks, lowered, second))
            } else {
                let changed = (lowered ^ second) & low_blocks;
                (first ^ changed.shift_limbs_up(width), second ^ changed)
            };
        }
    }
}

#[inline(always)]
fn select<W: Word>(mask: W, inside: W, outside: W) -> W {
    logic!(inside, outside, mask => (inside & mask) | (outside & !mask))
}

/// A word of plain integers, for any processor. The compiler maps it to the vectors it knows of.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Plain<const LIMBS: usize>([u64; LIMBS]);

pub type Portable = Plain<2>;

impl<const LIMBS: usize> Plain<LIMBS> {
    #[inline(always)]
    fn combine(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for i in 0..LIMBS {
            self.0[i] = operation(self.0[i], other.0[i]);
        }
        self
    }
}

macro_rules! plain_operator {
    ($($trait:ident $method:ident),*) => {$(
        impl<const LIMBS: usize> $trait for Plain<LIMBS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.combine(other, u64::$method)
            }
        }
    )*};
}

plain_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const LIMBS: usize> Not for Plain<LIMBS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

impl<const LIMBS: usize> Word for Plain<LIMBS> {
    const LIMBS: usize = LIMBS;
    const NONE: Self = Plain([0; LIMBS]);
    const ALL: Self = Plain([u64::MAX; LIMBS]);
    // Eight limbs stand in for AVX-512 in tests.
    const IS_TERNARY: bool = LIMBS == 8;

    #[inline(always)]
    fn splat(limb: u64) -> Self {
        Plain([limb; LIMBS])
    }

    #[inline(always)]
    fn add_limbs(self, other: Self) -> Self {
        self.combine(other, u64::wrapping_add)
    }

    #[inline(always)]
    fn shift_limbs_up(self, bits: u32) -> Self {
        self.combine(self, |limb, _| limb << bits)
    }

    #[inline(always)]
    fn shift_limbs_down(self, bits: u32) -> Self {
        self.combine(self, |limb, _| limb >> bits)
    }

    #[inline(always)]
    fn limbs(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn limbs_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

/// These words may be used only inside a function that enables their instruction set. They are
/// private to the kernel, whose entry points do that.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::*;

    macro_rules! vector_word {
        ($name:ident($vector:ty), $limbs:literal, $and:ident, $or:ident, $xor:ident, $splat:ident,
         $add:ident, $up:ident, $down:ident; $($own_items:item)*) => {
            #[derive(Clone, Copy)]
            pub struct $name($vector);

            vector_word!(@operator $name, BitAnd, bitand, $and);
            vector_word!(@operator $name, BitOr, bitor, $or);
            vector_word!(@operator $name, BitXor, bitxor, $xor);

            impl Not for $name {
                type Output = Self;

                #[inline(always)]
                fn not(self) -> Self {
                    self ^ Self::ALL
                }
            }

            impl Word for $name {
                const LIMBS: usize = $limbs;
                // SAFETY: a vector is its limbs, and any bits are valid for both.
                const NONE: Self = Self(unsafe { transmute::<[u64; $limbs], $vector>([0; $limbs]) });
                // SAFETY: as above.
                const ALL: Self = Self(unsafe { transmute::<[u64; $limbs], $vector>([!0; $limbs]) });

                $($own_items)*

                #[inline(always)]
                fn splat(limb: u64) -> Self {
                    // SAFETY: the instruction set is enabled wherever this word is used.
                    Self(unsafe { $splat(limb as i64) })
                }

                #[inline(always)]
                fn add_limbs(self, other: Self) -> Self {
                    // SAFETY: the instruction set is enabled wherever this word is used.
                    Self(unsafe { $add(self.0, other.0) })
                }

                #[inline(always)]
                fn shift_limbs_up(self, bits: u32) -> Self {
                    // SAFETY: the instruction set is enabled wherever this word is used.
                    Self(unsafe { $up(self.0, _mm_cvtsi32_si128(bits as i32)) })
                }

                #[inline(always)]
                fn shift_limbs_down(self, bits: u32) -> Self {
                    // SAFETY: the instruction set is enabled wherever this word is used.
                    Self(unsafe { $down(self.0, _mm_cvtsi32_si128(bits as i32)) })
                }

                #[inline(always)]
                fn limbs(&self) -> &[u64] {
                    // SAFETY: a vector is its limbs, and is aligned more strictly.
                    unsafe { transmute::<&$vector, &[u64; $limbs]>(&self.0) }
                }

                #[inline(always)]
                fn limbs_mut(&mut self) -> &mut [u64] {
                    // SAFETY: as in `limbs`, and any bits are a valid vector.
                    unsafe { transmute::<&mut $vector, &mut [u64; $limbs]>(&mut self.0) }
                }
            }
        };
        (@operator $name:ident, $trait:ident, $method:ident, $instruction:ident) => {
            impl $trait for $name {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    // SAFETY: the instruction set is enabled wherever this word is used.
                    Self(unsafe { $instruction(self.0, other.0) })
                }
            }
        };
    }

    vector_word! {
        Avx2(__m256i), 4, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_set1_epi64x,
        _mm256_add_epi64, _mm256_sll_epi64, _mm256_srl_epi64;

        const IS_TERNARY: bool = false;
    }
    vector_word! {
        Avx512(__m512i), 8, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_set1_epi64,
        _mm512_add_epi64, _mm512_sll_epi64, _mm512_srl_epi64;

        const IS_TERNARY: bool = true;

        #[inline(always)]
        fn ternary<const TRUTH_TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
            // SAFETY: the instruction set is enabled wherever this word is used.
            Self(unsafe { _mm512_ternarylogic_epi64::<TRUTH_TABLE>(a.0, b.0, c.0) })
        }
    }
}
