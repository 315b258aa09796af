//! The network search. The Python layer has checked every argument.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use super::analysis::{PyAnalysis, py_analysis};
use super::batch::PyBatch;
use super::cancellably;
use super::evaluator::Callable;
use super::history::PyGame;
use super::network::PyNetwork;
use super::search::{PyFocus, Settings};
use super::selfplay::columns;
use crate::board::Move;
use crate::search::gumbel::{self, Leaves, Options, Played, Run, Search, SelfPlay, Start};
use crate::search::{BuiltIn, Evaluator, Focus};
use crate::sim::{Interrupt, Outcomes, Stopped};

/// With several threads, a call of the built-in network takes up to this many leaves for each.
const LEAVES_PER_THREAD: usize = 48;

/// A player's last search, whose tree the next one may use.
#[pyclass(name = "Tree", module = "go9._core", frozen)]
#[derive(Default)]
pub struct PyTree(Mutex<Option<Search>>);

#[pymethods]
impl PyTree {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}

impl PyTree {
    fn swap(&self, search: Option<Search>) -> Option<Search> {
        std::mem::replace(&mut self.0.lock().expect("a swap cannot panic"), search)
    }
}

/// A game to search, its seed, and the tree to use and to keep.
#[derive(FromPyObject)]
pub struct Root(PyGame, u64, Option<Py<PyTree>>);

/// What `Search(evaluate=...)` takes.
#[derive(FromPyObject)]
pub enum Evaluate {
    Network(Py<PyNetwork>),
    Callable(Py<PyAny>),
}

/// Work that either kind of evaluator can do.
trait Job: Send {
    type Output: Send;

    fn run(
        self,
        evaluator: &impl Evaluator,
        interrupt: &mut Interrupt,
    ) -> Result<Self::Output, Stopped>;
}

impl Job for &mut SelfPlay {
    type Output = Vec<Played>;

    fn run(
        self,
        evaluator: &impl Evaluator,
        interrupt: &mut Interrupt,
    ) -> Result<Vec<Played>, Stopped> {
        self.play(evaluator, interrupt)
    }
}

/// Searches some games in step, and gives each finished search to `result`.
struct Searches<T> {
    roots: Vec<Root>,
    options: Options,
    focus: Focus,
    result: fn(&mut Search) -> T,
}

impl<T: Send> Job for Searches<T> {
    type Output = Vec<T>;

    fn run(self, evaluator: &impl Evaluator, interrupt: &mut Interrupt) -> Result<Vec<T>, Stopped> {
        let start = |Root(game, seed, tree): &Root| {
            let last = tree.as_ref().and_then(|tree| tree.get().swap(None));
            Search::after(&game.history, game.rules, *seed, self.options, self.focus.clone(), last)
        };
        let mut searches: Vec<Search> = self.roots.iter().map(start).collect();
        gumbel::run(&mut searches, evaluator, interrupt)?;
        let finish = |(mut search, Root(_, _, tree)): (Search, &Root)| {
            let found = (self.result)(&mut search);
            tree.as_ref().and_then(|tree| tree.get().swap(Some(search)));
            found
        };
        Ok(searches.into_iter().zip(&self.roots).map(finish).collect())
    }
}

/// `check` is called now and then during a search, and stops it by raising.
#[pyclass(name = "Gumbel", module = "go9._core", frozen)]
pub struct PyGumbel {
    evaluate: Evaluate,
    options: Options,
    threads: usize,
    check: Py<PyAny>,
}

impl PyGumbel {
    /// Does a job without the GIL.
    fn run<J: Job>(&self, py: Python<'_>, job: J) -> PyResult<J::Output> {
        let check = Some(self.check.clone_ref(py));
        match &self.evaluate {
            Evaluate::Network(network) => {
                let evaluator = BuiltIn { network: &network.get().0, threads: self.threads };
                cancellably(py, check, |interrupt| job.run(&evaluator, interrupt))
            }
            Evaluate::Callable(evaluate) => Callable::new(evaluate, self.options.history).run(
                py,
                check,
                |evaluator, interrupt| job.run(evaluator, interrupt),
            ),
        }
    }
}

/// Each game's move and win rate, and a row of policies.
type Choices<'py> = (Vec<u8>, Vec<f32>, Bound<'py, PyArray2<f32>>);

