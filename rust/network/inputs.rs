//! What the network is told of a position, all from the side of the player to move.

use super::ladders;
use super::layers::{PLANES, SCALARS};
use crate::board::{Bitboard, Board, Color, Move, POINTS, Point, mix};
use crate::game::Rules;
use crate::judge::Unconditional;
use crate::tactics::after;

/// The range of [`Input::komi`] that training covers.
pub(super) const MAX_KOMI: f32 = 50.0;
/// The points that make 1 in the komi input and in the margin output.
pub(super) const POINTS_PER_UNIT: f32 = 20.0;

/// The length of [`Input::features`].
pub const FEATURES: usize = POINTS + SCALARS;

/// A position to evaluate.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub board: &'a Board,
    /// The last two moves, newest first. A move that is not known is a pass.
    pub recent: [Move; 2],
    /// Whether a pass would end the game.
    pub passed: bool,
    pub rules: &'a Rules,
}

impl Input<'_> {
    /// The sets of points that the first layer sees. Weights depend on their order.
    pub fn planes(&self) -> [Bitboard; PLANES] {
        let (board, mover) = (self.board, self.board.to_play());
        let (own, theirs) = (Side::new(board, mover), Side::new(board, !mover));
        let [last, before_last] =
            self.recent.map(|mv| mv.point().map_or(Bitboard::EMPTY, Point::alone));
        let eyes = [board.eyes(mover), board.eyes(!mover)];
        let reach = |color| board.empty().connected_to(board.stones(color).neighbors());
        [
            Bitboard::FULL,
            board.stones(mover),
            board.stones(!mover),
            own.stones[0],
            own.stones[1],
            own.stones[2],
            theirs.stones[0],
            theirs.stones[1],
            theirs.stones[2],
            board.ko_ban(),
            last,
            before_last,
            own.laddered | theirs.laddered,
            theirs.ladder_starts,
            own.points[0],
            theirs.points[0],
            own.points[1],
            theirs.points[1],
            own.points[2],
            theirs.points[2],
            eyes[0],
            eyes[1],
            board.liberties(board.in_atari() & board.stones(!mover)),
            board.liberties(board.in_atari() & board.stones(mover)),
            Unconditional::within(board, mover, Bitboard::FULL).area(),
            Unconditional::within(board, !mover, Bitboard::FULL).area(),
            own.stones[3] | theirs.stones[3],
            own.roomy | theirs.roomy,
            own.large[0] | theirs.large[0],
            own.large[1] | theirs.large[1],
            (board.enclosed(mover) - eyes[0]) | (board.enclosed(!mover) - eyes[1]),
            board.empty() - (reach(mover) & reach(!mover)),
        ]
    }

    /// The komi, the scoring, a pending pass, and the parity of the komi under area scoring.
    pub fn scalars(&self) -> [f32; SCALARS] {
        let komi = self.komi().clamp(-MAX_KOMI, MAX_KOMI);
        // The teacher takes two passes under area scoring to leave every stone alive. Where the
        // rules remove dead stones, a pending pass would mislead.
        let passed = self.passed && !(self.rules.area && self.rules.remove_dead);
        let parity = if self.rules.area { parity(komi) } else { 0.0 };
        [komi / POINTS_PER_UNIT, self.rules.area.into(), passed.into(), parity]
    }

    /// The inputs as `go9.nn.Model` takes them: for each point a bit for each plane, and then the
    /// scalars in quarters, with the komi in points and in full.
    pub fn features(&self) -> [i32; FEATURES] {
        let (mut features, mut points) = ([0; FEATURES], [0; POINTS]);
        for (plane, set) in self.planes().into_iter().enumerate() {
            set.write_plane(&mut points);
            for point in 0..POINTS {
                features[point] |= i32::from(points[point]) << plane;
            }
        }
        let [_, area, passed, parity] = self.scalars();
        features[POINTS..]
            .copy_from_slice(&[self.komi(), area, passed, parity].map(|x| (4.0 * x) as i32));
        features
    }

    /// A hash of all that the network is told.
    pub(super) fn key(&self) -> u64 {
        let scalars = self.scalars().into_iter().chain([self.komi()]).map(f32::to_bits);
        let words = scalars.map(u64::from).chain(self.recent.map(|mv| mv.index() as u64));
        words.fold(self.board.key(), |key, word| mix(key ^ word))
    }

    /// What the mover adds to the difference in area to get the margin. Under territory scoring
    /// the stones on the board are no points, so they are taken off here.
    pub(super) fn komi(&self) -> f32 {
        let [black, white] = Color::BOTH.map(|color| self.board.stones(color).len() as f32);
        let stones = if self.rules.area { 0.0 } else { black - white };
        (self.rules.lead(self.board) - stones) * f32::from(self.board.to_play().sign())
    }
}

