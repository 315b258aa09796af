//! The judge's first opinion: a small network over the groups of a board.
//!
//! Each group starts from its own counts, and then hears three times from the groups that it is
//! related to. All is in integers, so neither the machine nor the order of the groups matters.

use std::array::from_fn;
use std::sync::LazyLock;

use super::Unconditional;
use super::graph::{COUNTS, Node, RELATIONS, nodes};
use super::layer::{LANES, Layer};
use crate::board::{Bitboard, Board, Color, POINTS, Symmetry};

/// Within these log odds, either way, the network is in doubt of a group. Beyond these, it is sure.
pub const DOUBTFUL: f32 = 3.0;
pub const SURE: f32 = 6.0;
/// Only certainties and the solver's verdicts are beyond these.
pub const PROVED: f32 = f32::MAX;

const UNITS: usize = 32;
const ROUNDS: usize = 3;

/// The integer that stands for 1 in an activation or a bias.
const ONE: i32 = 256;
/// With weights from -2 to 2, no sum can overflow.
const MAX_ACTIVATION: i32 = 16 * ONE - 1;

/// Stones that can reach this many empty points which no opposing stone touches are not trapped.
const OPEN_ROOM: u32 = 2 * POINTS as u32 / 3;

/// Made by `training/judge/`: each layer's rows, and then its biases, as little-endian `i16`.
static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let bytes = include_bytes!("opinion.bin");
    let all: Vec<i16> = bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    let numbers = &mut all.as_slice();
    Model {
        first: Layer::read(numbers, COUNTS, UNITS),
        rounds: from_fn(|_| Layer::read(numbers, UNITS * (1 + RELATIONS), UNITS)),
        last: Layer::read(numbers, UNITS, 2),
    }
});

/// Half the square root of each count.
static INPUTS: [i16; 256] = {
    let (mut table, mut count) = ([0; 256], 0);
    while count < 256 {
        table[count] = (count as i32 * ONE * ONE / 4).isqrt() as i16;
        count += 1;
    }
    table
};

pub struct Opinion {
    /// For each stone, the log odds that it is dead. They are infinite where that is certain.
    odds: [f32; POINTS],
    stones: Bitboard,
    /// The log odds that sensible players would stop on this board.
    pub finished: f32,
}

impl Opinion {
    pub fn of(board: &Board) -> Opinion {
        let safe = Color::BOTH.map(|color| Unconditional::of(board, color));
        let (alive, dead) = certainties(board, safe);
        let stones = board.occupied();
        let mut opinion = Opinion { odds: [0.0; POINTS], stones, finished: f32::INFINITY };
        if alive | dead != stones {
            let nodes = nodes(board, safe);
            let mut finished = 0;
            for (node, [death, ending, ..]) in nodes.iter().zip(MODEL.outputs(&nodes)) {
                opinion.set(node.stones, death as f32 / ONE as f32);
                finished += ending;
            }
            opinion.finished = finished as f32 / (ONE * nodes.len() as i32) as f32;
        }
        opinion.set(alive, f32::NEG_INFINITY);
        opinion.set(dead, f32::INFINITY);
        opinion
    }

    pub fn set(&mut self, stones: Bitboard, odds: f32) {
        for point in stones {
            self.odds[point.index()] = odds;
        }
    }

    pub fn odds_of(&self, group: Bitboard) -> f32 {
        self.odds[group.nth(0).index()]
    }

    /// The stones whose odds of being dead are above these.
    pub fn above(&self, odds: f32) -> Bitboard {
        self.stones.into_iter().filter(|point| self.odds[point.index()] > odds).collect()
    }

    /// The stones whose odds, either way, are less than these.
    pub fn within(&self, odds: f32) -> Bitboard {
        self.stones.into_iter().filter(|point| self.odds[point.index()].abs() < odds).collect()
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Opinion {
        let mut odds = [0.0; POINTS];
        for point in self.stones {
            odds[symmetry.point(point).index()] = self.odds[point.index()];
        }
        Opinion { odds, stones: symmetry.set(self.stones), finished: self.finished }
    }
}

/// The stones that have too much room to be dead.
pub fn untrapped(board: &Board) -> Bitboard {
    let stones = board.occupied();
    // A few scattered stones can fence off a corner, but they make no territory yet.
    if stones.len() <= 4 && !stones.neighbors().meets(stones) {
        return stones;
    }
    let of = |color: Color| {
        let (own, theirs) = (board.stones(color), board.stones(!color));
        let open = board.empty() - theirs.neighbors();
        let rooms = (!theirs).parts_at(if open.len() >= OPEN_ROOM { own } else { Bitboard::EMPTY });
        own & rooms.filter(|&room| (room & open).len() >= OPEN_ROOM).collect()
    };
    of(Color::Black) | of(Color::White)
}

/// The stones that are alive beyond doubt, and those that are dead beyond doubt.
fn certainties(board: &Board, safe: [Unconditional; 2]) -> (Bitboard, Bitboard) {
    let (mut alive, mut dead) = (untrapped(board), Bitboard::EMPTY);
    for color in Color::BOTH {
        alive |= safe[color].stones;
        dead |= safe[color].territory & board.stones(!color);
    }
    (alive - dead, dead)
}

struct Model {
    first: Layer<{ UNITS / LANES }>,
    rounds: [Layer<{ UNITS / LANES }>; ROUNDS],
    last: Layer<1>,
}

type Units = [i16; UNITS];

impl Model {
    /// For each group, the log odds that it is dead, and that the board is finished.
    fn outputs(&self, nodes: &[Node]) -> impl Iterator<Item = [i32; LANES]> {
        let mut states = [[0; UNITS]; POINTS];
        for node in nodes {
            let inputs = node.counts.map(|count| INPUTS[count as usize]);
            add(&mut states[node.head.index()], self.first.apply(&inputs).as_flattened());
        }
        for round in &self.rounds {
            let before = states;
            for node in nodes {
                let mut heard = [before[node.head.index()]; 1 + RELATIONS];
                for (message, &heads) in heard[1..].iter_mut().zip(&node.related) {
                    *message = if heads.is_empty() { [0; UNITS] } else { mean(&before, heads) };
                }
                add(
                    &mut states[node.head.index()],
                    round.apply(heard.as_flattened()).as_flattened(),
                );
            }
        }
        nodes.iter().map(move |node| self.last.apply(&states[node.head.index()])[0])
    }
}

fn add(state: &mut Units, changes: &[i32]) {
    for (unit, change) in state.iter_mut().zip(changes) {
        *unit = (i32::from(*unit) + change).clamp(0, MAX_ACTIVATION) as i16;
    }
}

/// The mean of some groups' states and one state of zeros, so that their number tells a little.
// Inlined, its loops are unrolled before they can become vector code.
#[inline(never)]
fn mean(states: &[Units; POINTS], heads: Bitboard) -> Units {
    let mut sums = [0u16; UNITS];
    for head in heads {
        for (sum, &unit) in sums.iter_mut().zip(&states[head.index()]) {
            *sum = sum.saturating_add(unit as u16);
        }
    }
    let share = u16::MAX / (heads.len() as u16 + 1);
    let mut means = [0; UNITS];
    for (mean, sum) in means.iter_mut().zip(sums) {
        *mean = ((u32::from(sum) * u32::from(share)) >> 16) as i16;
    }
    means
}
