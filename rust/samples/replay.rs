//! The positions of recorded games, as training data.

use crate::board::{Bitboard, Board, Color, Illegal, Move, Point, Symmetry};
use crate::game::{History, Ko, Turn, stones_of};

/// Shows `visit` the row, the history and the mover before each of `turns`, in each of the first
/// `forms` symmetries. A history has at least its last `depth` positions.
pub fn replay_all(
    start: &History,
    turns: &[Turn],
    forms: usize,
    depth: usize,
    mut visit: impl FnMut(usize, &History, Color),
) -> Result<(), (Turn, Illegal)> {
    for (form, symmetry) in Symmetry::all().take(forms).enumerate() {
        let turned = turns.iter().map(|turn| Turn { mv: symmetry.mv(turn.mv), ..*turn });
        let mut row = form;
        start.tail(depth, symmetry).replay(turned, |history, turn| {
            visit(row, history, turn.color);
            row += forms;
        })?;
    }
    Ok(())
}

/// The same for only the last of `turns`, turned by `symmetry`.
pub fn replay_last(
    start: &History,
    turns: &[Turn],
    symmetry: Symmetry,
    depth: usize,
    mut visit: impl FnMut(usize, &History, Color),
) -> Result<(), (Turn, Illegal)> {
    let (last, earlier) = turns.split_last().expect("a sample is before a move");
    // A bare board is quicker, up to a stone that is played before all that the row shows.
    // Under superko, its mask shows something of every position.
    let shown = if start.superko().ko() == Ko::Simple { depth - 1 } else { earlier.len() };
    let unseen = &earlier[..earlier.len().saturating_sub(shown)];
    let skipped = unseen.iter().rposition(|turn| turn.mv != Move::PASS).map_or(0, |last| last + 1);
    let (mut board, placed) = set_up(start.board(), &earlier[..skipped]);
    for &turn in &earlier[placed..skipped] {
        board = board.with_to_play(turn.color);
        board.play(turn.mv).map_err(|rule| (turn, rule))?;
    }
    let mut history = if skipped == 0 { start.clone() } else { History::new(board) };
    history.replay(earlier[skipped..].iter().copied(), |_, _| {})?;
    let turned = Turn { mv: symmetry.mv(last.mv), ..*last };
    history.tail(depth, symmetry).replay([turned], |history, turn| visit(0, history, turn.color))
}

/// The board after as many of `turns` as surely capture nothing, and how many those are.
///
/// Such stones can be put down all at once, which takes a fraction of the time of playing them.
fn set_up(start: &Board, turns: &[Turn]) -> (Board, usize) {
    let (mut stones, mut placed) = (stones_of(start), 0);
    for chunk in turns.chunks(8).take_while(|_| start.ko().is_none()) {
        let (mut more, mut overlap) = (stones, Bitboard::EMPTY);
        for turn in chunk {
            let stone = turn.mv.point().map_or(Bitboard::EMPTY, Point::alone);
            overlap |= stone & (more[0] | more[1]);
            more[turn.color] |= stone;
        }
        // A group that lost its last liberty at any of these moves has none now.
        let breathing = (!(more[0] | more[1])).neighbors();
        if !overlap.is_empty() || more.iter().any(|&own| own.connected_to(own & breathing) != own) {
            break;
        }
        (stones, placed) = (more, placed + chunk.len());
    }
    let Some(last) = turns[..placed].last() else { return (*start, 0) };
    let board = Board::from_stones(stones, !last.color).expect("every group has a liberty");
    (board.with_prisoners(Color::BOTH.map(|color| start.prisoners(color))), placed)
}
