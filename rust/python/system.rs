//! What the operating system is asked: files that appear whole, cores and memory.

use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};
use tempfile::{Builder, TempPath};

/// An empty file with a fresh name, which is removed unless it is persisted.
#[pyclass(name = "Draft", module = "go9._core")]
pub struct PyDraft {
    #[pyo3(get)]
    path: PathBuf,
    file: Option<TempPath>,
}

/// With its number, from which Python picks the exception's class.
fn os_error(error: std::io::Error, path: PathBuf) -> PyErr {
    let (text, path) = (error.to_string(), path.into_os_string());
    match error.raw_os_error() {
        Some(number) if cfg!(windows) => PyOSError::new_err((0, text, path, number)),
        Some(number) => PyOSError::new_err((number, text, path)),
        None => error.into(),
    }
}

#[pymethods]
impl PyDraft {
    #[new]
    fn new(folder: PathBuf, prefix: &str) -> PyResult<Self> {
        // Opened as any file is, so that the umask gives its permissions.
        let create = |path: &std::path::Path| std::fs::File::create_new(path);
        let file =
            Builder::new().prefix(prefix).suffix(".tmp").rand_bytes(16).make_in(&folder, create);
        let file = file.map_err(|error| os_error(error, folder))?.into_temp_path();
        Ok(PyDraft { path: file.to_path_buf(), file: Some(file) })
    }

    /// Gives it the name `target`, in one step. Without `replace`, a file that is there stays.
    fn persist(&mut self, target: PathBuf, replace: bool) -> PyResult<()> {
        let Some(file) = self.file.take() else { return Ok(()) };
        let result = if replace { file.persist(&target) } else { file.persist_noclobber(&target) };
        result.map_err(|failure| os_error(failure.error, target))
    }

    fn close(&mut self) {
        self.file = None;
    }
}

/// The cores that this process may use, by its affinity and its container's quota.
#[pyfunction]
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes that are available on the machine, and within the limit of a container or a job.
#[pyfunction]
pub fn free_memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    let this = Pid::from_u32(std::process::id());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[this]), false, nothing);
    let limits = system.process(this).and_then(Process::cgroup_limits);
    // A cgroup's own figure for what is free leaves out the files that it has cached.
    let within = limits.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(within)
}
