//! Games in and out of the lanes: starting them, following them to their ends and counting them.

use std::collections::VecDeque;
use std::ops::Range;

use super::boards::Boards;
use super::dice::Dice;
use super::log::{KEPT_ROUNDS, Log, ROUND};
use super::word::{Word, number_in, transpose};
use crate::board::{Bitboard, Color, Move, POINTS};
use crate::game::State;
use crate::random::Rng;
use crate::sim::{CountedGames, Interrupt, RandomGames, RandomPlayer, Stopped};

/// Enough for a full board, and a stone in every other step that the log keeps, with a sign.
const SURPLUS_BITS: usize = 10;
/// The last games of a call, which are quicker one at a time than in a word of mostly idle lanes.
pub const STRAGGLERS: usize = 24;

/// A game from its start until it is its turn to be added to the counted ones.
#[derive(Clone, Copy)]
struct Entry {
    lane: usize,
    first_round: usize,
    end: Option<End>,
}

/// The end of a game in which the random player made both passes. Every stone is then
/// unconditionally alive, and White has every point that Black has not.
#[derive(Clone, Copy)]
struct End {
    /// The first round after the game.
    round: usize,
    black_area: Bitboard,
    /// Black's stones less White's, of all that were ever on the board.
    surplus: i32,
}

impl End {
    /// Every stone that was ever on the board is either still there or a prisoner, so the
    /// territory count is the area count less those stones.
    #[inline(always)]
    fn margin(&self, run: &RandomGames, number: u64) -> f32 {
        let (start, rules) = &run.starts[run.start_of(number)];
        let area = 2 * self.black_area.len() as i32 - POINTS as i32;
        (if rules.area { area } else { area - self.surplus }) as f32 + rules.lead(&start.board)
    }
}

struct Lanes<'a, W> {
    boards: Boards<W>,
    dice: Dice<W>,
    log: Log<W>,
    /// The lanes whose game goes on, and those whose last move was a pass.
    running: W,
    passed: W,
    /// Each lane's [`End::surplus`] so far, lowest bit first.
    surplus: [W; SURPLUS_BITS],
    /// The number of each lane's game.
    numbers: Vec<u64>,
    /// The games that have started and are not counted yet. The first has number `oldest`.
    entries: VecDeque<Entry>,
    oldest: u64,
    /// The numbers of the games that have not started.
    waiting: Range<u64>,
    run: &'a RandomGames<'a>,
}

#[inline(always)]
pub fn play<W: Word>(
    run: &RandomGames,
    numbers: Range<u64>,
    counted: &mut CountedGames,
    interrupt: &mut Interrupt,
) -> Result<(), Stopped> {
    let mut lanes = Lanes::<W> {
        boards: Boards::EMPTY,
        dice: Dice::UNSEEDED,
        log: Log::new(),
        running: W::NONE,
        passed: W::NONE,
        surplus: [W::NONE; SURPLUS_BITS],
        numbers: vec![0; W::LANES],
        entries: VecDeque::with_capacity(2 * W::LANES),
        oldest: numbers.start,
        waiting: numbers.clone(),
        run,
    };
    let mut scratch = [[W::NONE; 64]; 2];
    while lanes.oldest < numbers.end {
        lanes.start_games();
        let ended = lanes.play_round(&mut scratch);
        if ended.any() {
            lanes.note_ends(ended, &mut scratch);
        }
        lanes.write(counted, interrupt)?;
        interrupt.check()?;
    }
    Ok(())
}

