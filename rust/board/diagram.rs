//! Positions as text: nine rows of `X`, `O` and `.`.

use std::fmt;

use super::point::COLUMNS;
use super::{Bitboard, Board, Color, Impossible, Point, SIZE};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiagramError {
    #[error(
        "line {line} of the diagram has {found:?}: use X for Black, O for White and . for an empty point"
    )]
    Symbol { line: usize, found: char },
    #[error("line {line} of the diagram has {found} points: a row has 9")]
    Width { line: usize, found: usize },
    #[error("line {line} of the diagram should be row {expected}: rows run from 9 at the top to 1")]
    Label { line: usize, expected: usize },
    #[error(
        "the diagram's {0:?} may be a stone or a mark: use X for Black, O for White and . for an empty point"
    )]
    Unclear(char),
    #[error("the diagram has {0} rows: a board has 9")]
    Height(usize),
    #[error("the diagram's numbered move at {0} is illegal")]
    Move(Point),
    #[error("the diagram is impossible: {0}")]
    Impossible(#[from] Impossible),
}

impl Board {
    /// Reads the nine lines of a text that look like rows. Spaces, coordinates, a frame and notes
    /// beside the rows are optional, and `+` is a star point.
    pub fn from_diagram(text: &str, to_play: Color) -> Result<Board, DiagramError> {
        let text = text.replace("\r\n", "\n");
        let (rows, others): (Vec<Line>, Vec<Line>) = (1..)
            .zip(text.split(['\n', '\r']))
            .map(|(number, line)| Line::new(number, line))
            .partition(|line| line.fault().is_none());
        if rows.len() != SIZE {
            let damaged = others.iter().find(|line| rows.len() < SIZE && line.resembles_a_row());
            return Err(damaged.and_then(Line::fault).unwrap_or(DiagramError::Height(rows.len())));
        }
        let (mut stones, mut moves) = ([Bitboard::EMPTY; 2], Vec::new());
        let mut marks = [Bitboard::EMPTY; MARKS.len()];
        for (row, line) in rows.iter().enumerate() {
            let expected = SIZE - row;
            if line.labels.iter().any(|label| !label.is_empty() && label.parse() != Ok(expected)) {
                return Err(DiagramError::Label { line: line.number, expected });
            }
            for (column, &symbol) in line.symbols.iter().enumerate() {
                match line.meaning(symbol) {
                    Some(Symbol::Stone(color)) => stones[color] |= Point::at(row, column).alone(),
                    Some(Symbol::Move(turn)) => moves.push((turn, Point::at(row, column))),
                    Some(Symbol::Mark(which)) => marks[which] |= Point::at(row, column).alone(),
                    _ => {}
                }
            }
        }
        let mut board = Board::from_stones(with_marks(stones, marks)?, to_play)?;
        let first = if text.contains("$$W") { Color::White } else { Color::Black };
        moves.sort();
        for (turn, point) in moves {
            board = board.with_to_play(if turn % 2 == 0 { first } else { !first });
            board.play(point.into()).map_err(|_| DiagramError::Move(point))?;
        }
        Ok(Board::from_stones(board.stones, to_play)?)
    }
}

/// What go9 draws on empty points: a ko, a hint, and each side's territory.
const MARKS: [char; 4] = ['#', '*', 'b', 'w'];

/// Other programs draw stones with the same signs. One that go9 would not have drawn is no mark.
fn with_marks(
    [mut black, white]: [Bitboard; 2],
    [mut ko, hints, blacks, whites]: [Bitboard; 4],
) -> Result<[Bitboard; 2], DiagramError> {
    if black.is_empty() {
        black = std::mem::take(&mut ko);
    }
    let is_unclear = [
        ko.has_several() || !(ko.neighbors().is_within(black) || ko.neighbors().is_within(white)),
        match (black.is_empty(), white.is_empty()) {
            (true, false) => !hints.is_empty(),
            (_, lacks_white) => lacks_white && hints.has_several(),
        },
        black.is_empty() && !blacks.is_empty(),
        white.is_empty() && !whites.is_empty(),
    ];
    let unclear = MARKS.into_iter().zip(is_unclear).find(|&(_, is_unclear)| is_unclear);
    unclear.map_or(Ok([black, white]), |(mark, _)| Err(DiagramError::Unclear(mark)))
}

