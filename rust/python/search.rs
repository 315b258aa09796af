//! The search. The Python layer has checked every argument.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use super::batch::PyBatch;
use super::cancellably;
use super::evaluator::Callable;
use super::history::PyGame;
use super::network::PyNetwork;
use super::selfplay::{PyColumns, columns};
use crate::board::{Bitboard, Move, Point, SIZE};
use crate::game::History;
use crate::search::{
    self, Analysis, Budget, Candidate, Choice, Focus, Leaves, Level, Limits, NewGame, Options,
    Pace, Played, Savings, Search, SelfPlay,
};
use crate::sim::{CountedGames, Interrupt, in_parallel};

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

/// Python's `Options`.
#[derive(FromPyObject)]
pub struct PyOptions {
    simulations: u64,
    effort: Option<f32>,
    seconds: Option<f64>,
    saves_time: bool,
    seed: u64,
    threads: usize,
    history: usize,
    explore: Option<bool>,
    leaves: usize,
    resign: f64,
    fast_simulations: Option<u64>,
    fast_share: f32,
    random_openings: Option<f32>,
    temperature: Option<f32>,
    insight: Option<f32>,
    selfplay_game: Option<u64>,
    concedes: bool,
}

impl PyOptions {
    fn for_engine(&self, engine: &Engine) -> Options {
        let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default();
        let budget = Budget {
            simulations: self.simulations,
            effort: self.effort,
            time: self.seconds.map(time),
            saves_time: self.saves_time,
        };
        let has_callable = engine.evaluate.is_some();
        let fast = self.fast_simulations.map(|simulations| (simulations, self.fast_share));
        let savings = Savings { resign: self.resign, fast };
        Options {
            budget,
            seed: self.seed,
            history: if has_callable { self.history } else { 1 },
            leaves: match self.threads {
                2.. if !has_callable => Leaves::for_threads(self.threads),
                _ => Leaves::wanted(self.leaves, budget),
            },
            is_learning: has_callable || engine.network.get().0.is_learning(),
            explore: self.explore.unwrap_or(self.selfplay_game.is_some()),
            temperature: self.temperature,
            random_openings: self.random_openings,
            savings: self.selfplay_game.map(|number| savings.in_game(number)).unwrap_or_default(),
            concedes: self.concedes,
            level: self.insight.map(|insight| Level { insight }),
        }
    }
}

/// Python's `Engine`: what evaluates the leaves. That is a user's callable, or else the network.
#[derive(FromPyObject)]
pub struct Engine {
    network: Py<PyNetwork>,
    evaluate: Option<Py<PyAny>>,
    /// It is called now and then during a search, and stops it by raising.
    check: Py<PyAny>,
}

impl Engine {
    fn check(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        Some(self.check.clone_ref(py))
    }

    /// Runs the searches to their ends, without the GIL. A callable gets their leaves together.
    fn run(&self, py: Python<'_>, options: &PyOptions, searches: &mut [Search]) -> PyResult<()> {
        if let Some(evaluate) = &self.evaluate {
            let callable = Callable::new(evaluate, options.history);
            return callable
                .run(py, self.check(py), |one, stop| search::run_in_step(searches, one, stop));
        }
        let (network, threads) = (&self.network.get().0, options.threads);
        let helpers = if searches.len() == 1 { threads - 1 } else { 0 };
        let each: Vec<_> = searches.iter_mut().map(Mutex::new).collect();
        let run = |index: usize, stop: &mut Interrupt| {
            each[index].lock().expect("it has one job").run(network, helpers, stop)
        };
        cancellably(py, self.check(py), |stop| {
            in_parallel(each.len(), threads, stop, run).map(drop)
        })
    }
}

/// Python's `Root`: a game to search, and the tree to use and to keep.
#[derive(FromPyObject)]
pub struct Root {
    game: PyGame,
    options: PyOptions,
    tree: Option<Py<PyTree>>,
}

impl Root {
    fn new_game(self, engine: &Engine) -> NewGame {
        let Root { game: PyGame { history, rules }, options, .. } = self;
        NewGame { history, rules, options: options.for_engine(engine) }
    }
}

