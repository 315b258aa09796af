//! Runs of numbered random games.

use std::ops::Range;

use super::kernel::STRAGGLERS;
use super::{CountedGames, Interrupt, Kernel, RandomPlayer, Stopped, in_parallel};
use crate::board::Move;
use crate::game::{Rules, State, Superko};
use crate::judge;

/// A job this long keeps the kernel's lanes busy 99% of the time.
const MAX_GAMES_PER_JOB: u64 = 32_768;
/// Fewer games than this take less time than starting a thread and filling its lanes.
const MIN_GAMES_PER_JOB: u64 = 256;

/// All that a game depends on, apart from its number.
pub struct RandomGames<'a> {
    pub seed: u64,
    /// Unfinished games with their rules, at least one. The games take them in turn.
    pub starts: &'a [(State, Rules)],
    /// The ko rule of each start, or none for simple ko in all.
    pub superkos: &'a [Superko],
    pub max_moves: usize,
}

impl RandomGames<'_> {
    /// Which start game `number` takes.
    #[inline]
    pub fn start_of(&self, number: u64) -> usize {
        if self.starts.len() == 1 { 0 } else { (number % self.starts.len() as u64) as usize }
    }

    /// Whether these moves of the kernel, which knows only simple ko, are surely those of game `number`.
    /// They are unless superko took a point from the player's choice at some turn.
    #[inline]
    pub fn allows(&self, number: u64, moves: &[u8]) -> bool {
        let moves = moves.iter().map(|&byte| Move::new(byte.into()).expect("the kernel's move"));
        self.superkos.get(self.start_of(number)).is_none_or(|superko| !superko.may_ban(moves))
    }

    /// Plays and counts one game without the kernel.
    pub fn play_plainly(&self, number: u64, counted: &mut CountedGames) {
        let start = self.start_of(number);
        let (mut game, rules) = self.starts[start];
        let mut superko = self.superkos.get(start).cloned().unwrap_or_default();
        let mut player = RandomPlayer::new(self.seed, number);
        let mut moves = Vec::with_capacity(256);
        while !game.is_over() && moves.len() < self.max_moves {
            let mv = player.choose(&game.board, &superko);
            game.play_legal(mv);
            superko.push(&game.board);
            moves.push(mv.byte());
        }
        counted.push_counted(&moves, &game, &rules, judge::count(&game.board, &rules));
    }
}

/// Plays the games with these numbers, and returns them in order, in several parts.
pub fn selfplay(
    run: &RandomGames,
    numbers: Range<u64>,
    kernel: Kernel,
    threads: usize,
    interrupt: &mut Interrupt,
) -> Result<Vec<CountedGames>, Stopped> {
    let games = numbers.end - numbers.start;
    // Every thread gets the same number of jobs.
    let jobs = games.div_ceil(MAX_GAMES_PER_JOB).next_multiple_of(threads as u64);
    let size = games.div_ceil(jobs.max(1)).max(MIN_GAMES_PER_JOB);
    in_parallel(games.div_ceil(size) as usize, threads, interrupt, |job, interrupt| {
        let first = numbers.start + job as u64 * size;
        let games = size.min(numbers.end - first);
        let mut counted = CountedGames::with_capacity(games as usize);
        if games <= STRAGGLERS as u64 {
            for number in first..first + games {
                interrupt.check()?;
                run.play_plainly(number, &mut counted);
            }
        } else {
            kernel.play(run, first..first + games, &mut counted, interrupt)?;
        }
        counted.moves.shrink_to_fit();
        Ok(counted)
    })
}
