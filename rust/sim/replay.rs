//! The positions of recorded games, as training data.

use super::observation::{Rows, Stones, stones_of};
use super::{Game, Start};
use crate::board::{Board, Move, Symmetry};

/// Added to a recorded move that was played out of turn.
const OUT_OF_TURN: u8 = 128;

/// Writes the position before each of `moves` in each of `symmetries`, from row `first` on.
/// The error is the index of a move that is not legal.
pub fn replay(
    start: &Start,
    moves: &[u8],
    symmetries: &[Symmetry],
    rows: &mut Rows,
    first: usize,
) -> Result<(), usize> {
    for (form, symmetry) in symmetries.iter().enumerate() {
        let mut board: Board = symmetry.board(&start.game.board);
        let mut passes = start.game.passes;
        let mut past: Vec<Stones> =
            start.past.iter().map(|stones| stones.map(|set| symmetry.set(set))).collect();
        for (turn, &byte) in moves.iter().enumerate() {
            let mv = symmetry.mv(Move::new(usize::from(byte % OUT_OF_TURN)).ok_or(turn)?);
            if byte >= OUT_OF_TURN {
                (board, passes) = (board.with_to_play(!board.to_play()), 0);
            }
            rows.write(
                first + turn * symmetries.len() + form,
                &Game { board, passes },
                &past,
                &start.rules,
            );
            past.insert(0, stones_of(&board));
            past.pop();
            board.play(mv).map_err(|_| turn)?;
            // A game that goes on after two passes was resumed, and they no longer count.
            passes = if mv == Move::PASS { (passes + 1) % 2 } else { 0 };
        }
    }
    Ok(())
}
