//! Training data: positions of recorded games, each with what a network should learn there.

mod replay;

use std::hint::black_box;
use std::sync::Arc;

use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::board::{Bitboard, Color, Illegal, Move, POINTS, Point, Symmetry};
use crate::game::{History, Rules, Turn};
use crate::network::FEATURES;
use crate::search::Situation;
use crate::sim::Observations;
use replay::{replay_all, replay_last};

/// A history knows the moves of a [`Situation`] if it reaches back over this many positions.
const SITUATION_DEPTH: usize = 3;

fn situation(history: &History, mover: Color) -> Situation {
    Situation { game: history.game_for(mover), ..Situation::of(history) }
}

/// A stored game. Its figures are for Black, but for the search's.
pub struct Recorded<'a> {
    /// Its place among the games that give the samples.
    pub index: usize,
    pub start: Arc<History>,
    pub rules: Rules,
    pub moves: &'a [u8],
    /// A search's policies, which are all zero for a move without one, and its values.
    pub policies: Option<&'a [[f16; Move::COUNT]]>,
    pub values: Option<&'a [f32]>,
    pub outcome: f32,
    /// That of its result, or NaN if that has none.
    pub margin: f32,
    /// None unless the count of its last position is its result.
    pub areas: Option<[Bitboard; 2]>,
    pub is_truncated: bool,
}

/// A stored game whose moves cannot be played.
pub struct Damaged;

impl From<(Turn, Illegal)> for Damaged {
    fn from(_: (Turn, Illegal)) -> Damaged {
        Damaged
    }
}

impl Recorded<'_> {
    fn turns(&self, count: usize) -> Result<Vec<Turn>, Damaged> {
        self.start.unpack(&self.moves[..count]).ok_or(Damaged)
    }

    /// Adds the position before each move.
    pub fn add_positions(&self, positions: &mut Vec<(Situation, Rules)>) -> Result<(), Damaged> {
        let turns = self.turns(self.moves.len())?;
        Ok(replay_all(&self.start, &turns, 1, SITUATION_DEPTH, |_, history, mover| {
            positions.push((situation(history, mover), self.rules));
        })?)
    }

    fn ownership(&self) -> [i8; POINTS] {
        let mut planes = [[0; POINTS]; 2];
        let areas = self.areas.iter().flatten();
        areas.zip(&mut planes).for_each(|(area, plane)| area.write_plane(plane));
        std::array::from_fn(|point| planes[0][point] as i8 - planes[1][point] as i8)
    }

    /// Stored in half precision, a policy no longer adds up to exactly one.
    fn policy(&self, index: usize) -> Option<[f32; Move::COUNT]> {
        let mut shares = [0.0; Move::COUNT];
        self.policies?[index].convert_to_f32_slice(&mut shares);
        let total: f32 = shares.iter().sum();
        (total > 0.0).then(|| shares.map(|share| share / total))
    }

    /// Brings what a move's sample needs into the cache. For many games in a row, the waits overlap.
    pub fn touch(&self, index: usize) {
        let policy = self.policies.map(|all| [0, 32, 64, POINTS].map(|mv| all[index][mv]));
        black_box((self.moves[0], self.moves[index], policy, self.values.map(|all| all[index])));
    }
}

/// The targets of each row, for the mover there.
pub struct Targets {
    pub games: Vec<i64>,
    pub plies: Vec<i64>,
    pub moves: Vec<i64>,
    /// A full search's where it is `searched`, and else all on the move.
    pub policies: Vec<[f32; Move::COUNT]>,
    pub searched: Vec<bool>,
    pub values: Vec<f32>,
    pub outcomes: Vec<f32>,
    pub margins: Vec<f32>,
    pub ownership: Vec<[i8; POINTS]>,
    pub counted: Vec<bool>,
    pub truncated: Vec<bool>,
}

/// It is filled a game or a row at a time.
pub struct Samples {
    pub observations: Observations,
    pub features: Option<Vec<[i32; FEATURES]>>,
    pub targets: Targets,
}