/// Gives each finished search to `result`. There is at least one root, and all have the same threads
/// and history.
fn search<T: Send>(
    py: Python<'_>,
    engine: &Engine,
    roots: &[Root],
    focus: Focus,
    result: impl Fn(&mut Search) -> T + Sync,
) -> PyResult<Vec<T>> {
    let keep = |root: &Root, search| root.tree.as_ref().and_then(|tree| tree.get().swap(search));
    let start = |root @ Root { game, options, .. }: &Root| {
        Search::after(
            &game.history,
            game.rules,
            options.for_engine(engine),
            focus.clone(),
            keep(root, None),
        )
    };
    let mut searches: Vec<Search> = py.detach(|| roots.iter().map(start).collect());
    engine.run(py, &roots[0].options, &mut searches)?;
    let finish = |(mut search, root)| {
        let found = result(&mut search);
        keep(root, Some(search));
        found
    };
    Ok(py.detach(|| searches.into_iter().zip(roots).map(finish).collect()))
}

/// The fields of Python's `Choice`.
#[derive(IntoPyObject)]
pub struct PyChoice<'py> {
    #[pyo3(item("move"))]
    mv: usize,
    resigns: bool,
    value: Option<f32>,
    policy: Option<Bound<'py, PyArray1<f32>>>,
}

fn py_choice(py: Python<'_>, choice: Choice) -> PyChoice<'_> {
    let Choice::Play { mv, value, target } = choice else {
        return PyChoice { mv: Move::PASS.index(), resigns: true, value: None, policy: None };
    };
    let policy = target.map(|target| PyArray1::from_slice(py, &target));
    PyChoice { mv: mv.index(), resigns: false, value: Some(value), policy }
}

#[pyfunction]
pub fn choose(py: Python<'_>, engine: Engine, roots: Vec<Root>) -> PyResult<Vec<PyChoice<'_>>> {
    let choices = search(py, &engine, &roots, Focus::default(), Search::choose)?;
    Ok(choices.into_iter().map(|choice| py_choice(py, choice)).collect())
}

/// The moves alone, in some slots of a batch, each with its seed.
#[pyfunction]
pub fn choose_in<'py>(
    py: Python<'py>,
    engine: Engine,
    options: PyOptions,
    batch: &PyBatch,
    slots: PyReadonlyArray1<'py, isize>,
    seeds: PyReadonlyArray1<'py, u64>,
) -> PyResult<Bound<'py, PyArray1<u8>>> {
    let mut batch = batch.lock()?;
    let games = slots.as_slice()?.iter().map(move |&slot| batch.history(slot as usize));
    let shared = options.for_engine(&engine);
    let start = |((history, rules), &seed): ((Arc<History>, _), _)| {
        Search::new(&history, rules, Options { seed, ..shared }, Focus::default(), None)
    };
    let mut searches: Vec<Search> = games.zip(seeds.as_slice()?).map(start).collect();
    engine.run(py, &options, &mut searches)?;
    let choose = |search: &mut Search| match search.choose() {
        Choice::Play { mv, .. } => mv.byte(),
        Choice::Resign => unreachable!("these options never resign"),
    };
    Ok(py.detach(|| searches.iter_mut().map(choose).collect::<Vec<_>>()).into_pyarray(py))
}

/// Python's `Focus`. `None` allows any move.
#[derive(FromPyObject)]
pub struct PyFocus {
    required: Vec<Move>,
    first: Option<Vec<Move>>,
    later: Option<Vec<Point>>,
    deepens: bool,
}

impl From<PyFocus> for Focus {
    fn from(PyFocus { required, first, later, deepens }: PyFocus) -> Focus {
        let limits = Limits {
            may_pass: first.as_ref().is_none_or(|moves| moves.contains(&Move::PASS)),
            first: first
                .map_or(Bitboard::FULL, |all| all.into_iter().flat_map(Move::point).collect()),
            later: later.map_or(Bitboard::FULL, Bitboard::from_iter),
        };
        Focus { required, limits, deepens }
    }
}

/// The fields of `go9.Candidate`. In Python, margins and ownership are for Black.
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

