//! The network search. The Python layer has checked every argument.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use super::analysis::{PyAnalysis, py_analysis};
use super::batch::PyBatch;
use super::cancellably;
use super::evaluator::Callable;
use super::history::PyGame;
use super::network::PyNetwork;
use super::search::{Seat, Settings};
use super::selfplay::{PyColumns, columns};
use crate::board::Move;
use crate::search::gumbel::{self, Leaves, Options, Played, Run, Search, SelfPlay, Start};
use crate::search::{BuiltIn, Evaluator, Focus};
use crate::sim::{CountedGames, Interrupt, Stopped};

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
        let budget = settings.budget();
        let leaves = match evaluate {
            Evaluate::Network(_) if threads > 1 && leaves == 1 => Leaves::for_threads(threads),
            _ => Leaves::wanted(leaves, budget),
        };
        let fast = settings.fast_simulations.map(|simulations| (simulations, settings.fast_share));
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
    fn choose_in<'py>(
        &self,
        py: Python<'py>,
        batch: &PyBatch,
        slots: PyReadonlyArray1<'py, isize>,
        seeds: PyReadonlyArray1<'py, u64>,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let mut batch = batch.lock()?;
        let games = slots.as_slice()?.iter().map(move |&slot| batch.history(slot as usize));
        let root = |((history, rules), &seed)| Root(PyGame { history, rules }, seed, None);
        let roots = games.zip(seeds.as_slice()?).map(root).collect();
        let result = |search: &mut Search| search.choose().mv.byte();
        let searches = Searches { roots, options: self.options, focus: Focus::default(), result };
        Ok(self.run(py, searches)?.into_pyarray(py))
    }

    fn analyze<'py>(
        &self,
        py: Python<'py>,
        roots: Vec<Root>,
        seat: Seat,
        required: Vec<Move>,
    ) -> PyResult<Vec<PyAnalysis<'py>>> {
        let (options, focus) = (self.options, seat.focus(required));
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

    /// The next games in their order.
    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<PyColumns<'py>>> {
        let games = self.games.get_mut().expect("it is never locked");
        let start = |item: PyResult<Bound<'_, PyAny>>| {
            let (PyGame { history, rules }, seed, resign) = item?.extract()?;
            PyResult::Ok(Start { history, rules, seed, resign })
        };
        loop {
            games.supply(self.starts.bind(py).clone().map(start))?;
            let played = self.search.get().run(py, &mut *games)?;
            if !played.is_empty() {
                let has_targets = self.search.get().options.budget.simulations > 0;
                return searched_columns(py, played, has_targets).map(Some);
            } else if games.unfinished() == 0 {
                return Ok(None);
            }
        }
    }
}

/// Without a search, there are no targets.
fn searched_columns(
    py: Python<'_>,
    played: Vec<Played>,
    has_targets: bool,
) -> PyResult<PyColumns<'_>> {
    let moves = played.iter().map(|game| game.moves.len()).sum();
    let (mut outcomes, mut resigned) = (CountedGames::default(), Vec::new());
    let (mut policies, mut values) =
        (Vec::with_capacity(moves * Move::COUNT), Vec::with_capacity(moves));
    for game in played {
        outcomes.push_counted(&game.moves, &game.end, &game.rules, game.count);
        resigned.push(game.is_resigned.then_some(game.end.board.to_play()));
        policies.extend_from_slice(game.policies.as_flattened());
        values.extend(game.values);
    }
    let mut columns = columns(py, outcomes, &resigned)?;
    if has_targets {
        columns.policies = Some(policies.into_pyarray(py).reshape([moves, Move::COUNT])?);
        columns.values = Some(values.into_pyarray(py));
    }
    Ok(columns)
}
