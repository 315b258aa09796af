//! What both searches are told, and the search with rollouts. The Python layer has checked every argument.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;

use super::analysis::{PyAnalysis, py_analysis};
use super::cancellably;
use super::errors::go_error;
use super::history::PyGame;
use crate::board::{Move, Point};
use crate::search::rollout::{Exploration, Searcher};
use crate::search::{self, Budget, Focus};
use crate::tactics;

/// The fields of the Python layer's `Settings`, as they hold at one seat.
#[derive(FromPyObject)]
pub struct Settings {
    simulations: u64,
    seconds: Option<f64>,
    pub threads: usize,
    pub history: usize,
    pub explore: bool,
    pub leaves: usize,
    pub fast_simulations: Option<u64>,
    pub fast_share: f32,
    pub random_openings: Option<f32>,
}

impl Settings {
    pub fn budget(&self) -> Budget {
        let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default();
        Budget { simulations: self.simulations, time: self.seconds.map(time) }
    }
}

/// What a search reads of the Python layer's `Seat`.
#[derive(FromPyObject)]
pub struct Seat {
    avoided: Vec<Move>,
    deepens: bool,
}

impl Seat {
    pub fn focus(self, required: Vec<Move>) -> Focus {
        let avoided = self.avoided.into_iter().filter_map(Move::point).collect();
        Focus { required, avoided, deepens: self.deepens }
    }
}

/// Whether the move after so many `moves` of the game with this seed gets only a fast search.
#[pyfunction]
pub fn is_fast(seed: u64, moves: usize, share: f32) -> bool {
    search::is_fast(seed, moves, share)
}

/// A beginner's odds of playing on each point.
#[pyfunction]
pub fn instinct(game: PyGame) -> Vec<f64> {
    let (board, last) = (game.history.board(), game.history.recent()[0].point());
    Point::all().map(|point| tactics::instinct(board, last, point)).collect()
}

#[pyclass(name = "Rollouts", module = "go9._core", frozen)]
pub struct PyRollouts(Mutex<Searcher>);

#[pymethods]
impl PyRollouts {
    #[new]
    fn new(seed: u64, threads: usize) -> Self {
        Self(Mutex::new(Searcher::new(seed, threads)))
    }

    /// `check` is called now and then, and stops the search by raising.
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        game: PyGame,
        settings: Settings,
        seat: Seat,
        required: Vec<Move>,
        check: Option<Py<PyAny>>,
    ) -> PyResult<PyAnalysis<'py>> {
        let Settings { explore, random_openings, .. } = settings;
        let exploration = Exploration { explore, random_openings: random_openings.unwrap_or(0.0) };
        let (budget, focus) = (settings.budget(), seat.focus(required));
        let busy =
            |_| go_error("another thread is using this Search: take turns, or give each its own");
        let searcher = &mut *self.0.try_lock().map_err(busy)?;
        let analysis = cancellably(py, check, |interrupt| {
            searcher.analyze(&game.history, &game.rules, budget, exploration, &focus, interrupt)
        })?;
        py_analysis(py, analysis)
    }
}
