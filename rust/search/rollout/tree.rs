//! The tree of one thread, and one simulation through it.

use super::Features;
use super::estimate::{margin, utility};
use super::priors::priors;
use crate::board::{Bitboard, Board, Color, Move};
use crate::game::{Rules, Superko};
use crate::judge;
use crate::random::Rng;
use crate::search::{Context, outcome, sensible_points};
use crate::tactics::Rollout;

/// A move gets a node of its own after this many rollouts.
const EXPAND_AFTER: u32 = 6;
/// The tree stops here, since simple ko allows endless cycles.
const MAX_DEPTH: usize = 100;
/// The visits at which a move's own results weigh as much as those of playing it later (RAVE).
const RAVE_VISITS: f32 = 1000.0;
/// Before any rollout, a move is taken to be as good as its position, on this many RAVE samples.
const FIRST_RAVE_SAMPLES: f32 = 8.0;
/// The variance of a node's results before there is any, and what is added so that it always explores.
const FIRST_VARIANCE: f32 = 0.1;
const MIN_VARIANCE: f32 = 0.0004;
/// The prior of a pass that would end the game.
const SECOND_PASS_PRIOR: f32 = 0.2;
const EXPLORATION: f32 = 1.2;
const PASS_PRIOR: f32 = 0.002;

/// A move and its results, which are means for the player who makes it.
pub struct Edge {
    pub mv: Move,
    pub prior: f32,
    pub visits: u32,
    pub utility: f32,
    pub win_rate: f32,
    pub margin: f32,
    rave_samples: f32,
    rave_utility: f32,
    pub node: Option<Box<Node>>,
}

impl Edge {
    fn new(mv: Move, prior: f32, expected: f32) -> Edge {
        Edge {
            mv,
            prior,
            visits: 0,
            utility: expected,
            win_rate: 0.0,
            margin: 0.0,
            rave_samples: FIRST_RAVE_SAMPLES,
            rave_utility: expected,
            node: None,
        }
    }
}

pub struct Node {
    pub edges: Vec<Edge>,
    visits: f32,
    mean: f32,
    variance: f32,
}

/// A finished simulation, on its way back to the root.
pub struct Sample {
    /// Black's.
    margin: f32,
    pub areas: [Bitboard; 2],
    /// The points on which each colour was the first to play, from the current node on.
    first: [Bitboard; 2],
}

/// What the simulations of one thread share.
pub struct Simulator<'a> {
    pub rules: &'a Rules,
    /// With the root as its present position. It holds in the tree, and rollouts keep to simple ko.
    pub superko: &'a Superko,
    /// The boards that the running simulation has gone through below the root.
    pub path: Vec<Board>,
    pub rng: Rng,
    /// How many more edges may be stored. Without room, the leaves just get more rollouts.
    pub room: usize,
}

impl Node {
    /// `expected` is the utility that the side to move has had here so far.
    pub fn new(context: &Context, banned: Bitboard, expected: f32) -> Node {
        let board = &context.game.board;
        let points = sensible_points(board) - banned;
        let moves = points
            .into_iter()
            .map(Move::from)
            .zip(priors(&Features::new(board, context.recent), points));
        let pass_prior = if context.game.passes > 0 { SECOND_PASS_PRIOR } else { PASS_PRIOR };
        let edge = |(mv, prior)| Edge::new(mv, prior, expected);
        let mut edges = Vec::with_capacity(points.len() as usize + 1);
        edges.extend(moves.chain([(Move::PASS, pass_prior)]).map(edge));
        Node { edges, visits: 1.0, mean: expected, variance: FIRST_VARIANCE }
    }

    /// Adds an edge for each of these legal moves that has none. The pass stays last.
    pub fn admit(&mut self, moves: &[Move]) {
        for &mv in moves {
            if self.edges.iter().all(|edge| edge.mv != mv) {
                self.edges.insert(self.edges.len() - 1, Edge::new(mv, 0.0, self.mean));
            }
        }
    }

    /// The edges in this tree.
    pub fn size(&self) -> usize {
        self.edges.len()
            + self
                .edges
                .iter()
                .filter_map(|edge| edge.node.as_deref())
                .map(Node::size)
                .sum::<usize>()
    }

