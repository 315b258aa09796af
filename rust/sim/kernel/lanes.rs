//! Games in and out of the lanes: starting them, recording their moves and counting them.

use std::ops::Range;

use super::boards::Boards;
use super::dice::Dice;
use super::word::{Word, transpose};
use crate::board::{Bitboard, Color, Move, POINTS};
use crate::random::Rng;
use crate::sim::{Interrupt, Outcomes, RandomPlayer, Run, Stopped};

/// The steps between two visits to the lanes. Their moves fill one 64-bit number for each lane.
const ROUND: usize = 8;
/// Room for a game's moves. The rare longer game is left to the plain twin.
/// With a power of two, all lanes would write to the same few sets of the cache.
const RECORD: usize = 320;
/// The top bit of a logged move's byte, which tells it from an unused one.
const LOGGED: u64 = 0x8080_8080_8080_8080;

/// A game from its start until it is its turn to be added to the outcomes.
#[derive(Clone, Copy)]
enum Entry {
    Running,
    /// The random player made both passes, so every stone is unconditionally alive and White has
    /// every point that Black has not.
    Settled {
        black_area: Bitboard,
        length: usize,
    },
    /// The game needs the judge or more room.
    Other,
}

struct Lanes<'a, W> {
    boards: Boards<W>,
    dice: Dice<W>,
    /// The lanes whose game goes on, and those whose last move was a pass.
    running: W,
    passed: W,
    /// The lanes that hold a game which has not been taken out yet.
    busy: W,
    /// A ring of the games in `written..started`, by number.
    entries: Vec<Entry>,
    /// The entries' moves, [`RECORD`] bytes each, and where each lane writes its next one.
    records: Vec<u8>,
    cursors: Vec<[u32; 64]>,
    written: u64,
    started: u64,
    run: &'a Run<'a>,
}

#[inline(always)]
pub fn play<W: Word>(
    run: &Run,
    numbers: Range<u64>,
    outcomes: &mut Outcomes,
    interrupt: &mut Interrupt,
) -> Result<(), Stopped> {
    // Games end out of order. Few take four times as long as the average, so lanes seldom wait.
    let ring = (4 * W::LANES as u64).min(numbers.end - numbers.start).next_power_of_two() as usize;
    let mut lanes = Lanes::<W> {
        boards: Boards::EMPTY,
        dice: Dice::UNSEEDED,
        running: W::NONE,
        passed: W::NONE,
        busy: W::NONE,
        entries: vec![Entry::Running; ring],
        // The last record takes the writes of the lanes without a game.
        records: vec![0; (ring + 1) * RECORD],
        cursors: vec![[(ring * RECORD) as u32; 64]; W::LIMBS],
        written: numbers.start,
        started: numbers.start,
        run,
    };
    let mut planes = [[W::NONE; 64]; 2];
    while lanes.written < numbers.end {
        lanes.start_games(numbers.end);
        lanes.play_round(&mut planes);
        lanes.record(&mut planes[0]);
        lanes.take_out(&mut planes);
        lanes.write(outcomes, interrupt)?;
        interrupt.check()?;
    }
    Ok(())
}

