//! One game's tree: selection by PUCT, and expansion.

mod backup;
mod reuse;

use std::cell::OnceCell;

use super::bias::Bias;
use super::ending::{Proof, sensible_points};
use super::node::{Estimate, NONE, Node};
use super::owners::{Owners, Ownership};
use super::priors::Priors;
use super::{Evaluation, Level, Limits, Options, Policy, Situation};
use crate::board::{Bitboard, Board, Move, POINTS};
use crate::game::{Count, History, Rules, State, Stones, Superko, stones_of};
use crate::judge::{self, Fight};

/// PUCT's constant.
const EXPLORATION: f32 = 1.1;
/// An untried move counts as this much worse than its position, times the root of the tried moves'
/// probability.
const FIRST_PLAY_REDUCTION: f32 = 0.2;
/// The share of the root's margin around which points count most.
const CENTERING: f32 = 0.75;
/// Priors that differ by less than this share are equal.
const TIE: f32 = 1e-5;

/// Where a simulation ended.
pub enum Reached {
    /// At a new node, which awaits [`Tree::expand`].
    Leaf(usize),
    /// At a result that is known, and has been backed up.
    End,
    /// At a node that awaits the evaluator already. It counts as a virtual visit until [`Tree::revert_virtual_visit`].
    Collision(usize),
    /// Nowhere: each way on awaits the evaluator.
    Nothing,
}

pub struct Tree {
    /// The root comes first.
    nodes: Vec<Node>,
    /// For each evaluation, the moves of its node that have no child yet.
    untried: Vec<Priors>,
    /// If the evaluator gives ownership.
    owners: Option<Box<Owners>>,
    /// Whether the evaluator gives a margin.
    pub has_margin: bool,
    /// As in [`Options`]. Only a trained evaluator is believed on who owns what.
    pub is_learning: bool,
    /// Whether it serves a level that errs on purpose.
    pub is_careless: bool,
    /// The simulations that the search expects to make.
    pub usual_simulations: u64,
    /// Whether several of its leaves may await the evaluator at once.
    pub is_batched: bool,
    /// The root's child for each move. It has too many to look for one among its siblings.
    branches: [u32; Move::COUNT],
    pub rules: Rules,
    /// With the root as its present position.
    pub superko: Superko,
    /// The move before the one that led to the root.
    before_last: Move,
    /// The points that the root may play: none of them is [`History::repeating`].
    pub points: Bitboard,
    pub limits: Limits,
    /// Whether some point is banned for now. A pass may end the game before the ban is lifted, so
    /// then even a stone in an eye has a use.
    pub awaits_a_ko: bool,
    /// What corrects each evaluation.
    pub proof: Option<Box<Proof>>,
    /// The judge's dead stones at the root, and the fights that it has read.
    verdict: OnceCell<(Bitboard, Vec<Fight>)>,
    bias: Bias,
}

impl Tree {
    /// A tree whose root awaits the evaluator.
    pub fn new(history: &History, rules: Rules, limits: Limits, options: &Options) -> Tree {
        let nodes = (2 * options.budget.usual()).min(1024) as usize + 1;
        let [last, before_last] = history.recent();
        let (mut nodes, untried) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        let allowed = history.legal_points() & limits.first;
        let banned = history.repeating() | history.board().ko_ban();
        let mut points = allowed - banned;
        if !options.is_learning && banned.is_empty() {
            points &= sensible_points(history.board());
        }
        if points.is_empty() && !limits.may_pass {
            points = allowed;
        }
        nodes.push(Node { virtual_visits: 1, ..Node::new(history.game(), last, 1.0) });
        Tree {
            nodes,
            untried,
            owners: None,
            has_margin: false,
            is_learning: options.is_learning,
            is_careless: options.level.is_some_and(Level::has_instinct),
            usual_simulations: options.budget.usual(),
            is_batched: options.leaves.max > 1,
            branches: [NONE; Move::COUNT],
            rules,
            superko: history.superko().clone(),
            before_last,
            points,
            awaits_a_ko: !banned.is_empty(),
            limits,
            proof: None,
            verdict: OnceCell::new(),
            bias: Bias::default(),
        }
    }

    /// For this many `nodes` in all. The room takes no memory until it is used.
    pub fn make_room(&mut self, nodes: usize) {
        self.nodes.reserve_exact(nodes.saturating_sub(self.nodes.len()));
        self.untried.reserve_exact(nodes.saturating_sub(self.untried.len()));
        if let Some(owners) = &mut self.owners {
            owners.make_room(nodes);
        }
    }