    /// The most promising edge. Where the results hardly vary, a small difference is a real one, so
    /// the search explores less.
    pub fn select(&self) -> usize {
        self.select_among(|_| true)
    }

    /// The same among some moves, or the pass if there is none.
    pub fn select_among(&self, allowed: impl Fn(Move) -> bool) -> usize {
        let exploration = EXPLORATION * ((self.variance + MIN_VARIANCE) * self.visits).sqrt();
        let (mut best, mut highest) = (self.edges.len() - 1, f32::MIN);
        for (index, edge) in self.edges.iter().enumerate() {
            let (n, samples) = (edge.visits as f32, edge.rave_samples);
            let beta = samples / (samples + n + n * samples * (1.0 / RAVE_VISITS));
            let score = edge.utility
                + beta * (edge.rave_utility - edge.utility)
                + exploration * edge.prior / (n + 1.0);
            if score > highest && allowed(edge.mv) {
                (best, highest) = (index, score);
            }
        }
        best
    }

    /// Runs one simulation through edge `index`, and learns from it.
    pub fn simulate(
        &mut self,
        index: usize,
        mut context: Context,
        simulator: &mut Simulator,
    ) -> Sample {
        let (us, edge) = (context.game.board.to_play(), &mut self.edges[index]);
        context.play_legal(edge.mv);
        let may_grow = !context.game.is_over()
            && simulator.path.len() < MAX_DEPTH
            && simulator.room >= Move::COUNT;
        if edge.node.is_none() && edge.visits >= EXPAND_AFTER && may_grow {
            let banned = simulator.superko.banned_at(&context.game.board, &simulator.path);
            let node = Node::new(&context, banned, 1.0 - edge.utility);
            simulator.room -= node.edges.len();
            edge.node = Some(Box::new(node));
        }
        let mut sample = match &mut edge.node {
            Some(node) => {
                simulator.path.push(context.game.board);
                let sample = node.simulate(node.select(), context, simulator);
                simulator.path.pop();
                sample
            }
            None => simulator.roll_out(&context),
        };
        if let Some(point) = edge.mv.point() {
            sample.first[us] |= point.alone();
            sample.first[!us] -= point.alone();
        }
        self.learn(index, us, &sample);
        sample
    }

    fn learn(&mut self, index: usize, us: Color, sample: &Sample) {
        let margin = sample.margin * f32::from(us.sign());
        let (utility, edge) = (utility(margin), &mut self.edges[index]);
        edge.visits += 1;
        let weight = 1.0 / edge.visits as f32;
        edge.utility += weight * (utility - edge.utility);
        edge.win_rate += weight * (outcome(margin) - edge.win_rate);
        edge.margin += weight * (margin - edge.margin);

        self.visits += 1.0;
        let surprise = utility - self.mean;
        self.mean += surprise / self.visits;
        self.variance += (surprise * surprise - self.variance) / (self.visits + 4.0);

        // A pass counts only when it is the move itself.
        let played = sample.first[us].bits() | 1 << self.edges[index].mv.index();
        let played = [played as u64, (played >> 64) as u64];
        for edge in &mut self.edges {
            let counts =
                (played[edge.mv.index() / 64 % 2] >> (edge.mv.index() % 64) & 1) as u8 as f32;
            edge.rave_samples += counts;
            edge.rave_utility += counts * (utility - edge.rave_utility) / edge.rave_samples;
        }
    }
}

impl Simulator<'_> {
    fn roll_out(&mut self, context: &Context) -> Sample {
        let board = &context.game.board;
        let mut first = [Bitboard::EMPTY; 2];
        // Where dead stones are removed, a rollout stands in for the judge, which is far slower.
        if context.game.is_over() && !self.rules.remove_dead {
            let count = judge::count(board, self.rules);
            return Sample { margin: count.margin(board, self.rules), areas: count.areas(), first };
        }
        let areas = Rollout::new(*board, context.recent[0], &mut self.rng)
            .finish(|color, point| first[color] = (first[color] | point.alone()) - first[!color]);
        Sample { margin: margin(board, areas, self.rules), areas, first }
    }
}