impl Samples {
    pub fn with_room(rows: usize, history: usize, has_features: bool) -> Samples {
        let targets = Targets {
            games: Vec::with_capacity(rows),
            plies: Vec::with_capacity(rows),
            moves: Vec::with_capacity(rows),
            policies: Vec::with_capacity(rows),
            searched: Vec::with_capacity(rows),
            values: Vec::with_capacity(rows),
            outcomes: Vec::with_capacity(rows),
            margins: Vec::with_capacity(rows),
            ownership: Vec::with_capacity(rows),
            counted: Vec::with_capacity(rows),
            truncated: Vec::with_capacity(rows),
        };
        let features = has_features.then(|| Vec::with_capacity(rows));
        Samples { observations: Observations::with_room(rows, history), features, targets }
    }

    /// The positions that a row's inputs reach back over.
    fn depth(&self) -> usize {
        self.observations.history.max(if self.features.is_some() { SITUATION_DEPTH } else { 1 })
    }

    /// Adds the inputs of `count` rows, and gives what writes each of them.
    fn grow(&mut self, count: usize, rules: &Rules) -> impl FnMut(usize, &History, Color) {
        let mut rows = self.observations.grow(count);
        let mut features = self.features.as_mut().map(|all| {
            let written = all.len();
            all.resize(written + count, [0; FEATURES]);
            &mut all[written..]
        });
        move |row, history, mover| {
            let game = history.game_for(mover);
            rows.write(row, &game, history.banned_for(mover), history.past(), rules);
            if let Some(features) = &mut features {
                features[row] = situation(history, mover).input(rules).features();
            }
        }
    }

    /// Adds the position before each move, in each of the first `forms` symmetries.
    pub fn push_game(&mut self, game: &Recorded, forms: usize) -> Result<(), Damaged> {
        let (turns, ownership) = (game.turns(game.moves.len())?, game.ownership());
        let rows = turns.len() * forms;
        replay_all(&game.start, &turns, forms, self.depth(), self.grow(rows, &game.rules))?;
        for (index, &turn) in turns.iter().enumerate() {
            self.targets.push(game, &ownership, index, turn, Symmetry::all().take(forms));
        }
        Ok(())
    }

    /// Adds the position before one move.
    pub fn push_move(
        &mut self,
        game: &Recorded,
        index: usize,
        symmetry: Symmetry,
    ) -> Result<(), Damaged> {
        let turns = game.turns(index + 1)?;
        replay_last(&game.start, &turns, symmetry, self.depth(), self.grow(1, &game.rules))?;
        self.targets.push(game, &game.ownership(), index, turns[index], [symmetry]);
        Ok(())
    }
}

impl Targets {
    /// Adds a row in each of some `symmetries`, for the game's turn with this `index`.
    fn push(
        &mut self,
        game: &Recorded,
        ownership: &[i8; POINTS],
        index: usize,
        Turn { color, mv }: Turn,
        symmetries: impl IntoIterator<Item = Symmetry>,
    ) {
        let (searched, ownership) = (game.policy(index), ownership.map(|one| one * color.sign()));
        let policy = searched.unwrap_or_else(|| std::array::from_fn(|i| (i == mv.index()).into()));
        // Adding zero turns -0.0 into 0.0.
        let for_the_mover = |figure: f32| figure * f32::from(color.sign()) + 0.0;
        for symmetry in symmetries {
            self.games.push(game.index as i64);
            self.plies.push(index as i64);
            self.moves.push(symmetry.mv(mv).byte().into());
            self.policies.push(turned(&policy, symmetry));
            self.searched.push(searched.is_some());
            self.values.push(game.values.map_or(f32::NAN, |values| values[index]));
            self.outcomes.push(for_the_mover(game.outcome));
            self.margins.push(for_the_mover(game.margin));
            self.ownership.push(turned(&ownership, symmetry));
            self.counted.push(game.areas.is_some());
            self.truncated.push(game.is_truncated);
        }
    }
}

/// An entry for each point, and perhaps a last one for the pass.
fn turned<T: Copy, const N: usize>(entries: &[T; N], symmetry: Symmetry) -> [T; N] {
    let mut turned = *entries;
    if symmetry != Symmetry::IDENTITY {
        Point::all()
            .for_each(|point| turned[symmetry.point(point).index()] = entries[point.index()]);
    }
    turned
}
