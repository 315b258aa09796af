use super::*;
use crate::board::tests::positions;
use crate::board::{Color, Move};
use crate::game::{Rules, State, Superko};

fn plainly(run: &RandomGames, numbers: std::ops::Range<u64>) -> CountedGames {
    let mut counted = CountedGames::default();
    numbers.for_each(|number| run.play_plainly(number, &mut counted));
    counted
}

fn assert_kernels_equal_the_twin(run: &RandomGames, numbers: std::ops::Range<u64>) -> CountedGames {
    let expected = plainly(run, numbers.clone());
    for kernel in Kernel::available() {
        let mut counted = CountedGames::default();
        kernel.play(run, numbers.clone(), &mut counted, &mut Interrupt::never()).unwrap();
        assert!(counted == expected, "{} differs from the twin", kernel.name());
    }
    // The widest word's lanes, also on a processor without AVX-512.
    let mut counted = CountedGames::default();
    kernel::play_512_portably(run, numbers, &mut counted);
    assert!(counted == expected, "512 lanes differ from the twin");
    expected
}

#[test]
fn kernels_play_the_twins_games() {
    let run = RandomGames {
        seed: 1,
        starts: &[(State::NEW, Rules::DEFAULT)],
        superkos: &[],
        max_moves: 400,
    };
    let counted = assert_kernels_equal_the_twin(&run, 5..4005);
    let mean = counted.moves.len() as f64 / 4000.0;
    assert!((110.0..112.2).contains(&mean), "{mean} moves a game");
}

#[test]
fn kernels_play_the_twins_games_from_any_start() {
    let area = Rules { area: true, komi: -0.25, ..Rules::DEFAULT };
    let starts: Vec<(State, Rules)> = (0..)
        .zip(positions(6, 250))
        .map(|(i, board)| {
            (State { board, passes: u8::from(i % 3 == 0) }, [area, Rules::DEFAULT][i % 2])
        })
        .collect();
    assert!(starts.iter().any(|(game, _)| game.board.ko().is_some()));
    assert!(starts.iter().any(|(game, _)| game.board.prisoners(Color::White) > 0));
    let run = RandomGames { seed: u64::MAX, starts: &starts, superkos: &[], max_moves: 400 };
    assert_kernels_equal_the_twin(&run, u64::MAX - 1500..u64::MAX);
}

#[test]
fn the_twin_takes_over_the_last_games_as_they_stand() {
    // So few games leave their lanes after one round: some in mid-turn, in a ko or after a pass.
    let games = kernel::STRAGGLERS as u64;
    for (seed, board) in (0..).zip(positions(3, 120).step_by(7)) {
        let starts = &[(State { board, passes: 0 }, Rules::DEFAULT)];
        assert_kernels_equal_the_twin(
            &RandomGames { seed, starts, superkos: &[], max_moves: 400 },
            0..games,
        );
    }
}

#[test]
fn kernels_stop_at_the_move_cap() {
    let rules = Rules { remove_dead: false, ..Rules::DEFAULT };
    for max_moves in [1, 8, 105, 110] {
        let run = RandomGames { seed: 2, starts: &[(State::NEW, rules)], superkos: &[], max_moves };
        let counted = assert_kernels_equal_the_twin(&run, 0..600);
        assert!(counted.finished.contains(&false));
        assert_eq!(counted.lengths.iter().max(), Some(&(max_moves as i32)));
    }
}

#[test]
fn a_pending_pass_can_end_a_game_at_once() {
    let mut player = RandomPlayer::new(3, 0);
    let mut game = State::NEW;
    while !game.is_over() {
        game.play_legal(player.choose(&game.board, &Superko::default()));
    }
    game.passes = 1;
    let run =
        RandomGames { seed: 2, starts: &[(game, Rules::DEFAULT)], superkos: &[], max_moves: 400 };
    assert_eq!(assert_kernels_equal_the_twin(&run, 0..30).moves, [Move::PASS.byte(); 30]);
}

#[test]
fn threads_change_no_game() {
    let run = RandomGames {
        seed: 4,
        starts: &[(State::NEW, Rules::DEFAULT)],
        superkos: &[],
        max_moves: 400,
    };
    let kernel = Kernel::available().next().unwrap();
    for threads in [1, 2, 5] {
        let parts = selfplay(&run, 10..1040, kernel, threads, &mut Interrupt::never()).unwrap();
        let moves: Vec<u8> = parts.into_iter().flat_map(|part| part.moves).collect();
        assert!(moves == plainly(&run, 10..1040).moves);
    }
}

#[test]
fn an_interrupt_stops_every_thread() {
    let endless = |_, interrupt: &mut Interrupt| -> Result<(), Stopped> {
        loop {
            interrupt.check()?;
        }
    };
    assert_eq!(in_parallel(8, 3, &mut Interrupt::new(&mut || true), endless), Err(Stopped));
}