    /// Makes a node the first child of `parent`, and returns its index.
    #[inline]
    fn attach(&mut self, node: Node, parent: usize) -> usize {
        let index = self.nodes.len();
        let next_sibling = std::mem::replace(&mut self.nodes[parent].first_child, index as u32);
        if parent == 0 {
            self.branches[node.mv.index()] = index as u32;
        }
        self.nodes.push(Node { parent: parent as u32, next_sibling, ..node });
        index
    }

    pub fn has_ownership(&self) -> bool {
        self.owners.is_some()
    }

    /// The mean of what the evaluator said, for the root's player. All 0 if it gives none.
    pub fn ownership(&self) -> Ownership {
        self.owners.as_ref().map_or(Ownership([0.0; POINTS]), |owners| owners.mean())
    }

    /// The root's moves that have no child yet, once it has been evaluated.
    pub fn untried(&self) -> &Priors {
        &self.untried[0]
    }

    /// The highest prior among them.
    pub fn likeliest_prior(&self) -> f32 {
        let root = self.root();
        root.likeliest.map_or_else(|| self.untried().likeliest().1, |_| root.likeliest_prior)
    }

    /// The probability of each move at the root.
    pub fn priors(&self) -> Policy {
        let mut priors = self.untried().all();
        self.children(self.root()).for_each(|(_, child)| priors[child.mv.index()] = child.prior);
        priors
    }

    /// [`Tree::untried`] for any node that has been evaluated.
    fn untried_at(&mut self, index: usize) -> &mut Priors {
        let evaluation = self.nodes[index].evaluation as usize;
        if !std::mem::replace(&mut self.nodes[index].has_priors, true) {
            let legal = self.nodes[index].game.board.legal_points() - self.banned_at(index);
            self.untried[evaluation].normalize(legal & self.limits.later, true);
        }
        &mut self.untried[evaluation]
    }

    /// The likeliest of those moves, and its prior.
    fn likeliest_at(&mut self, index: usize) -> Option<(Move, f32)> {
        if self.nodes[index].likeliest.is_none() {
            let (mv, prior) = self.untried_at(index).likeliest();
            (self.nodes[index].likeliest, self.nodes[index].likeliest_prior) = (Some(mv), prior);
        }
        let Node { likeliest, likeliest_prior: prior, .. } = self.nodes[index];
        likeliest.filter(|_| prior > 0.0).map(|mv| (mv, prior))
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

    /// The root's child for a move.
    pub fn branch(&self, mv: Move) -> Option<&Node> {
        self.child(0, mv).map(|index| &self.nodes[index])
    }

    fn child(&self, parent: usize, mv: Move) -> Option<usize> {
        if parent == 0 {
            return Some(self.branches[mv.index()]).filter(|&one| one != NONE).map(|one| one as _);
        }
        self.children(&self.nodes[parent]).find(|(_, child)| child.mv == mv).map(|(index, _)| index)
    }

    /// The root's stones that the judge takes for dead, whether or not the rules remove them.
    pub fn dead(&self) -> Bitboard {
        self.verdict().0
    }

    pub fn verdict(&self) -> &(Bitboard, Vec<Fight>) {
        self.verdict.get_or_init(|| {
            let mut fights = Vec::new();
            (judge::dead_stones_and_fights(&self.root().game.board, &mut fights), fights)
        })
    }

    /// The result if the game ends at the root.
    pub fn count(&self) -> Count {
        self.count_with(&self.root().game.board, || self.dead())
    }

    fn count_with(&self, board: &Board, dead: impl FnOnce() -> Bitboard) -> Count {
        let dead = if self.rules.remove_dead { dead() } else { Bitboard::EMPTY };
        judge::count_with(board, &self.rules, dead)
    }

    fn has_the_stones_of(&self, node: &Node) -> bool {
        stones_of(&node.game.board) == stones_of(&self.root().game.board)
    }

    /// Whether both sides are held to a part of a board that is unfinished elsewhere. Two passes
    /// then end only that fight.
    pub fn is_a_corner(&self) -> bool {
        let root = self.root();
        self.limits.later != Bitboard::FULL && !self.ownership().is_near_the_end(&root.game.board)
    }

    /// Forgets all that the evaluator has said, to hear it again under a `proof`.
    pub fn start_again(&mut self, proof: Proof) {
        self.nodes =
            vec![Node { virtual_visits: 1, ..Node::new(self.root().game, self.root().mv, 1.0) }];
        self.untried.clear();
        self.bias = Bias::default();
        (self.branches, self.proof) = ([NONE; Move::COUNT], Some(Box::new(proof)));
    }

    pub fn situation(&self, index: usize) -> Situation {
        let node = &self.nodes[index];
        let before_last =
            if index == 0 { self.before_last } else { self.nodes[node.parent as usize].mv };
        Situation { game: node.game, recent: [node.mv, before_last] }
    }

    /// The positions from a node's parent up to the root.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = Stones> {
        self.boards_above(index).map(stones_of)
    }