/// The choice, and the fields of `go9.Analysis` but those of its first candidate.
#[derive(IntoPyObject)]
pub struct PyAnalysis<'py> {
    choice: PyChoice<'py>,
    candidates: Vec<PyCandidate<'py>>,
    policy: Bound<'py, PyArray1<f32>>,
    visits: Bound<'py, PyArray1<i32>>,
    win_rate: f32,
    margin: f32,
    ownership: Bound<'py, PyArray2<f32>>,
}

fn py_analysis(py: Python<'_>, analysis: Analysis) -> PyResult<PyAnalysis<'_>> {
    let Analysis { mover, choice, candidates, policy, win_rate, margin, ownership } = analysis;
    let (sign, mut visits) = (f32::from(mover.sign()), [0; Move::COUNT]);
    candidates.iter().for_each(|one| visits[one.mv.index()] = one.visits as i32);
    let candidate = |Candidate { mv, visits, prior, win_rate, margin, line }| {
        let line = PyTuple::new(py, line.into_iter().map(Move::index))?;
        Ok(PyCandidate { mv: mv.index(), visits, prior, win_rate, margin: margin * sign, line })
    };
    Ok(PyAnalysis {
        choice: py_choice(py, choice),
        candidates: candidates.into_iter().map(candidate).collect::<PyResult<_>>()?,
        policy: PyArray1::from_slice(py, &policy),
        visits: PyArray1::from_slice(py, &visits),
        win_rate,
        margin: margin * sign,
        ownership: PyArray1::from_iter(py, ownership.map(|x| x * sign)).reshape([SIZE, SIZE])?,
    })
}

#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    engine: Engine,
    roots: Vec<Root>,
    focus: PyFocus,
) -> PyResult<Vec<PyAnalysis<'_>>> {
    let network = &engine.network.get().0;
    let all = search(py, &engine, &roots, focus.into(), |search| search.analysis(network))?;
    all.into_iter().map(|analysis| py_analysis(py, analysis)).collect()
}

/// A whole game of the network against itself.
#[pyfunction]
pub fn play(
    py: Python<'_>,
    engine: Engine,
    root: Root,
    max_moves: usize,
) -> PyResult<PyColumns<'_>> {
    let (game, network) = (root.new_game(&engine), &engine.network.get().0);
    let played =
        cancellably(py, engine.check(py), |stop| search::play(game, max_moves, network, stop))?;
    searched_columns(py, vec![played])
}

/// Plays a game from each of the `roots`. A call of the engine's callable gets the leaves of `width` games.
#[pyclass(name = "SelfPlay", module = "go9._core")]
pub struct PySelfPlay {
    engine: Engine,
    options: PyOptions,
    roots: Py<PyIterator>,
    games: Mutex<SelfPlay>,
}

#[pymethods]
impl PySelfPlay {
    #[new]
    fn new(
        engine: Engine,
        options: PyOptions,
        roots: Py<PyIterator>,
        max_moves: usize,
        width: usize,
    ) -> Self {
        let games = Mutex::new(SelfPlay::new(Pace { max_moves, width, threads: options.threads }));
        Self { engine, options, roots, games }
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    /// The next games in their order.
    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<PyColumns<'py>>> {
        let games = self.games.get_mut().expect("it is never locked");
        let evaluate = self.engine.evaluate.as_ref().expect("only a callable plays games in step");
        let new_game = |root: PyResult<Bound<'_, PyAny>>| {
            PyResult::Ok(root?.extract::<Root>()?.new_game(&self.engine))
        };
        loop {
            games.supply(self.roots.bind(py).clone().map(new_game))?;
            let callable = Callable::new(evaluate, self.options.history);
            let played =
                callable.run(py, self.engine.check(py), |one, stop| games.play(one, stop))??;
            if !played.is_empty() {
                return searched_columns(py, played).map(Some);
            } else if games.unfinished() == 0 {
                return Ok(None);
            }
        }
    }
}

fn searched_columns(py: Python<'_>, played: Vec<Played>) -> PyResult<PyColumns<'_>> {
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
    columns.policies = Some(policies.into_pyarray(py).reshape([moves, Move::COUNT])?);
    columns.values = Some(values.into_pyarray(py));
    Ok(columns)
}
