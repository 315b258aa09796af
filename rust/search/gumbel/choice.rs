//! From a finished search to its move, its policy and its analysis.

use super::Search;
use super::improvement::{improved_policy, priors};
use super::node::Node;
use super::tree::Tree;
use crate::board::{Color, Move};
use crate::game::{Count, History};
use crate::math::{exp, ln};
use crate::search::ending::decide;
use crate::search::{Analysis, Candidate, Policy, listed, representative};

/// A network that is still learning plays any point at all in this share of its opening moves.
const RANDOM_OPENINGS: f32 = 0.25;
/// The built-in network draws its opening moves from its policy at this temperature.
const OPENING_TEMPERATURE: f32 = 1.6;
/// A win rate under which a game is lost, and a difference in win rate that is more than noise.
const HOPELESS: f32 = 0.025;
const CLEARLY_BETTER: f32 = 0.05;
/// What a unit of utility weighs against the logarithm of the visits, in the choice of a move.
const UTILITY_WEIGHT: f32 = 6.0;
/// A pass with a lower prior is not one that the network thinks of.
const UNLIKELY: f32 = 0.03;

/// Whether White has only just begun to answer a handicap.
pub fn opens_a_handicap_game(history: &History) -> bool {
    history.moves() < 8
        && history.start().stones(Color::White).is_empty()
        && history.start().occupied().len() <= 9
}

/// A move's place at the root: the greater the better.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Unsearched { prior: f32 },
    Searched { visits: f32, utility: f32 },
}

impl Rank {
    /// What picks the very best: a move that was found late has had no time to catch up in visits.
    fn merit(&self) -> Option<f32> {
        let &Rank::Searched { visits, utility } = self else { return None };
        Some(ln(visits) + UTILITY_WEIGHT * utility)
    }
}

impl Search {
    /// The move to play, and the target for training.
    pub fn choose(&mut self) -> (Move, Policy) {
        let candidates = self.candidates();
        self.choose_among(&candidates)
    }

    pub fn analysis(&mut self) -> Analysis {
        let candidates = self.candidates();
        let (mv, policy) = self.choose_among(&candidates);
        let ends_the_game = |one: &&Candidate| {
            one.mv == mv
                && self
                    .tree
                    .child(self.tree.root(), mv)
                    .is_some_and(|(_, child)| child.game.is_over())
        };
        let typical =
            candidates.iter().find(ends_the_game).unwrap_or(representative(&candidates, mv));
        let Candidate { win_rate, margin, .. } = *typical;
        let candidates = listed(candidates, mv, |mv| self.tree.line(mv));
        Analysis {
            candidates,
            policy,
            win_rate,
            margin,
            ownership: Node::ownership(self.tree.nodes()).0,
        }
    }