impl<W: Word> Lanes<'_, W> {
    #[inline(always)]
    fn place_in_ring(&self, number: u64) -> usize {
        number as usize & (self.entries.len() - 1)
    }

    /// Gives the next games to the free lanes.
    #[inline(always)]
    fn start_games(&mut self, end: u64) {
        let end = end.min(self.written.saturating_add(self.entries.len() as u64));
        let mut fresh = W::NONE;
        for limb in 0..W::LIMBS {
            let mut free = !self.busy.limbs()[limb];
            while free != 0 && self.started < end {
                let (bit, number) = (free.trailing_zeros() as usize, self.started);
                let (lane, place) = (limb * 64 + bit, self.place_in_ring(number));
                free &= free - 1;
                self.started += 1;
                self.dice.seed(lane, &Rng::new(self.run.seed, number));
                self.cursors[limb][bit] = (place * RECORD) as u32;
                self.entries[place] = Entry::Running;
                fresh.limbs_mut()[limb] |= 1 << bit;
                if self.run.starts.len() > 1 {
                    self.load(std::mem::replace(&mut fresh, W::NONE), self.run.start_of(number));
                }
            }
        }
        if fresh.any() {
            self.load(fresh, 0);
        }
    }

    #[inline(always)]
    fn load(&mut self, lanes: W, start: usize) {
        let game = &self.run.starts[start].0;
        self.boards.load(lanes, &game.board, RandomPlayer::candidates(&game.board));
        self.passed = self.passed.with(lanes, game.passes > 0);
        (self.running, self.busy) = (self.running | lanes, self.busy | lanes);
    }

    /// Takes [`ROUND`] steps, and logs each lane's moves without gaps, eight planes a move.
    #[inline(always)]
    fn play_round(&mut self, [log, random]: &mut [[W; 64]; 2]) {
        *log = [W::NONE; 64];
        // The lanes that have logged exactly this many moves.
        let mut logged = [W::NONE; ROUND + 1];
        logged[0] = W::ALL;
        for step in 0..ROUND {
            if step % 4 == 0 {
                self.dice.roll(random);
            }
            let (pick, moved) = self.boards.step(&random.as_chunks().0[step % 4]);
            let (number, moved) = (pick.number(), moved & self.running);
            for slot in (0..=step).rev() {
                let here = logged[slot] & moved;
                for bit in 0..7 {
                    log[slot * 8 + bit] = log[slot * 8 + bit] | (number[bit] & here);
                }
                log[slot * 8 + 7] = log[slot * 8 + 7] | here;
                (logged[slot], logged[slot + 1]) = (logged[slot] ^ here, logged[slot + 1] | here);
            }
            self.running = self.running.without(self.passed & pick.passes);
            self.passed = self.passed.without(moved) | pick.passes;
        }
    }

    /// Appends the round's log to each game's moves, and stops the games that are too long.
    #[inline(always)]
    fn record(&mut self, log: &mut [W; 64]) {
        transpose(log);
        let longest = self.run.max_moves.min(RECORD - ROUND - 1);
        for limb in 0..W::LIMBS {
            let records = self.records.as_mut_slice();
            for (cursor, word) in self.cursors[limb].iter_mut().zip(&*log) {
                let (moves, at) = (word.limbs()[limb], *cursor as usize);
                records[at..at + ROUND].copy_from_slice(&(moves & !LOGGED).to_le_bytes());
                *cursor += (moves & LOGGED).count_ones();
            }
            let most =
                self.cursors[limb].iter().fold(0, |most, cursor| most.max(cursor % RECORD as u32));
            if most as usize > longest {
                for bit in 0..64 {
                    if self.cursors[limb][bit] as usize % RECORD > longest {
                        self.release(limb, bit, |_| Entry::Other);
                    }
                }
            }
        }
    }

    /// Frees a lane, and notes how its game ended, given its length.
    #[inline(always)]
    fn release(&mut self, limb: usize, bit: usize, entry: impl FnOnce(usize) -> Entry) {
        let idle = (self.entries.len() * RECORD) as u32;
        let cursor = std::mem::replace(&mut self.cursors[limb][bit], idle) as usize;
        self.entries[cursor / RECORD] = entry(cursor % RECORD);
        self.running.limbs_mut()[limb] &= !(1 << bit);
        self.busy.limbs_mut()[limb] &= !(1 << bit);
    }

    /// Frees the lanes whose games have ended, and notes their areas.
    #[inline(always)]
    fn take_out(&mut self, planes: &mut [[W; 64]; 2]) {
        let ended = self.busy.without(self.running);
        if !ended.any() {
            return;
        }
        self.boards.black_area(&mut planes.as_flattened_mut().as_chunks_mut::<POINTS>().0[0]);
        transpose(&mut planes[0]);
        transpose(&mut planes[1]);
        for limb in 0..W::LIMBS {
            let mut lanes = ended.limbs()[limb];
            while lanes != 0 {
                let bit = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let (low, high) = (planes[0][bit].limbs()[limb], planes[1][bit].limbs()[limb]);
                let black_area = Bitboard::from_bits(u128::from(high) << 64 | u128::from(low));
                // After a single move, the first of the two passes was the start's.
                self.release(limb, bit, |length| {
                    if length > 1 { Entry::Settled { black_area, length } } else { Entry::Other }
                });
            }
        }
    }

    /// Adds the oldest games to `outcomes`, up to the first that is still running.
    #[inline(always)]
    fn write(&mut self, outcomes: &mut Outcomes, interrupt: &mut Interrupt) -> Result<(), Stopped> {
        while self.written < self.started {
            let place = self.place_in_ring(self.written);
            match self.entries[place] {
                Entry::Running => break,
                Entry::Settled { black_area, length } => {
                    let moves = &self.records[place * RECORD..][..length];
                    let margin = settled_margin(self.run, self.written, moves, black_area);
                    outcomes.push(moves, margin, [black_area, !black_area], true);
                }
                Entry::Other => {
                    interrupt.check()?;
                    self.run.play_plainly(self.written, outcomes);
                }
            }
            self.written += 1;
        }
        Ok(())
    }
}

/// The margin of a settled game. Every stone that was ever on the board is either still there or
/// a prisoner, so the territory count is the area count less those stones.
#[inline(always)]
fn settled_margin(run: &Run, number: u64, moves: &[u8], black_area: Bitboard) -> f32 {
    let (start, rules) = &run.starts[run.start_of(number)];
    let mut margin = 2 * black_area.len() as i32 - POINTS as i32;
    if !rules.area {
        // The first mover's stones less the other's. The last move is a pass, so an odd one out
        // adds nothing.
        let mut lead = 0i16;
        for &pair in moves.as_chunks::<2>().0 {
            let (pair, pass) = (u16::from_le_bytes(pair), u16::from(Move::PASS.byte()));
            lead += i16::from(pair >> 8 == pass) - i16::from(pair & 0xff == pass);
        }
        let board = &start.board;
        margin -= i32::from(lead) * i32::from(board.to_play().sign());
        margin -= board.stones(Color::Black).len() as i32 - board.stones(Color::White).len() as i32;
    }
    margin as f32 + rules.lead(&start.board)
}
