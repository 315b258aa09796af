//! From a finished search to its move, and to what that leaves to train on.

use std::cmp::Reverse;

use super::gumbel::improved_policy;
use super::node::{Estimate, Node};
use super::tree::Tree;
use super::{Candidate, Options, Policy, Search};
use crate::board::{Bitboard, Move, Point};
use crate::math::{ln, power};

/// A network that is still learning plays any point at all in this share of its opening moves.
const RANDOM_OPENINGS: f32 = 0.25;
/// Without halving, an exploring search draws its opening moves from its policy at this temperature.
/// It leaves out those under this share of the likeliest: together, the blunders would outweigh it.
const OPENING_TEMPERATURE: f32 = 3.0;
const LEAST_OPENING_SHARE: f32 = 0.001;
/// What a unit of utility weighs against the logarithm of the visits, in the choice of a move.
const UTILITY_WEIGHT: f32 = 6.0;
/// The best move has at most this many times the visits of one whose figures can be trusted.
pub const MAX_VISIT_RATIO: u32 = 8;
/// Under an effort, a policy is a target if it rests on the usual simulations, or on this many.
const ENOUGH_FOR_A_TARGET: u64 = 32;

/// What a search does.
#[expect(clippy::large_enum_variant, reason = "nearly every choice is a move")]
pub enum Choice {
    Resign,
    /// `value` is the mover's, from -1 to 1. Only a full search gives a `target` for training.
    Play {
        mv: Move,
        value: f32,
        target: Option<Policy>,
    },
}

/// The move, and what the search makes of the position, for the mover.
pub struct Decision {
    pub mv: Move,
    pub policy: Policy,
    pub win_rate: f32,
    pub margin: f32,
    /// Whether those are the count, since the game is as good as over.
    pub is_counted: bool,
}

impl Search {
    pub fn choose(&mut self) -> Choice {
        let is_raw = self.options.budget.simulations == 0 && self.options.is_learning;
        let decision = if is_raw { self.raw_decision() } else { self.decide(&self.candidates()) };
        self.choice(&decision)
    }

    pub(super) fn choice(&self, decision: &Decision) -> Choice {
        if self.resigns(decision) {
            return Choice::Resign;
        }
        let &Decision { mv, policy, win_rate, .. } = decision;
        let (budget, visits) = (self.options.budget, u64::from(self.tree.root().visits));
        let is_cut_short =
            budget.effort.is_some() && visits < budget.usual().min(ENOUGH_FOR_A_TARGET);
        let is_searched = !self.is_fast && !is_cut_short;
        Choice::Play { mv, value: 2.0 * win_rate - 1.0, target: is_searched.then_some(policy) }
    }

    /// Whether it would pass if it stopped now.
    pub(super) fn would_pass(&self) -> bool {
        let may = !self.probes.is_empty() || self.tree.branch(Move::PASS).is_some();
        may && {
            let candidates = self.candidates();
            self.stone_or_pass(candidates[0].mv, playable(&candidates)) == Move::PASS
        }
    }

    /// The network's own choice, which needs no ranking.
    fn raw_decision(&mut self) -> Decision {
        let (untried, Estimate { value, margin }) = (self.tree.untried(), self.expected);
        let (policy, likeliest) = (untried.all(), untried.likeliest().0);
        let mv = self.halving.as_mut().map_or(likeliest, |halving| halving.best(&self.tree));
        Decision {
            mv: self.vary(mv, &policy),
            policy,
            win_rate: 0.5 + 0.5 * value,
            margin,
            is_counted: false,
        }
    }

    /// The root's moves that have a prior or a visit, best first. One without a visit has the figures
    /// of the position.
    pub(super) fn candidates(&self) -> Vec<Candidate> {
        let (tree, priors) = (&self.tree, self.tree.priors());
        let (utility, earned) = (tree.utility_at(tree.root()), self.earned_visits());
        let (mut searched, mut others) = (Vec::new(), Vec::with_capacity(Move::COUNT));
        for (mv, prior) in (0..).map_while(Move::new).zip(priors) {
            match tree.branch(mv) {
                Some(child) if prior > 0.0 && earned(child) >= 1.0 => {
                    searched.push((mv, (earned(child), utility(-child.mean))));
                }
                None if prior == 0.0 => {}
                _ => others.push((mv, prior)),
            }
        }
        searched.sort_by(|(_, a), (_, b)| b.partial_cmp(a).expect("no figure is NaN"));
        others.sort_by_key(|(_, prior)| Reverse(prior.to_bits()));
        // A move that was found late has had no time to catch up in visits.
        let merits =
            searched.iter().map(|&(_, (visits, utility))| ln(visits) + UTILITY_WEIGHT * utility);
        let better =
            |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
        if tree.has_margin
            && let Some((best, _)) = merits.enumerate().reduce(better)
        {
            searched[..=best].rotate_right(1);
        }
        let candidate = |mv: Move| {
            let (visits, mean) =
                tree.branch(mv).map_or((0, self.expected), |child| (child.visits, -child.mean));
            let (win_rate, margin) = ((0.5 + 0.5 * mean.value).clamp(0.0, 1.0), mean.margin);
            Candidate { mv, visits, prior: priors[mv.index()], win_rate, margin, line: Vec::new() }
        };
        searched
            .iter()
            .map(|one| one.0)
            .chain(others.iter().map(|one| one.0))
            .map(candidate)
            .collect()
    }