    fn boards_above(&self, index: usize) -> impl Iterator<Item = &Board> {
        let parent = |&index: &usize| (index != 0).then(|| self.nodes[index].parent as usize);
        std::iter::successors(parent(&index), parent).map(|index| &self.nodes[index].game.board)
    }

    /// The points that superko forbids at a node.
    #[inline]
    pub fn banned_at(&self, index: usize) -> Bitboard {
        self.superko.banned_at(&self.nodes[index].game.board, self.boards_above(index))
    }

    /// 1 where the root's player is to move, and otherwise -1.
    fn sign_at(&self, node: &Node) -> i8 {
        node.game.board.to_play().sign() * self.root().game.board.to_play().sign()
    }

    /// The utility of an estimate for the side to move at `node`.
    pub fn utility_at(&self, node: &Node) -> impl Fn(Estimate) -> f32 + use<> {
        let expected = CENTERING * self.root().mean.margin * f32::from(self.sign_at(node));
        move |estimate| estimate.utility(expected)
    }

    /// What PUCT adds to the utility of a move at `node`, before its prior and its visits.
    pub fn exploration_at(node: &Node) -> f32 {
        EXPLORATION * ((node.visits + node.virtual_visits) as f32).sqrt()
    }

    /// Whether a pass would end the game at a node, and has not been tried. It goes before any
    /// other move there: it tells the truth, and needs no evaluation.
    pub fn has_untried_end(&mut self, index: usize) -> bool {
        self.nodes[index].game.passes > 0 && self.untried_at(index).get(Move::PASS) > 0.0
    }

    /// The move that PUCT picks at a node. Unless it `may_collide`, that is none whose child awaits
    /// the evaluator.
    pub fn select(&mut self, index: usize, may_collide: bool) -> Option<Move> {
        let unvisited = self.likeliest_at(index);
        let node = &self.nodes[index];
        let (utility, exploration) = (self.utility_at(node), Tree::exploration_at(node));
        let (mut best, mut highest, mut tried) = (None, f32::NEG_INFINITY, 0.0);
        // The count decides on a pass that ends the game, and on any at the root. So there the best
        // stone must be found, however likely the network finds the pass.
        let is_counted = !self.is_learning && (index == 0 || node.game.passes > 0);
        let pass =
            is_counted.then(|| self.child(index, Move::PASS)).flatten().map(|at| &self.nodes[at]);
        let of_stones = pass.map_or(1.0, |pass| (2.0 - 2.0 * pass.prior).clamp(1e-3, 1.0));
        let (for_a_pass, exploration) = (exploration, exploration / of_stones);
        for (_, child) in self.children(node) {
            let visits = (1 + child.visits + child.virtual_visits) as f32;
            tried += child.prior;
            let is_decided = !self.has_margin && child.is_solved && child.mean.value != 0.0;
            let score = match child.visits {
                0 if !may_collide => continue,
                // Until the evaluator answers, the move is taken to be as good as its position.
                0 => utility(node.mean) + exploration * child.prior / visits,
                _ if is_decided => f32::MIN,
                _ if child.mv != Move::PASS || pass.is_none() => {
                    utility(-child.mean) + exploration * child.prior / visits
                }
                _ if index == 0 && (child.is_solved || 2 * child.visits > node.visits) => f32::MIN,
                _ if child.is_solved => utility(-child.mean),
                _ => utility(-child.mean) + for_a_pass * child.prior / visits,
            };
            if score > highest {
                (best, highest) = (Some(child.mv), score);
            }
        }
        let first_play = utility(node.mean) - FIRST_PLAY_REDUCTION * tried.sqrt();
        let better = unvisited.filter(|(_, prior)| first_play + exploration * prior > highest);
        better.map(|(mv, _)| mv).or(best)
    }

    /// Walks down from the root by `mv`.
    pub fn simulate(&mut self, mut mv: Move, may_collide: bool) -> Reached {
        let mut index = 0;
        while let Some(child) = self.child(index, mv) {
            let Node { is_solved, mean, visits, .. } = self.nodes[child];
            if is_solved {
                let (last, sign) = (self.nodes[index].evaluation, self.sign_at(&self.nodes[index]));
                self.owners.iter_mut().for_each(|owners| owners.count_again(last as usize, sign));
                self.backup(child, mean, 0);
                return Reached::End;
            } else if visits == 0 && may_collide {
                self.along_the_path(child, |node| node.virtual_visits += 1);
                return Reached::Collision(child);
            } else if visits == 0 {
                return Reached::Nothing;
            }
            let end = self.has_untried_end(child).then_some(Move::PASS);
            let Some(next) = end.or_else(|| self.select(child, may_collide)) else {
                return Reached::Nothing;
            };
            (index, mv) = (child, next);
        }
        let (mut game, prior) = (self.nodes[index].game, self.untried_at(index).replace(mv, 0.0));
        self.nodes[index].likeliest = None;
        game.play_legal(mv);
        let leaf = self.attach(Node::new(game, mv, prior), index);
        if game.is_over() {
            let end = -self.after_passing(index);
            (self.nodes[leaf].mean, self.nodes[leaf].is_solved) = (end, true);
            self.backup(leaf, end, 0);
            return Reached::End;
        }
        self.along_the_path(leaf, |node| node.virtual_visits += 1);
        Reached::Leaf(leaf)
    }

