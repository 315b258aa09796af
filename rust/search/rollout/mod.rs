//! Monte Carlo tree search with RAVE, learned priors and rollouts.

mod estimate;
mod features;
mod priors;
mod tree;

pub use features::Features;

use std::cmp::Reverse;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use super::ending::{Cleanup, Ownership, decide};
use super::{Analysis, Budget, Candidate, Context, Focus, Policy};
use super::{has_few_stones, is_opening, listed, outcome, representative};
use crate::board::{Bitboard, Color, Move, POINTS, mix};
use crate::game::{Count, Game, History, Rules, Superko};
use crate::judge;
use crate::random::Rng;
use crate::sim::{Interrupt, Stopped, in_parallel};
use tree::{Node, Simulator};

/// The edges that all the trees of a search may hold together: about 320 MB.
const MAX_EDGES: usize = 8_000_000;
/// Near the end, one simulation in this many tries a pass, and another tries a cleanup move.
/// A third goes to the moves that the caller requires.
const PROBE_EVERY: u64 = 5;
/// To explore, so many random moves at the root each get this much more prior.
const NOISY_MOVES: usize = 4;
const NOISE: f32 = 0.06;

/// How the search departs from its best move.
#[derive(Clone, Copy, Default)]
pub struct Exploration {
    /// Disturbs the priors at the root and samples the opening moves.
    pub explore: bool,
    /// The share of opening moves that are any point at all.
    pub random_openings: f32,
}

/// Each thread grows a tree of its own, and their roots are added up.
pub struct Searcher {
    seed: u64,
    threads: usize,
    last: Option<Trees>,
}

/// What a search leaves: a tree and a tally for each thread.
struct Trees {
    game: Game,
    rules: Rules,
    superko: Superko,
    avoided: Bitboard,
    roots: Vec<Node>,
    tallies: Vec<Tally>,
}

/// The areas of all the simulations, added up for the mover.
#[derive(Clone)]
struct Tally {
    points: [i32; POINTS],
    simulations: u64,
    /// The simulations that each move got only because the caller required it.
    forced: [u32; Move::COUNT],
    /// All the simulations, also those that add no areas.
    done: u64,
    /// Near the end, the moves that get simulations of their own.
    cleanup: Option<Bitboard>,
}

impl Tally {
    const NEW: Tally = Tally {
        points: [0; POINTS],
        simulations: 0,
        forced: [0; Move::COUNT],
        done: 0,
        cleanup: None,
    };

    fn add(&mut self, areas: [Bitboard; 2], us: Color) {
        let [mut ours, mut theirs] = [[0; POINTS]; 2];
        areas[us].write_plane(&mut ours);
        areas[!us].write_plane(&mut theirs);
        for ((sum, ours), theirs) in self.points.iter_mut().zip(ours).zip(theirs) {
            *sum += i32::from(ours) - i32::from(theirs);
        }
        self.simulations += 1;
    }

    fn ownership(tallies: &[&Tally]) -> Ownership {
        let simulations: u64 = tallies.iter().map(|tally| tally.simulations).sum();
        let sum =
            |point: usize| tallies.iter().map(|tally| i64::from(tally.points[point])).sum::<i64>();
        Ownership(std::array::from_fn(|point| sum(point) as f32 / simulations.max(1) as f32))
    }
}

impl Searcher {
    pub fn new(seed: u64, threads: usize) -> Searcher {
        Searcher { seed, threads, last: None }
    }

