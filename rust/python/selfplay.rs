//! Random games. The Python layer has checked every argument.

use std::sync::LazyLock;

use half::f16;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use super::history::{PyGame, PyHistory};
use super::interruptibly;
use crate::board::{Bitboard, Color};
use crate::sim::{self, CountedGames, Kernel, KernelError, RandomGames, RandomPlayer};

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
) -> PyResult<Vec<PyColumns<'py>>> {
    let superkos: Vec<_> = starts.iter().map(|game| game.history.superko().clone()).collect();
    let starts: Vec<_> = starts.iter().map(|game| (game.history.game(), game.rules)).collect();
    let run = RandomGames { seed, starts: &starts, superkos: &superkos, max_moves };
    let kernel = KERNEL.clone()?;
    let parts = interruptibly(py, |interrupt| {
        sim::selfplay(&run, first..first + games, kernel, threads, interrupt)
    })?;
    parts.into_iter().map(|counted| columns(py, counted, &[])).collect()
}

/// The arrays of Python's `Columns`.
#[derive(IntoPyObject)]
pub struct PyColumns<'py> {
    moves: Bound<'py, PyArray1<u8>>,
    lengths: Bound<'py, PyArray1<i32>>,
    margins: Bound<'py, PyArray1<f32>>,
    areas: Bound<'py, PyArray3<u8>>,
    endings: Bound<'py, PyArray1<u8>>,
    dead: Option<Bound<'py, PyArray2<u8>>>,
    pub policies: Option<Bound<'py, PyArray2<f16>>>,
    pub values: Option<Bound<'py, PyArray1<f32>>>,
}

/// `resigned` has the side that gave up in each game, up to the last in which one did.
pub fn columns<'py>(
    py: Python<'py>,
    mut counted: CountedGames,
    resigned: &[Option<Color>],
) -> PyResult<PyColumns<'py>> {
    let games = counted.areas.len();
    let areas = counted.areas.into_flattened().into_flattened().into_pyarray(py);
    let dead = (!counted.dead.is_empty()).then(|| {
        counted.dead.resize(games, Bitboard::EMPTY.to_bytes());
        counted.dead.into_flattened().into_pyarray(py).reshape([games, Bitboard::BYTES])
    });
    // These are indices into Python's `OUTCOMES`, which pickles hold, so they never change.
    let mut endings: Vec<u8> = counted.finished.into_iter().map(u8::from).collect();
    for (ending, loser) in endings.iter_mut().zip(resigned) {
        *ending = match loser {
            Some(Color::White) => 2,
            Some(Color::Black) => 3,
            None => *ending,
        };
    }
    Ok(PyColumns {
        moves: counted.moves.into_pyarray(py),
        lengths: counted.lengths.into_pyarray(py),
        margins: counted.margins.into_pyarray(py),
        areas: areas.reshape([games, 2, Bitboard::BYTES])?,
        endings: endings.into_pyarray(py),
        dead: dead.transpose()?,
        policies: None,
        values: None,
    })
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
