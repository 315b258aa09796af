//! A Python callable as an evaluator.

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::batch::arrays;
use super::errors::go_error;
use crate::board::Move;
use crate::search::{Evaluation, Evaluator, Leaf};
use crate::sim::{Observations, Stopped};

/// The Python layer wraps the user's callable, so that its answers have the right types and shapes.
pub struct Callable {
    pub evaluate: Py<PyAny>,
    pub history: usize,
    /// What stopped the search, if the callable did.
    pub raised: Option<PyErr>,
}

impl Callable {
    fn call(&self, py: Python<'_>, observations: Observations) -> PyResult<Vec<Evaluation>> {
        let [planes, leads, legal, _] = arrays(py, observations)?;
        let answer = self.evaluate.bind(py).call1((planes, leads, legal))?;
        let (logits, values): (PyReadonlyArray2<f32>, PyReadonlyArray1<f32>) = answer.extract()?;
        let rows = logits.as_slice()?.as_chunks().0.iter().zip(values.as_slice()?);
        Ok(rows.map(|(&logits, &value)| Evaluation { logits, value }).collect())
    }
}

impl Evaluator for Callable {
    fn history(&self) -> usize {
        self.history
    }

    fn evaluate(&mut self, leaves: &[Leaf]) -> Result<Vec<Evaluation>, Stopped> {
        let mut observations = Observations::blank(leaves.len(), self.history);
        let mut rows = observations.rows();
        for (row, leaf) in leaves.iter().enumerate() {
            rows.write(row, &leaf.context.game, leaf.past.iter().copied(), leaf.rules);
        }
        let checked = Python::attach(|py| self.call(py, observations)).and_then(|evaluations| {
            match leaves.iter().zip(&evaluations).position(|(leaf, one)| !has_numbers(leaf, one)) {
                None => Ok(evaluations),
                Some(row) => Err(go_error(format!(
                    "evaluate returned NaN or infinity as a legal move's logit, in row {row}"
                ))),
            }
        });
        checked.map_err(|error| {
            self.raised = Some(error);
            Stopped
        })
    }
}

fn has_numbers(leaf: &Leaf, Evaluation { logits, .. }: &Evaluation) -> bool {
    let is_number = |logit: f32| logit < f32::INFINITY;
    let points = leaf.context.game.board.legal_points().into_iter();
    // The first test has no branch, and nearly always settles it.
    logits.iter().fold(true, |all, &logit| all & is_number(logit))
        || points.map(Move::from).chain([Move::PASS]).all(|mv| is_number(logits[mv.index()]))
}
