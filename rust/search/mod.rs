//! Choosing a move: a PUCT tree, under the [`built_in`] kind of network or under any [`Evaluator`].
//!
//! A [`Search`] grows the [`tree`] until its budget is spent. [`choice`] then makes a move of it,
//! and asks [`ending`] whether to pass or to resign.

mod analysis;
mod bias;
mod built_in;
mod choice;
mod effort;
mod ending;
mod evaluator;
mod gumbel;
mod level;
mod node;
mod options;
mod owners;
mod priors;
mod selfplay;
#[cfg(test)]
mod tests;
mod transpositions;
mod tree;

pub use analysis::{Analysis, Candidate};
pub use choice::Choice;
pub use evaluator::{Evaluation, Evaluations, Evaluator, Leaf, Situation};
pub use level::Level;
pub use options::{Budget, Focus, Leaves, Limits, Options, Savings};
pub use selfplay::{NewGame, Pace, Played, SelfPlay, play};

use std::cell::Cell;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::board::{Color, Move, mix};
use crate::game::{History, Rules, Stones};
use crate::judge::Fight;
use crate::random::Rng;
use crate::sim::{Interrupt, Stopped};
use ending::Proof;
use gumbel::Halving;
use node::Estimate;
use transpositions::Transpositions;
use tree::{Reached, Tree};

/// A probability for each move.
pub type Policy = [f32; Move::COUNT];

/// For this many moves, an exploring search varies its play on purpose.
const OPENING_MOVES: usize = 8;
/// A search by the clock stops at this many nodes: about 650 MB.
const MAX_TIMED_NODES: usize = 1_000_000;
/// The simulations for one call that may end at a leaf which is in it already. They steer the next
/// ones elsewhere, as a search of one leaf at a time would be. After that many, any new leaf will do.
const MAX_COLLISIONS: usize = 64;
/// Moves that must be searched share one simulation in this many. The pass near the end gets fewer.
const REQUIRED_EVERY: u64 = 4;
const PASS_EVERY: u64 = 8;
/// Under an effort, a pass gets this many simulations more than an average move.
const BEFORE_A_PASS: u64 = 32;

/// The search for one move.
pub struct Search {
    tree: Tree,
    transpositions: Transpositions,
    options: Options,
    rng: Rng,
    /// The moves of the game so far, and whether it began with a handicap.
    moves: usize,
    has_handicap: bool,
    is_opening: bool,
    /// A fast search only looks for the best move, and its policy is no target.
    is_fast: bool,
    began: Instant,
    /// Under an effort, the simulations that it makes in any case.
    least: u64,
    /// What was thought of the root before this search.
    expected: Estimate,
    /// Those made so far, and whether PUCT or halving has chosen any.
    simulations: u64,
    has_chosen: bool,
    focus: Focus,
    /// Near the end, the moves that [`ending`] must compare.
    probes: Vec<Move>,
    /// And the fights that the solver has read.
    fights: Vec<Fight>,
    /// The last move that [`ending`] chose, with the root's visits at the time.
    ruling: Cell<Option<(u32, Move)>>,
    /// The simulations that each move got for those reasons alone.
    forced: [u32; Move::COUNT],
    halving: Option<Halving>,
    /// The positions before the root, newest first.
    past: Vec<Stones>,
    /// The nodes that await the evaluator, and the positions before each.
    leaves: VecDeque<usize>,
    leaf_pasts: Vec<Stones>,
}

