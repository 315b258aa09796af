//! What both searches tell Python.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::board::{Move, SIZE};
use crate::search::{Analysis, Candidate};

/// The fields of `go9.Candidate`, with the margin for the mover.
#[derive(IntoPyObject)]
pub struct PyCandidate {
    #[pyo3(item("move"))]
    mv: usize,
    visits: u32,
    prior: f32,
    win_rate: f32,
    margin: f32,
    line: Vec<u8>,
}

/// The fields of `go9.Analysis` that its candidates do not give, all for the mover.
#[derive(IntoPyObject)]
pub struct PyAnalysis<'py> {
    candidates: Vec<PyCandidate>,
    policy: Bound<'py, PyArray1<f32>>,
    win_rate: f32,
    margin: f32,
    ownership: Bound<'py, PyArray2<f32>>,
}

pub fn py_analysis(py: Python<'_>, analysis: Analysis) -> PyResult<PyAnalysis<'_>> {
    let Analysis { candidates, policy, win_rate, margin, ownership } = analysis;
    let candidates =
        candidates.into_iter().map(|Candidate { mv, visits, prior, win_rate, margin, line }| {
            let line = line.into_iter().map(Move::byte).collect();
            PyCandidate { mv: mv.index(), visits, prior, win_rate, margin, line }
        });
    Ok(PyAnalysis {
        candidates: candidates.collect(),
        policy: PyArray1::from_slice(py, &policy),
        win_rate,
        margin,
        ownership: PyArray1::from_slice(py, &ownership).reshape([SIZE, SIZE])?,
    })
}
