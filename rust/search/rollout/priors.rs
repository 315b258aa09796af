//! How likely each move is to be the best: a small network over the 7×7 points around it.
//!
//! `training/judge/rollouts/priors.py` learns the weights. The arithmetic is plain and in a fixed
//! order, so every machine gets the same numbers.

use std::sync::LazyLock;

use super::Features;
use crate::board::{Bitboard, POINTS, Point, SIZE};
use crate::math::exp;

const REACH: usize = 3;
const WINDOW: usize = 2 * REACH + 1;
const WIDE: usize = 32;
const NARROW: usize = 16;
/// The file holds little-endian `i16`s in this unit, in the order of [`Network`]'s fields.
const UNIT: f32 = 1.0 / 2048.0;

struct Network {
    /// By plane, then by the row and the column of the window.
    nearby: Vec<[f32; WIDE]>,
    own: Vec<[f32; WIDE]>,
    place: Vec<[f32; WIDE]>,
    hidden: Vec<[f32; NARROW]>,
    hidden_bias: [f32; NARROW],
    output: [f32; NARROW],
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    fn rows<const N: usize>(
        numbers: &mut impl Iterator<Item = f32>,
        count: usize,
    ) -> Vec<[f32; N]> {
        (0..count)
            .map(|_| [(); N].map(|()| numbers.next().expect("the file holds every weight")))
            .collect()
    }
    let pairs = include_bytes!("priors.bin").as_chunks().0.iter();
    let numbers = &mut pairs.map(|&pair| f32::from(i16::from_le_bytes(pair)) * UNIT);
    Network {
        nearby: rows(numbers, Features::NEARBY * WINDOW * WINDOW),
        own: rows(numbers, Features::OWN),
        place: rows(numbers, POINTS),
        hidden: rows(numbers, WIDE),
        hidden_bias: rows(numbers, 1)[0],
        output: rows(numbers, 1)[0],
    }
});

/// The probability of each of `points`, in their order.
pub fn priors(features: &Features, points: Bitboard) -> Vec<f32> {
    let network = &*NETWORK;
    let marks: Vec<(usize, Point)> = (0..)
        .zip(features.nearby)
        .flat_map(|(plane, set)| set.into_iter().map(move |point| (plane, point)))
        .collect();
    let mut sums: Vec<[f32; WIDE]> = network.place.clone();
    for (plane, mark) in marks {
        for row in mark.row().saturating_sub(REACH)..(mark.row() + REACH + 1).min(SIZE) {
            let first =
                (plane * WINDOW + mark.row() + REACH - row) * WINDOW + mark.column() + REACH;
            let window = ((1 << WINDOW) - 1) << mark.column() >> REACH;
            let mut columns = (points.bits() >> (row * SIZE)) as u32 & ((1 << SIZE) - 1) & window;
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                columns &= columns - 1;
                add(&mut sums[row * SIZE + column], &network.nearby[first - column], 1.0);
            }
        }
    }
    for (weights, set) in network.own.iter().zip(features.own) {
        for point in set & points {
            add(&mut sums[point.index()], weights, 1.0);
        }
    }
    let odds = |point: Point| {
        let mut hidden = network.hidden_bias;
        for (weights, &input) in network.hidden.iter().zip(&sums[point.index()]) {
            add(&mut hidden, weights, input.max(0.0));
        }
        exp(hidden.iter().zip(network.output).map(|(value, weight)| value.max(0.0) * weight).sum())
    };
    let mut priors: Vec<f32> = points.into_iter().map(odds).collect();
    let total: f32 = priors.iter().sum();
    priors.iter_mut().for_each(|prior| *prior /= total);
    priors
}

#[inline]
fn add<const N: usize>(sums: &mut [f32; N], weights: &[f32; N], factor: f32) {
    for (sum, weight) in sums.iter_mut().zip(weights) {
        *sum += weight * factor;
    }
}