impl<W: Word> Lanes<'_, W> {
    /// Gives the next games to the free lanes.
    #[inline(always)]
    fn start_games(&mut self) {
        let (seed, free, mut fresh) = (self.run.seed, !self.running, W::NONE);
        for lane in free.lanes() {
            let Some(number) = self.waiting.next() else { break };
            self.dice.seed(lane, &Rng::new(seed, number));
            self.numbers[lane] = number;
            self.entries.push_back(Entry { lane, first_round: self.log.rounds, end: None });
            fresh.flip(lane);
            if self.run.starts.len() > 1 {
                self.load(std::mem::replace(&mut fresh, W::NONE), self.run.start_of(number));
            }
        }
        if fresh.any() {
            self.load(fresh, 0);
        }
    }

    #[inline(always)]
    fn load(&mut self, lanes: W, start: usize) {
        let (game, _) = &self.run.starts[start];
        self.boards.load(lanes, &game.board, RandomPlayer::candidates(&game.board));
        self.running = self.running | lanes;
        self.passed = self.passed.with(lanes, game.passes > 0);
        let [black, white] = Color::BOTH.map(|color| game.board.stones(color).len() as i32);
        for bit in 0..SURPLUS_BITS {
            self.surplus[bit] = self.surplus[bit].with(lanes, (black - white) >> bit & 1 == 1);
        }
    }

    /// Takes [`ROUND`] steps, and returns the lanes whose games they ended.
    #[inline(always)]
    fn play_round(&mut self, random: &mut [[W; 64]; 2]) -> W {
        self.dice.roll(random);
        let running_before = self.running;
        for (step, fraction) in random.as_flattened().as_chunks().0.iter().enumerate() {
            let is_black = self.boards.black_to_play;
            let (pick, moved) = self.boards.step(fraction);
            let moved = moved & self.running;
            self.log.push(step, pick.number(), moved);
            // Counts up for Black's stone, and down for White's.
            let mut carry = moved & !pick.passes;
            for bit in &mut self.surplus {
                *bit = *bit ^ carry;
                carry = carry & (*bit ^ is_black);
            }
            self.running = self.running & !(self.passed & pick.passes);
            self.passed = (self.passed & !moved) | pick.passes;
        }
        self.log.finish_round();
        running_before ^ self.running
    }

    /// Reads the ends of these lanes' games, before others take their place.
    #[inline(always)]
    fn note_ends(&mut self, ended: W, planes: &mut [[W; 64]; 2]) {
        let (area, rest) = planes.as_flattened_mut().split_first_chunk_mut().expect("81 of 128");
        self.boards.black_area(area);
        rest[..SURPLUS_BITS].copy_from_slice(&self.surplus);
        for half in &mut *planes {
            transpose(half);
        }
        for lane in ended.lanes() {
            let [low, high] = planes.each_ref().map(|half| half[lane % 64].limbs()[lane / 64]);
            let bits = u128::from(high) << 64 | u128::from(low);
            self.entries[(self.numbers[lane] - self.oldest) as usize].end = Some(End {
                round: self.log.rounds,
                black_area: Bitboard::from_bits(bits),
                surplus: signed_surplus(bits >> POINTS),
            });
        }
    }

    /// Adds the oldest games to `counted`, up to the first that is worth waiting for.
    #[inline(always)]
    fn write(
        &mut self,
        counted: &mut CountedGames,
        interrupt: &mut Interrupt,
    ) -> Result<(), Stopped> {
        let (patience, mut buffer) = (self.patience(), [0; KEPT_ROUNDS * ROUND]);
        while let Some(&Entry { lane, first_round, end }) = self.entries.front() {
            let now = self.log.rounds;
            if let Some(end) = end {
                let moves = self.log.moves(lane, first_round..end.round, &mut buffer);
                self.write_oldest(moves, end, counted, interrupt)?;
            } else if now - first_round >= patience {
                let mut moves = self.log.moves(lane, first_round..now, &mut buffer).to_vec();
                let end = self.finish_plainly(lane, &mut moves);
                self.write_oldest(&moves, end, counted, interrupt)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// The rounds after which the plain twin takes over a running game. No game is older than the
    /// first entry, so the log loses no move that is still wanted.
    #[inline(always)]
    fn patience(&self) -> usize {
        if self.waiting.is_empty() && self.running.lanes().nth(STRAGGLERS).is_none() {
            return 0;
        }
        // A round nearly always holds a move, so by then a game has met a low cap.
        KEPT_ROUNDS.min(self.run.max_moves)
    }

    /// Frees a lane, and plays its game on until it ends or is past the move cap.
    fn finish_plainly(&mut self, lane: usize, moves: &mut Vec<u8>) -> End {
        self.running.flip(lane);
        let (board, mut candidates) = self.boards.read(lane);
        let mut game = State { board, passes: self.passed.has(lane).into() };
        let mut player = RandomPlayer::with_rng(self.dice.read(lane));
        let mut surplus = signed_surplus(number_in(&self.surplus, lane));
        while !game.is_over() && moves.len() <= self.run.max_moves {
            let mv = player.choose_among(candidates, &game.board);
            if mv != Move::PASS {
                surplus += i32::from(game.board.to_play().sign());
            }
            game.play_legal(mv);
            moves.push(mv.byte());
            candidates = RandomPlayer::candidates(&game.board);
        }
        let black_area = game.board.stones(Color::Black) | game.board.enclosed(Color::Black);
        End { round: self.log.rounds, black_area, surplus }
    }

    #[inline(always)]
    fn write_oldest(
        &mut self,
        moves: &[u8],
        end: End,
        counted: &mut CountedGames,
        interrupt: &mut Interrupt,
    ) -> Result<(), Stopped> {
        // Other games need the judge. After one move, the first of the two passes was the start's.
        if (2..=self.run.max_moves).contains(&moves.len()) && self.run.allows(self.oldest, moves) {
            let margin = end.margin(self.run, self.oldest);
            counted.push(moves, margin, [end.black_area, !end.black_area], true);
        } else {
            interrupt.check()?;
            self.run.play_plainly(self.oldest, counted);
        }
        self.entries.pop_front();
        self.oldest += 1;
        Ok(())
    }
}

/// The lowest [`SURPLUS_BITS`] of `bits`, in two's complement.
#[inline(always)]
fn signed_surplus(bits: u128) -> i32 {
    (bits as i32) << (32 - SURPLUS_BITS) >> (32 - SURPLUS_BITS)
}
