//! The count of one position.

use pyo3::prelude::*;
use pyo3::types::PyFrozenSet;

use super::board::PyBoard;
use super::convert::py_points;
use super::errors::go_error;
use crate::board::{Bitboard, Color, Point};
use crate::game::Rules;
use crate::judge::{self, stones_in_seki};

type Points<'py> = Bound<'py, PyFrozenSet>;

/// The dead stones, Black's and White's territory, and their living stones. `dead` names a stone of
/// each dead group, or is `None` to leave that to the rules.
#[pyfunction]
pub fn count<'py>(
    py: Python<'py>,
    board: PyBoard,
    rules: Rules,
    dead: Option<Vec<Point>>,
) -> PyResult<[Points<'py>; 5]> {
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
    let ([a, b], [c, d]) = (count.territory, count.living);
    let set = |points| py_points(py, points);
    Ok([set(count.dead)?, set(a)?, set(b)?, set(c)?, set(d)?])
}

/// The verdicts that the judge chooses among, each with its evidence: for training its weights.
#[pyfunction]
pub fn possible_verdicts(py: Python<'_>, board: PyBoard) -> PyResult<Vec<(Points<'_>, Vec<f32>)>> {
    let verdicts = judge::possible_verdicts(&board.0).into_iter();
    verdicts.map(|verdict| Ok((py_points(py, verdict.dead)?, verdict.evidence.to_vec()))).collect()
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

fn bitboard(points: &Bound<'_, PyAny>) -> PyResult<Bitboard> {
    points.try_iter()?.map(|point| point?.extract::<Point>()).collect()
}
