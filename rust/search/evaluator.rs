//! Anything that gives positions their priors and values.

use crate::board::{Bitboard, Move, POINTS, Symmetry, mix};
use crate::game::{Game, History, Rules, Stones};
use crate::network::{Input, Network};
use crate::sim::{Interrupt, Stopped, in_parallel};

/// A position, and the two moves that led to it, newest first. An unknown move is a pass.
#[derive(Clone, Copy, PartialEq)]
pub struct Situation {
    pub game: Game,
    pub recent: [Move; 2],
}

impl Situation {
    pub fn of(history: &History) -> Situation {
        Situation { game: history.game(), recent: history.recent() }
    }

    pub fn play_legal(&mut self, mv: Move) {
        self.game.play_legal(mv);
        self.recent = [mv, self.recent[0]];
    }

    pub fn input<'a>(&'a self, rules: &'a Rules) -> Input<'a> {
        Input { board: &self.game.board, recent: self.recent, passed: self.game.passes > 0, rules }
    }
}

/// A position that a search has reached for the first time.
pub struct Leaf<'a> {
    pub situation: Situation,
    /// The points that superko forbids there.
    pub banned: Bitboard,
    pub rules: &'a Rules,
    /// The positions before it, newest first, as many as the search was told to keep.
    pub past: &'a [Stones],
    /// The search's.
    pub seed: u64,
}

/// Opinions of some leaves, each for the side to move there.
#[derive(Default)]
pub struct Evaluations {
    /// Those of illegal moves are ignored, and -∞ rules a move out. No other is NaN or +∞.
    pub logits: Vec<[f32; Move::COUNT]>,
    /// From -1 to 1.
    pub values: Vec<f32>,
    /// Empty if the evaluator gives none.
    pub margins: Vec<f32>,
    /// Likewise. One that gives it gives margins too.
    pub ownership: Vec<[f32; POINTS]>,
}

/// It works in two steps, so that one thread can prepare a call while another makes the last.
pub trait Evaluator: Sync {
    /// Leaves in the form that it takes.
    type Batch: Send;

    /// There are as many `leaves` as `rows`.
    fn encode<'a>(&self, rows: usize, leaves: impl Iterator<Item = Leaf<'a>>) -> Self::Batch;

    /// Only the thread that started the search calls this.
    fn evaluate(&self, batch: Self::Batch) -> Result<Evaluations, Stopped>;
}

/// A [`Network`], which shares the leaves of a call among threads.
pub struct BuiltIn<'a> {
    pub network: &'a Network,
    pub threads: usize,
}

impl BuiltIn<'_> {
    /// Fewer leaves than this take less time than starting a thread for them.
    const MIN_LEAVES_PER_THREAD: usize = 6;
}

impl Evaluator for BuiltIn<'_> {
    type Batch = Vec<(Situation, Rules, Symmetry)>;

    /// The network's errors partly cancel, since it sees each leaf under a random symmetry.
    fn encode<'a>(&self, _: usize, leaves: impl Iterator<Item = Leaf<'a>>) -> Self::Batch {
        let turned = |Leaf { situation, rules, seed, .. }: Leaf| {
            let symmetry = Symmetry::new(mix(seed ^ situation.game.board.key()) as usize % 8);
            (situation, *rules, symmetry.expect("there are eight"))
        };
        leaves.map(turned).collect()
    }

    fn evaluate(&self, batch: Self::Batch) -> Result<Evaluations, Stopped> {
        let threads = self.threads.min(batch.len() / BuiltIn::MIN_LEAVES_PER_THREAD);
        let all = in_parallel(batch.len(), threads, &mut Interrupt::never(), |row, _| {
            let (situation, rules, symmetry) = &batch[row];
            Ok(self.network.predict(&situation.input(rules), *symmetry))
        })?;
        Ok(Evaluations {
            logits: all.iter().map(|one| one.logits).collect(),
            values: all.iter().map(|one| one.value).collect(),
            margins: all.iter().map(|one| one.margin).collect(),
            ownership: all.iter().map(|one| one.ownership).collect(),
        })
    }
}
