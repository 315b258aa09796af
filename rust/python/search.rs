//! What both searches are told, and the search with rollouts. The Python layer has checked every argument.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::analysis::{PyAnalysis, py_analysis};
use super::board::PyBoard;
use super::cancellably;
use super::errors::go_error;
use super::history::PyGame;
use crate::board::{Move, POINTS, Point};
use crate::search::rollout::{Features, Searcher, Style};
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

/// The moves that are required, those that are avoided, and whether the search deepens the last.
#[derive(FromPyObject)]
pub struct PyFocus(Vec<Move>, Vec<Move>, bool);

impl From<PyFocus> for Focus {
    fn from(PyFocus(required, avoided, deepens): PyFocus) -> Focus {
        Focus { required, avoided: avoided.into_iter().filter_map(Move::point).collect(), deepens }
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
        settings: Settings,
        focus: PyFocus,
        check: Option<Py<PyAny>>,
    ) -> PyResult<PyAnalysis<'py>> {
        let Settings { explore, random_openings, .. } = settings;
        let style = Style { explore, random_openings: random_openings.unwrap_or(0.0) };
        let (budget, focus) = (settings.budget(), focus.into());
        let busy =
            |_| go_error("another thread is using this Search: take turns, or give each its own");
        let searcher = &mut *self.0.try_lock().map_err(busy)?;
        let analysis = cancellably(py, check, |interrupt| {
            searcher.analyze(&game.history, &game.rules, budget, style, &focus, interrupt)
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
