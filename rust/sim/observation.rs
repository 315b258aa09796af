//! A position as a network sees it, from the mover's side.

use crate::board::{Bitboard, Color, Move, POINTS};
use crate::game::{Game, Rules, Stones, stones_of};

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
        game: &Game,
        banned: Bitboard,
        past: impl IntoIterator<Item = Stones>,
        rules: &Rules,
    ) {
        let (board, us) = (&game.board, game.board.to_play());
        let count = planes(self.history);
        let (pairs, rest) = self.planes[row * count..][..count].split_at_mut(count - 3);
        let positions = std::iter::once(stones_of(board)).chain(past);
        for ([own, theirs], stones) in pairs.as_chunks_mut().0.iter_mut().zip(positions) {
            stones[us].write_plane(own);
            stones[!us].write_plane(theirs);
        }
        rest[0] = [0; POINTS];
        if let Some(point) = board.ko() {
            rest[0][point.index()] = 1;
        }
        rest[1] = [u8::from(us == Color::Black); POINTS];
        rest[2] = [u8::from(game.passes > 0); POINTS];
        if !game.is_over() {
            let (points, pass) =
                self.legal[row].split_first_chunk_mut().expect("a mask holds a plane");
            (board.legal_points() - banned).write_plane(points);
            pass[0] = 1;
        }
        // Adding zero turns -0.0 into 0.0.
        self.leads[row] = rules.lead(board) * f32::from(us.sign()) + 0.0;
        self.to_play[row] = us.sign();
    }
}
