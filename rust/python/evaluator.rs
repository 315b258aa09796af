//! What `Search(evaluate=...)` takes, as an evaluator.

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::batch::arrays;
use super::cancellably;
use super::errors::go_error;
use super::network::PyNetwork;
use crate::board::Move;
use crate::search::{BuiltIn, Evaluation, Evaluator, Leaf};
use crate::sim::{Interrupt, Observations, Stopped};

#[derive(FromPyObject)]
pub enum Evaluate {
    Network(Py<PyNetwork>),
    Callable(Py<PyAny>),
}

impl Evaluate {
    /// Runs `work` with the evaluator and without the GIL, and raises what stopped it.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        history: usize,
        threads: usize,
        check: Option<Py<PyAny>>,
        work: impl FnOnce(&mut dyn Evaluator, &mut Interrupt) -> Result<T, Stopped> + Send,
    ) -> PyResult<T> {
        cancellably(py, check, |interrupt| match self {
            Evaluate::Network(network) => {
                work(&mut BuiltIn { network: &network.get().0, threads }, interrupt).map(Ok)
            }
            Evaluate::Callable(evaluate) => {
                let mut callable = Callable { evaluate, history, raised: None };
                let result = work(&mut callable, interrupt);
                callable.raised.map_or(result.map(Ok), |error| Ok(Err(error)))
            }
        })?
    }
}

/// The Python layer wraps the user's callable, so that its answers have the right types and shapes.
struct Callable<'a> {
    evaluate: &'a Py<PyAny>,
    history: usize,
    /// What stopped the search, if the callable did.
    raised: Option<PyErr>,
}

impl Callable<'_> {
    fn call(&self, py: Python<'_>, observations: Observations) -> PyResult<Vec<Evaluation>> {
        let [planes, leads, legal, _] = arrays(py, observations)?;
        let answer = self.evaluate.bind(py).call1((planes, leads, legal))?;
        let (logits, values): (PyReadonlyArray2<f32>, PyReadonlyArray1<f32>) = answer.extract()?;
        let rows = logits.as_slice()?.as_chunks().0.iter().zip(values.as_slice()?);
        Ok(rows.map(|(&logits, &value)| Evaluation { logits, value, score: None }).collect())
    }
}

impl Evaluator for Callable<'_> {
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