    /// The visits that PUCT alone would have given a child of the root. It may have more that were
    /// forced, or that came to it while a better move awaited the evaluator.
    fn earned_visits(&self) -> impl Fn(&Node) -> f32 {
        let (root, is_batched) = (self.tree.root(), self.tree.is_batched);
        let (utility, exploration) = (self.tree.utility_at(root), Tree::exploration_at(root));
        let unforced = |child: &Node| child.visits - self.forced[child.mv.index()];
        let score = |child: &Node| {
            utility(-child.mean) + exploration * child.prior / (1 + child.visits) as f32
        };
        let chosen =
            self.tree.children(root).map(|(_, child)| child).filter(|child| unforced(child) > 0);
        let bar = if is_batched {
            chosen.map(score).reduce(f32::max)
        } else {
            chosen.max_by_key(|child| unforced(child)).map(score)
        };
        move |child| {
            let gap = bar.unwrap_or(f32::MAX) - utility(-child.mean);
            let least = if is_batched { unforced(child).min(1) } else { unforced(child) };
            (exploration * child.prior / gap.max(1e-9) - 1.0)
                .clamp(least as f32, child.visits as f32)
        }
    }

    pub(super) fn decide(&mut self, candidates: &[Candidate]) -> Decision {
        let candidates = playable(candidates);
        let favorite = match &mut self.halving {
            Some(halving) => halving.best(&self.tree),
            None => candidates[0].mv,
        };
        let mv = self.stone_or_pass(favorite, candidates);
        // Where the count decides on a pass, the policy follows it.
        let is_ruled = !self.options.is_learning || mv != favorite;
        let allowed = |other: Move| !is_ruled || (other == Move::PASS) == (mv == Move::PASS);
        let only_the_move = || std::array::from_fn(|index| f32::from(index == mv.index()));
        let policy = improved_policy(&self.tree, allowed).unwrap_or_else(only_the_move);
        let Candidate { win_rate, margin, .. } = *representative(candidates, mv);
        let pass = candidates.iter().find(|one| one.mv == mv && mv == Move::PASS);
        let count = pass.and_then(|pass| self.final_count(pass));
        let (win_rate, margin) =
            count.map_or((win_rate, margin), |end| (0.5 + 0.5 * end.value, end.margin));
        let mv = match self.options.level {
            Some(level) => level.choose(&self.tree, mv, &policy, &mut self.rng),
            None => self.vary(mv, &policy),
        };
        Decision { mv, policy, win_rate, margin, is_counted: count.is_some() }
    }

    /// `mv`, or another move if the search is to vary them.
    fn vary(&mut self, mv: Move, policy: &Policy) -> Move {
        let Options { explore, is_learning, random_openings, temperature, .. } = self.options;
        let (tree, rng) = (&self.tree, &mut self.rng);
        let usual = if explore && is_learning { RANDOM_OPENINGS } else { 0.0 };
        let share = random_openings.unwrap_or(usual);
        if self.is_opening && share > 0.0 && rng.fraction() < share {
            let priors = tree.priors();
            let points: Bitboard = Point::all().filter(|one| priors[one.index()] > 0.0).collect();
            return rng.choose(points).map_or(mv, Move::from);
        }
        let odds = match temperature {
            // Whether to pass is decided already.
            Some(temperature) if temperature > 0.0 && mv != Move::PASS => {
                let stones = &policy[..Move::PASS.index()];
                let top = stones.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
                stones.iter().map(|share| power(share / top, 1.0 / temperature)).collect()
            }
            None if self.is_opening && explore && self.halving.is_none() => {
                let least = LEAST_OPENING_SHARE * policy.iter().copied().fold(0.0, f32::max);
                let plausible = policy.map(|share| if share > least { share } else { 0.0 });
                plausible.map(|share| power(share, 1.0 / OPENING_TEMPERATURE)).to_vec()
            }
            _ => return mv,
        };
        rng.draw(&odds).and_then(Move::new).unwrap_or(mv)
    }
}

/// A required move may be one that the search itself would never play. Those come last.
fn playable(candidates: &[Candidate]) -> &[Candidate] {
    &candidates[..candidates.partition_point(|one| one.prior > 0.0)]
}

/// The candidate whose figures stand for the position: the `chosen` one, unless it was hardly tried.
fn representative(candidates: &[Candidate], chosen: Move) -> &Candidate {
    let least = if chosen == Move::PASS { 0 } else { candidates[0].visits / MAX_VISIT_RATIO };
    let is_tried = |one: &&Candidate| one.mv == chosen && one.visits > least;
    candidates.iter().find(is_tried).unwrap_or(&candidates[0])
}
