//! A board in every lane, and one try at a move on all of them.

use super::pick::{Pick, count};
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

/// Stones are the mover's or not, so lanes need not agree on the colour to play.
pub struct Boards<W> {
    stones: Plane<W>,
    own: Plane<W>,
    /// The points that the mover may still try this turn, and how many each row has.
    candidates: Plane<W>,
    counts: [[W; 4]; SIZE],
    /// Within a step: the stones that no liberty has reached.
    airless: Plane<W>,
    black_to_play: W,
}

impl<W: Word> Boards<W> {
    pub const EMPTY: Self = Boards {
        stones: [[W::NONE; SIZE]; SIZE],
        own: [[W::NONE; SIZE]; SIZE],
        candidates: [[W::NONE; SIZE]; SIZE],
        counts: [[W::NONE; 4]; SIZE],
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
        for row in 0..SIZE {
            self.counts[row] = count(&self.candidates[row]);
        }
        self.black_to_play = self.black_to_play.with(lanes, board.to_play() == Color::Black);
    }

    /// Tries one move in every lane. Returns it, and the lanes in which it stood: in the others it
    /// was a suicide, and the mover tries again without it.
    #[inline(always)]
    pub fn step(&mut self, fraction: &[W; 16]) -> (Pick<W>, W) {
        let pick = Pick::new(&self.candidates, &self.counts, fraction);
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
            for column in 0..SIZE {
                let (left, right) = beside(column);
                let across = stones[row][left] & stones[row][column] & stones[row][right];
                self.airless[row][column] = across & stones[up][column] & stones[down][column];
            }
        }
        // Among hundreds of games, some always need three sweeps, so only later ones look back.
        self.sweep::<true, false>();
        self.sweep::<false, false>();
        while self.sweep::<true, true>().any() && self.sweep::<false, true>().any() {}
    }

    /// Carries liberties down or up the board, filling each row both ways. With `LOOK_BACK`,
    /// it returns the lanes in which one could still travel against the sweep.
    #[inline(always)]
    fn sweep<const DOWN: bool, const LOOK_BACK: bool>(&mut self) -> W {
        let mut unsettled = W::NONE;
        // Each sweep but the first starts on the row that the last one has just filled.
        for i in usize::from(LOOK_BACK || !DOWN)..SIZE {
            let (row, from) =
                if DOWN { (i, beside(i).0) } else { (SIZE - 1 - i, beside(SIZE - 1 - i).1) };
            let (own, before) = (&self.own, self.airless[from]);
            let mut line = self.airless[row];
            // An empty point passes for an opposing stone here, which does no harm: the stones
            // beside it have a liberty anyway.
            for column in 0..SIZE {
                line[column] =
                    line[column] & (before[column] | (own[row][column] ^ own[from][column]));
            }
            for column in 1..SIZE {
                line[column] =
                    line[column] & (line[column - 1] | (own[row][column] ^ own[row][column - 1]));
            }
            for column in (0..SIZE - 1).rev() {
                line[column] =
                    line[column] & (line[column + 1] | (own[row][column] ^ own[row][column + 1]));
            }
            if LOOK_BACK {
                for column in 0..SIZE {
                    let cut_off = line[column] | (own[row][column] ^ own[from][column]);
                    unsettled = unsettled | before[column].without(cut_off);
                }
            }
            self.airless[row] = line;
        }
        unsettled
    }

    /// Removes captured stones, takes back suicides, and hands over the turn in the other lanes,
    /// which it returns.
    #[inline(always)]
    fn capture(&mut self, pick: &Pick<W>) -> W {
        let (mut own_any, mut own_several) = (W::NONE, W::NONE);
        let (mut captured_any, mut captured_several) = (W::NONE, W::NONE);
        for row in 0..SIZE {
            for column in 0..SIZE {
                let airless = self.airless[row][column];
                let own = airless & self.own[row][column];
                let captured = airless ^ own;
                own_several = own_several | (own_any & own);
                own_any = own_any | own;
                captured_several = captured_several | (captured_any & captured);
                captured_any = captured_any | captured;
            }
        }
        let suicide = own_any.without(captured_any);
        let moved = W::ALL ^ suicide;
        // Where the point that is cleared may not be played next: a suicide, or a lone stone
        // without a liberty that takes one stone, which is a ko.
        let ban = suicide | own_any.without(own_several | captured_several);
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
    fn find_candidates(&mut self) {
        let (stones, own) = (&self.stones, &self.own);
        for row in 0..SIZE {
            let (up, down) = beside(row);
            // Opposing stones above and below each point: its neighbours' diagonals.
            let (mut either, mut both) = ([W::NONE; SIZE], [W::NONE; SIZE]);
            for column in 0..SIZE {
                let above = stones[up][column] ^ own[up][column];
                let below = stones[down][column] ^ own[down][column];
                (either[column], both[column]) = (above | below, above & below);
            }
            let mut line = self.candidates[row];
            for column in 0..SIZE {
                let (left, right) = beside(column);
                let enclosed =
                    own[up][column] & own[down][column] & own[row][left] & own[row][right];
                let false_eye = both[left] | both[right] | (either[left] & either[right]);
                line[column] =
                    line[column].without(stones[row][column] | enclosed.without(false_eye));
            }
            (self.candidates[row], self.counts[row]) = (line, count(&line));
        }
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