    /// Searches an unfinished game. It plays none of the points that are [`History::repeating`].
    pub fn analyze(
        &mut self,
        history: &History,
        rules: &Rules,
        budget: Budget,
        exploration: Exploration,
        focus: &Focus,
        interrupt: &mut Interrupt,
    ) -> Result<Analysis, Stopped> {
        let deadline = budget.deadline();
        let context = &Context::of(history);
        let (game, superko, threads) = (&context.game, history.superko(), self.threads);
        let (wanted, required) = ((*game, *rules, focus.avoided), &focus.required);
        let kept = self.last.take_if(|last| {
            focus.deepens
                && (last.game, last.rules, last.avoided) == wanted
                && last.superko == *superko
        });
        // A tree that grows on must not get the rollouts that it has had.
        let had = kept.as_ref().map_or(0, |kept| kept.tallies[0].done);
        let seed = self.seed.wrapping_add(had) ^ mix(game.key());
        let mut own_rng = Rng::new(seed, threads as u64);
        let (mut roots, mut tallies) = match kept {
            Some(kept) => (kept.roots, kept.tallies),
            None => {
                let noise = exploration.explore.then_some(&mut own_rng);
                (self.roots(history, rules, focus.avoided, noise), vec![Tally::NEW; threads])
            }
        };
        roots.iter_mut().for_each(|root| root.admit(required));

        let counted = OnceLock::new();
        let count = || *counted.get_or_init(|| judge::count(&game.board, rules));
        let trees: Vec<_> = roots.iter_mut().zip(&mut tallies).map(Mutex::new).collect();
        in_parallel(threads, threads, interrupt, |thread, interrupt| {
            let (root, tally) = &mut *trees[thread].lock().expect("each tree has one job");
            let room = (MAX_EDGES / threads).saturating_sub(root.size());
            let rng = Rng::new(seed, thread as u64);
            let simulator = Simulator { rules, superko, path: Vec::new(), rng, room };
            let simulations = (budget.simulations + (threads - 1 - thread) as u64) / threads as u64;
            grow(
                (root, tally),
                context,
                count,
                simulator,
                required,
                (simulations, deadline),
                interrupt,
            )
        })?;

        let candidates = candidates(&roots, &tallies);
        let ownership = Tally::ownership(&tallies.iter().collect::<Vec<_>>());
        let mv =
            opening_move(history, &candidates, exploration, &mut own_rng).unwrap_or_else(|| {
                decide(game, rules, count, &candidates, &ownership, ownership.is_near_the_end())
            });
        let (mover, ends_the_game) = (game.board.to_play(), mv == Move::PASS && game.passes > 0);
        let (win_rate, margin) = if ends_the_game {
            let margin = count().margin_for(mover, &game.board, rules);
            (outcome(margin), margin)
        } else {
            let Candidate { win_rate, margin, .. } = *representative(&candidates, mv);
            (win_rate.clamp(0.0, 1.0), margin)
        };
        let policy = policy(&candidates, mv);
        let mut candidates = listed(candidates, mv, |mv| line(&roots[0], mv));
        if ends_the_game || candidates[0].visits == 0 {
            (candidates[0].win_rate, candidates[0].margin) = (win_rate, margin);
        }
        let (has_margin, ownership) = (true, ownership.0);
        let analysis =
            Analysis { mover, candidates, policy, win_rate, margin, has_margin, ownership };
        let ((game, rules, avoided), superko) = (wanted, superko.clone());
        self.last = Some(Trees { game, rules, superko, avoided, roots, tallies });
        Ok(analysis)
    }

    /// A root for each thread: what the last search knew of this position, or else a new one.
    fn roots(
        &mut self,
        history: &History,
        rules: &Rules,
        avoided: Bitboard,
        mut noise: Option<&mut Rng>,
    ) -> Vec<Node> {
        let context = &Context::of(history);
        let game = &context.game;
        let mut kept = match self.last.take() {
            Some(last) if last.rules == *rules && history.superko().continues(&last.superko) => {
                last.roots
                    .into_iter()
                    .filter_map(|root| descend(root, last.game, game, 2))
                    .collect()
            }
            _ => Vec::new(),
        };
        kept.resize_with(self.threads, || Node::new(context, history.superko().banned(), 0.5));
        let banned = history.repeating() | avoided;
        for root in &mut kept {
            root.edges.retain(|edge| edge.mv.point().is_none_or(|point| !banned.contains(point)));
            if let Some(rng) = &mut noise {
                for _ in 0..NOISY_MOVES {
                    let index = rng.below(root.edges.len() as u32) as usize;
                    root.edges[index].prior += NOISE;
                }
            }
        }
        kept
    }
}

/// The subtree for `target`, if it lies one to `depth` moves below `node`. The same position gets a
/// new tree, so that its visits do not pile up.
fn descend(node: Node, game: Game, target: &Game, depth: usize) -> Option<Node> {
    node.edges.into_iter().find_map(|edge| {
        let (child, mut game) = (*edge.node?, game);
        game.play_legal(edge.mv);
        if game == *target {
            Some(child)
        } else {
            (depth > 1).then(|| descend(child, game, target, depth - 1))?
        }
    })
}