enum Symbol {
    Empty,
    /// One of [`MARKS`].
    Mark(usize),
    Stone(Color),
    /// A numbered stone, which is played after this many others.
    Move(u32),
}

/// A line of a text, taken apart as if it were a row.
struct Line<'a> {
    number: usize,
    /// The digits before and after the points.
    labels: [&'a str; 2],
    symbols: Vec<char>,
    /// Whether it begins with `$$ |`, as on Sensei's Library, which has symbols of its own.
    is_wiki: bool,
}

impl<'a> Line<'a> {
    fn new(number: usize, text: &'a str) -> Line<'a> {
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let wiki = text.strip_prefix("$$").map(str::trim_start);
        let (left, text) = split_digits(wiki.unwrap_or(text));
        let text = text.trim_start().trim_start_matches('|');
        let is_wiki = wiki.is_some_and(|row| row.starts_with('|'));
        let mut symbols = text.char_indices().filter(|&(_, symbol)| !is_spacing(symbol));
        let (points, rest) = text.split_at(symbols.nth(SIZE).map_or(text.len(), |(at, _)| at));
        let (right, note) = split_digits(rest.trim_start_matches('|').trim_start());
        let is_framed = rest.starts_with('|');
        let is_apart =
            if right.is_empty() { points.ends_with("  ") } else { note.starts_with(' ') };
        // What is neither a label, a frame nor a note makes the row too long.
        let points = if is_framed || note.trim().is_empty() || (is_apart && has_a_word(note)) {
            points
        } else {
            text
        };
        let points = points.trim_end_matches(|c: char| {
            is_spacing(c) || c == '|' || (c.is_ascii_digit() && !is_wiki)
        });
        let symbols = points.chars().filter(|&symbol| !is_spacing(symbol)).collect();
        Line { number, labels: [left, right], symbols, is_wiki }
    }

    fn meaning(&self, symbol: char) -> Option<Symbol> {
        // go9's own rows have a number on either side.
        let has_marks = self.labels.iter().all(|label| !label.is_empty());
        match (symbol, self.is_wiki) {
            ('X', _) | ('x', false) | ('B' | '#' | 'Y' | 'Z', true) => {
                Some(Symbol::Stone(Color::Black))
            }
            ('O', _) | ('o', false) | ('W' | '@' | 'Q' | 'P', true) => {
                Some(Symbol::Stone(Color::White))
            }
            ('.' | '+' | ',', _) | ('a'..='z' | 'C' | 'S' | 'T' | 'M', true) => Some(Symbol::Empty),
            (_, false) if has_marks || symbol == '#' => {
                MARKS.iter().position(|&mark| mark == symbol).map(Symbol::Mark)
            }
            // 0 is the tenth move.
            (_, true) => symbol.to_digit(10).map(|digit| Symbol::Move((digit + 9) % 10)),
            _ => None,
        }
    }

    /// Why it is no row.
    fn fault(&self) -> Option<DiagramError> {
        let (line, found) = (self.number, self.symbols.len());
        match self.symbols.iter().find(|&&symbol| self.meaning(symbol).is_none()) {
            Some(&found) => Some(DiagramError::Symbol { line, found }),
            None => (found != SIZE).then_some(DiagramError::Width { line, found }),
        }
    }

    fn resembles_a_row(&self) -> bool {
        let known = self.symbols.iter().filter(|&&symbol| self.meaning(symbol).is_some()).count();
        known >= 3 && 2 * known > self.symbols.len() + 1
    }
}

/// Parentheses mark the last move.
fn is_spacing(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == '(' || symbol == ')'
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn has_a_word(text: &str) -> bool {
    text.chars().filter(|&c| c.is_alphabetic() && !"XOxo".contains(c)).count() >= 2
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(" ")?;
        for letter in COLUMNS.chars() {
            write!(f, " {letter}")?;
        }
        for point in Point::all() {
            if point.column() == 0 {
                write!(f, "\n{}", SIZE - point.row())?;
            }
            f.write_str(match self.color_at(point) {
                Some(Color::Black) => " X",
                Some(Color::White) => " O",
                None => " .",
            })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}\n{} to play", self.to_play)?;
        if let Some(point) = self.ko {
            write!(f, ", ko at {point}")?;
        }
        write!(f, ", prisoners: Black {}, White {}", self.prisoners[0], self.prisoners[1])
    }
}
