//! Many games that advance in step, with moves that the caller chooses.

use std::sync::{Arc, Mutex};

use super::move_log::MoveLog;
use super::observation::{AgentViews, Observations, Plane};
use super::{Interrupt, RandomPlayer, Stopped, in_parallel};
use crate::board::{Bitboard, Color, Illegal, Move, mix};
use crate::game::{Game, History, Rules, Stones, Superko, stones_of};
use crate::judge::{self, is_settled};

/// Stepping fewer slots than this takes less time than starting a thread for them.
const MIN_SLOTS_PER_THREAD: usize = 2048;

/// The planes are the caller's, who can use their memory again in a later step.
pub type Observed<'p> = Observations<&'p mut [Plane]>;

/// Where games begin.
pub struct StartingGame {
    pub history: History,
    pub rules: Rules,
}

/// Just the end of a [`History`], since a large batch must stay in the cache.
#[derive(Clone)]
pub struct Slot {
    /// Which start the game took.
    pub start: usize,
    pub moves: MoveLog,
    game: Game,
    past: Box<[Stones]>,
    superko: Superko,
}

impl Slot {
    fn new(start: usize, game: Game, history: &History, depth: usize) -> Slot {
        let past = history.past().take(depth - 1).collect();
        Slot { start, moves: MoveLog::default(), game, past, superko: history.superko().clone() }
    }

    /// Slot `i` of `n` plays games `i`, `i + n` and so on, and the games take the starts in turn.
    fn restart(&mut self, starts: &[StartingGame], slots: usize) {
        self.start = (self.start + slots) % starts.len();
        let history = &starts[self.start].history;
        self.game = history.game();
        self.past.iter_mut().zip(history.past()).for_each(|(kept, stones)| *kept = stones);
        self.superko.reset_to(history.superko());
        self.moves.clear();
    }

    #[inline]
    fn legal_points(&self) -> Bitboard {
        self.game.board.legal_points() - self.superko.banned()
    }

    #[inline]
    fn play_legal(&mut self, mv: Move) {
        if let Some(kept) = self.past.len().checked_sub(1) {
            self.past.copy_within(..kept, 1);
            self.past[0] = stones_of(&self.game.board);
        }
        self.game.play_legal(mv);
        self.superko.push(&self.game.board);
        self.moves.push(mv.byte());
    }
}

/// A game that a step ended.
#[derive(Clone)]
pub struct Ending {
    pub slot: usize,
    pub start: usize,
    pub moves: Vec<u8>,
    pub dead: Bitboard,
    pub margin: f32,
    /// For the player who made the last move.
    pub reward: f32,
    /// False if the move cap ended it.
    pub finished: bool,
}

/// Why a slot cannot take its move.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    Illegal(Move, Illegal),
    Ended,
}

pub struct Batch {
    starts: Arc<[StartingGame]>,
    slots: Vec<Slot>,
    /// Once [`Batch::history`] has been asked, the games that it gave, which may lag behind.
    histories: Vec<Option<Arc<History>>>,
    max_moves: usize,
    /// The positions in an observation.
    depth: usize,
    threads: usize,
}

impl Batch {
    pub fn new(
        slots: usize,
        starts: Vec<StartingGame>,
        max_moves: usize,
        depth: usize,
        threads: usize,
    ) -> Batch {
        let slot = |start: usize| {
            let history = &starts[start].history;
            Slot::new(start, history.game(), history, depth)
        };
        let slots = (0..slots).map(|index| slot(index % starts.len())).collect();
        Batch { starts: starts.into(), slots, histories: Vec::new(), max_moves, depth, threads }
    }

