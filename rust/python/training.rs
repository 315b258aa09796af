//! What `training/` and the benchmarks need of the core, to make its weights and measure them.

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::board::PyBoard;
use super::convert::{bitboard, py_points};
use super::errors::go_error;
use super::judge::Points;
use crate::board::{Bitboard, Color, Move, POINTS, Point, Symmetry};
use crate::game::Rules;
use crate::judge::{self, Status, Unconditional};
use crate::network::{FEATURES, Input, Network};
use crate::sim::Kernel;

/// The fields of an [`Input`], in a tuple.
#[derive(FromPyObject)]
pub struct Position(PyBoard, [Move; 2], bool, Rules);

impl Position {
    fn input(&self) -> Input<'_> {
        let Position(board, recent, passed, rules) = self;
        Input { board: &board.0, recent: *recent, passed: *passed, rules }
    }
}

/// A row of [`Input::features`] for each position.
#[pyfunction]
pub fn network_inputs(
    py: Python<'_>,
    positions: Vec<Position>,
) -> PyResult<Bound<'_, PyArrayDyn<i32>>> {
    let rows: Vec<_> = positions.iter().map(|position| position.input().features()).collect();
    PyArray1::from_vec(py, rows.into_flattened()).reshape(&[positions.len(), FEATURES][..])
}

/// The logits, values, margins and ownership that these weights give on the named kernel.
#[pyfunction]
pub fn network_outputs<'py>(
    py: Python<'py>,
    weights: &[u8],
    kernel: &str,
    positions: Vec<Position>,
) -> PyResult<[Bound<'py, PyArrayDyn<f32>>; 4]> {
    let kernel = Kernel::available()
        .find(|available| available.name() == kernel)
        .ok_or_else(|| go_error(format!("this processor has no kernel {kernel:?}")))?;
    let network = Network::from_bytes(weights, kernel)
        .map_err(|error| go_error(format!("cannot read the weights: {error}")))?;
    let [mut logits, mut values, mut margins, mut ownership] = [const { Vec::new() }; 4];
    for position in &positions {
        let prediction = network.predict(&position.input(), Symmetry::IDENTITY);
        logits.extend(prediction.logits);
        values.push(prediction.value);
        margins.push(prediction.margin);
        ownership.extend(prediction.ownership);
    }
    let array = |numbers, shape: &[usize]| PyArray1::from_vec(py, numbers).reshape(shape);
    Ok([
        array(logits, &[positions.len(), Move::COUNT])?,
        array(values, &[positions.len()])?,
        array(margins, &[positions.len()])?,
        array(ownership, &[positions.len(), POINTS])?,
    ])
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
