//! The network search: a PUCT tree under any [`Evaluator`], for one game or for many in step.
//!
//! Its target for training is the improved policy of Gumbel AlphaZero (Danihelka et al., 2022), and
//! a network that is still learning explores by that paper's sampling and sequential halving.

mod choice;
mod halving;
mod improvement;
mod node;
mod priors;
mod selfplay;
mod tree;

pub use selfplay::{Played, Run, selfplay};

use std::time::Instant;

use super::ending::Cleanup;
use super::{Budget, Evaluation, Evaluator, Leaf};
use crate::board::{Move, Symmetry, mix};
use crate::game::{History, Rules, Stones};
use crate::random::Rng;
use crate::sim::{Interrupt, Stopped};
use halving::Halving;
use node::{Estimate, Node};
use tree::{Reached, Tree};

/// A search by the clock stops at this many nodes: about 600 MB.
const MAX_TIMED_NODES: usize = 1_000_000;
/// A call of the evaluator takes one leaf for this many nodes, so that it hardly blurs the search.
const NODES_PER_LEAF: usize = 12;
/// Moves that must be searched share one simulation in this many. The pass near the end gets fewer.
const REQUIRED_EVERY: u64 = 4;
const PASS_EVERY: u64 = 16;

#[derive(Clone, Copy)]
pub struct Options {
    pub budget: Budget,
    /// The positions that the evaluator looks at, the leaf's own included.
    pub history: usize,
    /// The most leaves of one tree in one call of the evaluator.
    pub leaves: usize,
    /// Whether it varies its moves on purpose.
    pub explore: bool,
}

/// The search for one move.
pub struct Search {
    tree: Tree,
    options: Options,
    seed: u64,
    rng: Rng,
    is_opening: bool,
    deadline: Option<Instant>,
    /// What was thought of the root before this search.
    expected: Estimate,
    /// Those made so far, and whether PUCT or halving has chosen any.
    simulations: u64,
    has_chosen: bool,
    /// The moves that the caller wants searched.
    required: Vec<Move>,
    /// Near the end, the moves that [`super::ending`] must compare.
    probes: Vec<Move>,
    /// The simulations that each move got for those reasons alone.
    forced: [u32; Move::COUNT],
    halving: Option<Halving>,
    /// The positions before the root, newest first.
    past: Vec<Stones>,
    /// The nodes that await the evaluator, and the positions before each.
    leaves: Vec<usize>,
    leaf_pasts: Vec<Stones>,
}

impl Search {
    /// Starts on an unfinished game, with what the `last` search found out about it.
    pub fn new(
        history: &History,
        rules: Rules,
        seed: u64,
        options: Options,
        last: Option<&Search>,
    ) -> Search {
        let mut tree = Tree::new(history, rules, options.budget.simulations.min(1024) as usize + 1);
        // Only weights that keep a score are known not to change from move to move.
        if let Some(last) = last.filter(|last| last.tree.keeps_score) {
            tree.inherit(&last.tree);
        }
        let past: Vec<Stones> = history.past().take(options.history - 1).collect();
        let mut search = Search {
            options,
            seed,
            rng: Rng::new(seed ^ mix(history.game().key()), history.moves() as u64),
            is_opening: super::is_opening(history.board())
                || choice::opens_a_handicap_game(history),
            deadline: options.budget.time.and_then(|time| Instant::now().checked_add(time)),
            expected: Estimate::default(),
            simulations: 0,
            has_chosen: false,
            required: Vec::new(),
            probes: Vec::new(),
            forced: [0; Move::COUNT],
            halving: None,
            leaves: Vec::new(),
            leaf_pasts: past.clone(),
            past,
            tree,
        };
        if search.tree.root().visits == 0 {
            search.leaves.push(0)
        } else {
            search.prepare()
        }
        search
    }

    /// Gives these legal moves a share of the simulations, and at least one each.
    pub fn requiring(self, required: Vec<Move>) -> Search {
        Search { required, ..self }
    }

    /// Plans the simulations, once the root has its priors.
    fn prepare(&mut self) {
        self.expected = self.tree.root().mean;
        let Search { tree, rng, options: Options { budget, explore, .. }, .. } = self;
        if tree.keeps_score {
            let (board, ownership) = (&tree.root().game.board, Node::ownership(tree.nodes()));
            if ownership.is_near_the_end() {
                let points =
                    Cleanup::new(board, &ownership.count(board, &tree.rules), &ownership).all();
                let (priors, points) = (improvement::priors(tree), points & tree.points);
                self.probes.extend(points.into_iter().map(Move::from));
                self.probes.sort_by(|a, b| priors[b.index()].total_cmp(&priors[a.index()]));
                self.probes.insert(0, Move::PASS);
            }
        } else if *explore && budget.time.is_none() {
            self.halving = Some(Halving::new(tree, budget.simulations as usize, rng));
        } else {
            tree.break_ties(|| rng.fraction());
        }
    }

