//! From a finished search to its move, its policy and its analysis.

use std::cmp::Reverse;

use super::improvement::{improved_policy, priors};
use super::node::{Estimate, Node};
use super::passing::by_the_count;
use super::tree::Tree;
use super::{Options, Search};
use crate::board::{Bitboard, Move, Point};
use crate::game::Count;
use crate::math::{exp, ln};
use crate::search::ending::{HOPEFUL, LIKELY, SMALL_GAIN, decide};
use crate::search::{Analysis, Candidate, Policy, listed, representative};

/// A network that is still learning plays any point at all in this share of its opening moves.
const RANDOM_OPENINGS: f32 = 0.25;
/// The built-in network draws its opening moves from its policy at this temperature.
const OPENING_TEMPERATURE: f32 = 1.6;
/// What a unit of utility weighs against the logarithm of the visits, in the choice of a move.
const UTILITY_WEIGHT: f32 = 6.0;
/// A pass with a lower prior is not one that the network thinks of.
const UNLIKELY: f32 = 0.03;

/// What a search plays.
pub struct Choice {
    pub mv: Move,
    /// The target for training.
    pub policy: Policy,
    /// The mover's, with the best play that the search found.
    pub win_rate: f32,
    pub margin: f32,
}

impl Search {
    pub fn choose(&mut self) -> Choice {
        if self.options.budget.simulations > 0 || self.tree.has_ownership() {
            return self.choose_among(&self.candidates());
        }
        // The network's own choice needs no ranking.
        let (untried, Estimate { value, margin }) = (self.tree.untried(), self.expected);
        let (policy, likeliest) = (untried.all(), untried.likeliest().0);
        let mv = self.halving.as_mut().map_or(likeliest, |halving| halving.best(&self.tree));
        Choice { mv: self.vary(mv, &policy), policy, win_rate: 0.5 + 0.5 * value, margin }
    }

    pub fn analysis(&mut self) -> Analysis {
        let candidates = self.candidates();
        let Choice { mv, policy, win_rate, margin } = self.choose_among(&candidates);
        let candidates = listed(candidates, mv, |mv| self.tree.line(mv));
        let (has_margin, ownership) = (self.tree.has_margin, self.tree.ownership().0);
        let mover = self.tree.root().game.board.to_play();
        Analysis { mover, candidates, policy, win_rate, margin, has_margin, ownership }
    }

    /// The root's moves that have a prior or a visit, best first. One without a visit has the figures
    /// of the position.
    fn candidates(&self) -> Vec<Candidate> {
        let (tree, priors) = (&self.tree, priors(&self.tree));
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

    fn choose_among(&mut self, candidates: &[Candidate]) -> Choice {
        // A required move may be one that the search itself would never play.
        let candidates = &candidates[..candidates.partition_point(|one| one.prior > 0.0)];
        let favorite = match &mut self.halving {
            Some(halving) => halving.best(&self.tree),
            None => candidates[0].mv,
        };
        let mv = if self.tree.has_ownership() {
            self.by_the_ownership(candidates)
        } else if self.options.budget.simulations > 0 {
            by_the_count(self, favorite, candidates)
        } else {
            favorite
        };
        // Where the count decides on a pass, the policy follows it.
        let is_counted = self.tree.has_ownership() || mv != favorite;
        let allowed = |other: Move| !is_counted || (other == Move::PASS) == (mv == Move::PASS);
        let only_the_move = || std::array::from_fn(|index| f32::from(index == mv.index()));
        let policy = improved_policy(&self.tree, allowed).unwrap_or_else(only_the_move);
        let ends_the_game = mv == Move::PASS && self.tree.root().game.passes > 0;
        let last = candidates.iter().find(|one| ends_the_game && one.mv == mv && one.visits > 0);
        let Candidate { win_rate, margin, .. } = *last.unwrap_or(representative(candidates, mv));
        Choice { mv: self.vary(mv, &policy), policy, win_rate, margin }
    }

    /// The best move, and near the end the one that finishes the game cleanly.
    fn by_the_ownership(&self, candidates: &[Candidate]) -> Move {
        let (tree, game, best) = (&self.tree, &self.tree.root().game, &candidates[0]);
        let pass = candidates.iter().find(|one| one.mv == Move::PASS).expect("a pass is legal");
        let is_urgent = best.win_rate > (pass.win_rate + SMALL_GAIN.win_rate).max(HOPEFUL);
        let is_compared = pass.visits > 0 && (game.passes > 0 || !self.probes.is_empty());
        if best.mv != Move::PASS && (is_urgent || !is_compared) {
            return best.mv;
        }
        let ownership = tree.ownership();
        let is_late = best.mv == Move::PASS || ownership.is_near_the_end();
        let decide_by =
            |count: Count| decide(game, &tree.rules, || count, candidates, &ownership, is_late);
        // The judge is slow, so it is asked only where the game could end.
        if game.passes == 0 {
            let mv = decide_by(ownership.count(&game.board, &tree.rules));
            // A few simulations can miss what a move is for. One that costs nothing gets the benefit
            // of the doubt where the network would never pass.
            let is_open = best.mv.point().is_some_and(|point| ownership.0[point.index()] > -LIKELY);
            if mv != Move::PASS {
                return mv;
            } else if is_open && pass.prior < UNLIKELY && best.margin >= pass.margin {
                return best.mv;
            }
        }
        decide_by(tree.count())
    }

    /// `mv`, or in the opening another move if the search varies them.
    fn vary(&mut self, mv: Move, policy: &Policy) -> Move {
        let Options { explore, random_openings, .. } = self.options;
        let is_learning = explore && !self.tree.has_ownership();
        let share = random_openings.unwrap_or(if is_learning { RANDOM_OPENINGS } else { 0.0 });
        if !self.is_opening {
            return mv;
        } else if share > 0.0 && self.rng.fraction() < share {
            let priors = priors(&self.tree);
            let points: Bitboard = Point::all().filter(|one| priors[one.index()] > 0.0).collect();
            return self.rng.choose(points).map_or(mv, Move::from);
        } else if !explore || self.halving.is_some() {
            return mv;
        }
        let odds = policy
            .map(|share| if share > 0.0 { exp(ln(share) / OPENING_TEMPERATURE) } else { 0.0 });
        let mut left = self.rng.fraction() * odds.iter().sum::<f32>();
        let drawn = odds.iter().position(|odds| {
            left -= odds;
            left < 0.0
        });
        drawn.and_then(Move::new).unwrap_or(mv)
    }
}
