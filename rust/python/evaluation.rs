//! A network as a function of positions. The Python layer has checked every argument.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::board::PyBoard;
use super::cancellably;
use super::history::PyGame;
use super::network::PyNetwork;
use super::samples::for_each_chunk;
use crate::board::{Move, POINTS, SIZE, Symmetry};
use crate::game::{History, Rules};
use crate::network::{Network, Prediction};
use crate::search::Situation;
use crate::sim::in_parallel;

/// The rows that a thread takes at a time.
const JOB: usize = 16;
/// The games of many small parts are gathered until they have this many rows for the threads.
const MIN_ROWS: usize = 1 << 16;
/// The numbers in a row of the logits, the values, the margins and the ownership.
const WIDTHS: [usize; 4] = [Move::COUNT, 1, 1, POINTS];

pub type Position = (Situation, Rules);
pub type Arrays<'py> = [Bound<'py, PyArrayDyn<f32>>; 4];

/// A network's answers, in rows that are filled in their order.
pub struct Outputs<'a> {
    network: &'a Network,
    /// Each answer is the mean over these.
    symmetries: Vec<Symmetry>,
    threads: usize,
    filled: usize,
    fields: [Vec<f32>; 4],
}

impl<'a> Outputs<'a> {
    pub fn new(network: &'a PyNetwork, rows: usize, forms: &[usize], threads: usize) -> Self {
        let symmetries = forms.iter().flat_map(|&form| Symmetry::new(form)).collect();
        let fields = WIDTHS.map(|width| vec![0.0; rows * width]);
        Outputs { network: &network.0, symmetries, threads, filled: 0, fields }
    }

    pub fn fill(&mut self, py: Python<'_>, positions: &[Position]) -> PyResult<()> {
        let mut widths = WIDTHS.iter();
        let mut free = self.fields.each_mut().map(|field| {
            let width = widths.next().expect("each field has one");
            field[self.filled * width..].chunks_mut(JOB * width)
        });
        let mut rows = || free.each_mut().map(|field| field.next().expect("there is room"));
        let jobs: Vec<_> = positions.chunks(JOB).map(|some| (some, Mutex::new(rows()))).collect();
        cancellably(py, None, |interrupt| {
            in_parallel(jobs.len(), self.threads, interrupt, |job, _| {
                let (positions, rows) = &jobs[job];
                let mut rows = rows.lock().expect("only this job takes it");
                for (row, position) in positions.iter().enumerate() {
                    add_mean(self.network, position, &self.symmetries, &mut rows, row);
                }
                Ok(())
            })
        })?;
        self.filled += positions.len();
        Ok(())
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<Arrays<'_>> {
        let (rows, [logits, values, margins, ownership]) = (self.filled, self.fields);
        let array = |field: Vec<f32>, shape: &[usize]| field.into_pyarray(py).reshape(shape);
        Ok([
            array(logits, &[rows, Move::COUNT])?,
            array(values, &[rows])?,
            array(margins, &[rows])?,
            array(ownership, &[rows, SIZE, SIZE])?,
        ])
    }
}

fn add_mean(
    network: &Network,
    (situation, rules): &Position,
    symmetries: &[Symmetry],
    fields: &mut [&mut [f32]; 4],
    row: usize,
) {
    let share = 1.0 / symmetries.len() as f32;
    for &symmetry in symmetries {
        let Prediction { logits, value, margin, ownership } =
            network.predict(&situation.input(rules), symmetry);
        for (field, numbers) in
            fields.iter_mut().zip([&logits[..], &[value], &[margin], &ownership])
        {
            let sums = &mut field[row * numbers.len()..];
            sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += share * number);
        }
    }
}

/// A row for each game as it stands, and for each board as the start of a game.
#[pyfunction]
pub fn evaluate_positions<'py>(
    network: &PyNetwork,
    items: &Bound<'py, PyList>,
    forms: Vec<usize>,
    threads: usize,
) -> PyResult<Arrays<'py>> {
    let position = |item: Bound<'_, PyAny>| match item.cast::<PyBoard>() {
        Ok(board) => Ok((Situation::of(&History::new(board.borrow().0)), Rules::DEFAULT)),
        Err(_) => item.extract().map(|PyGame { history, rules }| (Situation::of(&history), rules)),
    };
    let positions: Vec<Position> = items.iter().map(position).collect::<PyResult<_>>()?;
    let mut outputs = Outputs::new(network, positions.len(), &forms, threads);
    outputs.fill(items.py(), &positions)?;
    outputs.into_arrays(items.py())
}

/// A row for each move in Python's `Columns`, which makes `rows` in all.
#[pyfunction]
pub fn evaluate_games<'py>(
    network: &PyNetwork,
    parts: &Bound<'py, PyList>,
    rows: usize,
    forms: Vec<usize>,
    threads: usize,
) -> PyResult<Arrays<'py>> {
    let (py, mut positions) = (parts.py(), Vec::new());
    let mut outputs = Outputs::new(network, rows, &forms, threads);
    for_each_chunk(parts, std::iter::repeat(0), |games| {
        let damaged =
            py.detach(|| games.iter().position(|game| game.add_positions(&mut positions).is_err()));
        if positions.len() >= MIN_ROWS {
            outputs.fill(py, &positions)?;
            positions.clear();
        }
        Ok(damaged)
    })?;
    outputs.fill(py, &positions)?;
    outputs.into_arrays(py)
}
