//! The module `go9._core`: conversions between Python and the core, and no Go logic.

mod batch;
mod board;
mod convert;
mod errors;
mod judge;
mod selfplay;

use pyo3::prelude::*;

use crate::sim::{Stopped, Watch};

/// Runs `work` without the GIL. A signal handler that raises, as Ctrl-C's does, stops it.
fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut Watch) -> Result<T, Stopped> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let mut raised = None;
        let result = work(&mut Watch::new(&mut || {
            raised = Python::attach(|py| py.check_signals()).err();
            raised.is_some()
        }));
        result.map_err(|Stopped| raised.expect("only a signal stops the work"))
    })
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::batch::{PyBatch, PyEndings, observe};
    #[pymodule_export]
    use super::board::{PyBoard, move_name, parse_move, transform_move};
    #[pymodule_export]
    use super::judge::{count, possible_verdicts};
    #[pymodule_export]
    use super::selfplay::{PyRandomPlayer, available_kernels, kernel, selfplay};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
