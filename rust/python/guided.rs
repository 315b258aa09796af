//! The network-guided search. The Python layer has checked the settings and the arrays' shapes.

use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::batch::arrays;
use super::errors::go_error;
use super::interruptibly;
use crate::board::Move;
use crate::search::{Guided, Root};

/// Each game's move, value and line, and the rows of all the policies and visits.
type Found<'py> =
    (Vec<(usize, f32, Vec<u8>)>, Bound<'py, PyArray2<f32>>, Bound<'py, PyArray2<i32>>);

#[pyclass(name = "Guided", module = "go9._core")]
pub struct PyGuided(Guided);

#[pymethods]
impl PyGuided {
    #[new]
    fn new(
        roots: Vec<Root>,
        seeds: Vec<u64>,
        simulations: u32,
        history: usize,
        explore: bool,
    ) -> Self {
        Self(Guided::new(roots.into_iter().zip(seeds), simulations, history, explore))
    }

    /// The arrays of `observe` for the positions that need the network. None do at the end.
    fn leaves<'py>(&mut self, py: Python<'py>) -> PyResult<[Bound<'py, PyAny>; 4]> {
        arrays(py, interruptibly(py, |watch| self.0.leaves(watch))?)
    }

    fn absorb(
        &mut self,
        py: Python<'_>,
        logits: PyReadonlyArray2<'_, f32>,
        values: PyReadonlyArray1<'_, f32>,
    ) -> PyResult<()> {
        let (logits, values) = (logits.as_slice()?.as_chunks().0, values.as_slice()?);
        py.detach(|| self.0.absorb(logits, values)).map_err(|row| {
            go_error(format!(
                "evaluate returned NaN or infinity as a legal move's logit, in row {row}"
            ))
        })
    }

    fn found<'py>(&mut self, py: Python<'py>) -> PyResult<Found<'py>> {
        let (mut games, mut policies, mut visits) = (Vec::new(), Vec::new(), Vec::new());
        for found in self.0.found() {
            games.push((
                found.mv.index(),
                found.value,
                found.line.into_iter().map(Move::byte).collect(),
            ));
            policies.extend(found.policy);
            visits.extend(found.visits.map(|count| count as i32));
        }
        let shape = [games.len(), Move::COUNT];
        Ok((
            games,
            policies.into_pyarray(py).reshape(shape)?,
            visits.into_pyarray(py).reshape(shape)?,
        ))
    }
}