    /// The root's moves that have a prior or a visit, best first. One without a visit has the figures
    /// of the position.
    fn candidates(&self) -> Vec<Candidate> {
        let (tree, root, priors) = (&self.tree, self.tree.root(), priors(&self.tree));
        let (utility, earned) = (tree.utility_at(root), self.earned_visits());
        let mut children = [None; Move::COUNT];
        tree.children(root).for_each(|(_, child)| children[child.mv.index()] = Some(child));
        let ranked = (0..).map_while(Move::new).zip(children).filter_map(|(mv, child)| {
            let prior = priors[mv.index()];
            let (visits, mean) =
                child.map_or((0, self.expected), |child| (child.visits, -child.mean));
            let (win_rate, margin) = ((0.5 + 0.5 * mean.value).clamp(0.0, 1.0), mean.margin);
            let rank = match child.map_or(0.0, &earned) {
                visits if visits >= 1.0 && prior > 0.0 => {
                    Rank::Searched { visits, utility: utility(mean) }
                }
                _ => Rank::Unsearched { prior },
            };
            let candidate = Candidate { mv, visits, prior, win_rate, margin, line: Vec::new() };
            (prior > 0.0 || visits > 0).then_some((rank, candidate))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by(|(a, _), (b, _)| b.partial_cmp(a).expect("no figure is NaN"));
        if tree.keeps_score {
            let merits = ranked.iter().map_while(|(rank, _)| rank.merit()).enumerate();
            let best = merits.reduce(|best, next| if next.1 > best.1 { next } else { best });
            ranked[..=best.map_or(0, |(place, _)| place)].rotate_right(1);
        }
        ranked.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The visits that PUCT alone would have given a child of the root, which forced ones may hide.
    fn earned_visits(&self) -> impl Fn(&Node) -> f32 {
        let root = self.tree.root();
        let (utility, exploration) = (self.tree.utility_at(root), Tree::exploration_at(root));
        let unforced = |child: &Node| child.visits - self.forced[child.mv.index()];
        let chosen =
            self.tree.children(root).map(|(_, child)| child).filter(|child| unforced(child) > 0);
        let bar = chosen.max_by_key(|child| unforced(child)).map_or(f32::MAX, |best| {
            utility(-best.mean) + exploration * best.prior / (1 + best.visits) as f32
        });
        move |child| {
            let earned = exploration * child.prior / (bar - utility(-child.mean)).max(1e-9) - 1.0;
            earned.clamp(unforced(child) as f32, child.visits as f32)
        }
    }

    fn choose_among(&mut self, candidates: &[Candidate]) -> (Move, Policy) {
        // A required move may be one that the search itself would never play.
        let candidates = &candidates[..candidates.partition_point(|one| one.prior > 0.0)];
        let favorite = match &mut self.halving {
            Some(halving) => halving.best(&self.tree),
            None => candidates[0].mv,
        };
        let mv = if self.tree.keeps_score {
            self.by_the_score(candidates)
        } else if self.options.budget.simulations > 0 {
            self.by_the_value(favorite, candidates)
        } else {
            favorite
        };
        // Where the count decides on a pass, the policy follows it.
        let is_counted = self.tree.keeps_score || mv != favorite;
        let allowed = |other: Move| !is_counted || (other == Move::PASS) == (mv == Move::PASS);
        let only_the_move = || std::array::from_fn(|index| f32::from(index == mv.index()));
        let policy = improved_policy(&self.tree, allowed).unwrap_or_else(only_the_move);
        let is_varied = self.options.explore && self.is_opening;
        (if is_varied { self.vary(mv, &policy) } else { mv }, policy)
    }

    /// The best move, and near the end the one that finishes the game cleanly.
    fn by_the_score(&self, candidates: &[Candidate]) -> Move {
        let (tree, game, best) = (&self.tree, &self.tree.root().game, &candidates[0]);
        let pass = candidates.iter().find(|one| one.mv == Move::PASS).expect("a pass is legal");
        let is_urgent = best.win_rate > (pass.win_rate + CLEARLY_BETTER).max(0.1);
        let is_compared = pass.visits > 0 && (game.passes > 0 || !self.probes.is_empty());
        if best.mv != Move::PASS && (is_urgent || !is_compared) {
            return best.mv;
        }
        let ownership = Node::ownership(tree.nodes());
        let is_late = best.mv == Move::PASS || ownership.is_near_the_end();
        let decide_by =
            |count: Count| decide(game, &tree.rules, || count, candidates, &ownership, is_late);
        // The judge is slow, so it is asked only where the game could end.
        if game.passes == 0 {
            let mv = decide_by(ownership.count(&game.board, &tree.rules));
            // A few simulations can miss what a move is for. One that costs nothing gets the benefit
            // of the doubt where the network would never pass.
            let is_open = best.mv.point().is_some_and(|point| ownership.0[point.index()] > -0.5);
            if mv != Move::PASS {
                return mv;
            } else if is_open && pass.prior < UNLIKELY && best.margin >= pass.margin {
                return best.mv;
            }
        }
        decide_by(tree.count())
    }

    /// The search's `favorite`, unless a proof or the count knows better.
    fn by_the_value(&self, favorite: Move, candidates: &[Candidate]) -> Move {
        let (tree, game) = (&self.tree, &self.tree.root().game);
        if let Some(mv) = tree.winning_move() {
            return mv;
        }
        let mut tried =
            candidates.iter().filter(|one| one.visits > 0 && one.mv != Move::PASS).peekable();
        let has_tried = tried.peek().is_some();
        let Some(hopeful) = tried.find(|one| one.win_rate > HOPELESS) else {
            let may_pass = candidates.iter().any(|one| one.mv == Move::PASS);
            return if game.passes > 0 && has_tried && may_pass { Move::PASS } else { favorite };
        };
        let loses = if favorite == Move::PASS {
            tree.count().margin(&game.board, &tree.rules) * f32::from(game.board.to_play().sign())
                < 0.0
        } else {
            tree.child(tree.root(), favorite)
                .is_some_and(|(_, child)| child.is_solved && child.mean.value == 1.0)
        };
        if loses { hopeful.mv } else { favorite }
    }

    /// An opening move for a search that explores, in place of `mv`.
    fn vary(&mut self, mv: Move, policy: &Policy) -> Move {
        if !self.tree.keeps_score && self.rng.fraction() < RANDOM_OPENINGS {
            return self.rng.choose(self.tree.points).map_or(mv, Move::from);
        } else if self.halving.is_some() {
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
