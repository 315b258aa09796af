//! The random numbers behind every seed. Their values are part of the interface.

use crate::board::{Bitboard, Point, mix};

/// xoshiro256++, by Blackman and Vigna.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(pub [u64; 4]);

impl Rng {
    /// The generator of one numbered stream, such as a game. No two pairs share a state.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Rng {
        let a = mix(seed);
        let b = mix(a ^ stream);
        let c = mix(a.wrapping_add(b));
        Rng([a ^ c, b, c, mix(c)])
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17), (d ^ b).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// A number from 0 up to, and not including, `bound`.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        (((self.next_u64() >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// A number between 0 and 1, and neither of those.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.below(1 << 23) as f32 + 0.5) / (1 << 23) as f32
    }

    /// An index, drawn by these `odds`. There is none if they are all 0.
    pub fn draw(&mut self, odds: &[f32]) -> Option<usize> {
        let mut left = self.fraction() * odds.iter().sum::<f32>();
        odds.iter().position(|odds| {
            left -= odds;
            left < 0.0
        })
    }

    /// A uniform choice from `points`.
    #[inline]
    pub fn choose(&mut self, points: Bitboard) -> Option<Point> {
        if points.has_several() {
            Some(points.nth(self.below(points.len())))
        } else {
            points.first()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generators_give_their_published_values() {
        let mut rng = Rng([1, 2, 3, 4]);
        let values = [(); 4].map(|()| rng.next_u64());
        assert_eq!(values, [41943041, 58720359, 3588806011781223, 3591011842654386]);
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
    }
}
