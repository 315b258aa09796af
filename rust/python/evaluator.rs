//! A Python callable, as an evaluator.

use std::sync::OnceLock;

use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;

use super::batch::arrays;
use super::cancellably;
use super::errors::go_error;
use crate::board::{Bitboard, Move};
use crate::search::{Evaluations, Evaluator, Leaf};
use crate::sim::{Interrupt, Observations, Stopped};

/// A half-precision tanh may overshoot by this much.
const SLACK: f32 = 0.01;
/// No game has a margin near this, and sums of such margins stay finite.
const MAX_MARGIN: f32 = 1e12;

/// Python's `Answer`.
#[derive(FromPyObject)]
struct Answer<'py> {
    logits: PyReadonlyArray2<'py, f32>,
    value: PyReadonlyArray1<'py, f32>,
    margin: Option<PyReadonlyArray1<'py, f32>>,
    ownership: Option<PyReadonlyArray3<'py, f32>>,
}

/// The Python layer wraps the user's callable, so that its answers have the right types and shapes.
pub struct Callable<'a> {
    evaluate: &'a Py<PyAny>,
    history: usize,
    /// What stopped the search, if the callable did.
    raised: OnceLock<PyErr>,
}

impl<'a> Callable<'a> {
    pub fn new(evaluate: &'a Py<PyAny>, history: usize) -> Self {
        Callable { evaluate, history, raised: OnceLock::new() }
    }

    /// Runs `work` with this evaluator and without the GIL, and raises what stopped it.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        check: Option<Py<PyAny>>,
        work: impl FnOnce(&Self, &mut Interrupt) -> Result<T, Stopped> + Send,
    ) -> PyResult<T> {
        cancellably(py, check, |interrupt| {
            let result = work(&self, interrupt);
            self.raised.into_inner().map_or(result.map(Ok), |error| Ok(Err(error)))
        })?
    }

    fn call(&self, py: Python<'_>, observations: Observations) -> PyResult<Evaluations> {
        let [planes, leads, legal, _] = arrays(py, observations)?;
        let Answer { logits, value, margin, ownership } =
            self.evaluate.bind(py).call1((planes, leads, legal))?.extract()?;
        Ok(Evaluations {
            logits: logits.as_slice()?.as_chunks().0.to_vec(),
            values: value.to_vec()?,
            margins: margin.map(|margin| margin.to_vec()).transpose()?.unwrap_or_default(),
            ownership: match ownership {
                Some(shares) => shares.as_slice()?.as_chunks().0.to_vec(),
                None => Vec::new(),
            },
        })
    }
}

impl Evaluator for Callable<'_> {
    /// With each row's legal points, since the callable may write to its arrays.
    type Batch = (Observations, Vec<Bitboard>);

    fn encode<'a>(&self, rows: usize, leaves: impl Iterator<Item = Leaf<'a>>) -> Self::Batch {
        let mut observations = Observations::blank(rows, self.history);
        let (mut legal, mut rows) = (Vec::with_capacity(rows), observations.rows());
        leaves.for_each(|Leaf { situation, banned, rules, past, .. }| {
            rows.write(legal.len(), &situation.game, banned, past.iter().copied(), rules);
            legal.push(situation.game.board.legal_points() - banned);
        });
        (observations, legal)
    }

    fn evaluate(&self, (observations, legal): Self::Batch) -> Result<Evaluations, Stopped> {
        let answer = Python::attach(|py| self.call(py, observations));
        answer.and_then(|evaluations| checked(evaluations, &legal)).map_err(|error| {
            self.raised.get_or_init(|| error);
            Stopped
        })
    }
}

fn checked(mut all: Evaluations, legal: &[Bitboard]) -> PyResult<Evaluations> {
    let beyond = |numbers: &[f32], limit: f32| {
        numbers.iter().copied().find(|number| !(-limit..=limit).contains(number))
    };
    if let Some(value) = beyond(&all.values, 1.0 + SLACK) {
        let problem = format!("evaluate returned {value:?} as a value, which must be from -1 to 1");
        return Err(go_error(problem));
    } else if let Some(margin) = beyond(&all.margins, MAX_MARGIN) {
        let problem = format!("evaluate returned {margin:?} as a margin, which must be in points");
        return Err(go_error(problem));
    } else if let Some(share) = beyond(all.ownership.as_flattened(), 1.0 + SLACK) {
        let problem =
            format!("evaluate returned {share:?} as ownership, which must be from -1 to 1");
        return Err(go_error(problem));
    }
    let is_number = |logit: f32| logit < f32::INFINITY;
    let is_spoilt = |(logits, points): (&[f32; Move::COUNT], &Bitboard)| {
        let mut moves = points.into_iter().map(Move::from).chain([Move::PASS]);
        !moves.all(|mv| is_number(logits[mv.index()]))
    };
    // The first test has no branch, and nearly always settles it.
    if all.logits.as_flattened().iter().map(|&logit| u32::from(!is_number(logit))).sum::<u32>() > 0
        && let Some(row) = all.logits.iter().zip(legal).position(is_spoilt)
    {
        return Err(go_error(format!(
            "evaluate returned NaN or infinity as a legal move's logit, in row {row}"
        )));
    }
    all.values.iter_mut().for_each(|value| *value = value.clamp(-1.0, 1.0));
    Ok(all)
}
