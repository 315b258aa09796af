use crate::board::Bitboard;
use crate::game::{Count, Rules, State};

/// Counted games in columns, ready to become NumPy arrays.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CountedGames {
    /// Every game's moves, one game after another.
    pub moves: Vec<u8>,
    pub lengths: Vec<i32>,
    pub margins: Vec<f32>,
    /// Black's and White's living stones and territory.
    pub areas: Vec<[[u8; Bitboard::BYTES]; 2]>,
    /// The dead stones, up to the last game that has any. Most runs have none.
    pub dead: Vec<[u8; Bitboard::BYTES]>,
    /// False for a game that the move cap stopped.
    pub finished: Vec<bool>,
}

impl CountedGames {
    /// With room for `games` random games of the usual length.
    pub fn with_capacity(games: usize) -> CountedGames {
        CountedGames {
            moves: Vec::with_capacity(games * 112 + 4096),
            lengths: Vec::with_capacity(games),
            margins: Vec::with_capacity(games),
            areas: Vec::with_capacity(games),
            dead: Vec::new(),
            finished: Vec::with_capacity(games),
        }
    }

    /// Adds a game without dead stones.
    #[inline]
    pub fn push(&mut self, moves: &[u8], margin: f32, areas: [Bitboard; 2], finished: bool) {
        self.moves.extend_from_slice(moves);
        self.lengths.push(moves.len() as i32);
        self.margins.push(margin);
        self.areas.push([areas[0].to_bytes(), areas[1].to_bytes()]);
        self.finished.push(finished);
    }

    /// Adds the game that `moves` led to.
    pub fn push_counted(&mut self, moves: &[u8], end: &State, rules: &Rules, count: Count) {
        if !count.dead.is_empty() {
            self.dead.resize(self.lengths.len(), Bitboard::EMPTY.to_bytes());
            self.dead.push(count.dead.to_bytes());
        }
        self.push(moves, count.margin(&end.board, rules), count.areas(), end.is_over());
    }
}
