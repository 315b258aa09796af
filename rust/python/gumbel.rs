//! The Gumbel search. The Python layer has checked the settings.

use std::time::{Duration, Instant};

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use super::evaluator::Callable;
use super::history::PyGame;
use super::interruptibly;
use crate::board::Move;
use crate::search::gumbel;
use crate::sim::Stopped;

/// Each game's move, value and line, and the rows of all the policies and visits.
type Analyses<'py> =
    (Vec<(usize, f32, Vec<u8>)>, Bound<'py, PyArray2<f32>>, Bound<'py, PyArray2<i32>>);

#[pyfunction]
pub fn gumbel_search(
    py: Python<'_>,
    games: Vec<(PyGame, u64)>,
    evaluate: Py<PyAny>,
    history: usize,
    simulations: u32,
    seconds: Option<f64>,
    explore: bool,
) -> PyResult<Analyses<'_>> {
    let deadline =
        seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds.max(0.0)));
    let mut callable = Callable { evaluate, history, raised: None };
    let analyses = interruptibly(py, |interrupt| {
        let games = games.iter().map(|(game, seed)| (&*game.history, game.rules, *seed));
        let found = gumbel::search(games, &mut callable, simulations, deadline, explore, interrupt);
        callable.raised.map_or(found.map(Ok), |error| Ok::<_, Stopped>(Err(error)))
    })??;
    let (mut games, mut policies, mut visits) = (Vec::new(), Vec::new(), Vec::new());
    for analysis in analyses {
        let line = analysis.line.into_iter().map(Move::byte).collect();
        games.push((analysis.mv.index(), analysis.value, line));
        policies.extend(analysis.policy);
        visits.extend(analysis.visits.map(|count| count as i32));
    }
    let shape = [games.len(), Move::COUNT];
    Ok((games, policies.into_pyarray(py).reshape(shape)?, visits.into_pyarray(py).reshape(shape)?))
}
