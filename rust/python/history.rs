//! The history under each `go9.Game`.

use std::sync::Arc;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pyo3::{Borrowed, intern};

use super::batch::{PyAgentViews, py_agent_views};
use super::board::PyBoard;
use super::convert::{py_color, py_mask, py_moves};
use super::errors::{go_error, illegal_move};
use crate::board::{Bitboard, Color, Move, Point, SIZE};
use crate::game::{History, Ko, Rules, State, Turn};
use crate::sim::{AgentViews, Observations, planes};

/// It leaves room for a start's moves and the new ones.
pub const MAX_GAME_MOVES: usize = 1_000_000;

/// Copies share their positions until one of them changes.
#[pyclass(name = "History", module = "go9._core")]
pub struct PyHistory(pub Arc<History>);

/// What the core needs of a `go9.Game`.
pub struct PyGame {
    pub history: Arc<History>,
    pub rules: Rules,
}

impl<'a, 'py> FromPyObject<'a, 'py> for PyGame {
    type Error = PyErr;

    fn extract(game: Borrowed<'a, 'py, PyAny>) -> PyResult<PyGame> {
        let history = game.getattr(intern!(game.py(), "_history"))?.cast_into::<PyHistory>()?;
        let rules = game.getattr(intern!(game.py(), "_rules"))?.extract()?;
        Ok(PyGame { history: history.borrow().0.clone(), rules })
    }
}

fn py_turn(py: Python<'_>, turn: Turn) -> PyResult<(Py<PyAny>, usize)> {
    Ok((py_color(py, turn.color)?, turn.mv.index()))
}

#[pymethods]
impl PyHistory {
    #[new]
    fn new(start: PyBoard, ko: Ko) -> Self {
        let mut history = History::new(start.0);
        history.set_ko(ko);
        Self(Arc::new(history))
    }

    fn set_ko(&mut self, ko: Ko) {
        if ko != self.0.superko().ko() {
            Arc::make_mut(&mut self.0).set_ko(ko);
        }
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn __len__(&self) -> usize {
        self.0.moves()
    }

    /// Plays a move by `color` or the side to move, and returns the captured points, or `None` for
    /// a second pass.
    fn play<'py>(
        &mut self,
        r#move: &Bound<'py, PyAny>,
        color: Option<Color>,
    ) -> PyResult<Option<Bound<'py, PyTuple>>> {
        if self.0.moves() >= MAX_GAME_MOVES {
            return Err(PyErr::from_value(
                r#move.py().import("go9._checks")?.call_method0("too_long")?,
            ));
        }
        let turn = Turn { mv: r#move.extract()?, color: color.unwrap_or(self.0.board().to_play()) };
        let played = Arc::make_mut(&mut self.0).play(turn);
        let captured = played.map_err(|rule| illegal_move("", turn.mv, rule))?;
        let points = captured.into_iter().map(Point::index);
        (!self.0.is_over()).then(|| PyTuple::new(r#move.py(), points)).transpose()
    }

    fn is_legal(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(r#move
            .extract::<Move>()?
            .point()
            .is_none_or(|point| self.0.legal_points().contains(point)))
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        py_moves(py, self.0.legal_points())
    }

    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        py_mask(py, self.0.legal_points())
    }

    #[getter]
    fn to_play(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        py_color(py, self.0.board().to_play())
    }

    /// Plays pairs of a colour and a move, or packed turns, and names the first that is illegal.
    fn replay(&mut self, turns: &Bound<'_, PyAny>) -> PyResult<()> {
        let turns = match turns.extract::<&[u8]>() {
            Ok(bytes) => (self.0.unpack(bytes))
                .ok_or_else(|| go_error("a stored move is neither a point nor a pass"))?,
            Err(_) => turns
                .extract::<Vec<_>>()?
                .into_iter()
                .map(|(color, mv)| Turn { color, mv })
                .collect(),
        };
        let history = Arc::make_mut(&mut self.0);
        history.replay(turns, |_, _| {}).map_err(|(Turn { color, mv }, rule)| {
            illegal_move(&format!("move {} ({color}): ", history.moves() + 1), mv, rule)
        })
    }

    fn undo(&mut self) {
        Arc::make_mut(&mut self.0).undo();
    }

    fn skip_turn(&mut self) {
        Arc::make_mut(&mut self.0).skip_turn();
    }

    #[getter]
    fn start(&self) -> PyBoard {
        PyBoard(*self.0.start())
    }

    #[getter]
    fn board(&self) -> PyBoard {
        PyBoard(*self.0.board())
    }

    /// The passes in a row that the last move left: after 1 a pass ends the game, and 2 did.
    #[getter]
    fn passes(&self) -> u8 {
        self.0.last().passes
    }

    fn turns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(
            py,
            self.0.turns().map(|turn| py_turn(py, turn)).collect::<PyResult<Vec<_>>>()?,
        )
    }

    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.turns().map(|turn| turn.mv.index()))
    }

    fn last_turn(&self, py: Python<'_>) -> PyResult<Option<(Py<PyAny>, usize)>> {
        self.0.turns().next_back().map(|turn| py_turn(py, turn)).transpose()
    }

    fn packed(&self) -> Vec<u8> {
        self.0.packed().collect()
    }

    fn key(&self, is_over: bool) -> u64 {
        if is_over { State { passes: 2, ..self.0.last() } } else { self.0.game() }.key()
    }

    /// The planes of the last `depth` positions, the lead and the legal moves.
    fn observe<'py>(
        &self,
        py: Python<'py>,
        rules: Rules,
        depth: usize,
        is_over: bool,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let game = if is_over { self.0.last() } else { self.0.game() };
        let mut one = Observations::blank(1, depth);
        one.rows().write(0, &game, self.0.superko().banned(), self.0.past(), &rules);
        let stones = PyArray1::from_slice(py, one.planes.as_flattened());
        let legal = PyArray1::from_slice(py, &one.legal[0].map(|legal| legal == 1 && !is_over));
        (stones.reshape([planes(depth), SIZE, SIZE])?, one.leads[0], legal).into_pyobject(py)
    }

    /// What an environment shows to `agent`. Once the episode `is_over`, only a pass is legal.
    fn view<'py>(
        &self,
        py: Python<'py>,
        agent: Color,
        rules: Rules,
        depth: usize,
        is_over: bool,
    ) -> PyResult<PyAgentViews<'py>> {
        let legal = if is_over { Bitboard::EMPTY } else { self.0.legal_points() };
        let mut view = AgentViews::with_room(1, depth);
        view.push(agent, &self.0.last(), legal, self.0.past(), &rules);
        py_agent_views(py, view, &[])
    }
}
