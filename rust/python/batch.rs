//! The batch and observations. The Python layer has checked the settings.

use std::sync::{Mutex, MutexGuard};

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet};

use super::convert::{numbered_move, py_points};
use super::errors::{go_error, illegal_move};
use super::history::PyGame;
use super::interruptibly;
use crate::board::{Color, Move, SIZE, Symmetry};
use crate::random::Rng;
use crate::sim::{AgentViews, Batch, Ending, Observations, Observed, StartingGame, Step, planes};

/// The planes, leads, legal moves, and sides to move.
pub fn arrays(py: Python<'_>, mut observations: Observations) -> PyResult<[Bound<'_, PyAny>; 4]> {
    let shape = [observations.leads.len(), planes(observations.history), SIZE, SIZE];
    let all = std::mem::take(&mut observations.planes).into_flattened().into_pyarray(py);
    let [leads, legal, to_play] = beside_planes(py, observations)?;
    Ok([all.reshape(shape)?.into_any(), leads, legal, to_play])
}

fn beside_planes<P>(py: Python<'_>, all: Observations<P>) -> PyResult<[Bound<'_, PyAny>; 3]> {
    let shape = [all.leads.len(), Move::COUNT];
    let legal = all.legal.into_flattened().into_pyarray(py).reshape(shape)?;
    Ok([
        all.leads.into_pyarray(py).into_any(),
        legal.call_method1(pyo3::intern!(py, "view"), (numpy::dtype::<bool>(py),))?,
        all.to_play.into_pyarray(py).into_any(),
    ])
}

/// The planes and the mask of legal actions.
pub type PyAgentViews<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

/// Both arrays' shapes begin with `games`, which is empty for a single one.
pub fn py_agent_views<'py>(
    py: Python<'py>,
    view: AgentViews,
    games: &[usize],
) -> PyResult<PyAgentViews<'py>> {
    let shape = [games, &[view.planes.len() / view.legal.len(), SIZE, SIZE]].concat();
    let legal: Vec<i8> = view.legal.into_flattened().into_iter().map(u8::cast_signed).collect();
    Ok((
        view.planes.into_flattened().into_pyarray(py).reshape(shape)?.into_any(),
        legal.into_pyarray(py).reshape([games, &[Move::COUNT]].concat())?.into_any(),
    ))
}

#[pyclass(name = "Batch", module = "go9._core", frozen)]
pub struct PyBatch(Mutex<Batch>);

/// The games that one step ended.
#[pyclass(name = "Endings", module = "go9._core", frozen)]
pub struct PyEndings(Vec<Ending>);

#[pymethods]
impl PyEndings {
    /// Each game's slot, start, moves and dead stones.
    #[allow(clippy::type_complexity)]
    fn games<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Vec<(usize, usize, Bound<'py, PyBytes>, Bound<'py, PyFrozenSet>)>> {
        let game = |end: &Ending| {
            Ok((end.slot, end.start, PyBytes::new(py, &end.moves), py_points(py, end.dead)?))
        };
        self.0.iter().map(game).collect()
    }
}

#[pymethods]
impl PyBatch {
    #[new]
    fn new(
        slots: usize,
        starts: Vec<PyGame>,
        max_moves: usize,
        history: usize,
        threads: usize,
    ) -> Self {
        let start = |game: PyGame| StartingGame {
            history: game.history.tail(history, Symmetry::IDENTITY),
            rules: game.rules,
        };
        Self(Mutex::new(Batch::new(
            slots,
            starts.into_iter().map(start).collect(),
            max_moves,
            history,
            threads,
        )))
    }

