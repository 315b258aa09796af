//! Training data from recorded games.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::batch::arrays;
use super::errors::illegal_move;
use super::history::{PyGame, unpack};
use crate::sim::{Observations, observe_game};

/// The arrays of `observe`, with `forms` rows for each packed move. The games take `starts` in turn.
#[pyfunction]
pub fn positions<'py>(
    py: Python<'py>,
    starts: Vec<PyGame>,
    lengths: PyReadonlyArray1<'py, i32>,
    moves: PyReadonlyArray1<'py, u8>,
    history: usize,
    forms: usize,
) -> PyResult<[Bound<'py, PyAny>; 4]> {
    let (lengths, mut moves) = (lengths.as_slice()?, moves.as_slice()?);
    let mut observations = Observations::blank(moves.len() * forms, history);
    let mut rows = observations.rows();
    py.detach(|| {
        lengths.iter().zip(starts.iter().cycle()).try_for_each(|(&length, start)| {
            let own = moves.split_off(..length as usize).expect("the lengths add up to the moves");
            let (turns, rows) = (unpack(own, &start.history)?, rows.split_off(own.len() * forms));
            observe_game(&start.history, &start.rules, &turns, forms, rows)
                .map_err(|(turn, rule)| illegal_move("", turn.mv, rule))
        })
    })?;
    arrays(py, observations)
}
