//! Every position of a game: for undo, observations, repetition and replay.

use super::ko::{Lost, bringing_back};
use super::{Ko, State, Stones, Superko, stones_of};
use crate::board::{Bitboard, Board, Color, Illegal, Move, Symmetry};

/// A move and who plays it, who need not be the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub color: Color,
    pub mv: Move,
}

impl Turn {
    /// In packed form a turn is its move's byte, plus this if it was played out of turn.
    pub const OUT_OF_TURN: u8 = 128;

    /// The turns that `bytes` hold, or `None` if one is no move.
    pub fn unpack(mut to_play: Color, bytes: &[u8]) -> Option<Vec<Turn>> {
        // Collecting an `Option` would lose the length, and grow the vector several times.
        let mut turns = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            let color = if byte < Turn::OUT_OF_TURN { to_play } else { !to_play };
            turns.push(Turn { color, mv: Move::new(usize::from(byte % Turn::OUT_OF_TURN))? });
            to_play = !color;
        }
        Some(turns)
    }

    pub fn packed(self, to_play: Color) -> u8 {
        self.mv.byte() + Turn::OUT_OF_TURN * u8::from(self.color != to_play)
    }
}

/// A position, the move that led to it, and the passes in a row there.
#[derive(Clone, Copy)]
struct Entry {
    board: Board,
    mv: Move,
    passes: u8,
}

/// A start and the positions after it. Play may go on after two passes, which then no longer count.
#[derive(Clone)]
pub struct History {
    entries: Vec<Entry>,
    superko: Superko,
    lost: Lost,
}

impl History {
    /// Under simple ko.
    pub fn new(start: Board) -> History {
        let entries = vec![Entry { board: start, mv: Move::PASS, passes: 0 }];
        History { entries, superko: Superko::default(), lost: Lost::default() }
    }

    /// The moves so far stay, whatever the new rule would have made of them.
    pub fn set_ko(&mut self, ko: Ko) {
        self.superko = Superko::new(ko, self.entries.iter().map(|entry| &entry.board));
    }

    pub fn superko(&self) -> &Superko {
        &self.superko
    }

    /// How many moves have been played.
    pub fn moves(&self) -> usize {
        self.entries.len() - 1
    }

    pub fn start(&self) -> &Board {
        &self.entries[0].board
    }

    pub fn board(&self) -> &Board {
        &self.entries[self.moves()].board
    }

    /// The game as the last move left it, which may be over.
    pub fn last(&self) -> State {
        let Entry { board, passes, .. } = self.entries[self.moves()];
        State { board, passes }
    }

    /// Whether the last move was a second pass.
    pub fn is_over(&self) -> bool {
        self.entries[self.moves()].passes == 2
    }

    /// The points that the side to move may play.
    pub fn legal_points(&self) -> Bitboard {
        self.board().legal_points() - self.superko.banned()
    }

    /// The points that superko alone forbids to `color`.
    #[inline]
    pub fn banned_for(&self, color: Color) -> Bitboard {
        if color == self.board().to_play() {
            return self.superko.banned();
        }
        self.superko.banned_at(&self.board().with_to_play(color), [])
    }

    /// The game as it goes on with a move by `color`.
    pub fn game_for(&self, color: Color) -> State {
        let State { board, passes } = self.last();
        let passes = if color == board.to_play() { passes % 2 } else { 0 };
        State { board: board.with_to_play(color), passes }
    }

    /// The game as it goes on.
    pub fn game(&self) -> State {
        self.game_for(self.board().to_play())
    }

    /// Plays a move and returns the stones that it captured. An illegal move changes nothing.
    pub fn play(&mut self, Turn { color, mv }: Turn) -> Result<Bitboard, Illegal> {
        let State { mut board, passes } = self.game_for(color);
        let captured = board.play(mv)?;
        let banned = self.banned_for(color);
        if !banned.is_empty() && mv.point().is_some_and(|point| banned.contains(point)) {
            return Err(Illegal::Superko);
        }
        self.push(Entry { board, mv, passes: if mv == Move::PASS { passes + 1 } else { 0 } });
        Ok(captured)
    }

    #[inline]
    fn push(&mut self, entry: Entry) {
        if let Some(before) = self.entries.last() {
            self.lost.add(&stones_of(&before.board), &stones_of(&entry.board));
        }
        self.superko.push(&entry.board);
        self.entries.push(entry);
    }

    /// Plays a move for the side to move that is known to be legal.
    pub fn play_legal(&mut self, mv: Move) {
        self.play(Turn { color: self.board().to_play(), mv }).expect("the move is legal");
    }

    /// Plays recorded turns, and shows `visit` the history before each. It stops at an illegal one.
    pub fn replay(
        &mut self,
        turns: impl IntoIterator<Item = Turn>,
        mut visit: impl FnMut(&History, Turn),
    ) -> Result<(), (Turn, Illegal)> {
        let mut turns = turns.into_iter();
        self.entries.reserve(turns.size_hint().0);
        turns.try_for_each(|turn| {
            visit(self, turn);
            self.play(turn).map(drop).map_err(|rule| (turn, rule))
        })
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) {
        if let [.., before, _] = &self.entries[..] {
            self.superko.pop(&before.board);
            self.entries.pop();
        }
    }

