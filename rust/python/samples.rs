//! Training data from recorded games.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::batch::{PyStart, arrays};
use super::errors::go_error;
use super::interruptibly;
use crate::board::Symmetry;
use crate::sim::{Observations, replay};

/// The arrays of `observe`, with `forms` rows for each move. Game `i` has the start `taken[i]`.
#[pyfunction]
pub fn positions<'py>(
    py: Python<'py>,
    starts: Vec<PyStart>,
    taken: PyReadonlyArray1<'py, i64>,
    lengths: PyReadonlyArray1<'py, i32>,
    moves: PyReadonlyArray1<'py, u8>,
    history: usize,
    forms: usize,
) -> PyResult<[Bound<'py, PyAny>; 4]> {
    let starts: Vec<_> = starts.into_iter().map(|start| start.with_history(history)).collect();
    let symmetries: Vec<Symmetry> = Symmetry::all().take(forms).collect();
    let (taken, lengths, moves) = (taken.as_slice()?, lengths.as_slice()?, moves.as_slice()?);
    let observed = interruptibly(py, |watch| {
        let mut observations = Observations::blank(moves.len() * forms, history);
        let (mut rows, mut first) = (observations.rows(), 0);
        for (game, (&start, &length)) in taken.iter().zip(lengths).enumerate() {
            watch.check()?;
            let moves = &moves[first..][..length as usize];
            if let Err(turn) =
                replay(&starts[start as usize], moves, &symmetries, &mut rows, first * forms)
            {
                return Ok(Err(format!(
                    "move {} of game {game} is illegal: the games are damaged",
                    turn + 1
                )));
            }
            first += moves.len();
        }
        Ok(Ok(observations))
    })?;
    arrays(py, observed.map_err(go_error)?)
}
