//! The positions of recorded games, as training data.

use super::Rows;
use crate::board::{Illegal, Move, Symmetry};
use crate::game::{History, Rules, Turn};

/// Writes the position before each of `turns` in each of the first `forms` symmetries.
pub fn observe_game(
    start: &History,
    rules: &Rules,
    turns: &[Turn],
    forms: usize,
    mut rows: Rows,
) -> Result<(), (Turn, Illegal)> {
    for (form, symmetry) in Symmetry::all().take(forms).enumerate() {
        let turned = turns.iter().map(|turn| Turn { mv: symmetry.mv(turn.mv), ..*turn });
        let mut row = form;
        start.tail(rows.history, symmetry).replay(turned, |history, turn| {
            rows.write(row, &history.game_for(turn.color), history.past(), rules);
            row += forms;
        })?;
    }
    Ok(())
}

/// Writes the position before the last of `turns`, turned by `symmetry`.
pub fn observe_last(
    start: &History,
    rules: &Rules,
    turns: &[Turn],
    symmetry: Symmetry,
    mut row: Rows,
) -> Result<(), (Turn, Illegal)> {
    let (last, earlier) = turns.split_last().expect("a sample is before a move");
    // A bare board is quicker, up to a stone that is played before all that the row shows.
    let unseen = &earlier[..earlier.len().saturating_sub(row.history - 1)];
    let skipped = unseen.iter().rposition(|turn| turn.mv != Move::PASS).map_or(0, |last| last + 1);
    let mut board = *start.board();
    for &turn in &earlier[..skipped] {
        board = board.with_to_play(turn.color);
        board.play(turn.mv).map_err(|rule| (turn, rule))?;
    }
    let mut history = if skipped == 0 { start.clone() } else { History::new(board) };
    history.replay(earlier[skipped..].iter().copied(), |_, _| {})?;
    let turned = Turn { mv: symmetry.mv(last.mv), ..*last };
    history.tail(row.history, symmetry).replay([turned], |history, turn| {
        row.write(0, &history.game_for(turn.color), history.past(), rules);
    })
}