    /// Hands the move to the other side by a pass that counts for nothing.
    pub fn skip_turn(&mut self) {
        let board = self.board().with_to_play(!self.board().to_play());
        if self.moves() == 0 {
            self.entries.clear();
            self.set_ko(self.superko.ko());
        }
        self.push(Entry { board, mv: Move::PASS, passes: 0 });
    }

    pub fn turns(&self) -> impl DoubleEndedIterator<Item = Turn> + ExactSizeIterator {
        self.entries[1..].iter().map(|entry| Turn { color: !entry.board.to_play(), mv: entry.mv })
    }

    /// The turns that `bytes` hold, if they were to follow, or `None` if one is no move.
    pub fn unpack(&self, bytes: &[u8]) -> Option<Vec<Turn>> {
        Turn::unpack(self.board().to_play(), bytes)
    }

    /// The turns in the form that [`History::unpack`] reads.
    pub fn packed(&self) -> impl Iterator<Item = u8> {
        self.turns().zip(&self.entries).map(|(turn, before)| turn.packed(before.board.to_play()))
    }

    /// The last two moves, newest first. Before the start, all moves are passes.
    pub fn recent(&self) -> [Move; 2] {
        [0, 1].map(|back| self.entries[self.moves().saturating_sub(back)].mv)
    }

    /// The earlier positions, newest first. Before the start, the board is empty for ever.
    pub fn past(&self) -> impl Iterator<Item = Stones> {
        self.earlier().chain(std::iter::repeat(Stones::default()))
    }

    fn earlier(&self) -> impl Iterator<Item = Stones> {
        self.entries[..self.moves()].iter().rev().map(|entry| stones_of(&entry.board))
    }

    /// Whether Black had several stones before White had any, and the two have alternated since.
    pub fn has_handicap(&self) -> bool {
        let is_blacks = |entry: &&Entry| entry.board.stones(Color::White).is_empty();
        let (first, rest) =
            self.entries.split_at(self.entries.iter().take_while(is_blacks).count());
        first.last().is_some_and(|entry| entry.board.stones(Color::Black).has_several())
            && rest.windows(2).all(|step| step[0].board.to_play() != step[1].board.to_play())
    }

    /// The points that a search avoids, or games could go on for ever: those that superko forbids,
    /// and under simple ko those that would send the game round a cycle for nothing.
    pub fn repeating(&self) -> Bitboard {
        if self.superko.ko() != Ko::Simple {
            return self.superko.banned();
        }
        self.bringing_back().into_iter().filter(|&point| !self.may_repeat(point.into())).collect()
    }

    /// The legal points on which a stone would bring back an earlier board.
    pub(super) fn bringing_back(&self) -> Bitboard {
        let recent = self.earlier().take_while(self.lost.is_recent(self.board()));
        recent.filter_map(|stones| bringing_back(stones, self.board())).collect()
    }

    /// Whether a stone that brings back an earlier board is worth playing. Each round of a cycle
    /// that costs the opponent is. Otherwise a player may answer the opponent's stone, but is never
    /// the first to go round again.
    fn may_repeat(&self, mv: Move) -> bool {
        let (now, last) = (self.moves(), self.recent()[0]);
        let may_answer = |is_new| {
            last != Move::PASS && (is_new || self.gain_since_it_was_played(now - 1, last).is_some())
        };
        let gain = self.gain_since_it_was_played(now, mv);
        gain > Some(0) || may_answer(gain.is_none())
    }

    /// The prisoners that the mover after so many `moves` has gained on the opponent, since it last
    /// played `mv` among the same stones.
    fn gain_since_it_was_played(&self, moves: usize, mv: Move) -> Option<i64> {
        let (now, us) = (&self.entries[moves].board, self.entries[moves].board.to_play());
        let lead = |board: &Board| i64::from(board.prisoners(us)) - i64::from(board.prisoners(!us));
        let then = self.entries[..=moves].windows(2).rfind(|step| {
            (step[1].mv, step[1].board.to_play()) == (mv, !us)
                && stones_of(&step[0].board) == stones_of(now)
        });
        then.map(|step| lead(now) - lead(&step[0].board))
    }

    /// A history of just the last few `positions`, turned by `symmetry`. Superko needs them all.
    pub fn tail(&self, positions: usize, symmetry: Symmetry) -> History {
        let ko = self.superko.ko();
        let first = if ko == Ko::Simple { self.entries.len().saturating_sub(positions) } else { 0 };
        let turned = |&Entry { ref board, mv, passes }: &Entry| Entry {
            board: symmetry.board(board),
            mv: symmetry.mv(mv),
            passes,
        };
        let entries: Vec<Entry> = self.entries[first..].iter().map(turned).collect();
        let boards = || entries.iter().map(|entry| &entry.board);
        let mut lost = Lost::default();
        boards().zip(boards().skip(1)).for_each(|(a, b)| lost.add(&stones_of(a), &stones_of(b)));
        History { superko: Superko::new(ko, boards()), lost, entries }
    }
}