    /// Plays a move in each slot, or with `None` starts a new game in each that has had one. Fills
    /// `planes`, and returns the endings and a step's other arrays.
    fn step<'py>(
        &self,
        py: Python<'py>,
        mut planes: PyReadwriteArray1<'py, u8>,
        moves: Option<&Bound<'py, PyAny>>,
        auto_reset: bool,
    ) -> PyResult<(PyEndings, Vec<Bound<'py, PyAny>>)> {
        let (batch, planes) = (&mut *self.lock()?, planes.as_slice_mut()?.as_chunks_mut().0);
        let (observations, endings) = match moves {
            None => (py.detach(|| batch.reset(planes)), Vec::new()),
            Some(moves) => {
                let goes_on = |slot: usize| auto_reset || batch.slots()[slot].margin.is_none();
                let moves = read_moves(moves, goes_on)?;
                let step = checked(batch, &moves)?;
                interruptibly(py, |interrupt| step.play(auto_reset, planes, interrupt))?
            }
        };
        let arrays = step_arrays(py, observations, &endings, (!auto_reset).then_some(batch))?;
        Ok((PyEndings(endings), arrays))
    }

    /// Plays a move in each `chosen` slot. Returns the margins of the games that this ended, which
    /// stay in their slots, and NaN for the others.
    fn play<'py>(
        &self,
        py: Python<'py>,
        moves: &Bound<'py, PyAny>,
        chosen: PyReadonlyArray1<'py, bool>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (batch, chosen) = (&mut *self.lock()?, chosen.as_slice()?);
        let moves = read_moves(moves, |slot| chosen[slot])?;
        let (step, mut margins) = (checked(batch, &moves)?, vec![f64::NAN; moves.len()]);
        for end in interruptibly(py, |interrupt| step.play_in_place(interrupt))? {
            margins[end.slot] = end.margin.into();
        }
        Ok(margins.into_pyarray(py))
    }

    fn take(&self, slots: PyReadonlyArray1<isize>) -> PyResult<Self> {
        Ok(Self(Mutex::new(self.lock()?.take(indices(&slots)?))))
    }

    fn put(&self, slots: PyReadonlyArray1<isize>, other: &Self) -> PyResult<()> {
        self.lock()?.put(indices(&slots)?, &*other.lock()?);
        Ok(())
    }

    fn has_ended_games(&self) -> PyResult<bool> {
        Ok(self.lock()?.slots().iter().any(|slot| slot.margin.is_some()))
    }

    /// Gives these slots their next games.
    fn restart(&self, slots: PyReadonlyArray1<isize>) -> PyResult<()> {
        let mut batch = self.lock()?;
        indices(&slots)?.for_each(|slot| batch.restart(slot));
        Ok(())
    }

    /// How many moves each slot has played.
    fn lengths<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<isize>>> {
        let batch = self.lock()?;
        Ok(PyArray1::from_iter(py, batch.slots().iter().map(|slot| slot.moves.len() as isize)))
    }

    /// Takes back the moves past these `lengths`.
    fn rewind(&self, lengths: PyReadonlyArray1<isize>) -> PyResult<()> {
        let mut batch = self.lock()?;
        indices(&lengths)?.enumerate().for_each(|(slot, length)| batch.rewind(slot, length));
        Ok(())
    }

    /// What an environment shows to the `agents`, which are the colours' signs.
    fn view<'py>(
        &self,
        py: Python<'py>,
        agents: PyReadonlyArray1<'py, i64>,
        are_over: PyReadonlyArray1<'py, bool>,
    ) -> PyResult<PyAgentViews<'py>> {
        let (batch, signs, are_over) = (&*self.lock()?, agents.as_slice()?, are_over.as_slice()?);
        let agents = signs.iter().map(|&sign| if sign > 0 { Color::Black } else { Color::White });
        py_agent_views(py, py.detach(|| batch.view(agents, are_over)), &[signs.len()])
    }

    /// The random player's moves on the `draw`th call with this seed.
    fn random_moves<'py>(
        &self,
        py: Python<'py>,
        seed: u64,
        draw: u64,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (batch, key) = (&*self.lock()?, Rng::new(seed, draw).next_u64());
        Ok(py
            .detach(|| batch.random_moves(key).map(|mv| mv.byte().into()).collect::<Vec<_>>())
            .into_pyarray(py))
    }

    /// The random player's moves, with a seed for each slot.
    fn seeded_moves<'py>(
        &self,
        py: Python<'py>,
        seeds: PyReadonlyArray1<'py, u64>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let batch = self.lock()?;
        Ok(PyArray1::from_iter(
            py,
            batch.seeded_moves(seeds.as_slice()?).map(|mv| mv.byte().into()),
        ))
    }

    /// The start and the moves of each game in `first..end`.
    fn games<'py>(
        &self,
        py: Python<'py>,
        first: usize,
        end: usize,
    ) -> PyResult<Vec<(usize, Bound<'py, PyBytes>)>> {
        Ok(self.lock()?.slots()[first..end]
            .iter()
            .map(|slot| (slot.start, PyBytes::new(py, &slot.moves.to_vec())))
            .collect())
    }

    fn restore(&self, slot: usize, start: usize, moves: &[u8]) -> PyResult<()> {
        self.lock()?
            .restore(slot, start, moves)
            .ok_or_else(|| go_error(format!("slot {slot} holds no legal game")))
    }
}