    fn is_spent(&self) -> bool {
        let is_late =
            |deadline| Instant::now() >= deadline || self.tree.nodes().len() > MAX_TIMED_NODES;
        // However small the budget, forced moves do not take all of it.
        self.simulations >= self.required.len() as u64
            && (self.has_chosen || self.options.budget.simulations == 0)
            && (self.simulations >= self.options.budget.simulations
                || self.deadline.is_some_and(is_late))
    }

    /// A move that is to be simulated now, whatever PUCT would pick.
    fn forced_move(&self) -> Option<Move> {
        let (done, root) = (self.simulations, self.tree.root());
        let visits = |mv: Move| {
            self.tree.child(root, mv).map_or(0, |(_, child)| child.visits + child.in_flight)
        };
        if done < self.required.len() as u64 || done % REQUIRED_EVERY == 0 {
            let least = self.required.iter().copied().min_by_key(|&mv| visits(mv));
            if least.is_some() {
                return least;
            }
        }
        // A pass that would end the game tells the truth, and needs no evaluation.
        if root.game.passes > 0 && root.untried.get(Move::PASS) > 0.0 {
            return Some(Move::PASS);
        }
        let is_due = |&mv: &Move| {
            visits(mv) == 0 || (mv == Move::PASS && u64::from(visits(mv)) * PASS_EVERY < done)
        };
        self.probes.iter().copied().filter(|_| done % REQUIRED_EVERY == 1).find(is_due)
    }

    /// Simulates until there are leaves for the evaluator. There are none when the search is done.
    fn gather(&mut self, interrupt: &mut Interrupt) -> Result<bool, Stopped> {
        let wanted = (self.tree.nodes().len() / NODES_PER_LEAF).clamp(1, self.options.leaves);
        while self.leaves.len() < wanted && !self.is_spent() {
            let forced = self.forced_move();
            let planned =
                forced.or_else(|| self.halving.as_mut().map(|halving| halving.next(&self.tree)));
            let Some(mv) = planned.or_else(|| self.tree.select(self.tree.root())) else { break };
            match self.tree.simulate(mv) {
                Reached::Nothing => break,
                Reached::End => interrupt.check()?,
                Reached::Leaf(index) => {
                    self.leaf_pasts.truncate(self.leaves.len() * self.past.len());
                    let past = self.tree.ancestors(index).chain(self.past.iter().copied());
                    self.leaf_pasts.extend(past.take(self.past.len()));
                    self.leaves.push(index);
                }
            }
            self.simulations += 1;
            self.has_chosen |= forced.is_none();
            self.forced[mv.index()] += u32::from(forced.is_some());
        }
        Ok(!self.leaves.is_empty())
    }

    fn leaves(&self) -> impl Iterator<Item = Leaf<'_>> {
        self.leaves.iter().enumerate().map(|(number, &index)| {
            let context = self.tree.context(index);
            let symmetry = Symmetry::new(mix(self.seed ^ context.game.board.key()) as usize % 8);
            Leaf {
                context,
                rules: &self.tree.rules,
                past: &self.leaf_pasts[number * self.past.len()..][..self.past.len()],
                symmetry: symmetry.expect("there are eight"),
            }
        })
    }

    fn backup<'a>(&mut self, evaluations: &mut impl Iterator<Item = &'a Evaluation>) {
        let is_new = self.tree.root().visits == 0;
        for (index, evaluation) in self.leaves.drain(..).zip(evaluations) {
            self.tree.expand(index, evaluation);
        }
        if is_new {
            self.prepare();
        }
    }
}

/// Evaluates the leaves that the searches have gathered, all in one call.
fn evaluate(searches: &mut [&mut Search], evaluator: &mut dyn Evaluator) -> Result<(), Stopped> {
    let mut leaves = Vec::with_capacity(searches.len());
    searches.iter().for_each(|search| leaves.extend(search.leaves()));
    let evaluations = evaluator.evaluate(&leaves)?;
    let mut evaluations = evaluations.iter();
    searches.iter_mut().for_each(|search| search.backup(&mut evaluations));
    Ok(())
}

/// Runs the searches in step to their ends.
pub fn run(
    searches: &mut [Search],
    evaluator: &mut dyn Evaluator,
    interrupt: &mut Interrupt,
) -> Result<(), Stopped> {
    let mut running: Vec<&mut Search> = searches.iter_mut().collect();
    loop {
        interrupt.check()?;
        for search in std::mem::take(&mut running) {
            if search.gather(interrupt)? {
                running.push(search);
            }
        }
        if running.is_empty() {
            return Ok(());
        }
        evaluate(&mut running, evaluator)?;
    }
}
