//! The module `go9._core`: conversions between Python and the core, and no Go logic.

mod batch;
mod board;
mod columns;
mod convert;
mod errors;
mod evaluation;
mod evaluator;
mod history;
mod judge;
mod network;
mod samples;
mod search;
mod selfplay;
mod sgf;
mod system;
mod training;

use pyo3::prelude::*;

use crate::sim::{Interrupt, Stopped};

/// It reuses large arrays that NumPy has released. The system's allocator maps each one afresh,
/// and the page faults then cost more than filling it. A batch's planes have Python's `Buffers`,
/// which also spares them the zeroing.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs `work` without the GIL. A signal handler that raises, as Ctrl-C's does, stops it.
fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut Interrupt) -> Result<T, Stopped> + Send,
) -> PyResult<T> {
    cancellably(py, None, work)
}

/// Like [`interruptibly`]. Signals reach only the main thread, so others give a `check` that raises.
fn cancellably<T: Send>(
    py: Python<'_>,
    check: Option<Py<PyAny>>,
    work: impl FnOnce(&mut Interrupt) -> Result<T, Stopped> + Send,
) -> PyResult<T> {
    let poll = |py: Python<'_>| {
        py.check_signals()?;
        check.as_ref().map(|check| check.call0(py)).transpose().map(drop)
    };
    py.detach(|| {
        let mut raised = None;
        let result = work(&mut Interrupt::new(&mut || {
            raised = Python::attach(poll).err();
            raised.is_some()
        }));
        result.map_err(|Stopped| raised.expect("only an exception stops the work"))
    })
}

#[pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::batch::{PyBatch, PyEndings};
    #[pymodule_export]
    use super::board::{PyBoard, handicap_points, move_name, parse_move, transform_move};
    #[pymodule_export]
    use super::columns::{leads, pad_moves};
    #[pymodule_export]
    use super::evaluation::{evaluate_games, evaluate_positions};
    #[pymodule_export]
    use super::history::PyHistory;
    #[pymodule_export]
    use super::judge::{count, find_gap, packed_count, seki_stones};
    #[pymodule_export]
    use super::network::PyNetwork;
    #[pymodule_export]
    use super::samples::{all_samples, picked_samples};
    #[pymodule_export]
    use super::search::{PySelfPlay, PyTree, analyze, choose, choose_in, play};
    #[pymodule_export]
    use super::selfplay::{PyRandomPlayer, available_kernels, kernel, selfplay};
    #[pymodule_export]
    use super::sgf::{PySgfEntry, PySgfReader, sgf_is_info, sgf_summary, sgf_write, stones_text};
    #[pymodule_export]
    use super::system::{PyDraft, cores, free_memory};
    #[pymodule_export]
    use super::training::{
        group_graph, network_inputs, network_outputs, possible_verdicts, solve, strict_areas,
    };

    #[pymodule_export]
    const FEATURES: usize = crate::network::FEATURES;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const MAX_GAME_MOVES: usize = super::history::MAX_GAME_MOVES;
    #[pymodule_export]
    const MAX_SGF_BYTES: usize = crate::sgf::MAX_GAME_BYTES;

    /// PyO3 lists every name in `__all__`, which the stub would have to repeat.
    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.delattr("__all__")
    }
}
