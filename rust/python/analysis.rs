//! What both searches tell Python.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::board::{Move, SIZE};
use crate::search::Analysis;

/// The fields of `go9.Candidate`, with the margin for the mover.
#[derive(IntoPyObject)]
pub struct PyCandidate(usize, u32, f32, f32, f32, Vec<u8>);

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
    let candidates = candidates.into_iter().map(|one| {
        let line = one.line.into_iter().map(Move::byte).collect();
        PyCandidate(one.mv.index(), one.visits, one.prior, one.win_rate, one.margin, line)
    });
    Ok(PyAnalysis {
        candidates: candidates.collect(),
        policy: PyArray1::from_slice(py, &policy),
        win_rate,
        margin,
        ownership: PyArray1::from_slice(py, &ownership).reshape([SIZE, SIZE])?,
    })
}
