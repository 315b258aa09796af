//! One game's tree. Every value is for the side to move at its node, from -1 to 1.

use super::Analysis;
use crate::board::{Bitboard, Board, Move, POINTS};
use crate::game::{Game, History, Rules, Stones, stones_of};
use crate::judge;
use crate::math::exp;
use crate::search::{Context, Evaluation, Leaf, outcome};

// The best Q-value of a node adds (VISIT_OFFSET + its most visits) * SCALE to a logit, and the
// worst nothing.
const VISIT_OFFSET: f32 = 50.0;
const SCALE: f32 = 0.1;
/// With no more moves than this, a game is nearly over.
const FEW_MOVES: u8 = 20;
/// The moves, padded to whole vectors.
const PADDED: usize = 88;
/// The root is no node's child or sibling.
const NONE: u32 = 0;

struct Node {
    game: Game,
    mv: Move,
    /// The probability of `mv` at the parent.
    prior: f32,
    parent: u32,
    first_child: u32,
    next_sibling: u32,
    visits: u32,
    /// The network's value, and the mean of all the values below.
    own_value: f32,
    mean: f32,
    /// Whether `mean` is the game's true outcome.
    is_solved: bool,
    /// The moves that have no child yet, and their probabilities. Other entries are zero.
    untried: u8,
    priors: [f32; PADDED],
}

/// How a node's Q-values add to its logits.
struct CompletedQ {
    /// The value that stands in for the moves that have no child.
    untried: f32,
    lowest: f32,
    factor: f32,
}

impl CompletedQ {
    fn sigma(&self, value: f32) -> f32 {
        (value - self.lowest) * self.factor
    }
}

pub struct Tree {
    nodes: Vec<Node>,
    rules: Rules,
    /// The `history - 1` positions before the root, newest first.
    past: Vec<Stones>,
    /// The same for the newest node.
    leaf_past: Vec<Stones>,
    /// The move before the one that led to the root.
    before_last: Move,
    repeating: Bitboard,
}

impl Node {
    fn new(game: Game, mv: Move, prior: f32, parent: u32, next_sibling: u32) -> Node {
        let (visits, own_value, mean, priors) = (0, 0.0, 0.0, [0.0; PADDED]);
        Node {
            game,
            mv,
            prior,
            parent,
            first_child: NONE,
            next_sibling,
            visits,
            own_value,
            mean,
            is_solved: false,
            untried: 0,
            priors,
        }
    }
}

impl Tree {
    pub fn new(history: &History, rules: Rules, depth: usize, simulations: u32) -> Tree {
        let mut nodes = Vec::with_capacity(simulations.min(1024) as usize + 1);
        nodes.push(Node::new(history.game(), history.recent()[0], 1.0, NONE, NONE));
        Tree {
            nodes,
            rules,
            before_last: history.recent()[1],
            past: history.past().take(depth - 1).collect(),
            leaf_past: Vec::new(),
            repeating: history.repeating(),
        }
    }

    pub fn board(&self) -> &Board {
        &self.nodes[0].game.board
    }

    pub fn follows_a_pass(&self) -> bool {
        self.nodes[0].game.passes > 0
    }

    pub fn root_points(&self) -> Bitboard {
        self.board().legal_points() - self.repeating
    }

    /// The root's moves that have no child yet, with their probabilities.
    pub fn root_priors(&self) -> impl Iterator<Item = (Move, f32)> {
        let moves = self.root_points().into_iter().map(Move::from).chain([Move::PASS]);
        moves.map(|mv| (mv, self.nodes[0].priors[mv.index()])).filter(|&(_, prior)| prior > 0.0)
    }

    pub fn has_leaf(&self) -> bool {
        self.newest().visits == 0
    }

    fn newest(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }

