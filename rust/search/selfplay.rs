//! Whole games of the search against itself: one at a time under a [`Network`], or under an
//! [`Evaluator`] with the leaves of many games in each call.
//!
//! With several threads the games form two groups, and the trees of one are walked while the
//! evaluator has the leaves of the other. Which games share a call never depends on timing.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::mem::take;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::{Choice, Evaluations, Evaluator, Focus, Options, Search, encode};
use crate::board::Move;
use crate::game::{Count, History, Rules, State};
use crate::judge;
use crate::network::Network;
use crate::sim::{Interrupt, POLL_EVERY, Stopped, in_parallel};

/// Fewer trees than this are walked in less time than it takes to start a thread for them.
const MIN_SLOTS_PER_THREAD: usize = 96;

/// What all the games share.
#[derive(Clone, Copy)]
pub struct Pace {
    pub max_moves: usize,
    /// The games in one call of the evaluator.
    pub width: usize,
    pub threads: usize,
}

/// A game to play.
pub struct NewGame {
    pub history: Arc<History>,
    pub rules: Rules,
    pub options: Options,
}

/// A game after its start.
pub struct Played {
    pub moves: Vec<u8>,
    /// All zero for a move that left no target.
    pub policies: Vec<[f16; Move::COUNT]>,
    /// For the mover, from -1 to 1.
    pub values: Vec<f32>,
    pub end: State,
    /// Whether the side to move at the end gave up.
    pub is_resigned: bool,
    pub rules: Rules,
    pub count: Count,
}

/// A game in progress.
struct Slot {
    search: Search,
    number: usize,
    start: NewGame,
    history: History,
    policies: Vec<[f16; Move::COUNT]>,
    values: Vec<f32>,
    /// Once it is over.
    played: Option<Box<Played>>,
}

impl Slot {
    fn new(number: usize, start: NewGame) -> Slot {
        let history = History::clone(&start.history);
        let search = Search::new(&history, start.rules, start.options, Focus::default(), None);
        let (policies, values) = (Vec::new(), Vec::new());
        Slot { search, number, start, history, policies, values, played: None }
    }

    /// Plays on until the search needs the evaluator, or the game ends.
    fn advance(&mut self, max_moves: usize, interrupt: &mut Interrupt) -> Result<(), Stopped> {
        while !self.search.gather(interrupt)? {
            let Choice::Play { mv, value, target } = self.search.choose() else {
                self.finish(self.search.tree.count(), true);
                break;
            };
            self.history.play_legal(mv);
            let mut policy = [f16::ZERO; Move::COUNT];
            target.inspect(|target| policy.convert_from_f32_slice(target));
            self.policies.push(policy);
            self.values.push(value);
            if self.history.is_over() {
                self.finish(self.search.tree.count(), false);
                break;
            } else if self.values.len() == max_moves {
                self.finish(judge::count(self.history.board(), &self.start.rules), false);
                break;
            }
            let (NewGame { rules, options, .. }, last) = (&self.start, Some(&mut self.search));
            self.search = Search::new(&self.history, *rules, *options, Focus::default(), last);
        }
        Ok(())
    }

    fn finish(&mut self, count: Count, is_resigned: bool) {
        self.policies.shrink_to_fit();
        self.played = Some(Box::new(Played {
            moves: self.history.packed().skip(self.start.history.moves()).collect(),
            policies: take(&mut self.policies),
            values: take(&mut self.values),
            end: self.history.last(),
            is_resigned,
            rules: self.start.rules,
            count,
        }));
    }
}

pub fn play(
    game: NewGame,
    max_moves: usize,
    network: &Network,
    interrupt: &mut Interrupt,
) -> Result<Played, Stopped> {
    let mut slot = Slot::new(0, game);
    loop {
        slot.search.run(network, 0, interrupt)?;
        slot.advance(max_moves, interrupt)?;
        if let Some(played) = slot.played {
            return Ok(*played);
        }
    }
}

/// All the games but those whose leaves are with the evaluator: the part that another thread takes.
#[derive(Default)]
struct Games {
    waiting: VecDeque<NewGame>,
    started: usize,
    /// Their leaves have had these evaluations.
    answered: Vec<Slot>,
    evaluations: Evaluations,
    finished: BTreeMap<usize, Played>,
}

impl Games {
    /// Takes each answered game to its next leaves, and returns them with the games that are `ready`
    /// already, and as many new ones as fit into a call.
    fn walk(
        &mut self,
        pace: &Pace,
        ready: Vec<Slot>,
        threads: usize,
        interrupt: &mut Interrupt,
    ) -> Result<Vec<Slot>, Stopped> {
        let (mut slots, evaluations, mut rows) = (take(&mut self.answered), &self.evaluations, 0);
        let size = slots.len().div_ceil((slots.len() / MIN_SLOTS_PER_THREAD).clamp(1, threads));
        let with_first_row = |slots| {
            let (first, slots): (usize, &mut [Slot]) = (rows, slots);
            rows += slots.iter().map(|slot| slot.search.leaves.len()).sum::<usize>();
            Mutex::new((first, slots))
        };
        let shares: Vec<_> = slots.chunks_mut(size.max(1)).map(with_first_row).collect();
        in_parallel(shares.len(), threads, interrupt, |share, interrupt| {
            let (first, slots) = &mut *shares[share].lock().expect("each share has one job");
            let rows = &mut evaluations.rows_from(*first);
            slots.iter_mut().try_for_each(|slot| {
                slot.search.backup_all(rows);
                slot.advance(pace.max_moves, interrupt)
            })
        })?;
        for place in (0..slots.len()).rev() {
            if let Some(played) = slots[place].played.take() {
                self.finished.insert(slots.swap_remove(place).number, *played);
            }
        }
        slots.extend(ready);
        for start in self.waiting.drain(..self.waiting.len().min(pace.width - slots.len())) {
            slots.push(Slot::new(self.started, start));
            self.started += 1;
        }
        Ok(slots)
    }
}

