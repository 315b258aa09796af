//! The search with rollouts. The Python layer has checked every argument.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::analysis::{PyAnalysis, py_analysis};
use super::board::PyBoard;
use super::cancellably;
use super::errors::go_error;
use super::history::PyGame;
use crate::board::{Move, POINTS};
use crate::search::Budget;
use crate::search::rollout::{Features, Searcher, Style};

pub fn budget(simulations: u64, seconds: Option<f64>) -> Budget {
    let time = seconds.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default());
    Budget { simulations, time }
}

#[pyclass(name = "Searcher", module = "go9._core", frozen)]
pub struct PySearcher(Mutex<Searcher>);

#[pymethods]
impl PySearcher {
    #[new]
    fn new(seed: u64, threads: usize) -> Self {
        Self(Mutex::new(Searcher::new(seed, threads)))
    }

    /// `check` is called now and then, and stops the search by raising.
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        game: PyGame,
        limits: (u64, Option<f64>),
        style: (bool, f32),
        required: Vec<Move>,
        check: Option<Py<PyAny>>,
    ) -> PyResult<PyAnalysis<'py>> {
        let (budget, style) =
            (budget(limits.0, limits.1), Style { explore: style.0, carelessness: style.1 });
        let busy =
            |_| go_error("another thread is using this Search: take turns, or give each its own");
        let searcher = &mut *self.0.try_lock().map_err(busy)?;
        let analysis = cancellably(py, check, |interrupt| {
            searcher.analyze(&game.history, &game.rules, budget, style, &required, interrupt)
        })?;
        py_analysis(py, analysis)
    }
}

/// The inputs of the priors and then the legal points, a plane of bytes each: for training.
#[pyfunction]
pub fn prior_features(
    py: Python<'_>,
    board: PyBoard,
    last: Move,
    before_last: Move,
) -> Bound<'_, PyBytes> {
    let Features { nearby, own } = Features::new(&board.0, [last, before_last]);
    let mut planes = [[0; POINTS]; Features::NEARBY + Features::OWN + 1];
    for (set, plane) in
        nearby.into_iter().chain(own).chain([board.0.legal_points()]).zip(&mut planes)
    {
        set.write_plane(plane);
    }
    PyBytes::new(py, planes.as_flattened())
}
