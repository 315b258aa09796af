//! One game's tree: selection by PUCT, expansion and backup.

use std::cell::OnceCell;

use super::node::{Estimate, NONE, Node};
use super::priors::Priors;
use crate::board::{Bitboard, Move};
use crate::game::{Count, Game, History, Rules, Stones, stones_of};
use crate::judge;
use crate::search::{Context, Evaluation, sensible_points};

/// PUCT's constant.
const EXPLORATION: f32 = 1.1;
/// An untried move counts as this much worse than its position, times the root of the tried moves'
/// probability.
const FIRST_PLAY_REDUCTION: f32 = 0.2;
/// With no more legal points than this, the judge is quick.
const FEW_POINTS: u32 = 20;
/// The share of the root's margin around which points count most.
const CENTERING: f32 = 0.75;

/// Where a simulation ended.
pub enum Reached {
    /// At a new node, which awaits [`Tree::expand`].
    Leaf(usize),
    /// At a result that is known, and has been backed up.
    End,
    /// Nowhere: each way on awaits the evaluator.
    Nothing,
}

pub struct Tree {
    /// The root comes first.
    nodes: Vec<Node>,
    pub rules: Rules,
    /// The move before the one that led to the root.
    before_last: Move,
    /// The points that the root may play: none of them brings back an earlier position.
    pub points: Bitboard,
    /// Whether the evaluator gives a margin and ownership.
    pub keeps_score: bool,
    count: OnceCell<Count>,
}

impl Tree {
    /// A tree whose root awaits the evaluator, with room for `nodes`.
    pub fn new(history: &History, rules: Rules, nodes: usize) -> Tree {
        let [last, before_last] = history.recent();
        let mut nodes = Vec::with_capacity(nodes);
        nodes.push(Node::new(history.game(), last, 1.0, NONE, NONE));
        nodes[0].in_flight = 1;
        let points = history.legal_points() - history.repeating();
        Tree { nodes, rules, before_last, points, keeps_score: false, count: OnceCell::new() }
    }

    /// Takes over what an `old` tree knows of the root, if that lies one or two moves into it.
    pub fn inherit(&mut self, old: &Tree) {
        let children = || old.children(old.root());
        let below = children().chain(children().flat_map(|(_, child)| old.children(child)));
        let is_the_root =
            |(_, node): &(usize, &Node)| (node.game, node.mv) == (self.root().game, self.root().mv);
        let Some((_, root)) = below.filter(|_| old.rules == self.rules).find(is_the_root) else {
            return;
        };
        self.keep_score();
        self.nodes[0] = root.moved(NONE, NONE);
        self.nodes[0].visits = 1;
        // Only from the root is a pass counted by the judge, and a repetition forbidden.
        let mut stack = Vec::new();
        for (_, child) in old.children(root) {
            match child.mv.point() {
                Some(point) if self.points.contains(point) => {
                    self.nodes[0].visits += child.visits;
                    stack.push((child, 0));
                }
                _ => _ = self.nodes[0].untried.replace(child.mv, child.prior),
            }
        }
        for point in root.game.board.legal_points() - self.points {
            self.nodes[0].untried.replace(point.into(), 0.0);
        }
        while let Some((node, parent)) = stack.pop() {
            let index = self.nodes.len();
            let next_sibling = std::mem::replace(&mut self.nodes[parent].first_child, index as u32);
            self.nodes.push(node.moved(parent as u32, next_sibling));
            stack.extend(old.children(node).map(|(_, child)| (child, index)));
        }
    }

