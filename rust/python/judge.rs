//! The count of one position.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet};

use super::board::PyBoard;
use super::convert::py_points;
use super::errors::go_error;
use super::history::PyGame;
use crate::board::{Bitboard, Color, Point};
use crate::game::Rules;
use crate::judge::{self, Status, Unconditional, stones_in_seki};

type Points<'py> = Bound<'py, PyFrozenSet>;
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
    let prisoners = Color::BOTH.map(|color| {
        u64::from(board.prisoners(color)) + u64::from((count.dead & board.stones(!color)).len())
    });
    Ok((py_points(py, count.dead)?, [black?, white?], count.living.map(Bitboard::len), prisoners))
}

/// Black's and White's areas, and the `dead` stones, with a bit for each point.
#[pyfunction]
pub fn packed_count(game: PyGame, dead: &Bound<'_, PyAny>) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let count = judge::count_with(game.history.board(), &game.rules, bitboard(dead)?);
    Ok((count.areas().map(Bitboard::to_bytes).concat(), count.dead.to_bytes().into()))
}

/// The verdicts that rollouts leave open, best first, each with its evidence: for training.
#[pyfunction]
pub fn possible_verdicts(py: Python<'_>, board: PyBoard) -> PyResult<Vec<(Points<'_>, Vec<f32>)>> {
    let verdicts = judge::possible_verdicts(&board.0).into_iter();
    verdicts.map(|verdict| Ok((py_points(py, verdict.dead)?, verdict.evidence.to_vec()))).collect()
}

/// Each group's first stone and counts, and its related groups as planes: for training.
#[pyfunction]
pub fn group_graph(py: Python<'_>, board: PyBoard) -> Bound<'_, PyBytes> {
    let safe = Color::BOTH.map(|color| Unconditional::of(&board.0, color));
    let mut bytes = Vec::new();
    for node in judge::nodes(&board.0, safe) {
        bytes.push(node.head.index() as u8);
        bytes.extend(node.counts.map(|count| count as u8));
        bytes.extend(node.related.map(Bitboard::to_bytes).as_flattened());
    }
    PyBytes::new(py, &bytes)
}

/// The status of the group on `stone`, if the `walls` cannot be captured. It is `None` if that takes
/// more positions than the `budget`.
#[pyfunction]
pub fn solve(
    board: PyBoard,
    stone: Point,
    walls: &Bound<'_, PyAny>,
    mut budget: u32,
) -> PyResult<Option<&'static str>> {
    let (group, walls) = (board.0.group(stone), board.0.groups(bitboard(walls)?));
    let status = judge::solve(&board.0, group, walls, &mut budget);
    Ok(status.ok().map(|status| match status {
        Status::Alive => "alive",
        Status::Dead => "dead",
        Status::Unsettled => "unsettled",
    }))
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
