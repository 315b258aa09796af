//! Many games that advance in step, with moves that the caller chooses.

use std::sync::{Arc, Mutex};

use super::move_log::MoveLog;
use super::observation::{AgentViews, Observations, Plane};
use super::{Interrupt, RandomPlayer, Stopped, in_parallel};
use crate::board::{Bitboard, Color, Illegal, Move, mix};
use crate::game::{History, Rules, State, Stones, Superko, stones_of};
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
    /// The count, once two passes or the move cap have ended the game.
    pub margin: Option<f32>,
    pub game: State,
    past: Box<[Stones]>,
    superko: Superko,
}

impl Slot {
    fn new(start: usize, game: State, history: &History, depth: usize) -> Slot {
        let past = history.past().take(depth - 1).collect();
        let superko = history.superko().clone();
        Slot { start, moves: MoveLog::default(), margin: None, game, past, superko }
    }

    /// Slot `i` of `n` plays games `i`, `i + n` and so on, and the games take the starts in turn.
    fn restart(&mut self, starts: &[StartingGame], slots: usize) {
        self.start = (self.start + slots) % starts.len();
        let history = &starts[self.start].history;
        self.game = history.game();
        self.past.iter_mut().zip(history.past()).for_each(|(kept, stones)| *kept = stones);
        self.superko.reset_to(history.superko());
        self.moves.clear();
        self.margin = None;
    }

    #[inline]
    fn legal_points(&self) -> Bitboard {
        self.game.board.legal_points() - self.superko.banned()
    }

    #[inline]
    fn check(&self, mv: Move) -> Result<(), Illegal> {
        let banned = self.superko.banned();
        if !banned.is_empty() && mv.point().is_some_and(|point| banned.contains(point)) {
            return Err(Illegal::Superko);
        }
        self.game.board.check(mv)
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

    /// A batch with copies of these slots.
    pub fn take(&self, indices: impl Iterator<Item = usize>) -> Batch {
        let slots = indices.map(|index| self.slots[index].clone()).collect();
        Batch { starts: self.starts.clone(), slots, histories: Vec::new(), ..*self }
    }

    /// Copies the slots of `other`, which has the same starts and settings, to these.
    pub fn put(&mut self, indices: impl Iterator<Item = usize>, other: &Batch) {
        indices.zip(&other.slots).for_each(|(index, slot)| *self.replaced(index) = slot.clone());
    }

    /// A slot that is about to get another game.
    fn replaced(&mut self, index: usize) -> &mut Slot {
        self.histories.get_mut(index).map(Option::take);
        &mut self.slots[index]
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
        let StartingGame { history, rules } = self.starts.get(start)?;
        let mut history = history.clone();
        history.replay(history.unpack(moves)?, |_, _| {}).ok()?;
        let game = if moves.is_empty() { history.game() } else { history.last() };
        let mut slot = Slot::new(start, game, &history, self.depth);
        moves.iter().for_each(|&byte| slot.moves.push(byte));
        if game.is_over() || moves.len() == self.max_moves {
            slot.margin = Some(judge::count(&game.board, rules).margin(&game.board, rules));
        }
        *self.replaced(index) = slot;
        Some(())
    }

    /// Takes back a slot's moves after its first `length`.
    pub fn rewind(&mut self, index: usize, length: usize) {
        let Slot { start, ref moves, .. } = self.slots[index];
        if length < moves.len() {
            self.restore(index, start, &moves.to_vec()[..length]).expect("they were played");
        }
    }

    /// Gives a slot its next game.
    pub fn restart(&mut self, index: usize) {
        let (starts, slots) = (self.starts.clone(), self.slots.len());
        self.replaced(index).restart(&starts, slots);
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

    /// Checks a move for each slot, or `None` for one that waits, as an ended game must.
    pub fn check<'a>(
        &'a mut self,
        moves: &'a [Option<Move>],
    ) -> Result<Step<'a>, (usize, Move, Illegal)> {
        assert_eq!(moves.len(), self.slots.len());
        let mut last_moves = Vec::new();
        for (index, (slot, mv)) in self.slots.iter().zip(moves).enumerate() {
            let Some(mv) = *mv else { continue };
            slot.check(mv).map_err(|rule| (index, mv, rule))?;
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
    /// Plays the moves, with `auto_reset` gives each ended game's slot the next one, and observes.
    pub fn play<'p>(
        mut self,
        auto_reset: bool,
        planes: &'p mut [Plane],
        interrupt: &mut Interrupt,
    ) -> Result<(Observed<'p>, Vec<Ending>), Stopped> {
        let endings = self.end_games(interrupt)?;
        self.batch.histories.clear();
        let slots = self.batch.slots.len();
        let observations = self.batch.observe_after(planes, |index, slot, starts| {
            if auto_reset && slot.margin.is_some() {
                slot.restart(starts, slots);
            } else if let Some(mv) = self.moves[index] {
                slot.play_legal(mv);
            }
        });
        Ok((observations, endings))
    }

    /// Only plays the moves: an ended game stays in its slot.
    pub fn play_in_place(mut self, interrupt: &mut Interrupt) -> Result<Vec<Ending>, Stopped> {
        let endings = self.end_games(interrupt)?;
        for (slot, mv) in self.batch.slots.iter_mut().zip(self.moves) {
            mv.inspect(|&mv| slot.play_legal(mv));
        }
        Ok(endings)
    }

    /// The slow part, counting, comes first, so that an interrupt leaves the batch as it was.
    fn end_games(&mut self, interrupt: &mut Interrupt) -> Result<Vec<Ending>, Stopped> {
        let endings = self.count(interrupt)?;
        endings.iter().for_each(|end| self.batch.slots[end.slot].margin = Some(end.margin));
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
