//! A board in every lane, and one try at a move on all of them.

use std::hint::black_box;

use super::pick::Pick;
use super::word::Word;
use crate::board::{Bitboard, Board, Color, POINTS, SIZE};

/// A word for each point, by row and column.
pub type Plane<W> = [[W; SIZE]; SIZE];

/// The lines on either side of line `i`. At the edge the one neighbour stands for both, which
/// suits liberties and eyes alike: a single opposing diagonal then counts as two.
#[inline(always)]
const fn beside(i: usize) -> (usize, usize) {
    (if i == 0 { 1 } else { i - 1 }, if i == SIZE - 1 { SIZE - 2 } else { i + 1 })
}

/// A loop over the columns that is certainly unrolled, so that [`beside`] costs nothing.
macro_rules! for_each_column {
    (|$column:ident| $body:block) => {
        for_each_column!($column $body 0 1 2 3 4 5 6 7 8)
    };
    ($column:ident $body:block $($value:literal)*) => {$({
        let $column: usize = $value;
        $body
    })*};
}

/// Stones are the mover's or not, so lanes need not agree on the colour to play.
pub struct Boards<W> {
    stones: Plane<W>,
    own: Plane<W>,
    /// The points that the mover may still try this turn.
    candidates: Plane<W>,
    /// Within a step: the stones that no liberty has reached.
    airless: Plane<W>,
    black_to_play: W,
}

impl<W: Word> Boards<W> {
    pub const EMPTY: Self = Boards {
        stones: [[W::NONE; SIZE]; SIZE],
        own: [[W::NONE; SIZE]; SIZE],
        candidates: [[W::NONE; SIZE]; SIZE],
        airless: [[W::NONE; SIZE]; SIZE],
        black_to_play: W::NONE,
    };

    /// Sets up `board`, with its `candidates`, in each of `lanes`.
    #[inline(always)]
    pub fn load(&mut self, lanes: W, board: &Board, candidates: Bitboard) {
        let own = board.stones(board.to_play());
        load_plane(&mut self.stones, lanes, board.occupied());
        load_plane(&mut self.own, lanes, own);
        load_plane(&mut self.candidates, lanes, candidates);
        self.black_to_play = self.black_to_play.with(lanes, board.to_play() == Color::Black);
    }

    /// Tries one move in every lane. Returns it, and the lanes in which it stood: in the others it
    /// was a suicide, and the mover tries again without it.
    #[inline(always)]
    pub fn step(&mut self, fraction: &[W; 16]) -> (Pick<W>, W) {
        let pick = Pick::new(&self.candidates, fraction);
        self.place(&pick);
        self.breathe();
        let moved = self.capture(&pick);
        self.find_candidates();
        self.black_to_play = self.black_to_play ^ moved;
        (pick, moved)
    }

    #[inline(always)]
    fn place(&mut self, pick: &Pick<W>) {
        for row in 0..SIZE {
            for column in 0..SIZE {
                let stone = pick.rows[row] & pick.columns[column];
                self.stones[row][column] = self.stones[row][column] | stone;
                self.own[row][column] = self.own[row][column] | stone;
            }
        }
    }

    /// Spreads liberties through the groups of both colours at once, until only the groups without
    /// one are left in `airless`.
    #[inline(always)]
    fn breathe(&mut self) {
        for row in 0..SIZE {
            let (up, down) = beside(row);
            let stones = &self.stones;
            for_each_column!(|column| {
                let (left, right) = beside(column);
                let across = stones[row][left] & stones[row][column] & stones[row][right];
                self.airless[row][column] = across & stones[up][column] & stones[down][column];
            });
        }
        self.fill_row::<true>(0, 1);
        // Among hundreds of games, some nearly always need a third sweep, and hardly any a fourth.
        self.sweep::<true>();
        loop {
            self.sweep::<false>();
            self.sweep::<true>();
            if self.has_settled() {
                break;
            }
        }
    }

    /// Carries liberties down or up the board. An empty point passes for an opposing stone here,
    /// which does no harm: the stones beside it have a liberty anyway.
    #[inline(always)]
    fn sweep<const DOWN: bool>(&mut self) {
        // Each row starts at the end that the last one finished first, so that they overlap in time.
        for pair in 0..SIZE / 2 {
            let [from, first, second] =
                [0, 1, 2].map(|i| if DOWN { 2 * pair + i } else { SIZE - 1 - 2 * pair - i });
            self.fill_row::<false>(first, from);
            self.fill_row::<true>(second, first);
        }
    }

    /// Carries liberties into a row from the one beside it, and then both ways along it.
    #[inline(always)]
    fn fill_row<const FROM_LEFT: bool>(&mut self, row: usize, from: usize) {
        let at = |i: usize| if FROM_LEFT { i } else { SIZE - 1 - i };
        let (own, mut line) = (&self.own[row], self.airless[row]);
        for i in 0..SIZE {
            let wall = own[at(i)] ^ self.own[from][at(i)];
            line[at(i)] = line[at(i)] & (self.airless[from][at(i)] | wall);
            if i > 0 {
                line[at(i)] = line[at(i)] & (line[at(i - 1)] | (own[at(i)] ^ own[at(i - 1)]));
            }
        }
        // Comparing the colours again is quicker than keeping the walls, which overflow the registers.
        let own = black_box(own);
        for i in (1..SIZE).rev() {
            line[at(i - 1)] = line[at(i - 1)] & (line[at(i)] | (own[at(i)] ^ own[at(i - 1)]));
        }
        self.airless[row] = line;
    }