impl PyBatch {
    pub fn lock(&self) -> PyResult<MutexGuard<'_, Batch>> {
        self.0.try_lock().map_err(|_| {
            go_error("another thread is using this Batch: take turns, or give each its own")
        })
    }
}

fn indices<'a>(array: &'a PyReadonlyArray1<isize>) -> PyResult<impl Iterator<Item = usize> + 'a> {
    Ok(array.as_slice()?.iter().map(|&index| index as usize))
}

fn checked<'a>(batch: &'a mut Batch, moves: &'a [Option<Move>]) -> PyResult<Step<'a>> {
    batch.check(moves).map_err(|(slot, mv, rule)| illegal_move(&format!("slot {slot}: "), mv, rule))
}

/// From an `int64` array, or else item by item. That of a slot that is not chosen may be anything.
fn read_moves(
    moves: &Bound<'_, PyAny>,
    is_chosen: impl Fn(usize) -> bool,
) -> PyResult<Vec<Option<Move>>> {
    let in_slot = |slot: usize, error: PyErr| {
        let py = moves.py();
        let message = format!("slot {slot}: {}", error.value(py));
        if error.is_instance_of::<pyo3::exceptions::PyValueError>(py)
            || error.is_instance_of::<PyTypeError>(py)
        {
            PyErr::from_type(error.get_type(py), message)
        } else {
            error
        }
    };
    let mut read = Vec::with_capacity(moves.len()?);
    if let Ok(array) = moves.cast::<PyArray1<i64>>() {
        for (slot, &number) in array.try_readonly()?.as_slice()?.iter().enumerate() {
            read.push(
                is_chosen(slot)
                    .then(|| numbered_move(number))
                    .transpose()
                    .map_err(|e| in_slot(slot, e))?,
            );
        }
    } else {
        for (slot, item) in moves.try_iter()?.enumerate() {
            read.push(
                is_chosen(slot)
                    .then(|| item?.extract())
                    .transpose()
                    .map_err(|e| in_slot(slot, e))?,
            );
        }
    }
    Ok(read)
}

/// Games that ended earlier and have `stayed` in their batch show their end again, but no reward.
fn step_arrays<'py>(
    py: Python<'py>,
    observations: Observed,
    endings: &[Ending],
    stayed: Option<&Batch>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let slots = observations.leads.len();
    let (mut rewards, mut margins) = (vec![0.0; slots], vec![0.0; slots]);
    let (mut terminated, mut truncated) = (vec![false; slots], vec![false; slots]);
    let mut show = |slot: usize, margin: f32, finished: bool| {
        (margins[slot], terminated[slot], truncated[slot]) = (margin, finished, !finished);
    };
    for end in endings {
        rewards[end.slot] = end.reward;
        show(end.slot, end.margin, end.finished);
    }
    for (index, slot) in stayed.into_iter().flat_map(Batch::slots).enumerate() {
        slot.margin.inspect(|&margin| show(index, margin, slot.game.is_over()));
    }
    let mut all = Vec::from(beside_planes(py, observations)?);
    all.extend([rewards, margins].map(|column| column.into_pyarray(py).into_any()));
    all.extend([terminated, truncated].map(|column| column.into_pyarray(py).into_any()));
    Ok(all)
}
