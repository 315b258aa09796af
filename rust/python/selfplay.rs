//! Random games. The Python layer has checked every argument.

use std::sync::LazyLock;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::history::{PyGame, PyHistory};
use super::interruptibly;
use crate::board::Bitboard;
use crate::sim::{self, Kernel, KernelError, Outcomes, RandomPlayer, Run};

pub static KERNEL: LazyLock<Result<Kernel, KernelError>> = LazyLock::new(Kernel::chosen);

/// The name of the kernel in use.
#[pyfunction]
pub fn kernel() -> PyResult<&'static str> {
    Ok(KERNEL.clone()?.name())
}

/// The names of the kernels that this processor can run.
#[pyfunction]
pub fn available_kernels() -> Vec<&'static str> {
    Kernel::available().map(Kernel::name).collect()
}

/// Plays random games `first..first + games`, and returns their columns in several parts.
#[pyfunction]
pub fn selfplay<'py>(
    py: Python<'py>,
    starts: Vec<PyGame>,
    seed: u64,
    first: u64,
    games: u64,
    max_moves: usize,
    threads: usize,
) -> PyResult<Vec<Bound<'py, PyTuple>>> {
    let superkos: Vec<_> = starts.iter().map(|game| game.history.superko().clone()).collect();
    let starts: Vec<_> = starts.iter().map(|game| (game.history.game(), game.rules)).collect();
    let run = Run { seed, starts: &starts, superkos: &superkos, max_moves };
    let kernel = KERNEL.clone()?;
    let parts = interruptibly(py, |interrupt| {
        sim::selfplay(&run, first..first + games, kernel, threads, interrupt)
    })?;
    parts.into_iter().map(|outcomes| columns(py, outcomes)).collect()
}

/// Moves, lengths, margins, areas, whether each game finished, and the dead stones if there are any,
/// as arrays that own the memory.
pub fn columns(py: Python<'_>, mut outcomes: Outcomes) -> PyResult<Bound<'_, PyTuple>> {
    let games = outcomes.areas.len();
    let areas = outcomes.areas.into_flattened().into_flattened().into_pyarray(py);
    let dead = (!outcomes.dead.is_empty()).then(|| {
        outcomes.dead.resize(games, Bitboard::EMPTY.to_bytes());
        outcomes.dead.into_flattened().into_pyarray(py).reshape([games, Bitboard::BYTES])
    });
    (
        outcomes.moves.into_pyarray(py),
        outcomes.lengths.into_pyarray(py),
        outcomes.margins.into_pyarray(py),
        areas.reshape([games, 2, Bitboard::BYTES])?,
        outcomes.finished.into_pyarray(py),
        dead.transpose()?,
    )
        .into_pyobject(py)
}

/// The random player of one numbered game.
#[pyclass(name = "RandomPlayer", module = "go9._core")]
pub struct PyRandomPlayer(RandomPlayer);

#[pymethods]
impl PyRandomPlayer {
    #[new]
    fn new(seed: u64, game: u64) -> Self {
        Self(RandomPlayer::new(seed, game))
    }

    fn choose(&mut self, history: PyRef<'_, PyHistory>) -> usize {
        self.0.choose(history.0.board(), history.0.superko()).index()
    }
}
