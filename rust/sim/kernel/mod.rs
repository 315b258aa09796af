//! The bit-sliced kernel: hundreds of random games at once, one in each bit of a word.
//!
//! A board is 81 words, so a neighbour is another word, and a step is almost all and, or and xor.
//! A step tries one move in every game: it picks a candidate, spreads "has a liberty" through both
//! colours, and captures. A suicide shows only when it is tried, and is taken back. A finished
//! random game has only one-point eyes left, so its count needs no judge.
//!
//! The plain twin takes over a call's last games, which is quicker than a word of idle lanes. It
//! also plays those that hit the move cap, and those in which superko may forbid a point.
//!
//! One source, generic over the [`word::Word`], serves every instruction set. All of it is
//! `#[inline(always)]`, so that it is compiled inside the function that enables that set.
//! A closure would not be, so none may compute with a word, though it may read its limbs.
#![allow(unsafe_code)]
// Rows and columns index several planes at once, and their neighbours too.
#![allow(clippy::needless_range_loop)]

mod boards;
mod dice;
mod flood;
mod lanes;
mod log;
mod pick;
mod plane;
mod word;

use std::ops::Range;

pub use lanes::STRAGGLERS;

use super::{CountedGames, Interrupt, RandomGames, Stopped};

/// A form of the kernel that this processor can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// With `dotprod`, which only the network gains from.
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("GO9_KERNEL is {asked:?}, but this processor has only: {available}")]
pub struct KernelError {
    asked: String,
    available: String,
}

impl Kernel {
    /// The kernels that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Kernel> {
        [
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx512f").then_some(InstructionSet::Avx512),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(InstructionSet::Avx2),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("dotprod").then_some(InstructionSet::Neon),
            Some(InstructionSet::Portable),
        ]
        .into_iter()
        .flatten()
        .map(Kernel)
    }

    /// The kernel that `GO9_KERNEL` names, or else the fastest.
    pub fn chosen() -> Result<Kernel, KernelError> {
        let asked = std::env::var_os("GO9_KERNEL").unwrap_or_default();
        let asked = asked.to_string_lossy().trim().to_lowercase();
        Kernel::available().find(|kernel| asked.is_empty() || kernel.name() == asked).ok_or_else(
            || {
                let available =
                    Kernel::available().map(Kernel::name).collect::<Vec<_>>().join(", ");
                KernelError { asked, available }
            },
        )
    }

    pub(crate) fn instruction_set(self) -> InstructionSet {
        self.0
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => "neon",
            InstructionSet::Portable => "portable",
        }
    }

    /// Plays the games with these numbers and adds them to `counted` in order.
    pub fn play(
        self,
        run: &RandomGames,
        numbers: Range<u64>,
        counted: &mut CountedGames,
        interrupt: &mut Interrupt,
    ) -> Result<(), Stopped> {
        match self.0 {
            // SAFETY: only `available` makes a `Kernel`, after it has detected the feature.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { play_avx512(run, numbers, counted, interrupt) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { play_avx2(run, numbers, counted, interrupt) },
            _ => lanes::play::<word::Portable>(run, numbers, counted, interrupt),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn play_avx512(
    run: &RandomGames,
    numbers: Range<u64>,
    counted: &mut CountedGames,
    interrupt: &mut Interrupt,
) -> Result<(), Stopped> {
    lanes::play::<word::Avx512>(run, numbers, counted, interrupt)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn play_avx2(
    run: &RandomGames,
    numbers: Range<u64>,
    counted: &mut CountedGames,
    interrupt: &mut Interrupt,
) -> Result<(), Stopped> {
    lanes::play::<word::Avx2>(run, numbers, counted, interrupt)
}

#[cfg(test)]
pub fn play_512_portably(run: &RandomGames, numbers: Range<u64>, counted: &mut CountedGames) {
    lanes::play::<word::Plain<8>>(run, numbers, counted, &mut Interrupt::never()).unwrap();
}
