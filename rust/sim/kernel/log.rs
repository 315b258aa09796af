//! Every lane's latest moves.

use std::ops::Range;

use super::word::{Word, or_both, transpose};

/// The steps between two visits to the lanes. Their moves fill one 64-bit number for each lane.
pub const ROUND: usize = 8;
/// The rounds that the log keeps. A game takes 23 on average, and hardly any takes 50.
pub const KEPT_ROUNDS: usize = 64;
/// The top bit of a logged move's byte, which tells it from an unused one.
const LOGGED: u64 = 0x8080_8080_8080_8080;

pub struct Log<W> {
    /// This round's moves, eight bit planes each, with no gap for a step without a move.
    planes: [W; 64],
    /// The lanes that have made exactly this many moves in this round.
    made: [W; ROUND + 1],
    /// The finished rounds, a byte for each move: lane `i` is limb `i / 64` in ring `i % 64`.
    /// Without the spare word, all rings would be written in the same few sets of the cache.
    rings: Vec<[W; KEPT_ROUNDS + 1]>,
    /// How many rounds are finished.
    pub rounds: usize,
}

impl<W: Word> Log<W> {
    #[inline(always)]
    pub fn new() -> Self {
        let rings = vec![[W::NONE; KEPT_ROUNDS + 1]; 64];
        Log { planes: [W::NONE; 64], made: [W::ALL; ROUND + 1], rings, rounds: 0 }
    }

    /// Logs the move that `lanes` made in a `step` of this round. Every step must be logged.
    #[inline(always)]
    pub fn push(&mut self, step: usize, number: [W; 7], lanes: W) {
        let slots = self.planes.as_chunks_mut::<8>().0;
        (slots[step], self.made[step + 1]) = ([W::NONE; 8], W::NONE);
        for slot in (0..step + 1).rev() {
            let (planes, here) = (&mut slots[slot], self.made[slot] & lanes);
            for bit in 0..7 {
                planes[bit] = or_both(planes[bit], number[bit], here);
            }
            planes[7] = planes[7] | here;
            self.made[slot] = self.made[slot] ^ here;
            self.made[slot + 1] = self.made[slot + 1] | here;
        }
    }

    #[inline(always)]
    pub fn finish_round(&mut self) {
        transpose(&mut self.planes);
        for (ring, &moves) in self.rings.iter_mut().zip(&self.planes) {
            ring[self.rounds % KEPT_ROUNDS] = moves;
        }
        self.rounds += 1;
        self.made[0] = W::ALL;
    }

    /// The moves that `lane` made in `rounds`, which must be among the last [`KEPT_ROUNDS`].
    // It needs no vector instruction, and inside the kernel its loop would be short of registers.
    #[inline(never)]
    pub fn moves<'a>(
        &self,
        lane: usize,
        rounds: Range<usize>,
        buffer: &'a mut [u8; KEPT_ROUNDS * ROUND],
    ) -> &'a [u8] {
        let (ring, mut length) = (&self.rings[lane % 64], 0);
        for round in rounds {
            let moves = ring[round % KEPT_ROUNDS].limbs()[lane / 64];
            buffer[length..length + ROUND].copy_from_slice(&(moves & !LOGGED).to_le_bytes());
            length += (moves & LOGGED).count_ones() as usize;
        }
        &buffer[..length]
    }
}
