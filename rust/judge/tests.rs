//! The solver against a twin with no shortcuts, which lists every position of a fight.

use std::collections::HashMap;

use super::{Status, Unconditional, solve};
use crate::board::{Bitboard, Board, Color, Move, Point};
use crate::random::Rng;

/// A fight over a few points of the upper edge. Each wall owns its half of the board, with two eyes
/// at the bottom.
fn random_fight(rng: &mut Rng, size: u32) -> Option<(Board, Bitboard)> {
    let mut area = Point::at(0, rng.below(5) as usize).alone();
    while area.len() < size {
        area |= rng
            .choose(area.border().into_iter().filter(|point| point.row() < 3).collect())?
            .alone();
    }
    let border = 4 + rng.below(2) as usize;
    let eyes: Bitboard =
        [(8, 0), (8, 2), (8, 6), (8, 8)].map(|(r, c)| Point::at(r, c)).into_iter().collect();
    let left: Bitboard = Point::all().filter(|point| point.column() < border).collect();
    let mut stones = [left - area - eyes, !left - area - eyes];
    for point in area {
        let color = [None, None, Some(Color::Black), Some(Color::White), Some(Color::White)];
        if let Some(color) = color[rng.below(5) as usize] {
            stones[color] |= point.alone();
        }
    }
    let board = Board::from_stones(stones, Color::Black).ok()?;
    let walls = board.groups(eyes.neighbors());
    Some((board, walls)).filter(|_| (!walls - eyes).len() <= size)
}

/// Whether `group` ends in the attacker's unconditional area, whatever its owner does.
fn is_killed(start: Board, group: Bitboard, attacker: Color, area: Bitboard) -> bool {
    let (mut boards, mut numbers) = (vec![start], HashMap::from([(start.key(), 0)]));
    let mut successors: Vec<Vec<usize>> = Vec::new();
    while let Some(&board) = boards.get(successors.len()) {
        let moves = (board.legal_points() & area).into_iter().map(Move::from).chain([Move::PASS]);
        let number_of = |mv| {
            let mut next = board;
            next.play_legal(mv);
            *numbers.entry(next.key()).or_insert_with(|| {
                boards.push(next);
                boards.len() - 1
            })
        };
        successors.push(moves.map(number_of).collect());
    }
    let is_over = |board| group.is_within(Unconditional::of(board, attacker).area());
    let mut killed: Vec<bool> = boards.iter().map(is_over).collect();
    loop {
        let follows = |(i, board): (usize, &Board)| {
            let mut next = successors[i].iter().map(|&next| killed[next]);
            killed[i] || if board.to_play() == attacker { next.any(|k| k) } else { next.all(|k| k) }
        };
        let more: Vec<bool> = boards.iter().enumerate().map(follows).collect();
        if more == killed {
            return killed[0];
        }
        killed = more;
    }
}

#[test]
fn the_solver_agrees_with_a_list_of_all_positions() {
    let (mut rng, mut seen) = (Rng::new(9, 0), Vec::new());
    while seen.len() < 200 {
        let size = 4 + rng.below(4);
        let Some((board, walls)) = random_fight(&mut rng, size) else { continue };
        for owner in Color::BOTH {
            for group in (board.stones(owner) - walls).parts() {
                let area = (!walls).connected_to(group);
                let killed = |first| is_killed(board.with_to_play(first), group, !owner, area);
                let status = match (killed(!owner), killed(owner)) {
                    (false, _) => Status::Alive,
                    (true, false) => Status::Unsettled,
                    (true, true) => Status::Dead,
                };
                let found = solve(&board, group, walls, &mut 1_000_000).unwrap();
                assert_eq!(found, status, "{group:?}\n{board:?}");
                seen.push(status);
            }
        }
    }
    for status in [Status::Alive, Status::Unsettled, Status::Dead] {
        assert!(seen.contains(&status));
    }
}