    /// Takes back a simulation that ended in a collision.
    pub fn revert_virtual_visit(&mut self, index: usize) {
        self.along_the_path(index, |node| node.virtual_visits -= 1);
    }

    /// Changes a node and those above it.
    fn along_the_path(&mut self, mut index: usize, change: impl Fn(&mut Node)) {
        while index != 0 {
            change(&mut self.nodes[index]);
            index = self.nodes[index].parent as usize;
        }
        change(&mut self.nodes[0]);
    }

    /// The result if the game ends at a node. The judge is slow, and counts only the root's stones.
    /// Elsewhere the evaluator's ownership, or else the judge's first glance, says which are dead.
    fn after_passing(&self, index: usize) -> Estimate {
        let node @ Node { game: State { board, .. }, .. } = &self.nodes[index];
        if index != 0 && self.is_a_corner() {
            // Either side may be the first to play elsewhere.
            let (own, other) = (node.mean, -self.nodes[node.parent as usize].mean);
            let [value, margin] = [own.value + other.value, own.margin + other.margin];
            return Estimate { value: value / 2.0, margin: margin / 2.0 };
        }
        let count = self.count_with(board, || match &self.owners {
            _ if self.has_the_stones_of(node) => self.dead(),
            Some(owners) if !self.is_learning => owners.of(node.evaluation as usize).dead(board),
            _ => judge::at_a_glance(board),
        });
        Estimate::of_a_count(count.margin_for(board.to_play(), board, &self.rules), self.has_margin)
    }

    /// Gives a leaf its evaluation, and backs up its estimate.
    pub fn expand(&mut self, index: usize, evaluation: Evaluation) {
        let Evaluation { logits, value, margin, ownership } = evaluation;
        self.nodes[index].evaluation = self.untried.len() as u32;
        self.untried.push(Priors::new(logits));
        if index == 0 {
            self.has_margin = margin.is_some();
            self.owners = ownership.map(|_| Box::new(Owners::NONE));
            self.untried[0].normalize(self.points, self.limits.may_pass);
            self.nodes[0].has_priors = true;
        }
        let margin = margin.filter(|_| self.has_margin).unwrap_or(0.0);
        let mut estimate = Estimate { value, margin };
        let sign = self.sign_at(&self.nodes[index]);
        if let Some(owners) = &mut self.owners {
            let mut ownership = ownership.copied().unwrap_or([0.0; POINTS]);
            if let Some(proof) = &self.proof {
                proof.correct(&self.nodes[index].game.board, &mut estimate, &mut ownership);
            }
            owners.push(&ownership, sign);
        }
        // Whoever may end the game gets at least the count.
        if self.has_margin && index != 0 && self.has_untried_end(index) && !self.is_a_corner() {
            let (end, utility) = (self.after_passing(index), self.utility_at(&self.nodes[index]));
            estimate = if utility(end) > utility(estimate) { end } else { estimate };
        }
        let node = &mut self.nodes[index];
        node.own = estimate;
        if !self.is_learning {
            node.bucket = Bias::bucket_of(node);
        }
        self.backup(index, estimate, 1);
    }

    /// Lets the seed decide between the root's moves that are equally likely.
    pub fn break_ties(&mut self, mut noise: impl FnMut() -> f32) {
        let priors = &mut self.untried[0];
        for mv in self.points.into_iter().map(Move::from).chain([Move::PASS]) {
            priors.replace(mv, priors.get(mv) * (1.0 + TIE * noise()));
        }
    }

    /// Whether the root's likeliest move is one of several that are equally likely.
    pub fn has_a_tie_at_the_top(&self) -> bool {
        let bar = self.untried().likeliest().1 * (1.0 - TIE);
        self.untried().all().iter().filter(|&&prior| prior >= bar).count() > 1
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
        let nodes = std::iter::successors(self.branch(mv), |node| {
            let children = self.children(node).map(|(_, child)| child);
            children.filter(|child| child.visits > 0).max_by_key(|child| child.visits)
        });
        std::iter::once(mv).chain(nodes.skip(1).map(|node| node.mv)).collect()
    }
}