/// A triangle wave that rises through 0 at each odd komi. Areas nearly always differ by an odd
/// number, so only there does half a point of komi change the winner.
fn parity(komi: f32) -> f32 {
    // The offset makes the number positive, so that the cast rounds it down.
    let phase = komi + 2.0 * MAX_KOMI + 1.5;
    0.5 - (phase - 2.0 * ((phase / 2.0) as u32 as f32) - 1.0).abs()
}

/// The tactical state of one colour's groups.
#[derive(Default)]
struct Side {
    /// The stones with one, two, three and four liberties, and those with six or more.
    stones: [Bitboard; 4],
    roomy: Bitboard,
    /// The groups of at least three stones, and of at least six.
    large: [Bitboard; 2],
    laddered: Bitboard,
    /// The opponent's ataris that start those ladders.
    ladder_starts: Bitboard,
    /// The empty points where a new stone would have one liberty or none, two, and three.
    points: [Bitboard; 3],
}

impl Side {
    fn new(board: &Board, color: Color) -> Side {
        let (mut side, empty) = (Side::default(), board.empty());
        // For each point, the liberties of the groups that a stone there would join, unless one of
        // those has so many that nothing need be counted.
        let (mut joined, mut ample) = ([Bitboard::EMPTY; POINTS], Bitboard::EMPTY);
        let only_if = |is_so: bool, points| if is_so { points } else { Bitboard::EMPTY };
        for group in board.stones(color).parts() {
            let liberties = board.liberties(group);
            let count = liberties.len() as usize;
            side.roomy |= only_if(count >= 6, group);
            side.large[0] |= only_if(group.len() >= 3, group);
            side.large[1] |= only_if(group.len() >= 6, group);
            let Some(stones) = side.stones.get_mut(count - 1) else {
                ample |= liberties;
                continue;
            };
            *stones |= group;
            liberties.into_iter().for_each(|point| joined[point.index()] |= liberties);
            if count == 1 {
                side.laddered |= only_if(ladders::is_caught(board, color, group), group);
            } else if count == 2 {
                let starts = ladders::starts(board, color, group);
                side.ladder_starts |= starts;
                side.laddered |= only_if(!starts.is_empty(), group);
            }
        }
        let captures = board.liberties(board.in_atari() & board.stones(!color));
        let joins = board.liberties(board.stones(color));
        // A lone stone has its empty neighbours.
        let (lone, [a, b, c, d]) = (empty - joins - captures, empty.shifts());
        let (two, three) = (empty.between(), (a & b & (c | d)) | (c & d & (a | b)));
        let mut points =
            [!two, two - three, three - (a & b & c & d), Bitboard::EMPTY].map(|one| one & lone);
        let mut note = |point: Point, liberties: Bitboard| {
            points[liberties.len().clamp(1, 4) as usize - 1] |= point.alone();
        };
        for point in joins - captures - ample {
            note(point, (joined[point.index()] | (point.neighbors() & empty)) - point.alone());
        }
        for point in captures - ample {
            note(point, after(board, color, point).1);
        }
        side.points = [points[0], points[1], points[2]];
        side
    }
}