#[pymethods]
impl PyGumbel {
    #[new]
    fn new(evaluate: Evaluate, settings: Settings, check: Py<PyAny>) -> Self {
        let Settings { threads, history, explore, leaves, random_openings, .. } = settings;
        let leaves = match evaluate {
            Evaluate::Network(_) if threads > 1 && leaves == 1 => {
                Leaves::spare(LEAVES_PER_THREAD * threads)
            }
            _ => Leaves::wanted(leaves),
        };
        let fast = settings.fast_simulations.map(|simulations| (simulations, settings.fast_share));
        let budget = settings.budget();
        let options = Options { budget, history, leaves, explore, random_openings, fast };
        Self { evaluate, options, threads, check }
    }

    fn choose<'py>(&self, py: Python<'py>, roots: Vec<Root>) -> PyResult<Choices<'py>> {
        let (options, focus) = (self.options, Focus::default());
        let all = self.run(py, Searches { roots, options, focus, result: Search::choose })?;
        let policies: Vec<_> = all.iter().map(|choice| choice.policy).collect();
        Ok((
            all.iter().map(|choice| choice.mv.byte()).collect(),
            all.iter().map(|choice| choice.win_rate).collect(),
            policies.into_flattened().into_pyarray(py).reshape([all.len(), Move::COUNT])?,
        ))
    }

    /// The moves alone, in some slots of a batch, each with its seed.
    fn choose_in(
        &self,
        py: Python<'_>,
        batch: &PyBatch,
        slots: Vec<usize>,
        seeds: Vec<u64>,
    ) -> PyResult<Vec<u8>> {
        let mut batch = batch.lock()?;
        let games = slots.into_iter().map(move |slot| batch.history(slot));
        let root = |((history, rules), seed)| Root(PyGame { history, rules }, seed, None);
        let roots = games.zip(seeds).map(root).collect();
        let result = |search: &mut Search| search.choose().mv.byte();
        self.run(py, Searches { roots, options: self.options, focus: Focus::default(), result })
    }

    fn analyze<'py>(
        &self,
        py: Python<'py>,
        roots: Vec<Root>,
        focus: PyFocus,
    ) -> PyResult<Vec<PyAnalysis<'py>>> {
        let (options, focus) = (self.options, focus.into());
        let all = self.run(py, Searches { roots, options, focus, result: Search::analysis })?;
        all.into_iter().map(|analysis| py_analysis(py, analysis)).collect()
    }
}

/// Plays a game from each of `starts`: a game, a seed and the win rate under which it is resigned.
/// Each call of the evaluator gets the leaves of up to `width` games.
#[pyclass(name = "SelfPlay", module = "go9._core")]
pub struct PySelfPlay {
    search: Py<PyGumbel>,
    starts: Py<PyIterator>,
    games: Mutex<SelfPlay>,
}

#[pymethods]
impl PySelfPlay {
    #[new]
    fn new(search: Py<PyGumbel>, starts: Py<PyIterator>, max_moves: usize, width: usize) -> Self {
        let PyGumbel { options, threads, .. } = *search.get();
        let games = Mutex::new(SelfPlay::new(Run { options, max_moves, width, threads }));
        Self { search, starts, games }
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    /// The next games in their order, as [`searched_columns`].
    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let games = self.games.get_mut().expect("it is never locked");
        let start = |item: PyResult<Bound<'_, PyAny>>| {
            let (PyGame { history, rules }, seed, resign) = item?.extract()?;
            PyResult::Ok(Start { history, rules, seed, resign })
        };
        loop {
            games.supply(self.starts.bind(py).clone().map(start))?;
            let played = self.search.get().run(py, &mut *games)?;
            if !played.is_empty() {
                return searched_columns(py, played).map(Some);
            } else if games.unfinished() == 0 {
                return Ok(None);
            }
        }
    }
}

/// The games' columns, the colour that resigned each or else 0, the bits of their policies in half
/// precision, and their values.
fn searched_columns(py: Python<'_>, played: Vec<Played>) -> PyResult<Bound<'_, PyTuple>> {
    let moves = played.iter().map(|game| game.moves.len()).sum();
    let (mut outcomes, mut resigned) = (Outcomes::default(), Vec::new());
    let (mut policies, mut values) =
        (Vec::with_capacity(moves * Move::COUNT), Vec::with_capacity(moves));
    for game in played {
        outcomes.push_counted(&game.moves, &game.end, &game.rules, game.count);
        resigned.push(game.end.board.to_play().sign() * i8::from(game.is_resigned));
        policies.extend(game.policies.as_flattened().iter().map(|share| share.to_bits()));
        values.extend(game.values);
    }
    let policies = policies.into_pyarray(py).reshape([moves, Move::COUNT])?;
    (columns(py, outcomes)?, resigned.into_pyarray(py), policies, values.into_pyarray(py))
        .into_pyobject(py)
}