    /// Whether no liberty can travel up or down any more. A sweep leaves none that can go sideways.
    #[inline(always)]
    fn has_settled(&self) -> bool {
        let mut unsettled = W::NONE;
        for column in 0..SIZE {
            for row in 1..SIZE {
                let differs = self.airless[row][column] ^ self.airless[row - 1][column];
                unsettled =
                    unsettled | differs.without(self.own[row][column] ^ self.own[row - 1][column]);
            }
        }
        !unsettled.any()
    }

    /// Removes captured stones, takes back suicides, and hands over the turn in the other lanes,
    /// which it returns.
    #[inline(always)]
    fn capture(&mut self, pick: &Pick<W>) -> W {
        // Like a chessboard's squares, a group of several stones has both parities.
        let (mut own_by_parity, mut captured_any, mut captured_several) =
            ([W::NONE; 2], W::NONE, W::NONE);
        for row in 0..SIZE {
            for column in 0..SIZE {
                let airless = self.airless[row][column];
                let own = airless & self.own[row][column];
                let captured = airless ^ own;
                own_by_parity[column % 2] = own_by_parity[column % 2] | own;
                captured_several = captured_several | (captured_any & captured);
                captured_any = captured_any | captured;
            }
            own_by_parity = [own_by_parity[1], own_by_parity[0]];
        }
        let [even, odd] = own_by_parity;
        let suicide = (even | odd).without(captured_any);
        let moved = W::ALL ^ suicide;
        // Where the point that is cleared may not be played next: a suicide, or a lone stone
        // without a liberty that takes one stone, which is a ko.
        let ban = suicide | (even ^ odd).without(captured_several);
        for row in 0..SIZE {
            let undone = pick.rows[row] & suicide;
            for column in 0..SIZE {
                let own = self.own[row][column];
                let cleared =
                    self.airless[row][column].without(own) | (undone & pick.columns[column]);
                let stone = self.stones[row][column] ^ cleared;
                self.stones[row][column] = stone;
                self.own[row][column] = (own ^ moved) & stone;
                self.candidates[row][column] =
                    (self.candidates[row][column] | moved).without(cleared & ban);
            }
        }
        moved
    }

    /// Narrows the points that are not banned to those that are empty and no eye of the mover.
    #[inline(always)]
    #[allow(unused_assignments)]
    fn find_candidates(&mut self) {
        for row in 0..SIZE {
            let (stones, own, (up, down)) = (&self.stones, &self.own, beside(row));
            let (mut on_left, mut here) = (self.opposing(up, down, 1), self.opposing(up, down, 0));
            for_each_column!(|column| {
                let (left, right) = beside(column);
                let on_right =
                    if column < SIZE - 1 { self.opposing(up, down, right) } else { on_left };
                let enclosed =
                    own[up][column] & own[down][column] & own[row][left] & own[row][right];
                let false_eye = on_left.1 | on_right.1 | (on_left.0 & on_right.0);
                let closed = stones[row][column] | enclosed.without(false_eye);
                self.candidates[row][column] = self.candidates[row][column].without(closed);
                (on_left, here) = (here, on_right);
            });
        }
    }

    /// Whether an opposing stone stands in either of two rows of a column, and in both: these are
    /// the diagonals of the points beside it.
    #[inline(always)]
    fn opposing(&self, up: usize, down: usize, column: usize) -> (W, W) {
        let above = self.stones[up][column] ^ self.own[up][column];
        let below = self.stones[down][column] ^ self.own[down][column];
        (above | below, above & below)
    }

    /// Black's stones and eyes, point by point, in the lanes whose games the random player has
    /// ended. Every empty point is then an eye, so any one neighbour tells whose it is.
    #[inline(always)]
    pub fn black_area(&self, area: &mut [W; POINTS]) {
        let white_to_play = W::ALL ^ self.black_to_play;
        for row in 0..SIZE {
            for column in 0..SIZE {
                let eye = self.own[row][beside(column).0].without(self.stones[row][column]);
                area[row * SIZE + column] = (self.own[row][column] | eye) ^ white_to_play;
            }
        }
    }
}

#[inline(always)]
fn load_plane<W: Word>(plane: &mut Plane<W>, lanes: W, points: Bitboard) {
    let plane = plane.as_flattened_mut();
    if points == Bitboard::FULL {
        for word in plane {
            *word = *word | lanes;
        }
        return;
    }
    for word in &mut *plane {
        *word = word.without(lanes);
    }
    for point in points {
        plane[point.index()] = plane[point.index()] | lanes;
    }
}
