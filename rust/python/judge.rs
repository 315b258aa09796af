//! The count of one position.

use pyo3::prelude::*;
use pyo3::types::PyFrozenSet;

use super::board::PyBoard;
use super::convert::{bitboard, py_points};
use super::errors::go_error;
use super::history::PyGame;
use crate::board::{Bitboard, Color, Point};
use crate::game::Rules;
use crate::judge::{self, stones_in_seki};

pub type Points<'py> = Bound<'py, PyFrozenSet>;
/// The dead stones, and for Black and White: the territory, the living stones and the prisoners.
type Counted<'py> = (Points<'py>, [Points<'py>; 2], [u32; 2], [u64; 2]);

/// `dead` names a stone of each dead group, or is `None` to leave that to the rules.
#[pyfunction]
pub fn count<'py>(
    py: Python<'py>,
    board: PyBoard,
    rules: Rules,
    dead: Option<Vec<Point>>,
) -> PyResult<Counted<'py>> {
    let board = board.0;
    let count = match dead {
        None => py.detach(|| judge::count(&board, &rules)),
        Some(stones) => {
            let stones: Bitboard = stones.into_iter().collect();
            if let Some(point) = (stones & board.empty()).first() {
                return Err(go_error(format!("{point} is empty: name a stone of each dead group")));
            }
            judge::count_with(&board, &rules, board.groups(stones))
        }
    };
    let [black, white] = count.territory.map(|points| py_points(py, points));
    let prisoners = Color::BOTH.map(|color| count.prisoners(&board, color));
    Ok((py_points(py, count.dead)?, [black?, white?], count.living.map(Bitboard::len), prisoners))
}

/// Black's and White's areas, and the `dead` stones, with a bit for each point.
#[pyfunction]
pub fn packed_count(game: PyGame, dead: &Bound<'_, PyAny>) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let count = judge::count_with(game.history.board(), &game.rules, bitboard(dead)?);
    Ok((count.areas().map(Bitboard::to_bytes).concat(), count.dead.to_bytes().into()))
}

/// The point or two that would close `color`'s border, given the `dead` stones.
#[pyfunction]
pub fn find_gap<'py>(
    py: Python<'py>,
    board: PyBoard,
    color: Color,
    dead: &Bound<'py, PyAny>,
) -> PyResult<Points<'py>> {
    py_points(py, judge::find_gap(&board.0, color, bitboard(dead)?))
}

/// The living stones that are in seki, given all the `dead` ones.
#[pyfunction]
pub fn seki_stones<'py>(
    py: Python<'py>,
    board: PyBoard,
    dead: &Bound<'py, PyAny>,
) -> PyResult<Points<'py>> {
    py_points(py, stones_in_seki(&board.0, bitboard(dead)?))
}