    /// It shares no history, which would have to be copied at the next move.
    pub fn copy(&self) -> Batch {
        Batch {
            starts: self.starts.clone(),
            slots: self.slots.clone(),
            histories: Vec::new(),
            ..*self
        }
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// A slot's game and its rules. Asked again in the same game, it replays only the new moves.
    pub fn history(&mut self, index: usize) -> (Arc<History>, Rules) {
        let Slot { start, ref moves, .. } = self.slots[index];
        let StartingGame { ref history, rules } = self.starts[start];
        self.histories.resize(self.slots.len(), None);
        let kept = self.histories[index].get_or_insert_with(|| Arc::new(history.clone()));
        for byte in moves.bytes().skip(kept.moves() - history.moves()) {
            Arc::make_mut(kept).play_legal(Move::new(byte.into()).expect("a slot holds moves"));
        }
        (kept.clone(), rules)
    }

    /// Puts a game into a slot by replaying it. Changes nothing unless that is possible.
    pub fn restore(&mut self, index: usize, start: usize, moves: &[u8]) -> Option<()> {
        let mut history = self.starts.get(start)?.history.clone();
        history.replay(history.unpack(moves)?, |_, _| {}).ok()?;
        let game = if moves.is_empty() { history.game() } else { history.last() };
        let mut slot = Slot::new(start, game, &history, self.depth);
        moves.iter().for_each(|&byte| slot.moves.push(byte));
        *self.slots.get_mut(index)? = slot;
        self.histories.get_mut(index).map(Option::take);
        Some(())
    }

    /// Gives a slot its next game.
    pub fn restart(&mut self, slot: usize) {
        let slots = self.slots.len();
        self.slots[slot].restart(&self.starts, slots);
        self.histories.get_mut(slot).map(Option::take);
    }

    /// The random player's move in each slot. The same `key` gives the same candidates.
    pub fn random_moves(&self, key: u64) -> impl Iterator<Item = Move> {
        (0..).zip(&self.slots).map(move |(index, slot)| {
            let board = &slot.game.board;
            let points = slot.legal_points() - board.eyes(board.to_play());
            let rank = ((mix(key.wrapping_add(index)) >> 32) * u64::from(points.len())) >> 32;
            if points.is_empty() { Move::PASS } else { points.nth(rank as u32).into() }
        })
    }

    /// The move of a [`RandomPlayer`] that has each slot's own seed, and is numbered by its moves.
    pub fn seeded_moves(&self, seeds: &[u64]) -> impl Iterator<Item = Move> {
        self.slots.iter().zip(seeds).map(|(slot, &seed)| {
            RandomPlayer::new(seed, slot.moves.len() as u64).choose(&slot.game.board, &slot.superko)
        })
    }

    #[inline]
    fn refusal(&self, slot: &Slot, mv: Move) -> Option<Refusal> {
        if slot.game.is_over() || slot.moves.len() >= self.max_moves {
            return Some(Refusal::Ended);
        }
        let banned = slot.superko.banned();
        if !banned.is_empty() && mv.point().is_some_and(|point| banned.contains(point)) {
            return Some(Refusal::Illegal(mv, Illegal::Superko));
        }
        slot.game.board.check(mv).err().map(|rule| Refusal::Illegal(mv, rule))
    }

    /// Checks a move for each slot, or `None` for one that waits.
    pub fn check<'a>(
        &'a mut self,
        moves: &'a [Option<Move>],
    ) -> Result<Step<'a>, (usize, Refusal)> {
        assert_eq!(moves.len(), self.slots.len());
        let mut last_moves = Vec::new();
        for (index, (slot, mv)) in self.slots.iter().zip(moves).enumerate() {
            let Some(mv) = *mv else { continue };
            if let Some(refusal) = self.refusal(slot, mv) {
                return Err((index, refusal));
            }
            if (mv == Move::PASS && slot.game.passes > 0) || slot.moves.len() + 1 == self.max_moves
            {
                last_moves.push((index, mv));
            }
        }
        Ok(Step { batch: self, moves, last_moves })
    }

    /// Gives each slot in which a move has been played its next game, and observes.
    pub fn reset<'p>(&mut self, planes: &'p mut [Plane]) -> Observed<'p> {
        let slots = self.slots.len();
        self.histories.clear();
        self.observe_after(planes, |_, slot, starts| {
            if slot.moves.len() > 0 {
                slot.restart(starts, slots);
            }
        })
    }

    /// Each slot as its agent sees it. Where the episode is over, only a pass is legal.
    pub fn view(&self, agents: impl Iterator<Item = Color>, are_over: &[bool]) -> AgentViews {
        let mut view = AgentViews::with_room(self.slots.len(), self.depth);
        for ((slot, agent), &is_over) in self.slots.iter().zip(agents).zip(are_over) {
            let legal = if is_over { Bitboard::EMPTY } else { slot.legal_points() };
            let (past, rules) = (slot.past.iter().copied(), &self.starts[slot.start].rules);
            view.push(agent, &slot.game, legal, past, rules);
        }
        view
    }

    /// Changes each slot and observes it while it is in the cache, on threads where that pays.
    fn observe_after<'p>(
        &mut self,
        planes: &'p mut [Plane],
        change: impl Fn(usize, &mut Slot, &[StartingGame]) + Sync,
    ) -> Observed<'p> {
        let count = self.slots.len();
        let mut observations = Observations::on(planes, count, self.depth);
        let share = count.div_ceil((count / MIN_SLOTS_PER_THREAD).clamp(1, self.threads));
        let mut rows = observations.rows();
        let shares: Vec<_> = self
            .slots
            .chunks_mut(share)
            .map(|slots| Mutex::new((rows.split_off(slots.len()), slots)))
            .collect();
        let work = |job: usize, _: &mut Interrupt| {
            let (rows, slots) = &mut *shares[job].lock().expect("each share has one job");
            for (row, slot) in slots.iter_mut().enumerate() {
                change(job * share + row, slot, &self.starts);
                rows.write(
                    row,
                    &slot.game,
                    slot.superko.banned(),
                    slot.past.iter().copied(),
                    &self.starts[slot.start].rules,
                );
            }
            Ok(())
        };
        in_parallel(shares.len(), self.threads, &mut Interrupt::never(), work)
            .expect("nothing stops it");
        drop(shares);
        observations
    }
}