impl Search {
    /// Starts on an unfinished game, with what the `last` search found out about it.
    pub fn new(
        history: &History,
        rules: Rules,
        mut options: Options,
        focus: Focus,
        last: Option<&mut Search>,
    ) -> Search {
        let (moves, start) = (history.moves(), history.start());
        let fast = options.savings.fast_simulations(options.seed, moves);
        options.budget.simulations = fast.unwrap_or(options.budget.simulations);
        // An empty board or a handicap, and no problem that was set up.
        let is_usual = start.stones(Color::White).is_empty() && start.occupied().len() <= 9;
        let mut tree = Tree::new(history, rules, focus.limits, &options);
        let kept = last.and_then(|last| {
            tree.inherit(&mut last.tree).then(|| std::mem::take(&mut last.transpositions))
        });
        let past: Vec<Stones> = history.past().take(options.history - 1).collect();
        let mut search = Search {
            transpositions: kept.unwrap_or_default(),
            options,
            rng: Rng::new(options.seed ^ mix(history.game().key()), moves as u64),
            moves,
            has_handicap: history.has_handicap(),
            is_opening: (history.board().occupied().len() as usize) < OPENING_MOVES
                || (is_usual && moves < OPENING_MOVES),
            is_fast: fast.is_some(),
            began: Instant::now(),
            least: 0,
            expected: Estimate::default(),
            simulations: 0,
            has_chosen: false,
            focus,
            probes: Vec::new(),
            fights: Vec::new(),
            ruling: Cell::new(None),
            forced: [0; Move::COUNT],
            halving: None,
            leaves: VecDeque::new(),
            leaf_pasts: past.clone(),
            past,
            tree,
        };
        if search.tree.root().visits == 0 {
            search.leaves.push_back(0)
        } else {
            search.prepare()
        }
        search
    }

    /// The same, but the `last` search goes on if the focus is to deepen it.
    pub fn after(
        history: &History,
        rules: Rules,
        options: Options,
        focus: Focus,
        last: Option<Search>,
    ) -> Search {
        let is_the_same = |last: &Search| {
            (last.tree.situation(0), last.tree.rules, last.focus.limits)
                == (Situation::of(history), rules, focus.limits)
                && last.tree.superko == *history.superko()
        };
        match last {
            Some(mut last) if focus.deepens && is_the_same(&last) => {
                // To grow later would copy a large tree, while someone waits for this slice to end.
                last.tree.make_room(MAX_TIMED_NODES.min(options.budget.simulations as usize) + 1);
                Search { options, focus, began: Instant::now(), halving: None, ..last }
            }
            mut last => Search::new(history, rules, options, focus, last.as_mut()),
        }
    }

    /// Plans the simulations, once the root has its priors.
    fn prepare(&mut self) {
        self.expected = self.tree.root().mean;
        let Search { tree, rng, options: Options { budget, explore, .. }, .. } = self;
        if !tree.is_learning {
            if tree.proof.is_none() {
                let proof;
                (self.fights, proof) = Proof::read(tree);
                if let Some(proof) = proof {
                    tree.start_again(proof);
                    return self.leaves.push_back(0);
                }
            }
            self.probes = ending::probes(tree);
        } else if *explore && budget.time.is_none() && !self.is_fast {
            self.halving = Some(Halving::new(tree, budget.usual() as usize, rng));
        } else if budget.simulations > 0 || tree.has_a_tie_at_the_top() {
            tree.break_ties(|| rng.fraction());
        }
    }

    fn is_spent(&mut self) -> bool {
        let (budget, done) = (self.options.budget, self.simulations);
        // However small the budget, forced moves do not take all of it.
        if done < self.focus.required.len() as u64 || (!self.has_chosen && budget.simulations > 0) {
            return false;
        }
        let is_late = |time: Duration| {
            let share = self.began.elapsed().div_duration_f32(time);
            !(0.0..1.0).contains(&share)
                || self.tree.nodes().len() > MAX_TIMED_NODES
                || (budget.saves_time && effort::has_had_enough_time(&self.tree, share))
        };
        done >= budget.simulations
            || budget.time.is_some_and(is_late)
            || budget.effort.is_some_and(|effort| self.has_made_its(effort))
    }

    fn has_made_its(&mut self, effort: f32) -> bool {
        if self.halving.is_some() {
            return self.simulations >= self.options.budget.usual();
        }
        let awaits_the_pass = !self.probes.is_empty() && self.tree.branch(Move::PASS).is_none();
        if awaits_the_pass
            || self.simulations < self.least
            || !effort::has_enough_visits(&self.tree, effort)
        {
            return false;
        } else if !self.leaves.is_empty() {
            // It is asked again once these have their evaluations.
            return true;
        }
        // The judge has the last word on a board that is left unfinished, so look again.
        if self.least == 0 && self.would_pass() {
            self.least = BEFORE_A_PASS + effort as u64;
        }
        self.simulations >= self.least
    }

