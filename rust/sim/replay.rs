//! The positions of recorded games, as training data.

use super::Rows;
use crate::board::{Bitboard, Board, Color, Illegal, Move, Point, Symmetry};
use crate::game::{History, Ko, Rules, Turn, stones_of};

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
            observe(history, turn, rules, &mut rows, row);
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
    // Under superko, its mask shows something of every position.
    let shown = if start.superko().ko() == Ko::Simple { row.history - 1 } else { earlier.len() };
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
    history.tail(row.history, symmetry).replay([turned], |history, turn| {
        observe(history, turn, rules, &mut row, 0);
    })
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

#[inline]
fn observe(
    history: &History,
    Turn { color, .. }: Turn,
    rules: &Rules,
    rows: &mut Rows,
    row: usize,
) {
    rows.write(row, &history.game_for(color), history.banned_for(color), history.past(), rules);
}
