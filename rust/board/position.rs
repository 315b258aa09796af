//! A position, and what a move does to it.

use super::{Bitboard, Color, Move, Point};

/// The rule that forbids a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    Occupied,
    Suicide,
    Ko,
    /// A board cannot tell this one: it takes a game's history.
    Superko,
}

/// The stones, the side to move, the ko point and the prisoners. It is always a legal position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board {
    pub(super) stones: [Bitboard; 2],
    /// The stones whose group has one liberty. With it, legality and capture need no search.
    pub(super) atari: Bitboard,
    pub(super) prisoners: [u32; 2],
    pub(super) to_play: Color,
    pub(super) ko: Option<Point>,
}

impl Board {
    pub const EMPTY: Board = Board {
        stones: [Bitboard::EMPTY; 2],
        atari: Bitboard::EMPTY,
        prisoners: [0; 2],
        to_play: Color::Black,
        ko: None,
    };

    #[inline]
    pub fn stones(&self, color: Color) -> Bitboard {
        self.stones[color]
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.stones[0] | self.stones[1]
    }

    #[inline]
    pub fn empty(&self) -> Bitboard {
        !self.occupied()
    }

    /// The stones of either colour whose group has exactly one liberty.
    #[inline]
    pub fn in_atari(&self) -> Bitboard {
        self.atari
    }

    #[inline]
    pub fn to_play(&self) -> Color {
        self.to_play
    }

    /// The point that the ko rule alone forbids to the side to move.
    #[inline]
    pub fn ko(&self) -> Option<Point> {
        self.ko
    }

    /// [`Board::ko`] as a set.
    #[inline]
    pub fn ko_ban(&self) -> Bitboard {
        self.ko.map_or(Bitboard::EMPTY, Point::alone)
    }

    /// The stones that `color` has captured.
    #[inline]
    pub fn prisoners(&self, color: Color) -> u32 {
        self.prisoners[color]
    }

    pub fn color_at(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.stones[color].contains(point))
    }

    /// The group on `point`, or nothing if the point is empty.
    pub fn group(&self, point: Point) -> Bitboard {
        self.color_at(point)
            .map_or(Bitboard::EMPTY, |color| self.stones[color].connected_to(point.alone()))
    }

    /// The groups, of either colour, that hold one of `points`.
    pub fn groups(&self, points: Bitboard) -> Bitboard {
        self.stones.into_iter().map(|stones| stones.connected_to(points & stones)).collect()
    }

    #[inline]
    pub fn liberties(&self, stones: Bitboard) -> Bitboard {
        stones.neighbors() - self.occupied()
    }

    /// The position with `color` to move. A ko ban binds only the side that lost the stone.
    pub fn with_to_play(mut self, color: Color) -> Board {
        if color != self.to_play {
            self.pass();
        }
        self
    }

    /// What a new stone can breathe through: empty points, its own groups that have another
    /// liberty, and opposing groups that it would capture.
    #[inline]
    fn air(&self) -> Bitboard {
        let (own, theirs) = (self.stones[self.to_play], self.stones[!self.to_play]);
        self.empty() | (own - self.atari) | (theirs & self.atari)
    }

    /// The points that the side to move may play.
    #[inline]
    pub fn legal_points(&self) -> Bitboard {
        (self.air().neighbors() & self.empty()) - self.ko_ban()
    }

    #[inline]
    pub fn check(&self, mv: Move) -> Result<(), Illegal> {
        match mv.point() {
            Some(point) if self.occupied().contains(point) => Err(Illegal::Occupied),
            Some(point) if self.ko == Some(point) => Err(Illegal::Ko),
            Some(point) if !point.neighbors().meets(self.air()) => Err(Illegal::Suicide),
            _ => Ok(()),
        }
    }

    /// Plays a move and returns the stones that it captured. An illegal move changes nothing.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<Bitboard, Illegal> {
        self.check(mv)?;
        Ok(self.play_legal(mv))
    }

    /// Plays a move that is known to be legal.
    #[inline]
    pub fn play_legal(&mut self, mv: Move) -> Bitboard {
        debug_assert_eq!(self.check(mv), Ok(()));
        let Some(point) = mv.point() else {
            self.pass();
            return Bitboard::EMPTY;
        };
        let (us, them) = (self.to_play, !self.to_play);
        let (stone, beside) = (point.alone(), point.neighbors());
        self.pass();
        self.stones[us] |= stone;

        let mut captured = Bitboard::EMPTY;
        if beside.meets(self.atari) {
            captured = (self.stones[them] & self.atari).connected_to(beside);
            self.stones[them] -= captured;
            self.prisoners[us] = self.prisoners[us].saturating_add(captured.len());
            self.atari -= captured;
            // Groups that join the stone or touch a captured one are counted afresh. The latter
            // had a liberty and gain another.
            self.atari -=
                (self.stones[us] & self.atari).connected_to(beside | captured.neighbors());
        }

        let empty = self.empty();
        if !(beside & empty).has_several() {
            let (group, in_atari) = trace(stone, self.stones[us], empty);
            if in_atari {
                self.atari |= group;
                if group == stone && captured.len() == 1 {
                    self.ko = captured.first();
                }
            }
        }
        let mut pressed = beside & self.stones[them];
        while let Some(next) = pressed.first() {
            let (group, in_atari) = trace(next.alone(), self.stones[them], empty);
            if in_atari {
                self.atari |= group;
            }
            pressed -= group;
        }
        captured
    }

    #[inline]
    fn pass(&mut self) {
        self.to_play = !self.to_play;
        self.ko = None;
    }

    /// The empty points with only `color`'s stones beside them: its eyes, true or false.
    #[inline]
    pub fn enclosed(&self, color: Color) -> Bitboard {
        self.empty() - (!self.stones[color]).neighbors()
    }

    /// The enclosed points with fewer than two opposing stones on their diagonals, or none on the
    /// edge.
    #[inline]
    pub fn eyes(&self, color: Color) -> Bitboard {
        self.enclosed(color) - self.stones[!color].false_eyes()
    }

    /// A hash of the stones, the side to move and the ko point. Its values never change.
    pub fn key(&self) -> u64 {
        let [black, white] = self.stones.map(Bitboard::bits);
        let ko = self.ko.map_or(Move::PASS, Move::from).index() as u64;
        let rest = (black >> 64) as u64
            | ((white >> 64) as u64) << 20
            | ko << 40
            | (self.to_play as u64) << 48;
        mix(mix(mix(rest) ^ black as u64) ^ white as u64)
    }
}

/// Grows a group from `seed` until it shows two liberties. Returns the stones reached, and whether
/// the group is in atari, in which case they are the whole group.
#[inline]
fn trace(seed: Bitboard, stones: Bitboard, empty: Bitboard) -> (Bitboard, bool) {
    let mut group = seed;
    loop {
        let beside = group.neighbors();
        let grown = group | (beside & stones);
        if (beside & empty).has_several() {
            return (grown, false);
        }
        if grown == group {
            return (group, true);
        }
        group = grown;
    }
}

/// SplitMix64's step: a one-to-one scramble of 64 bits.
#[inline]
pub const fn mix(value: u64) -> u64 {
    let mut z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
