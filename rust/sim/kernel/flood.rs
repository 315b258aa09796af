//! Finding the groups without a liberty, of both colours at once.
//!
//! Liberties spread from stone to stone, except through the walls between the colours. An empty
//! point passes for the mover's stone, which does no harm: the stones beside it have a liberty.

use std::hint::black_box;

use super::plane::{self, Plane, Row, beside, for_each_column};
use super::word::{Word, all_three, logic};
use crate::board::SIZE;

/// The walls above each point and on its left. A ternary word builds none, and compares the colours
/// each time: two more planes of 512 lanes would overflow the first cache.
pub struct Walls<W> {
    above: Plane<W>,
    left: Plane<W>,
}

impl<W: Word> Walls<W> {
    pub const NONE: Self = Walls { above: plane::empty(), left: plane::empty() };

    #[inline(always)]
    fn build(&mut self, opposing: &Plane<W>) {
        for row in 0..SIZE {
            let (here, above) = (&opposing[row], &opposing[beside(row).0]);
            for_each_column!(|i| {
                self.above[row][i] = here[i] ^ above[i];
                if i > 0 {
                    self.left[row][i] = here[i] ^ here[beside(i).0];
                }
            });
        }
    }
}

/// Leaves in `airless` the stones of the groups without a liberty.
#[inline(always)]
pub fn find_airless<W: Word>(
    airless: &mut Plane<W>,
    stones: &Plane<W>,
    opposing: &Plane<W>,
    walls: &mut Walls<W>,
) {
    if !W::IS_TERNARY {
        walls.build(opposing);
    }
    let mut flood = Flood { airless, opposing, walls, front: [W::ALL; SIZE] };
    flood.start(stones);
    // Among 512 games, nine steps in ten need a third sweep and no more.
    loop {
        flood.sweep_up();
        if !flood.sweep_down().any() {
            break;
        }
    }
}

struct Flood<'a, W> {
    /// The stones that no liberty has reached yet.
    airless: &'a mut Plane<W>,
    opposing: &'a Plane<W>,
    walls: &'a Walls<W>,
    /// The row of `airless` that the sweep has got to, which stays in registers.
    front: Row<W>,
}

impl<W: Word> Flood<'_, W> {
    /// The first sweep down, which finds the stones' own liberties as it goes. The front starts
    /// above the board, where nothing has air.
    #[inline(always)]
    fn start(&mut self, stones: &Plane<W>) {
        for row in 0..SIZE {
            let (up, down) = beside(row);
            let (above, here, below) = (&stones[up], &stones[row], &stones[down]);
            for_each_column!(|i| {
                let (left, right) = beside(i);
                let upright = all_three(above[i], here[i], below[i]);
                let shut_in = all_three(upright, here[left], here[right]);
                self.front[i] = spread(shut_in, self.front[i], self.wall_above(row, i));
            });
            self.fill(row);
        }
    }

    #[inline(always)]
    fn sweep_up(&mut self) {
        for row in (0..SIZE - 1).rev() {
            for i in 0..SIZE {
                let wall = self.wall_above(row + 1, i);
                self.front[i] = spread(self.airless[row][i], self.front[i], wall);
            }
            self.fill(row);
        }
    }

    /// Returns the lanes in which a liberty can still travel, which can only be upwards.
    #[inline(always)]
    fn sweep_down(&mut self) -> W {
        let mut unsettled = W::NONE;
        for row in 1..SIZE {
            for i in 0..SIZE {
                let wall = self.wall_above(row, i);
                self.front[i] = spread(self.airless[row][i], self.front[i], wall);
            }
            self.fill(row);
            for i in 0..SIZE {
                let (above, here) = (self.airless[row - 1][i], self.front[i]);
                let wall = self.wall_above(row, i);
                unsettled = unsettled | logic!(wall, here, above => above & !(here | wall));
            }
        }
        unsettled
    }

    /// Spreads liberties along the front, in to the middle and out again, and stores it as `row`.
    /// The two halves do not wait for each other.
    #[inline(always)]
    fn fill(&mut self, row: usize) {
        for i in 0..SIZE / 2 {
            self.spread_along(row, i, i + 1);
            self.spread_along(row, SIZE - 1 - i, SIZE - 2 - i);
        }
        if !W::IS_TERNARY {
            // Reading the walls again is quicker than keeping them, which overflows 16 registers.
            self.walls = black_box(self.walls);
        }
        for i in (0..SIZE / 2).rev() {
            self.spread_along(row, i + 1, i);
            self.spread_along(row, SIZE - 2 - i, SIZE - 1 - i);
        }
        for_each_column!(|i| { self.airless[row][i] = self.front[i] });
    }

    #[inline(always)]
    fn spread_along(&mut self, row: usize, from: usize, to: usize) {
        let wall = if W::IS_TERNARY {
            self.opposing[row][from] ^ self.opposing[row][to]
        } else {
            self.walls.left[row][from.max(to)]
        };
        self.front[to] = spread(self.front[to], self.front[from], wall);
    }

    #[inline(always)]
    fn wall_above(&self, row: usize, column: usize) -> W {
        if W::IS_TERNARY {
            self.opposing[row][column] ^ self.opposing[beside(row).0][column]
        } else {
            self.walls.above[row][column]
        }
    }
}

/// `airless`, less the lanes in which a neighbour has air and no wall is between them.
#[inline(always)]
fn spread<W: Word>(airless: W, neighbor: W, wall: W) -> W {
    logic!(airless, neighbor, wall => airless & (neighbor | wall))
}
