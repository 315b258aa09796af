use super::ko::bringing_back;
use super::*;
use crate::board::tests::point;
use crate::board::{Bitboard, Illegal, Symmetry};
use crate::random::Rng;

/// These moves leave White to move, with E5 banned.
const KO: &str = "D5 G5 E6 F6 E4 F4 pass E5 F5";

fn played(moves: &str) -> History {
    let mut history = History::new(Board::EMPTY);
    moves.split_whitespace().for_each(|name| history.play_legal(name.parse().unwrap()));
    history
}

fn turn(color: Color, name: &str) -> Turn {
    Turn { color, mv: name.parse().unwrap() }
}

#[test]
fn stones_alone_follow_the_board_and_miss_no_ban() {
    let mut banned = 0;
    for number in 0..600 {
        let (mut history, mut rng) = (History::new(Board::EMPTY), Rng::new(5, number));
        let mut superko = Superko::new(Ko::Positional, [&Board::EMPTY]);
        let (start, mut moves, mut has_banned) = (superko.clone(), Vec::new(), false);
        for _ in 0..200 {
            let board = *history.board();
            let points = board.legal_points() - board.eyes(board.to_play());
            let point = (!points.is_empty()).then(|| points.nth(rng.below(points.len())));
            moves.push(point.map_or(Move::PASS, Move::from));
            history.play_legal(moves[moves.len() - 1]);
            superko.push(history.board());
            has_banned |= !superko.banned().is_empty();
            if let Some(point) = point {
                let stones = placed(stones_of(&board), board.to_play(), point);
                assert_eq!(stones, stones_of(history.board()));
            }
        }
        assert_eq!(start.may_ban(moves.into_iter()), has_banned);
        banned += u32::from(has_banned);
    }
    assert!(banned > 2);
}

#[test]
fn packed_turns_read_back_also_out_of_turn() {
    let turns = [turn(Color::White, "E5"), turn(Color::White, "pass"), turn(Color::Black, "A9")];
    let mut history = played("");
    history.replay(turns, |_, _| ()).unwrap();
    let packed: Vec<u8> = history.packed().collect();
    assert_eq!(packed, [128 + 40, 128 + 81, 0]);
    assert_eq!(History::new(Board::EMPTY).unpack(&packed), Some(turns.to_vec()));
    assert_eq!([82, 255].map(|byte| history.unpack(&[byte])), [None, None]);
}

#[test]
fn a_replay_stops_before_an_illegal_turn() {
    let (mut history, retake) = (played(KO), turn(Color::White, "E5"));
    let stopped = history.replay([retake, turn(Color::White, "A1")], |_, _| ());
    assert_eq!(stopped, Err((retake, Illegal::Ko)));
    assert_eq!(history.last(), played(KO).last());
}

#[test]
fn undo_stops_at_the_start() {
    let mut history = played("E5");
    history.undo();
    history.undo();
    assert_eq!((history.moves(), history.last()), (0, State::NEW));
}

#[test]
fn a_skipped_turn_is_no_pass_towards_the_end() {
    let mut history = played("E5 pass");
    history.skip_turn();
    assert_eq!((history.board().to_play(), history.game().passes), (Color::White, 0));

    let mut history = played("");
    history.skip_turn();
    assert_eq!((history.start().to_play(), history.moves()), (Color::White, 0));
}

#[test]
fn retaking_a_ko_after_two_passes_repeats_a_position() {
    assert_eq!(played(&format!("{KO} pass pass")).repeating(), point("E5").alone());
    assert!(played(&format!("{KO} A1 A9")).repeating().is_empty());
}

#[test]
fn the_recent_positions_show_every_repetition() {
    let (mut rng, mut found) = (Rng::new(1, 0), 0);
    for _ in 0..300 {
        let mut history = played("");
        for _ in 0..300 {
            let (board, earlier) = (history.board(), history.past().take(history.moves()));
            let plain: Bitboard = earlier.filter_map(|one| bringing_back(one, board)).collect();
            assert_eq!(history.bringing_back(), plain);
            found += plain.len();
            let points = board.legal_points() - board.eyes(board.to_play());
            match rng.below(8) {
                0 => history.undo(),
                1 | 2 => history.play_legal(Move::PASS),
                _ => history.play_legal(rng.choose(points).map_or(Move::PASS, Move::from)),
            }
        }
    }
    assert!(found > 10, "only {found} repetitions");
}

#[test]
fn a_tail_is_the_last_positions_turned() {
    let history = played(KO);
    for symmetry in Symmetry::all() {
        let tail = history.tail(3, symmetry);
        assert_eq!(*tail.board(), symmetry.board(history.board()));
        assert_eq!(tail.recent(), history.recent().map(|mv| symmetry.mv(mv)));
        assert_eq!(tail.past().nth(2), Some(Stones::default()));
    }
}
