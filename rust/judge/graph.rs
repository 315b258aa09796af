//! What the judge's network sees of a board: counts around each group, and how the groups meet.
//!
//! Nothing here changes when the board is turned or the colours are swapped.

use super::Unconditional;
use super::family::eye_value;
use crate::board::{Bitboard, Board, Color, Point};
use crate::game::Count;

pub const COUNTS: usize = 48;
pub const RELATIONS: usize = 4;

/// An enclosure with opposing stones in it is looked at as an eye up to this size.
const MAX_OCCUPIED_EYE: u32 = 12;

pub struct Node {
    pub stones: Bitboard,
    /// The group's first stone, which stands for it.
    pub head: Point,
    pub counts: [u32; COUNTS],
    /// The heads of the friends with which it shares a liberty, of the friends in its room, of the
    /// opponents that it touches, and of the opponents on the rim of its room.
    pub related: [Bitboard; RELATIONS],
}

/// A node for each group, given what is `safe` for each colour.
pub fn nodes(board: &Board, safe: [Unconditional; 2]) -> Vec<Node> {
    let count = Count::new(board, Bitboard::EMPTY);
    let nearest = nearest(board);
    let mut nodes = Vec::with_capacity(32);
    for color in Color::BOTH {
        Side::new(board, &count, color).add_nodes(nearest[color], safe, &mut nodes);
    }
    let heads: Bitboard = nodes.iter().map(|node| node.head).collect();
    for node in &mut nodes {
        node.related = node.related.map(|stones| (stones & heads) - node.stones);
    }
    nodes
}

/// The empty points that each colour reaches in fewer steps than the other.
fn nearest(board: &Board) -> [Bitboard; 2] {
    let (mut reached, mut free) = (Color::BOTH.map(|color| board.stones(color)), board.empty());
    loop {
        let [black, white] = reached.map(|points| points.neighbors() & free);
        if (black | white).is_empty() {
            return reached.map(|points| points & board.empty());
        }
        free -= black | white;
        reached = [reached[0] | (black - white), reached[1] | (white - black)];
    }
}

/// The board as one colour sees it.
struct Side<'a> {
    board: &'a Board,
    count: &'a Count,
    color: Color,
    own: Bitboard,
    theirs: Bitboard,
    /// Its enclosures, each with the eyes that it makes if the stones in it are dead.
    enclosures: Vec<(Bitboard, u32)>,
}

impl<'a> Side<'a> {
    fn new(board: &'a Board, count: &'a Count, color: Color) -> Side<'a> {
        let (own, theirs) = (board.stones(color), board.stones(!color));
        let is_eye = |space: &Bitboard| !space.meets(theirs) || space.len() <= MAX_OCCUPIED_EYE;
        let valued = |space| (space, eye_value(space, space & theirs, theirs));
        let enclosures = (!own).parts().filter(is_eye).map(valued).collect();
        Side { board, count, color, own, theirs, enclosures }
    }

    /// A group lies in a family, with the points nearest to it, and that in a room, which the
    /// opponent's stones bound.
    fn add_nodes(&self, nearest: Bitboard, safe: [Unconditional; 2], nodes: &mut Vec<Node>) {
        let Side { board, color, own, theirs, .. } = *self;
        let whole = self.of_the_board();
        for room in (!theirs).parts_at(own) {
            let (of_room, rim) = (self.of_a_room(room), theirs.connected_to(room.neighbors()));
            for family in (room & (own | nearest | own.between())).parts_at(own) {
                let (of_family, around_family) =
                    (self.of_a_family(family), self.around(family & own));
                for stones in (family & own).parts() {
                    let touched = theirs.connected_to(stones.neighbors());
                    let certain = [safe[color].stones, safe[!color].territory];
                    let parts: [&[u32]; 7] = [
                        &self.of_a_group(stones, touched),
                        &certain.map(|points| 4 * u32::from(points.meets(stones))),
                        &self.around(stones),
                        &of_family,
                        &around_family,
                        &of_room,
                        &whole,
                    ];
                    let (mut counts, mut filled) = ([0; COUNTS], 0);
                    for part in parts {
                        counts[filled..][..part.len()].copy_from_slice(part);
                        filled += part.len();
                    }
                    let partners = own.connected_to(board.liberties(stones).neighbors());
                    let related = [partners, room & own, touched, rim];
                    let head = stones.first().expect("a group has a stone");
                    nodes.push(Node { stones, head, counts, related });
                }
            }
        }
    }

    fn of_a_group(&self, stones: Bitboard, touched: Bitboard) -> [u32; 13] {
        let board = self.board;
        let liberties = board.liberties(stones);
        let enclosed = liberties & board.enclosed(self.color);
        [
            stones,
            stones & Bitboard::EDGE,
            stones & board.in_atari(),
            liberties,
            liberties & Bitboard::EDGE,
            liberties & self.theirs.neighbors(),
            liberties & (self.own - stones).neighbors(),
            liberties & board.liberties(touched),
            board.liberties(liberties) - liberties,
            enclosed - board.eyes(self.color),
            stones.neighbors() & self.theirs,
            touched & board.in_atari(),
            board.liberties(touched) - liberties,
        ]
        .map(Bitboard::len)
    }

    /// The eyes beside some stones, clear and occupied, and the neutral points that they reach.
    fn around(&self, stones: Bitboard) -> [u32; 8] {
        let (beside, mut sums) = (stones.neighbors(), [0; 8]);
        for &(space, eyes) in self.enclosures.iter().filter(|(space, _)| space.meets(beside)) {
            let prisoners = (space & self.theirs).len();
            let first = if prisoners == 0 { 0 } else { 2 };
            sums[first] += eyes;
            sums[first + 1] += space.len();
            sums[4] += prisoners;
        }
        let neutral = self.count.neutral().connected_to(beside);
        let (ours, theirs) = (self.own.neighbors(), self.theirs.neighbors());
        sums[5..].copy_from_slice(
            &[neutral - theirs, neutral - ours, neutral & ours & theirs].map(Bitboard::len),
        );
        sums
    }

    fn of_a_family(&self, family: Bitboard) -> [u32; 5] {
        let (stones, inner) = (family & self.own, family - self.own - self.theirs.neighbors());
        [stones, self.board.liberties(stones), family - stones, inner, inner & Bitboard::EDGE]
            .map(Bitboard::len)
    }

    fn of_a_room(&self, room: Bitboard) -> [u32; 6] {
        let (stones, inner) = (room & self.own, room - self.own - self.theirs.neighbors());
        let rim = room.neighbors() & self.theirs;
        [stones, room - stones, inner, inner - stones.neighbors(), inner & Bitboard::EDGE, rim]
            .map(Bitboard::len)
    }

    fn of_the_board(&self) -> [u32; 6] {
        let Side { board, count, color, own, theirs, .. } = *self;
        let [ours, other] = [color, !color].map(|color| count.territory[color]);
        let between = count.neutral() & own.neighbors() & theirs.neighbors();
        [own, theirs, ours, other, between, board.in_atari()].map(Bitboard::len)
    }
}