    /// An evaluator that knows the score has no use for filling an eye.
    fn keep_score(&mut self) {
        self.keeps_score = true;
        self.points &= sensible_points(&self.root().game.board);
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    pub fn children<'a>(
        &'a self,
        node: &Node,
    ) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        let at =
            |index: u32| (index != NONE).then(|| (index as usize, &self.nodes[index as usize]));
        std::iter::successors(at(node.first_child), move |(_, child)| at(child.next_sibling))
    }

    pub fn child<'a>(&'a self, node: &Node, mv: Move) -> Option<(usize, &'a Node)> {
        self.children(node).find(|(_, child)| child.mv == mv)
    }

    /// The judge's count of the root's stones.
    pub fn count(&self) -> Count {
        *self.count.get_or_init(|| judge::count(&self.root().game.board, &self.rules))
    }

    pub fn context(&self, index: usize) -> Context {
        let node = &self.nodes[index];
        let before_last =
            if index == 0 { self.before_last } else { self.nodes[node.parent as usize].mv };
        Context { game: node.game, recent: [node.mv, before_last] }
    }

    /// The positions from a node's parent up to the root.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = Stones> {
        let parent = |&index: &usize| (index != 0).then(|| self.nodes[index].parent as usize);
        std::iter::successors(parent(&index), parent)
            .map(|index| stones_of(&self.nodes[index].game.board))
    }

    /// The utility of an estimate for the side to move at `node`.
    pub fn utility_at(&self, node: &Node) -> impl Fn(Estimate) -> f32 + use<> {
        let sign = node.game.board.to_play().sign() * self.root().game.board.to_play().sign();
        let expected = CENTERING * self.root().mean.margin * f32::from(sign);
        move |estimate| estimate.utility(expected)
    }

    /// What PUCT adds to the utility of a move at `node`, before its prior and its visits.
    pub fn exploration_at(node: &Node) -> f32 {
        EXPLORATION * ((node.visits + node.in_flight) as f32).sqrt()
    }

    /// The move that PUCT picks at `node`, unless each awaits the evaluator.
    pub fn select(&self, node: &Node) -> Option<Move> {
        // A pass that ends the game tells the truth. Judging an open board is too slow to do on the
        // off chance, though.
        if node.game.passes > 0 && node.untried.get(Move::PASS) > 0.0 {
            let is_quick = self.keeps_score || !self.rules.remove_dead;
            if is_quick || node.game.board.legal_points().len() <= FEW_POINTS {
                return Some(Move::PASS);
            }
        }
        let (utility, exploration) = (self.utility_at(node), Tree::exploration_at(node));
        let (mut best, mut highest, mut tried) = (None, f32::NEG_INFINITY, 0.0);
        for (_, child) in self.children(node).filter(|(_, child)| child.visits > 0) {
            tried += child.prior;
            let is_decided = !self.keeps_score && child.is_solved && child.mean.value != 0.0;
            let visits = (1 + child.visits + child.in_flight) as f32;
            let score = if is_decided {
                f32::MIN
            } else {
                utility(-child.mean) + exploration * child.prior / visits
            };
            if score > highest {
                (best, highest) = (Some(child.mv), score);
            }
        }
        let first_play = utility(node.mean) - FIRST_PLAY_REDUCTION * tried.sqrt();
        let is_better = |&mv: &Move| first_play + exploration * node.untried.get(mv) > highest;
        node.untried.likeliest().filter(is_better).or(best)
    }

    /// Walks down from the root by `mv`.
    pub fn simulate(&mut self, mut mv: Move) -> Reached {
        let mut index = 0;
        while let Some((child, node)) = self.child(&self.nodes[index], mv) {
            if node.is_solved {
                self.backup(child, node.mean, 0);
                return Reached::End;
            }
            let Some(next) = self.select(node) else { return Reached::Nothing };
            (index, mv) = (child, next);
        }
        let (leaf, parent) = (self.nodes.len(), &mut self.nodes[index]);
        let mut game = parent.game;
        game.play_legal(mv);
        let prior = parent.untried.replace(mv, 0.0);
        let next_sibling = std::mem::replace(&mut parent.first_child, leaf as u32);
        self.nodes.push(Node::new(game, mv, prior, index as u32, next_sibling));
        if game.is_over() {
            let end = -self.after_passing(index);
            (self.nodes[leaf].mean, self.nodes[leaf].is_solved) = (end, true);
            self.backup(leaf, end, 0);
            return Reached::End;
        }
        let mut above = leaf;
        loop {
            self.nodes[above].in_flight += 1;
            if above == 0 {
                return Reached::Leaf(leaf);
            }
            above = self.nodes[above].parent as usize;
        }
    }

    /// The result if the game ends at a node. Below the root, the evaluator's ownership stands in
    /// for the judge, which is far slower.
    fn after_passing(&self, index: usize) -> Estimate {
        let (Game { board, .. }, rules) = (&self.nodes[index].game, &self.rules);
        let count = if stones_of(board) == stones_of(&self.root().game.board)
            && (index == 0 || !self.keeps_score)
        {
            self.count()
        } else if self.keeps_score {
            Node::ownership(&self.nodes[index..=index]).count(board, rules)
        } else {
            judge::count(board, rules)
        };
        Estimate::of_a_count(
            count.margin(board, rules) * f32::from(board.to_play().sign()),
            self.keeps_score,
        )
    }

    /// Gives a leaf its priors, and backs up its estimate.
    pub fn expand(&mut self, index: usize, Evaluation { logits, value, score }: &Evaluation) {
        if index == 0 && score.is_some() {
            self.keep_score();
        }
        let node = &mut self.nodes[index];
        let points = if index == 0 { self.points } else { node.game.board.legal_points() };
        node.untried = Priors::new(logits, points);
        let mut estimate = Estimate { value: *value, margin: 0.0 };
        if let Some(score) = score {
            estimate.margin = score.margin;
            node.set_ownership(&score.ownership);
            // Whoever may end the game gets at least the count.
            if index != 0 && node.game.passes > 0 {
                let (end, utility) =
                    (self.after_passing(index), self.utility_at(&self.nodes[index]));
                estimate = if utility(end) > utility(estimate) { end } else { estimate };
            }
        }
        self.backup(index, estimate, 1);
    }

    /// Lets the seed decide between the root's moves that are equally likely.
    pub fn break_ties(&mut self, mut noise: impl FnMut() -> f32) {
        let priors = &mut self.nodes[0].untried;
        for mv in self.points.into_iter().map(Move::from).chain([Move::PASS]) {
            priors.replace(mv, priors.get(mv) * (1.0 + 1e-5 * noise()));
        }
    }

    /// Adds an estimate to a node and to those above. `landed` of their leaves were in flight.
    fn backup(&mut self, mut index: usize, mut estimate: Estimate, landed: u32) {
        let mut may_be_solved = false;
        loop {
            if may_be_solved && let Some(value) = self.solution(&self.nodes[index]) {
                (self.nodes[index].mean.value, self.nodes[index].is_solved) = (value, true);
            }
            let node = &mut self.nodes[index];
            (node.visits, node.in_flight) = (node.visits + 1, node.in_flight - landed);
            if node.is_solved {
                estimate = node.mean;
            }
            let weight = 1.0 / node.visits as f32;
            node.mean.value += weight * (estimate.value - node.mean.value);
            node.mean.margin += weight * (estimate.margin - node.mean.margin);
            if index == 0 {
                return;
            }
            // With a score, a larger win may yet be found, and a count by ownership proves nothing.
            may_be_solved = node.is_solved && !self.keeps_score;
            (index, estimate) = (node.parent as usize, -estimate);
        }
    }

    /// A node is solved by one certain win, or once all its moves are.
    fn solution(&self, node: &Node) -> Option<f32> {
        let values =
            || self.children(node).map(|(_, child)| child.is_solved.then_some(-child.mean.value));
        let best = values().flatten().reduce(f32::max)?;
        (best == 1.0
            || (node.untried.likeliest().is_none() && values().all(|value| value.is_some())))
        .then_some(best)
    }

    /// A move that is proven to win: the quickest, since the next search may not see as far.
    pub fn winning_move(&self) -> Option<Move> {
        let wins = self
            .children(self.root())
            .filter(|(_, child)| child.is_solved && child.mean.value == -1.0 && child.prior > 0.0);
        wins.min_by_key(|(_, child)| self.moves_left(child)).map(|(_, child)| child.mv)
    }

    /// How long a solved game lasts if the winner hurries and the loser delays.
    fn moves_left(&self, node: &Node) -> u32 {
        let best =
            self.children(node).filter(|(_, child)| child.is_solved && child.mean == -node.mean);
        let lengths = best.map(|(_, child)| 1 + self.moves_left(child));
        if node.mean.value > 0.0 { lengths.min() } else { lengths.max() }.unwrap_or(0)
    }

    /// `mv`, and the most visited answers after it.
    pub fn line(&self, mv: Move) -> Vec<Move> {
        let nodes = std::iter::successors(self.child(self.root(), mv), |(_, node)| {
            self.children(node)
                .filter(|(_, child)| child.visits > 0)
                .max_by_key(|(_, child)| child.visits)
        });
        std::iter::once(mv).chain(nodes.skip(1).map(|(_, node)| node.mv)).collect()
    }
}
