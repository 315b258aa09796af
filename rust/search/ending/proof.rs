//! What Benson's algorithm and the solver prove of a board, where the network reads it otherwise.

use super::is_late;
use crate::board::{Bitboard, Board, Color, POINTS};
use crate::game::{Count, Stones};
use crate::judge::{self, Fight};
use crate::search::node::Estimate;
use crate::search::owners::LIKELY;
use crate::search::tree::Tree;

/// It corrects each evaluation in a tree, so that every figure of the search follows from it.
pub struct Proof {
    /// The groups whose fate is proved. It says nothing once one of them is captured.
    stones: Stones,
    /// The points whose owner turns on them, and those of them that are Black's and White's.
    zone: Bitboard,
    areas: [Bitboard; 2],
}

impl Proof {
    /// Reads the root, if it is near the end. Returns its fights, and a proof if one is needed.
    pub fn read(tree: &Tree) -> (Vec<Fight>, Option<Proof>) {
        if !is_late(tree) {
            return (Vec::new(), None);
        }
        let (board, ownership) = (&tree.root().game.board, tree.ownership());
        let &(dead, ref fights) = tree.verdict();
        let ours = board.stones(board.to_play()) ^ dead;
        let is_misread = |&group: &Bitboard| {
            ownership.mean(group) * if group.meets(ours) { 1.0 } else { -1.0 } < LIKELY
        };
        let groups = Color::BOTH.into_iter().flat_map(|color| board.stones(color).parts());
        let misread: Bitboard = groups.filter(is_misread).collect();
        if misread.is_empty() {
            return (fights.clone(), None);
        }
        let reading = judge::read(board, misread, fights);
        let proved = misread & ((reading.alive - dead) | (reading.dead & dead));
        let proof = (!proved.is_empty()).then(|| {
            let [areas, otherwise] =
                [dead, dead ^ proved].map(|one| Count::new(board, one).areas());
            let zone = (areas[0] ^ otherwise[0]) | (areas[1] ^ otherwise[1]);
            Proof { stones: Color::BOTH.map(|color| board.stones(color) & proved), zone, areas }
        });
        (reading.fights, proof)
    }

    /// Puts right what the network has said of a `board` in the tree.
    pub fn correct(&self, board: &Board, estimate: &mut Estimate, ownership: &mut [f32; POINTS]) {
        if !Color::BOTH.into_iter().all(|color| self.stones[color].is_within(board.stones(color))) {
            return;
        }
        let (us, before) = (board.to_play(), estimate.margin);
        for point in self.zone {
            let [ours, theirs] =
                [us, !us].map(|color| f32::from(self.areas[color].contains(point)));
            estimate.margin += ours - theirs - ownership[point.index()];
            ownership[point.index()] = ours - theirs;
        }
        if (estimate.margin - before).abs() > 1.0 {
            estimate.value = estimate.margin / (estimate.margin.abs() + 0.5);
        }
    }
}
