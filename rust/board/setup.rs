//! Positions that are set up, not played.

use super::{Bitboard, Board, Color, Point};

/// Why no game can reach a position.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Impossible {
    #[error("{0} holds both a black and a white stone")]
    Overlap(Point),
    #[error("the group at {0} has no liberty: it would have been captured")]
    NoLiberty(Point),
    #[error("{0} is no ko point: a stone there must retake one stone that has just taken one")]
    NoKo(Point),
}

/// The rows and columns of the usual handicap stones, in the order of GTP's specification.
const HANDICAP: [(usize, usize); 9] =
    [(6, 2), (2, 6), (2, 2), (6, 6), (4, 2), (4, 6), (6, 4), (2, 4), (4, 4)];

/// Where handicap stones go: up to nine on the usual points, and more from the centre outwards.
/// There are at most 41, since with one on every second point each white move is suicide.
pub fn handicap_points(stones: usize) -> Vec<Point> {
    let mut points = HANDICAP.map(|(row, column)| Point::at(row, column)).to_vec();
    let center = points[8];
    if stones == 5 || stones == 7 {
        points[stones - 1] = center;
    }
    let mut others: Vec<_> = Point::all().step_by(2).filter(|one| !points.contains(one)).collect();
    others.sort_by_key(|one| {
        let distance = one.row().abs_diff(4).pow(2) + one.column().abs_diff(4).pow(2);
        (distance, one.index().abs_diff(center.index()))
    });
    points.into_iter().chain(others).take(stones).collect()
}

impl Board {
    /// Two to nine black stones on the usual points, with White to play.
    pub fn handicap(stones: usize) -> Option<Board> {
        let black = (2..=9).contains(&stones).then(|| handicap_points(stones))?;
        Board::from_stones([black.into_iter().collect(), Bitboard::EMPTY], Color::White).ok()
    }

    /// The position with these black and white stones, no ko and no prisoners.
    pub fn from_stones(stones: [Bitboard; 2], to_play: Color) -> Result<Board, Impossible> {
        if let Some(point) = (stones[0] & stones[1]).first() {
            return Err(Impossible::Overlap(point));
        }
        let mut board = Board { stones, to_play, ..Board::EMPTY };
        for group in stones.into_iter().flat_map(Bitboard::parts) {
            match board.liberties(group).len() {
                0 => return Err(Impossible::NoLiberty(group.nth(0))),
                1 => board.atari |= group,
                _ => {}
            }
        }
        Ok(board)
    }

    /// The position in which the side to move has just lost a ko stone on `point`.
    pub fn with_ko(self, point: Point) -> Result<Board, Impossible> {
        // Retaking must start the same ko the other way round.
        let mut retaken = Board { ko: None, ..self };
        match retaken.play(point.into()) {
            Ok(_) if retaken.ko.is_some() => Ok(Board { ko: Some(point), ..self }),
            _ => Err(Impossible::NoKo(point)),
        }
    }

    /// The position in which Black and White have captured this many stones.
    pub fn with_prisoners(self, prisoners: [u32; 2]) -> Board {
        Board { prisoners, ..self }
    }
}
