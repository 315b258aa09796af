//! What both searches tell Python. There, margins and ownership are for Black.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::board::{Move, SIZE};
use crate::search::{Analysis, Candidate};

/// The fields of `go9.Candidate`.
#[derive(IntoPyObject)]
pub struct PyCandidate<'py> {
    #[pyo3(item("move"))]
    mv: usize,
    visits: u32,
    prior: f32,
    win_rate: f32,
    margin: f32,
    line: Bound<'py, PyTuple>,
}

/// The fields of `go9.Analysis` but those of its first candidate. A margin that is unknown is NaN.
#[derive(IntoPyObject)]
pub struct PyAnalysis<'py> {
    candidates: Vec<PyCandidate<'py>>,
    policy: Bound<'py, PyArray1<f32>>,
    visits: Bound<'py, PyArray1<i32>>,
    win_rate: f32,
    margin: f32,
    ownership: Bound<'py, PyArray2<f32>>,
}

pub fn py_analysis(py: Python<'_>, analysis: Analysis) -> PyResult<PyAnalysis<'_>> {
    let Analysis { mover, candidates, policy, win_rate, margin, has_margin, ownership } = analysis;
    let (sign, mut visits) = (f32::from(mover.sign()), [0; Move::COUNT]);
    candidates.iter().for_each(|one| visits[one.mv.index()] = one.visits as i32);
    let candidate = |Candidate { mv, visits, prior, win_rate, margin, line }| {
        let line = PyTuple::new(py, line.into_iter().map(Move::index))?;
        Ok(PyCandidate { mv: mv.index(), visits, prior, win_rate, margin: margin * sign, line })
    };
    Ok(PyAnalysis {
        candidates: candidates.into_iter().map(candidate).collect::<PyResult<_>>()?,
        policy: PyArray1::from_slice(py, &policy),
        visits: PyArray1::from_slice(py, &visits),
        win_rate,
        margin: if has_margin { margin * sign } else { f32::NAN },
        ownership: PyArray1::from_iter(py, ownership.map(|x| x * sign)).reshape([SIZE, SIZE])?,
    })
}