fn grow(
    (root, tally): (&mut Node, &mut Tally),
    context: &Context,
    count: impl Fn() -> Count,
    mut simulator: Simulator,
    required: &[Move],
    (simulations, deadline): (u64, Option<Instant>),
    interrupt: &mut Interrupt,
) -> Result<(), Stopped> {
    let first = required.len() as u64;
    let resumed = tally.done;
    for done in resumed..simulations.max(first) {
        if done > first.max(resumed) && done % 16 == 0 {
            interrupt.check()?;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        if done >= 8 && done.is_power_of_two() {
            let ownership = Tally::ownership(&[tally]);
            tally.cleanup = ownership
                .is_near_the_end()
                .then(|| Cleanup::new(&context.game.board, &count(), &ownership).all());
        }
        let probe = match (tally.cleanup, done % PROBE_EVERY) {
            (_, turn) if done < first || (first > 0 && turn == 2) => {
                let least = required.iter().min_by_key(|mv| tally.forced[mv.index()]);
                let least = *least.expect("a move is required");
                tally.forced[least.index()] += 1;
                Some(root.select_among(|mv| mv == least))
            }
            (Some(_), 0) => Some(root.select_among(|mv| mv == Move::PASS)),
            (Some(cleanup), 1) if !cleanup.is_empty() => Some(
                root.select_among(|mv| mv.point().is_some_and(|point| cleanup.contains(point))),
            ),
            _ => None,
        };
        let sample =
            root.simulate(probe.unwrap_or_else(|| root.select()), *context, &mut simulator);
        if probe.is_none() {
            tally.add(sample.areas, context.game.board.to_play());
        }
        tally.done += 1;
    }
    Ok(())
}

/// The moves of all the roots together, most visited first.
fn candidates(roots: &[Node], tallies: &[Tally]) -> Vec<Candidate> {
    let merge = |index: usize| {
        let edges = || roots.iter().map(|root| &root.edges[index]);
        let visits: u32 = edges().map(|edge| edge.visits).sum();
        let share = |part: u32| part as f32 / visits.max(1) as f32;
        Candidate {
            mv: roots[0].edges[index].mv,
            visits,
            prior: roots[0].edges[index].prior,
            win_rate: edges().map(|edge| edge.win_rate * share(edge.visits)).sum(),
            margin: edges().map(|edge| edge.margin * share(edge.visits)).sum(),
            line: Vec::new(),
        }
    };
    let mut candidates: Vec<Candidate> = (0..roots[0].edges.len()).map(merge).collect();
    let forced = |mv: Move| tallies.iter().map(|tally| tally.forced[mv.index()]).sum::<u32>();
    candidates
        .sort_by_cached_key(|one| Reverse((one.visits - forced(one.mv), one.prior.to_bits())));
    candidates
}

/// A move that varies the opening, in place of the best one.
fn opening_move(
    history: &History,
    candidates: &[Candidate],
    exploration: Exploration,
    rng: &mut Rng,
) -> Option<Move> {
    let stones = || candidates.iter().filter(|candidate| candidate.mv != Move::PASS);
    // A seed's games depend on this draw.
    rng.next_u64();
    if is_opening(history)
        && exploration.random_openings > 0.0
        && rng.fraction() < exploration.random_openings
    {
        return rng.choose(stones().filter_map(|one| one.mv.point()).collect()).map(Move::from);
    }
    if exploration.explore && has_few_stones(history.board()) {
        let (drawn, mut sum) = (rng.below(stones().map(|candidate| candidate.visits).sum()), 0);
        return stones()
            .find(|candidate| {
                sum += candidate.visits;
                drawn < sum
            })
            .map(|candidate| candidate.mv);
    }
    None
}

/// The share of the visits. A pass is decided by the count, not by its visits.
fn policy(candidates: &[Candidate], chosen: Move) -> Policy {
    let stones = || candidates.iter().filter(|candidate| candidate.mv != Move::PASS);
    let (mut policy, total) = ([0.0; Move::COUNT], stones().map(|one| one.visits).sum::<u32>());
    if chosen == Move::PASS || total == 0 {
        policy[chosen.index()] = 1.0;
    } else {
        stones().for_each(|one| policy[one.mv.index()] = one.visits as f32 / total as f32);
    }
    policy
}

fn line(root: &Node, first: Move) -> Vec<Move> {
    let first_edge = root.edges.iter().find(|edge| edge.mv == first);
    let edges = std::iter::successors(first_edge, |edge| {
        edge.node
            .as_ref()?
            .edges
            .iter()
            .max_by_key(|next| next.visits)
            .filter(|next| next.visits > 0)
    });
    edges.map(|edge| edge.mv).collect()
}