/// Legal moves for a batch, not yet played.
pub struct Step<'a> {
    batch: &'a mut Batch,
    moves: &'a [Option<Move>],
    /// The moves that end a game, with their slots.
    last_moves: Vec<(usize, Move)>,
}

impl Step<'_> {
    /// Plays the moves, gives each ended game's slot the next one, and observes. The slow part,
    /// counting, comes first, so that an interrupt leaves the batch as it was.
    pub fn play<'p>(
        self,
        planes: &'p mut [Plane],
        interrupt: &mut Interrupt,
    ) -> Result<(Observed<'p>, Vec<Ending>), Stopped> {
        let endings = self.count(interrupt)?;
        self.batch.histories.clear();
        let (slots, max_moves) = (self.batch.slots.len(), self.batch.max_moves);
        let observations = self.batch.observe_after(planes, |index, slot, starts| {
            if let Some(mv) = self.moves[index] {
                slot.play_legal(mv);
                if slot.game.is_over() || slot.moves.len() == max_moves {
                    slot.restart(starts, slots);
                }
            }
        });
        Ok((observations, endings))
    }

    /// Only plays the moves: an ended game stays in its slot.
    pub fn play_in_place(self, interrupt: &mut Interrupt) -> Result<Vec<Ending>, Stopped> {
        let endings = self.count(interrupt)?;
        for (slot, mv) in self.batch.slots.iter_mut().zip(self.moves) {
            mv.inspect(|&mv| slot.play_legal(mv));
        }
        Ok(endings)
    }

    fn count(&self, interrupt: &mut Interrupt) -> Result<Vec<Ending>, Stopped> {
        let Batch { starts, slots, threads, .. } = &*self.batch;
        let needs_the_judge = |&&(index, _): &&(usize, Move)| {
            starts[slots[index].start].rules.remove_dead && !is_settled(&slots[index].game.board)
        };
        let threads =
            (self.last_moves.iter().filter(needs_the_judge).count() / 2).clamp(1, *threads);
        in_parallel(self.last_moves.len(), threads, interrupt, |job, _| {
            let (index, mv) = self.last_moves[job];
            let Slot { start, ref moves, mut game, .. } = slots[index];
            let (rules, mover) = (&starts[start].rules, game.board.to_play());
            game.play_legal(mv);
            let count = judge::count(&game.board, rules);
            let margin = count.margin(&game.board, rules);
            let reward =
                if margin == 0.0 { 0.0 } else { margin.signum() * f32::from(mover.sign()) };
            let moves = moves.bytes().chain([mv.byte()]).collect();
            Ok(Ending {
                slot: index,
                start,
                moves,
                dead: count.dead,
                margin,
                reward,
                finished: game.is_over(),
            })
        })
    }
}
