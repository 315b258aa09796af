//! The network search. The Python layer has checked every argument.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::analysis::{PyAnalysis, py_analysis};
use super::evaluator::Evaluate;
use super::history::PyGame;
use super::interruptibly;
use super::search::budget;
use super::selfplay::columns;
use crate::board::Move;
use crate::search::BuiltIn;
use crate::search::gumbel::{self, Options, Played, Run, Search};
use crate::sim::{Outcomes, in_parallel};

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

#[pyclass(name = "Gumbel", module = "go9._core", frozen)]
pub struct PyGumbel {
    evaluate: Evaluate,
    options: Options,
    threads: usize,
}

impl PyGumbel {
    /// Searches the games in step, and gives each finished search to `result`.
    fn search<T: Send>(
        &self,
        py: Python<'_>,
        roots: Vec<Root>,
        required: Vec<Move>,
        check: Option<Py<PyAny>>,
        result: impl Fn(&mut Search) -> T + Sync,
    ) -> PyResult<Vec<T>> {
        let has_threads = matches!(self.evaluate, Evaluate::Network(_)) && self.threads > 1;
        let leaves = if has_threads { LEAVES_PER_THREAD * self.threads } else { 1 };
        let options = Options { leaves, ..self.options };
        self.evaluate.run(py, options.history, self.threads, check, |evaluator, interrupt| {
            let start = |Root(game, seed, tree): &Root| {
                let last = tree.as_ref().and_then(|tree| tree.get().swap(None));
                Search::new(&game.history, game.rules, *seed, options, last.as_ref())
                    .requiring(required.clone())
            };
            let mut searches: Vec<Search> = roots.iter().map(start).collect();
            gumbel::run(&mut searches, evaluator, interrupt)?;
            let finish = |(mut search, Root(_, _, tree)): (Search, &Root)| {
                let found = result(&mut search);
                tree.as_ref().and_then(|tree| tree.get().swap(Some(search)));
                found
            };
            Ok(searches.into_iter().zip(&roots).map(finish).collect())
        })
    }
}

#[pymethods]
impl PyGumbel {
    #[new]
    fn new(
        evaluate: Evaluate,
        simulations: u64,
        seconds: Option<f64>,
        history: usize,
        explore: bool,
        threads: usize,
    ) -> Self {
        let options = Options { budget: budget(simulations, seconds), history, leaves: 1, explore };
        Self { evaluate, options, threads }
    }

    /// Each game's move, and a row of policies. `check` is called now and then, and may raise.
    fn choose<'py>(
        &self,
        py: Python<'py>,
        roots: Vec<Root>,
        check: Option<Py<PyAny>>,
    ) -> PyResult<(Vec<u8>, Bound<'py, PyArray2<f32>>)> {
        let choices = self.search(py, roots, Vec::new(), check, Search::choose)?;
        let (moves, policies): (Vec<u8>, Vec<_>) =
            choices.into_iter().map(|(mv, policy)| (mv.byte(), policy)).unzip();
        let policies =
            policies.into_flattened().into_pyarray(py).reshape([moves.len(), Move::COUNT])?;
        Ok((moves, policies))
    }

    fn analyze<'py>(
        &self,
        py: Python<'py>,
        roots: Vec<Root>,
        required: Vec<Move>,
        check: Option<Py<PyAny>>,
    ) -> PyResult<Vec<PyAnalysis<'py>>> {
        let analyses = self.search(py, roots, required, check, Search::analysis)?;
        analyses.into_iter().map(|analysis| py_analysis(py, analysis)).collect()
    }

    /// Plays a game from each start with its seed. Returns their columns, and the bits of their
    /// policies in half precision. A callable gets the leaves of up to `batch_size` games at once.
    fn selfplay<'py>(
        &self,
        py: Python<'py>,
        starts: Vec<(PyGame, u64)>,
        max_moves: usize,
        batch_size: usize,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyArray2<u16>>)> {
        let games: Vec<_> =
            starts.iter().map(|(game, seed)| (&*game.history, game.rules, *seed)).collect();
        let run = Run { games: &games, max_moves, options: self.options };
        let played: Vec<Played> = match &self.evaluate {
            Evaluate::Network(network) => {
                let network = &network.get().0;
                let each = interruptibly(py, |interrupt| {
                    in_parallel(games.len(), self.threads, interrupt, |game, interrupt| {
                        gumbel::selfplay(
                            &run,
                            game..game + 1,
                            1,
                            &mut BuiltIn { network, threads: 1 },
                            interrupt,
                        )
                    })
                })?;
                each.into_iter().flatten().collect()
            }
            callable => {
                callable.run(py, run.options.history, 1, None, |evaluator, interrupt| {
                    gumbel::selfplay(&run, 0..games.len(), batch_size, evaluator, interrupt)
                })?
            }
        };
        let moves = played.iter().map(|game| game.moves.len()).sum();
        let (mut outcomes, mut policies) =
            (Outcomes::default(), Vec::with_capacity(moves * Move::COUNT));
        for (game, (_, rules, _)) in played.into_iter().zip(&games) {
            outcomes.push_counted(&game.moves, &game.end, rules, game.count);
            policies.extend(game.policies.as_flattened().iter().map(|share| share.to_bits()));
        }
        Ok((columns(py, outcomes)?, policies.into_pyarray(py).reshape([moves, Move::COUNT])?))
    }
}
