//! Just the stones of a position. Moves that are known to be legal need no more, and replay three
//! times as fast as on a [`Board`].

use crate::board::{Bitboard, Board, Color, Move, POINTS, Point};

/// Black's and White's stones.
pub type Stones = [Bitboard; 2];

pub fn stones_of(board: &Board) -> Stones {
    Color::BOTH.map(|color| board.stones(color))
}

/// The stones after `color` has played on `point`.
#[inline(always)]
pub fn placed(stones: Stones, color: Color, point: Point) -> Stones {
    let (ours, mut theirs) = (stones[color] | point.alone(), stones[!color]);
    let breathing = (!(ours | theirs)).neighbors();
    let mut pressed = (point.neighbors() & theirs) - breathing;
    while let Some(first) = pressed.first() {
        let (mut group, mut grown) = (first.alone(), first.alone() | first.neighbors() & theirs);
        while grown != group && !grown.meets(breathing) {
            (group, grown) = (grown, grown | grown.neighbors() & theirs);
        }
        if grown == group {
            theirs -= group;
        }
        pressed -= grown;
    }
    if color == Color::Black { [ours, theirs] } else { [theirs, ours] }
}

/// Whether, after any of these legal moves, a stone could bring back an earlier position, other
/// than the one that simple ko forbids. `positions` lead up to the moves, with the side to move.
#[inline(never)]
pub fn may_repeat(
    positions: &[(Stones, Color)],
    mut moves: impl ExactSizeIterator<Item = Move>,
) -> bool {
    let mut past = Past::with_room(positions.len() + moves.len());
    positions.iter().for_each(|&(stones, _)| past.push(stones));
    let &(mut stones, mut to_play) = positions.last().expect("a game has a start");
    moves.any(|mv| {
        to_play = !to_play;
        // Each arm is compiled for its colour.
        match to_play {
            Color::White => past.play(&mut stones, Color::Black, mv),
            Color::Black => past.play(&mut stones, Color::White, mv),
        }
    })
}

/// A game's positions, in which those with a given number of a colour's stones are quickly found.
struct Past {
    positions: Vec<Stones>,
    /// Each set of stones that a colour has had. The first stands for none.
    sets: Vec<Set>,
    /// By colour and size, the latest of those.
    latest: [[u32; POINTS + 2]; 2],
    /// At least the stones that each colour had just before any of its losses.
    before_losses: Stones,
}

#[derive(Clone, Copy, Default)]
struct Set {
    stones: Bitboard,
    /// The first position that had it.
    since: u32,
    /// The set before it that has the same colour and size.
    earlier: u32,
}

impl Past {
    fn with_room(positions: usize) -> Past {
        let mut sets = Vec::with_capacity(2 * positions);
        sets.push(Set::default());
        Past {
            positions: Vec::with_capacity(positions),
            sets,
            latest: [[0; POINTS + 2]; 2],
            before_losses: Stones::default(),
        }
    }

    fn push(&mut self, stones: Stones) {
        for color in Color::BOTH {
            self.add_set(color, stones[color]);
            self.before_losses[color] |= stones[color];
        }
        self.positions.push(stones);
    }

    #[inline(always)]
    fn add_set(&mut self, color: Color, stones: Bitboard) {
        let latest = &mut self.latest[color][stones.len() as usize];
        let earlier = std::mem::replace(latest, self.sets.len() as u32);
        self.sets.push(Set { stones, since: self.positions.len() as u32, earlier });
    }

    /// Plays a move of `them`, and tells whether the other side can then repeat a position. That
    /// would have all its stones and one more, which it has lost since.
    #[inline(always)]
    fn play(&mut self, stones: &mut Stones, them: Color, mv: Move) -> bool {
        let (us, before) = (!them, *stones);
        let now = mv.point().map_or(before, |point| placed(before, them, point));
        self.add_set(them, now[them]);
        if now[us] != before[us] {
            self.add_set(us, now[us]);
            self.before_losses[us] |= before[us];
        }
        *stones = now;
        self.positions.push(now);
        if !now[us].is_within(self.before_losses[us]) {
            return false;
        }
        let mut next = self.latest[us][now[us].len() as usize + 1];
        while next != 0 {
            let set = self.sets[next as usize];
            if now[us].is_within(set.stones) && self.returns_to(set, now, us) {
                return true;
            }
            next = set.earlier;
        }
        false
    }

    #[inline(always)]
    fn returns_to(&self, set: Set, now: Stones, us: Color) -> bool {
        let older = self.positions.get(set.since as usize..self.positions.len() - 2).unwrap_or(&[]);
        let Some(point) = (set.stones - now[us] - now[!us]).first() else { return false };
        for then in older.iter().take_while(|then| then[us] == set.stones) {
            let captured = now[!us] ^ then[!us];
            let may_be_so = captured.is_empty() || captured.meets(point.neighbors());
            if may_be_so && placed(now, us, point) == *then {
                return true;
            }
        }
        false
    }
}
