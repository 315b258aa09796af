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
    #[error("the diagram has {0} rows: a board has 9")]
    Height(usize),
    #[error("the diagram is impossible: {0}")]
    Impossible(#[from] Impossible),
}

impl Board {
    /// Reads a diagram. Spaces, blank lines and coordinates are optional, and `+` is a star point.
    pub fn from_diagram(text: &str, to_play: Color) -> Result<Board, DiagramError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let rows: Vec<(usize, String)> = (1..)
            .zip(text.split(['\n', '\r']))
            .map(|(line, row)| (line, row.split_whitespace().collect::<String>()))
            .filter(|(_, row)| !row.is_empty() && !is_heading(row))
            .collect();
        let mut stones = [Bitboard::EMPTY; 2];
        for (row, &(line, ref symbols)) in rows.iter().enumerate().take(SIZE) {
            let points = read_row(line, symbols)?;
            let expected = SIZE - row;
            let mut labels = symbols.split(|c: char| !c.is_ascii_digit()).filter(|s| !s.is_empty());
            if rows.len() == SIZE && labels.any(|label| label.parse() != Ok(expected)) {
                return Err(DiagramError::Label { line, expected });
            }
            for (column, color) in points.into_iter().enumerate() {
                if let Some(color) = color {
                    stones[color] |= Point::at(row, column).alone();
                }
            }
        }
        if rows.len() != SIZE {
            return Err(DiagramError::Height(rows.len()));
        }
        Ok(Board::from_stones(stones, to_play)?)
    }
}

fn is_heading(row: &str) -> bool {
    row.eq_ignore_ascii_case(COLUMNS) || row.eq_ignore_ascii_case("ABCDEFGHI")
}

fn read_row(line: usize, row: &str) -> Result<[Option<Color>; SIZE], DiagramError> {
    let points = row
        .trim_matches(|symbol: char| symbol.is_ascii_digit())
        .chars()
        .map(|symbol| match symbol {
            'X' | 'x' => Ok(Some(Color::Black)),
            'O' | 'o' => Ok(Some(Color::White)),
            '.' | '+' => Ok(None),
            found => Err(DiagramError::Symbol { line, found }),
        })
        .collect::<Result<Vec<_>, _>>()?;
    let found = points.len();
    points.try_into().map_err(|_| DiagramError::Width { line, found })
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
