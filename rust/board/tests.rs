use super::*;
use crate::random::Rng;

/// Every position of `games` seeded games of uniform legal moves, eye-filling ones included.
pub fn positions(games: u64, moves: usize) -> impl Iterator<Item = Board> {
    (0..games).flat_map(move |game| {
        let (mut rng, mut board) = (Rng::new(7, game), Board::EMPTY);
        (0..moves).map(move |_| {
            board.play_legal(rng.choose(board.legal_points()).map_or(Move::PASS, Move::from));
            board
        })
    })
}

pub fn point(name: &str) -> Point {
    name.parse::<Move>().unwrap().point().unwrap()
}

#[test]
fn moves_follow_the_plain_rules() {
    let boards: Vec<Board> = positions(200, 300).collect();
    assert!(boards.iter().filter(|board| board.ko.is_some()).count() > 50);
    for pair in boards.chunks(300).flat_map(|game| game.windows(2)) {
        crate::invariants::position(&pair[0], &pair[1]);
    }
}

#[test]
fn perft_from_the_empty_board() {
    fn perft(board: Board, depth: u32) -> u32 {
        if depth == 1 {
            return board.legal_points().len();
        }
        let after = |point: Point| {
            let mut next = board;
            next.play_legal(point.into());
            perft(next, depth - 1)
        };
        board.legal_points().into_iter().map(after).sum()
    }
    assert_eq!(perft(Board::EMPTY, 3), 81 * 80 * 79);
    // White's second stone is a suicide in any of 4 corners whose neighbours Black took, in either
    // order, while White played one of the 78 other points.
    assert_eq!(perft(Board::EMPTY, 4), 81 * 80 * 79 * 78 - 4 * 2 * 78);
}

#[test]
fn nth_agrees_with_iteration() {
    for board in positions(3, 200) {
        for (rank, point) in (0..).zip(board.occupied()) {
            assert_eq!(board.occupied().nth(rank), point);
        }
    }
}

#[test]
fn eyes_follow_their_definition() {
    for board in positions(30, 200) {
        let color = board.to_play();
        let is_eye = |&eye: &Point| {
            let diagonal = |p: &Point| {
                p.row().abs_diff(eye.row()) == 1 && p.column().abs_diff(eye.column()) == 1
            };
            let opposing = board.stones(!color).into_iter().filter(diagonal).count();
            let allowed = usize::from(eye.neighbors().len() == 4);
            eye.neighbors().is_within(board.stones(color)) && opposing <= allowed
        };
        assert_eq!(board.eyes(color), board.empty().into_iter().filter(is_eye).collect());
    }
}

#[test]
fn symmetries_keep_the_legal_set() {
    for board in positions(2, 200) {
        for symmetry in Symmetry::all() {
            assert_eq!(symmetry.board(&board).legal_points(), symmetry.set(board.legal_points()));
        }
    }
}

#[test]
fn names_and_diagrams_read_back() {
    for mv in (0..Move::COUNT).filter_map(Move::new) {
        assert_eq!(mv.to_string().parse(), Ok(mv));
    }
    assert_eq!(point(" i 9"), point("J9"));
    for board in positions(1, 200) {
        let read = Board::from_diagram(&board.to_string(), board.to_play()).unwrap();
        assert_eq!(read.stones, board.stones);
    }
}