/// A stream of games. A finished game's slot is filled at once, and they come out in their order.
pub struct SelfPlay {
    pace: Pace,
    games: Games,
    /// The games whose leaves go into the next call, while another group is walked.
    ready: Vec<Slot>,
    /// How many games have come out.
    reported: usize,
    has_more_starts: bool,
}

impl SelfPlay {
    pub fn new(pace: Pace) -> SelfPlay {
        let (games, ready) = (Games::default(), Vec::new());
        SelfPlay { pace, games, ready, reported: 0, has_more_starts: true }
    }

    /// Takes as many `starts` as [`SelfPlay::play`] needs in hand.
    pub fn supply<E>(&mut self, starts: impl Iterator<Item = Result<NewGame, E>>) -> Result<(), E> {
        let (waiting, wanted) = (&mut self.games.waiting, 4 * self.pace.width);
        for start in starts.take(wanted - waiting.len()) {
            waiting.push_back(start?);
        }
        self.has_more_starts = waiting.len() == wanted;
        Ok(())
    }

    /// The games that have not finished.
    pub fn unfinished(&self) -> usize {
        self.games.waiting.len() + self.games.answered.len() + self.ready.len()
    }

    /// Plays until the next game in order has finished, or it needs more starts. Returns the games
    /// that are due, or an error if the system allows no further thread.
    pub fn play(
        &mut self,
        evaluator: &impl Evaluator,
        interrupt: &mut Interrupt,
    ) -> Result<io::Result<Vec<Played>>, Stopped> {
        if self.pace.threads > 1
            && self.needs_two_calls()
            && let Err(error) = self.overlap(evaluator, interrupt)?
        {
            return Ok(Err(error));
        }
        while self.goes_on() {
            interrupt.check()?;
            let ready = take(&mut self.ready);
            let slots = self.games.walk(&self.pace, ready, self.pace.threads, interrupt)?;
            self.games.evaluations = evaluate(batch_of(&slots, evaluator), evaluator)?;
            self.games.answered = slots;
        }
        let due = std::iter::from_fn(|| {
            self.games.finished.remove(&self.reported).inspect(|_| self.reported += 1)
        });
        Ok(Ok(due.collect()))
    }

    fn goes_on(&self) -> bool {
        self.unfinished() > 0
            && !self.games.finished.contains_key(&self.reported)
            && (self.games.waiting.len() >= self.pace.width || !self.has_more_starts)
    }

    fn needs_two_calls(&self) -> bool {
        self.unfinished() > self.pace.width
    }

    /// Has a second thread walk one group while this one evaluates the other.
    fn overlap<E: Evaluator>(
        &mut self,
        evaluator: &E,
        interrupt: &mut Interrupt,
    ) -> Result<io::Result<()>, Stopped> {
        let (pace, stop) = (self.pace, &AtomicBool::new(false));
        thread::scope(|scope| {
            let ((jobs, inbox), (outbox, results)) = (mpsc::channel::<Games>(), mpsc::channel());
            let walker = move || {
                let mut is_stopped = || stop.load(Relaxed);
                let interrupt = &mut Interrupt::new(&mut is_stopped);
                for mut games in inbox {
                    let Ok(slots) = games.walk(&pace, Vec::new(), pace.threads - 1, interrupt)
                    else {
                        return;
                    };
                    drop(outbox.send((games, batch_of(&slots, evaluator), slots)));
                }
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, walker) {
                return Ok(Err(error));
            }
            let mut take_turns = || {
                let mut batch = batch_of(&self.ready, evaluator);
                while self.goes_on() && self.needs_two_calls() {
                    interrupt.check()?;
                    jobs.send(take(&mut self.games)).expect("the walker awaits a job");
                    let evaluations = evaluate(batch, evaluator)?;
                    let slots;
                    (self.games, batch, slots) = receive(&results, interrupt)?;
                    self.games.answered = std::mem::replace(&mut self.ready, slots);
                    self.games.evaluations = evaluations;
                }
                Ok(Ok(()))
            };
            let result = take_turns();
            stop.store(true, Relaxed);
            result
        })
    }
}

fn batch_of<E: Evaluator>(slots: &[Slot], evaluator: &E) -> Option<E::Batch> {
    (!slots.is_empty()).then(|| encode(slots.iter().map(|slot| &slot.search), evaluator))
}

fn evaluate<E: Evaluator>(batch: Option<E::Batch>, evaluator: &E) -> Result<Evaluations, Stopped> {
    batch.map_or(Ok(Evaluations::default()), |batch| evaluator.evaluate(batch))
}

fn receive<T>(results: &mpsc::Receiver<T>, interrupt: &mut Interrupt) -> Result<T, Stopped> {
    loop {
        match results.recv_timeout(POLL_EVERY) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => interrupt.check()?,
            Err(RecvTimeoutError::Disconnected) => {
                unreachable!("only this thread stops the walker")
            }
        }
    }
}
