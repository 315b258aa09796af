//! A position as a network sees it, from the mover's side.

use crate::board::{Bitboard, Color, Move, POINTS};
use crate::game::{Rules, State, Stones, stones_of};

pub type Plane = [u8; POINTS];
pub type Mask = [u8; Move::COUNT];

/// The planes of one observation.
pub const fn planes(history: usize) -> usize {
    2 * history + 3
}

/// Observations of several games, in arrays that NumPy can take over.
pub struct Observations<Planes = Vec<Plane>> {
    pub planes: Planes,
    pub leads: Vec<f32>,
    pub legal: Vec<Mask>,
    pub to_play: Vec<i8>,
    pub history: usize,
}

impl Observations {
    pub fn blank(games: usize, history: usize) -> Observations {
        Observations::on(vec![[0; POINTS]; games * planes(history)], games, history)
    }

    /// Without rows, but with the memory for so many.
    pub fn with_room(games: usize, history: usize) -> Observations {
        Observations {
            planes: Vec::with_capacity(games * planes(history)),
            leads: Vec::with_capacity(games),
            legal: Vec::with_capacity(games),
            to_play: Vec::with_capacity(games),
            history,
        }
    }

    /// Adds some rows, to be written.
    pub fn grow(&mut self, games: usize) -> Rows<'_> {
        let written = self.leads.len();
        self.planes.resize((written + games) * planes(self.history), [0; POINTS]);
        self.leads.resize(written + games, 0.0);
        self.legal.resize(written + games, [0; Move::COUNT]);
        self.to_play.resize(written + games, 0);
        let mut rows = self.rows();
        rows.split_off(written);
        rows
    }
}

impl<Planes: AsMut<[Plane]>> Observations<Planes> {
    /// The `planes` may hold anything: writing a row replaces all of its own.
    pub fn on(planes: Planes, games: usize, history: usize) -> Self {
        Observations {
            planes,
            leads: vec![0.0; games],
            legal: vec![[0; Move::COUNT]; games],
            to_play: vec![0; games],
            history,
        }
    }

    pub fn rows(&mut self) -> Rows<'_> {
        Rows {
            planes: self.planes.as_mut(),
            leads: &mut self.leads,
            legal: &mut self.legal,
            to_play: &mut self.to_play,
            history: self.history,
        }
    }
}

/// Unwritten rows of [`Observations`].
pub struct Rows<'a> {
    planes: &'a mut [Plane],
    leads: &'a mut [f32],
    legal: &'a mut [Mask],
    to_play: &'a mut [i8],
    pub history: usize,
}

impl<'a> Rows<'a> {
    /// Takes the first `games` rows away, for another thread to fill.
    pub fn split_off(&mut self, games: usize) -> Rows<'a> {
        const ENOUGH: &str = "there is a row for each game";
        Rows {
            planes: self.planes.split_off_mut(..games * planes(self.history)).expect(ENOUGH),
            leads: self.leads.split_off_mut(..games).expect(ENOUGH),
            legal: self.legal.split_off_mut(..games).expect(ENOUGH),
            to_play: self.to_play.split_off_mut(..games).expect(ENOUGH),
            history: self.history,
        }
    }

    /// Fills one row. Superko forbids the `banned` points. `past` gives at least `history - 1`
    /// earlier positions, newest first.
    #[inline]
    pub fn write(
        &mut self,
        row: usize,
        game: &State,
        banned: Bitboard,
        past: impl IntoIterator<Item = Stones>,
        rules: &Rules,
    ) {
        let (board, us) = (&game.board, game.board.to_play());
        let count = planes(self.history);
        write_planes(&mut self.planes[row * count..][..count], us, game, past);
        if !game.is_over() {
            write_mask(&mut self.legal[row], board.legal_points() - banned);
        }
        self.leads[row] = lead_of(us, game, rules);
        self.to_play[row] = us.sign();
    }
}

/// What the environments show of several games, each from an agent's side, whoever is to move.
pub struct AgentViews {
    /// An observation's planes, and then one that holds the lead as a share of the board.
    pub planes: Vec<[f32; POINTS]>,
    pub legal: Vec<Mask>,
    /// One observation's planes, before they become floats.
    bytes: Vec<Plane>,
}

impl AgentViews {
    pub fn with_room(games: usize, history: usize) -> AgentViews {
        AgentViews {
            planes: Vec::with_capacity(games * (planes(history) + 1)),
            legal: Vec::with_capacity(games),
            bytes: vec![[0; POINTS]; planes(history)],
        }
    }

    /// A pass is always legal, since a softmax over no action at all is NaN.
    pub fn push(
        &mut self,
        agent: Color,
        game: &State,
        legal: Bitboard,
        past: impl IntoIterator<Item = Stones>,
        rules: &Rules,
    ) {
        write_planes(&mut self.bytes, agent, game, past);
        self.planes.extend(self.bytes.iter().map(|plane| plane.map(f32::from)));
        self.planes.push([(lead_of(agent, game, rules) / POINTS as f32).clamp(-1.0, 1.0); POINTS]);
        let mut mask = [0; Move::COUNT];
        write_mask(&mut mask, legal);
        self.legal.push(mask);
    }
}

#[inline]
fn write_planes(
    planes: &mut [Plane],
    us: Color,
    game: &State,
    past: impl IntoIterator<Item = Stones>,
) {
    let (pairs, [ko, is_black, has_passed]) =
        planes.split_last_chunk_mut().expect("there are five");
    let positions = std::iter::once(stones_of(&game.board)).chain(past);
    for ([own, theirs], stones) in pairs.as_chunks_mut().0.iter_mut().zip(positions) {
        stones[us].write_plane(own);
        stones[!us].write_plane(theirs);
    }
    *ko = [0; POINTS];
    if let Some(point) = game.board.ko() {
        ko[point.index()] = 1;
    }
    *is_black = [u8::from(us == Color::Black); POINTS];
    *has_passed = [u8::from(game.passes > 0); POINTS];
}

#[inline]
fn write_mask(mask: &mut Mask, legal: Bitboard) {
    legal.write_plane(mask.first_chunk_mut().expect("the points come first"));
    mask[Move::PASS.index()] = 1;
}

#[inline]
fn lead_of(us: Color, game: &State, rules: &Rules) -> f32 {
    // Adding zero turns -0.0 into 0.0.
    rules.lead(&game.board) * f32::from(us.sign()) + 0.0
}