    /// A move that is to be simulated now, whatever PUCT would pick.
    fn forced_move(&mut self) -> Option<Move> {
        let (done, required) = (self.simulations, &self.focus.required);
        let may_end = self.tree.has_untried_end(0);
        let visits =
            |mv| self.tree.branch(mv).map_or(0, |child| child.visits + child.virtual_visits);
        if (done < required.len() as u64 || done % REQUIRED_EVERY == 0)
            && let Some(least) = required.iter().copied().min_by_key(|&mv| visits(mv))
        {
            return Some(least);
        } else if may_end {
            return Some(Move::PASS);
        }
        let is_due = |&mv: &Move| {
            visits(mv) == 0 || (mv == Move::PASS && u64::from(visits(mv)) * PASS_EVERY < done)
        };
        self.probes.iter().copied().filter(|_| done % REQUIRED_EVERY == 1).find(is_due)
    }

    /// Simulates until there are leaves for the evaluator. There are none when the search is done.
    fn gather(&mut self, interrupt: &mut Interrupt) -> Result<bool, Stopped> {
        let Leaves { max, simulations_per_leaf, is_a_stream } = self.options.leaves;
        // Halving has planned a round's moves already, so it loses little by taking them together.
        let wanted = match self.halving {
            Some(_) => max,
            None => (self.simulations as usize / simulations_per_leaf).clamp(1, max),
        };
        let mut collisions = Vec::new();
        while self.leaves.len() < wanted && !self.is_spent() {
            let (forced, may_collide) =
                (self.forced_move(), !is_a_stream && collisions.len() < MAX_COLLISIONS);
            let mv = forced.or_else(|| match &mut self.halving {
                Some(halving) => halving.next(&self.tree),
                None => self.tree.select(0, may_collide),
            });
            let Some(mv) = mv else { break };
            match self.tree.simulate(mv, may_collide) {
                Reached::Nothing => break,
                Reached::Collision(index) => {
                    collisions.push(index);
                    continue;
                }
                Reached::End => interrupt.check()?,
                Reached::Leaf(index) => {
                    if !self.past.is_empty() {
                        self.leaf_pasts.truncate(self.leaves.len() * self.past.len());
                        let past = self.tree.ancestors(index).chain(self.past.iter().copied());
                        self.leaf_pasts.extend(past.take(self.past.len()));
                    }
                    self.leaves.push_back(index);
                }
            }
            self.simulations += 1;
            if forced.is_some() {
                self.forced[mv.index()] += 1;
            } else {
                self.has_chosen = true;
                self.halving.iter_mut().for_each(Halving::advance);
            }
        }
        collisions.into_iter().for_each(|index| self.tree.revert_virtual_visit(index));
        Ok(!self.leaves.is_empty())
    }

    fn leaves(&self) -> impl Iterator<Item = Leaf<'_>> {
        self.leaves.iter().enumerate().map(|(number, &index)| Leaf {
            situation: self.tree.situation(index),
            banned: self.tree.banned_at(index),
            rules: &self.tree.rules,
            past: &self.leaf_pasts[number * self.past.len()..][..self.past.len()],
        })
    }

    /// Takes the evaluation of its oldest leaf.
    fn backup(&mut self, evaluation: Evaluation) {
        let index = self.leaves.pop_front().expect("a leaf awaits it");
        self.tree.expand(index, evaluation);
        if index == 0 {
            self.prepare();
        }
    }

    fn backup_all<'a>(&mut self, rows: &mut impl Iterator<Item = Evaluation<'a>>) {
        rows.take(self.leaves.len()).for_each(|evaluation| self.backup(evaluation));
    }
}

/// The leaves that the searches have gathered, for one call.
fn encode<'a, E: Evaluator>(
    searches: impl Iterator<Item = &'a Search> + Clone,
    evaluator: &E,
) -> E::Batch {
    let rows = searches.clone().map(|search| search.leaves.len()).sum();
    evaluator.encode(rows, searches.flat_map(Search::leaves))
}

/// Runs the searches in step to their ends.
pub fn run_in_step(
    searches: &mut [Search],
    evaluator: &impl Evaluator,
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
        let batch = encode(running.iter().map(|search| &**search), evaluator);
        let evaluations = evaluator.evaluate(batch)?;
        let rows = &mut evaluations.rows_from(0);
        running.iter_mut().for_each(|search| search.backup_all(rows));
    }
}
