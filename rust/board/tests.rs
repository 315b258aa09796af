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

/// The rules as they are written, with no incremental state: the stones after a move, unless it is
/// a suicide.
fn plain_move(board: &Board, point: Point) -> Option<[Bitboard; 2]> {
    let (us, mut stones) = (board.to_play(), board.stones);
    stones[us] |= point.alone();
    let breathes =
        |group: Bitboard, all: [Bitboard; 2]| group.neighbors().meets(!(all[0] | all[1]));
    stones[!us] = stones[!us].parts().filter(|&group| breathes(group, stones)).collect();
    breathes(stones[us].connected_to(point.alone()), stones).then_some(stones)
}

#[test]
fn moves_follow_the_plain_rules() {
    let mut kos = 0;
    let boards: Vec<Board> = positions(40, 300).collect();
    for pair in boards.chunks(300).flat_map(|game| game.windows(2)) {
        let (before, board) = (pair[0], pair[1]);
        for point in Point::all() {
            let expected = match plain_move(&board, point) {
                _ if board.occupied().contains(point) => Err(Illegal::Occupied),
                None => Err(Illegal::Suicide),
                Some(stones) if stones == before.stones => Err(Illegal::Ko),
                Some(stones) => Ok(stones),
            };
            let mut after = board;
            assert_eq!(
                after.play(point.into()).map(|_| after.stones),
                expected,
                "{point}\n{board:?}"
            );
            assert_eq!(board.legal_points().contains(point), expected.is_ok());
            kos += usize::from(expected == Err(Illegal::Ko));
        }
    }
    assert!(kos > 50);
}

#[test]
fn incremental_state_equals_a_recount() {
    for board in positions(200, 300) {
        let fresh = Board::from_stones(board.stones, board.to_play).unwrap();
        let fresh = board.ko.map_or(fresh, |ko| fresh.with_ko(ko).unwrap());
        assert_eq!(fresh.with_prisoners(board.prisoners), board);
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
