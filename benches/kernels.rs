//! The hot loops alone. Each benchmark first checks its answer.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use go9::board::{Board, Color};
use go9::game::{History, Rules, State};
use go9::judge;
use go9::network::Network;
use go9::search::{Focus, Options, Search};
use go9::sim::{Batch, CountedGames, Interrupt, Kernel, RandomGames, StartingGame, planes};

const GAMES: u64 = 16_384;

fn random_games(c: &mut Criterion) {
    let run = RandomGames {
        seed: 1,
        starts: &[(State::NEW, Rules::DEFAULT)],
        superkos: &[],
        max_moves: 400,
    };
    let plainly = || {
        let mut counted = CountedGames::with_capacity(GAMES as usize);
        (0..GAMES).for_each(|number| run.play_plainly(number, &mut counted));
        counted
    };
    let expected = plainly();
    let mut group = c.benchmark_group("moves of random games");
    group.sample_size(20).throughput(Throughput::Elements(expected.moves.len() as u64));
    for kernel in Kernel::available() {
        let play = || {
            let mut counted = CountedGames::with_capacity(GAMES as usize);
            kernel.play(&run, 0..GAMES, &mut counted, &mut Interrupt::never()).unwrap();
            counted
        };
        assert!(play() == expected);
        group.bench_function(kernel.name(), |b| b.iter(play));
    }
    group.bench_function("plain twin", |b| b.iter(plainly));
}

fn batch_steps(c: &mut Criterion) {
    let start = StartingGame { history: History::new(Board::EMPTY), rules: Rules::DEFAULT };
    let (mut batch, mut draw) = (Batch::new(1024, vec![start], 400, 1, 1), 0);
    let mut shown = vec![[0; 81]; 1024 * planes(1)];
    let mut step = || {
        draw += 1 << 20;
        let moves: Vec<_> = batch.random_moves(draw).map(Some).collect();
        batch.check(&moves).unwrap().play(true, &mut shown, &mut Interrupt::never()).unwrap().1
    };
    // The random player's Black wins 42.7% of its games.
    let margins: Vec<f32> = (0..2000).flat_map(|_| step()).map(|ending| ending.margin).collect();
    let black_wins =
        margins.iter().filter(|&&margin| margin > 0.0).count() as f64 / margins.len() as f64;
    assert!((black_wins - 0.427).abs() < 0.015);
    c.benchmark_group("batch")
        .throughput(Throughput::Elements(1024))
        .bench_function("step", |b| b.iter(&mut step));
}

fn judge(c: &mut Criterion) {
    let diagram = ["...X..O..\n".repeat(4), "O..X..O..\n".into(), "...X..O..\n".repeat(4)].concat();
    let board = Board::from_diagram(&diagram, Color::Black).unwrap();
    let margin =
        || judge::count(black_box(&board), &Rules::DEFAULT).margin(&board, &Rules::DEFAULT);
    assert_eq!(margin(), 3.5);
    c.bench_function("judge a dead stone", |b| b.iter(margin));
}

fn search(c: &mut Criterion) {
    let history = History::new(Board::EMPTY);
    let network = &Network::from_bytes(Network::BUILT_IN, Kernel::chosen().unwrap()).unwrap();
    let options = Options::new(5000, 1);
    let analyze = || {
        let mut search = Search::new(&history, Rules::DEFAULT, options, Focus::default(), None);
        search.run(network, 0, &mut Interrupt::never()).unwrap();
        search.analysis(network)
    };
    let opening = analyze().candidates[0].mv.point().unwrap();
    assert!((2..7).contains(&opening.row()) && (2..7).contains(&opening.column()));
    let mut group = c.benchmark_group("search");
    group.sample_size(10).throughput(Throughput::Elements(options.budget.simulations));
    group.bench_function("the empty board", |b| b.iter(analyze));
}

criterion_group!(benches, random_games, batch_steps, judge, search);
criterion_main!(benches);
