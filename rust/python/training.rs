//! What `training/` and the benchmarks need of the core, to make its weights and measure them.

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::board::PyBoard;
use super::convert::{bitboard, py_points};
use super::evaluation::{Arrays, Outputs, Position};
use super::judge::Points;
use super::network::PyNetwork;
use crate::board::{Bitboard, Color, Move, POINTS, Point};
use crate::game::{Rules, State};
use crate::judge::{self, Status, Unconditional};
use crate::network::FEATURES;
use crate::search::Situation;

/// A label's board, its last two moves, whether a pass would end its game, and its rules.
type Label = (PyBoard, [Move; 2], bool, Rules);

fn position((board, recent, passed, rules): Label) -> Position {
    (Situation { game: State { board: board.0, passes: passed.into() }, recent }, rules)
}

/// The `features` of samples.
#[pyfunction]
pub fn network_inputs(py: Python<'_>, labels: Vec<Label>) -> PyResult<Bound<'_, PyArrayDyn<i32>>> {
    let positions = labels.into_iter().map(position);
    let rows: Vec<_> = positions.map(|(one, rules)| one.input(&rules).features()).collect();
    let shape = [rows.len(), FEATURES];
    PyArray1::from_vec(py, rows.into_flattened()).reshape(&shape[..])
}

/// What `Network.evaluate` gives on one thread.
#[pyfunction]
pub fn network_outputs<'py>(
    py: Python<'py>,
    network: &PyNetwork,
    labels: Vec<Label>,
) -> PyResult<Arrays<'py>> {
    let mut outputs = Outputs::new(network, labels.len(), &[0], 1);
    outputs.fill(py, &labels.into_iter().map(position).collect::<Vec<_>>())?;
    outputs.into_arrays(py)
}

/// An input of the teacher: [`judge::strict_areas`], as planes.
#[pyfunction]
pub fn strict_areas(board: PyBoard) -> [[bool; POINTS]; 2] {
    let plane = |area: Bitboard| std::array::from_fn(|point| area.bits() >> point & 1 == 1);
    judge::strict_areas(&board.0).map(plane)
}

/// The verdicts that rollouts leave open, best first, each with its evidence.
#[pyfunction]
pub fn possible_verdicts(py: Python<'_>, board: PyBoard) -> PyResult<Vec<(Points<'_>, Vec<f32>)>> {
    let verdicts = judge::possible_verdicts(&board.0).into_iter();
    verdicts.map(|verdict| Ok((py_points(py, verdict.dead)?, verdict.evidence.to_vec()))).collect()
}

/// Each group's first stone and counts, and its related groups as planes.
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