    fn children(&self, node: &Node) -> impl Iterator<Item = (u32, &Node)> + use<'_> {
        let at = |index: u32| (index != NONE).then(|| (index, &self.nodes[index as usize]));
        std::iter::successors(at(node.first_child), move |(_, child)| at(child.next_sibling))
    }

    pub fn leaf(&mut self) -> Leaf<'_> {
        let Tree { nodes, past, leaf_past, .. } = self;
        let parent = |&index: &usize| (index != 0).then(|| nodes[index].parent as usize);
        let ancestors = std::iter::successors(parent(&(nodes.len() - 1)), parent);
        let earlier = ancestors.map(|index| stones_of(&nodes[index].game.board));
        leaf_past.clear();
        leaf_past.extend(earlier.chain(past.iter().copied()).take(past.len()));
        let before_last =
            parent(&(nodes.len() - 1)).map_or(self.before_last, |index| nodes[index].mv);
        let context = Context { game: self.newest().game, recent: [self.newest().mv, before_last] };
        Leaf { context, rules: &self.rules, past: &self.leaf_past }
    }

    /// Gives the newest node its priors and its value.
    pub fn expand(&mut self, &Evaluation { ref logits, value }: &Evaluation) {
        let index = self.nodes.len() - 1;
        let points =
            if index == 0 { self.root_points() } else { self.newest().game.board.legal_points() };
        let (mut is_legal, mut priors) = ([0; PADDED], [0.0; PADDED]);
        points.write_plane(is_legal.first_chunk_mut().expect("the points come first"));
        is_legal[POINTS] = 1;
        priors[..Move::COUNT].copy_from_slice(logits);
        for (logit, legal) in priors.iter_mut().zip(is_legal) {
            *logit = if legal == 0 || *logit < -1e30 { -1e30 } else { *logit };
        }
        let highest = reduce(&priors, larger);
        for (logit, legal) in priors.iter_mut().zip(is_legal) {
            *logit = exp(*logit - highest) * f32::from(legal);
        }
        let scale = 1.0 / reduce(&priors, |a, b| a + b);
        let node = &mut self.nodes[index];
        (node.priors, node.untried) = (priors.map(|odds| odds * scale), points.len() as u8 + 1);
        node.own_value = value;
        self.backup(index, value);
    }

    /// Walks down from the root by `mv`, to a new node or to a solved one.
    pub fn simulate(&mut self, mut mv: Move) {
        let mut index = 0;
        loop {
            let Some((child, node)) =
                self.children(&self.nodes[index]).find(|(_, child)| child.mv == mv)
            else {
                return self.add_child(index, mv);
            };
            index = child as usize;
            if node.is_solved {
                return self.backup(index, node.mean);
            }
            mv = self.select(node);
        }
    }

    fn add_child(&mut self, parent: usize, mv: Move) {
        let index = self.nodes.len();
        let above = &mut self.nodes[parent];
        let mut game = above.game;
        game.play_legal(mv);
        let prior = std::mem::take(&mut above.priors[mv.index()]);
        let mut node = Node::new(game, mv, prior, parent as u32, above.first_child);
        (above.first_child, above.untried) = (index as u32, above.untried - 1);
        if game.is_over() {
            let margin = judge::count(&game.board, &self.rules).margin(&game.board, &self.rules);
            let value = 2.0 * outcome(margin * f32::from(game.board.to_play().sign())) - 1.0;
            (node.mean, node.is_solved) = (value, true);
        }
        self.nodes.push(node);
        if game.is_over() {
            self.backup(index, self.newest().mean);
        }
    }

    fn backup(&mut self, mut index: usize, mut value: f32) {
        let mut may_be_solved = false;
        loop {
            if may_be_solved && let Some(solution) = self.solution(&self.nodes[index]) {
                (self.nodes[index].mean, self.nodes[index].is_solved) = (solution, true);
            }
            let node = &mut self.nodes[index];
            node.visits += 1;
            if node.is_solved {
                value = node.mean;
            }
            node.mean += (value - node.mean) / node.visits as f32;
            if index == 0 {
                return;
            }
            (index, value, may_be_solved) = (node.parent as usize, -value, node.is_solved);
        }
    }

    /// A node is solved by one certain win, or once all its moves are.
    fn solution(&self, node: &Node) -> Option<f32> {
        let values =
            || self.children(node).map(|(_, child)| child.is_solved.then_some(-child.mean));
        let best = values().flatten().reduce(f32::max)?;
        (best == 1.0 || (node.untried == 0 && values().all(|value| value.is_some())))
            .then_some(best)
    }

    pub fn winning_move(&self) -> Option<Move> {
        let wins = self
            .children(&self.nodes[0])
            .filter(|(_, child)| child.is_solved && child.mean == -1.0);
        // The quickest, since the next search may not see as far.
        wins.min_by_key(|(_, child)| self.moves_left(child)).map(|(_, child)| child.mv)
    }

    /// How long a solved game lasts if the winner hurries and the loser delays.
    fn moves_left(&self, node: &Node) -> u32 {
        let best =
            self.children(node).filter(|(_, child)| child.is_solved && child.mean == -node.mean);
        let lengths = best.map(|(_, child)| 1 + self.moves_left(child));
        if node.mean > 0.0 { lengths.min() } else { lengths.max() }.unwrap_or(0)
    }

    fn completed_q(&self, node: &Node) -> CompletedQ {
        let (mut visits, mut most, mut weight, mut weighted) = (0.0, 0.0, 1e-30, 0.0);
        let (mut lowest, mut highest) = (1.0, -1.0);
        for (_, child) in self.children(node) {
            (visits, most) = (visits + child.visits as f32, larger(most, child.visits as f32));
            (weight, weighted) = (weight + child.prior, weighted - child.prior * child.mean);
            (lowest, highest) = (-larger(-lowest, child.mean), larger(highest, -child.mean));
        }
        let untried = (node.own_value + visits * weighted / weight) / (1.0 + visits);
        if node.untried > 0 {
            (lowest, highest) = (-larger(-lowest, -untried), larger(highest, untried));
        }
        // Differences of rounding size are not blown up.
        CompletedQ {
            untried,
            lowest,
            factor: (VISIT_OFFSET + most) * SCALE / larger(highest - lowest, 0.01),
        }
    }

    pub fn root_sigmas(&self) -> [f32; Move::COUNT] {
        let q = self.completed_q(&self.nodes[0]);
        let mut sigmas = [q.sigma(q.untried); Move::COUNT];
        for (_, child) in self.children(&self.nodes[0]) {
            sigmas[child.mv.index()] =
                if child.is_solved && child.mean == 1.0 { -100.0 } else { q.sigma(-child.mean) };
        }
        sigmas
    }

    /// The move whose visits lag furthest behind the improved policy.
    fn select(&self, node: &Node) -> Move {
        // A pass that ends the game tells the truth, and may solve the node at once. Judging an
        // open board is too slow to do on the off chance.
        let is_quick = !self.rules.remove_dead || node.untried <= FEW_MOVES;
        if node.game.passes > 0 && node.priors[POINTS] > 0.0 && is_quick {
            return Move::PASS;
        }
        let likeliest = reduce(&node.priors, larger);
        let untried = || {
            Move::new(node.priors.iter().position(|&prior| prior == likeliest).unwrap_or(POINTS))
        };
        if node.first_child == NONE {
            return untried().unwrap_or(Move::PASS);
        }
        let q = self.completed_q(node);
        let open = || self.children(node).map(|(_, child)| child).filter(|child| !child.is_solved);
        let top = open().fold(if node.untried > 0 { q.untried } else { -1.0 }, |top, child| {
            larger(top, -child.mean)
        });
        let odds = |value: f32| exp((value - top) * q.factor);
        let rest = reduce(&node.priors, |a, b| a + b) * odds(q.untried);
        let total =
            open().fold(rest + 1e-37, |total, child| total + child.prior * odds(-child.mean));
        let mut best =
            (None, if node.untried > 0 { likeliest * odds(q.untried) / total } else { f32::MIN });
        for child in open() {
            let lag =
                child.prior * odds(-child.mean) / total - child.visits as f32 / node.visits as f32;
            if lag > best.1 {
                best = (Some(child.mv), lag);
            }
        }
        best.0.or_else(untried).unwrap_or(Move::PASS)
    }

    pub fn analysis(&self, mv: Move) -> Analysis {
        let (root, sigmas) = (&self.nodes[0], self.root_sigmas());
        let (mut policy, mut visits) = ([0.0; Move::COUNT], [0; Move::COUNT]);
        policy.copy_from_slice(&root.priors[..Move::COUNT]);
        for (_, child) in self.children(root) {
            (policy[child.mv.index()], visits[child.mv.index()]) = (child.prior, child.visits);
        }
        let top = policy
            .iter()
            .zip(sigmas)
            .filter(|&(&prior, _)| prior > 0.0)
            .fold(f32::MIN, |top, (_, b)| larger(top, b));
        for (probability, sigma) in policy.iter_mut().zip(sigmas) {
            *probability *= exp(sigma - top);
        }
        let total: f32 = policy.iter().sum();
        let first = self.children(root).map(|(_, child)| child).find(|child| child.mv == mv);
        let nodes = std::iter::successors(first, |node| {
            self.children(node).map(|(_, child)| child).max_by_key(|child| child.visits)
        });
        let line = std::iter::once(mv).chain(nodes.skip(1).map(|node| node.mv)).collect();
        let value = first.map_or(root.mean, |child| -child.mean);
        Analysis { mv, policy: policy.map(|odds| odds / total), visits, value, line }
    }
}

/// `f32::max` without its care for NaN, which keeps a loop from compiling to vector code.
#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Folds in eight interleaved strands, for the same reason.
#[inline]
fn reduce(values: &[f32; PADDED], combine: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, _) = values.as_chunks::<8>();
    let strands =
        chunks[1..].iter().fold(chunks[0], |a, b| std::array::from_fn(|i| combine(a[i], b[i])));
    strands[1..].iter().fold(strands[0], |a, &b| combine(a, b))
}
