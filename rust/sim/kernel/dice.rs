//! Every lane's random numbers.

use super::word::{Word, transpose};
use crate::random::Rng;

/// One [`Rng`] for each lane. They are held as numbers, not bit planes, so that seeding a lane is
/// four stores: lane `i` is limb `i / 64` of entry `i % 64`.
pub struct Dice<W>([[W; 4]; 64]);

impl<W: Word> Dice<W> {
    pub const UNSEEDED: Self = Dice([[W::NONE; 4]; 64]);

    #[inline(always)]
    pub fn seed(&mut self, lane: usize, rng: &Rng) {
        for i in 0..4 {
            self.0[lane % 64][i].limbs_mut()[lane / 64] = rng.0[i];
        }
    }

    #[inline(always)]
    pub fn read(&self, lane: usize) -> Rng {
        Rng(self.0[lane % 64].each_ref().map(|word| word.limbs()[lane / 64]))
    }

    /// Each lane's next two numbers, as 64 bit planes each, lowest first.
    #[inline(always)]
    pub fn roll(&mut self, numbers: &mut [[W; 64]; 2]) {
        for i in 0..64 {
            let mut state = self.0[i];
            for number in &mut *numbers {
                let [a, b, c, d] = state;
                state = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b.shift_limbs_up(17), rotate(d ^ b, 45)];
                number[i] = rotate(a.add_limbs(d), 23).add_limbs(a);
            }
            self.0[i] = state;
        }
        for number in numbers {
            transpose(number);
        }
    }
}

#[inline(always)]
fn rotate<W: Word>(word: W, bits: u32) -> W {
    word.shift_limbs_up(bits) | word.shift_limbs_down(64 - bits)
}
