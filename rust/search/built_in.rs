//! A search whose leaves a [`Network`] evaluates, on the calling thread or with some helpers.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use super::{Evaluation, Search, Situation};
use crate::board::{Symmetry, mix};
use crate::game::Rules;
use crate::network::{Network, Prediction};
use crate::sim::{Interrupt, Stopped};

/// A thread that waits gives up its core after this many looks.
const SPINS: u32 = 200;

/// What it takes to evaluate a leaf of one search.
#[derive(Clone, Copy)]
struct Viewer<'a> {
    network: &'a Network,
    rules: Rules,
    seed: u64,
    shares_openings: bool,
}

impl Viewer<'_> {
    /// The network's errors partly cancel, since it sees each leaf under a random symmetry.
    fn predict(&self, leaf: &Situation) -> Prediction {
        let input = leaf.input(&self.rules);
        if self.shares_openings
            && let Some(prediction) = self.network.predict_opening(&input)
        {
            return prediction;
        }
        let symmetry = Symmetry::new(mix(self.seed ^ leaf.game.board.key()) as usize % 8);
        self.network.predict(&input, symmetry.expect("there are eight"))
    }
}

impl Search {
    /// Searches to the end. What it finds does not depend on the `helpers`, which are further threads.
    pub fn run(
        &mut self,
        network: &Network,
        helpers: usize,
        interrupt: &mut Interrupt,
    ) -> Result<(), Stopped> {
        // The cache ignores the seed, so it serves only games whose moves are varied by other means.
        let (seed, shares_openings) = (self.options.seed, self.options.explore);
        let viewer = Viewer { network, rules: self.tree.rules, seed, shares_openings };
        self.transpositions.make_room(&self.options);
        if self.options.leaves.is_a_stream {
            return self.stream(viewer, helpers, interrupt);
        }
        while self.gather(interrupt)? {
            interrupt.check()?;
            for _ in 0..self.leaves.len() {
                let leaf = self.tree.situation(self.leaves[0]);
                let known = self.transpositions.get(&leaf.game).cloned();
                self.take(known.unwrap_or_else(|| viewer.predict(&leaf)));
            }
        }
        Ok(())
    }

    /// Takes the prediction for its oldest leaf.
    fn take(&mut self, prediction: Prediction) {
        let leaf = self.tree.situation(self.leaves[0]);
        self.backup(Evaluation::from(&prediction));
        self.transpositions.insert(&leaf.game, prediction);
    }

    /// Keeps a few leaves in flight, and takes their evaluations in the order of their simulations.
    fn stream(
        &mut self,
        viewer: Viewer,
        helpers: usize,
        interrupt: &mut Interrupt,
    ) -> Result<(), Stopped> {
        let slots =
            std::iter::repeat_with(Posting::default).take(self.options.leaves.max).collect();
        let queue = &Queue { slots, ..Queue::default() };
        let mut in_flight = VecDeque::new();
        let mut lead = || {
            while self.gather(interrupt)? {
                interrupt.check()?;
                for &leaf in self.leaves.range(in_flight.len()..) {
                    let leaf = self.tree.situation(leaf);
                    let known = self.transpositions.get(&leaf.game).cloned();
                    in_flight.push_back(known.ok_or_else(|| queue.post(leaf)));
                }
                let oldest = in_flight.pop_front().expect("there is a leaf");
                self.take(oldest.unwrap_or_else(|posted| {
                    queue.work_until(&posted.is_done, &viewer);
                    posted.prediction.lock().expect(UNPOISONED).take().expect("it is done")
                }));
            }
            Ok(())
        };
        thread::scope(|scope| {
            for _ in 0..helpers {
                let help = move || queue.work_until(&queue.is_closed, &viewer);
                // Where the system allows no more threads, those that exist do all the work.
                drop(thread::Builder::new().spawn_scoped(scope, help));
            }
            let _closing = Closing(&queue.is_closed);
            lead()
        })
    }
}

const UNPOISONED: &str = "nothing panics while it holds a slot";

/// A ring of leaves. One thread posts them, and any may evaluate them.
#[derive(Default)]
struct Queue {
    slots: Vec<Posting>,
    posted: AtomicUsize,
    taken: AtomicUsize,
    is_closed: AtomicBool,
}

#[derive(Default)]
#[repr(align(64))]
struct Posting {
    leaf: Mutex<Option<Situation>>,
    prediction: Mutex<Option<Prediction>>,
    is_done: AtomicBool,
}

impl Queue {
    /// The ring has room, since no more leaves than it has slots are in flight.
    fn post(&self, leaf: Situation) -> &Posting {
        let slot = &self.slots[self.posted.load(Relaxed) % self.slots.len()];
        *slot.leaf.lock().expect(UNPOISONED) = Some(leaf);
        slot.is_done.store(false, Relaxed);
        self.posted.fetch_add(1, Release);
        slot
    }

    fn work_until(&self, flag: &AtomicBool, viewer: &Viewer) {
        let mut looks = 0;
        while !flag.load(Acquire) {
            let take = |taken| (taken < self.posted.load(Acquire)).then_some(taken + 1);
            if let Ok(number) = self.taken.fetch_update(Relaxed, Relaxed, take) {
                let slot = &self.slots[number % self.slots.len()];
                let leaf = slot.leaf.lock().expect(UNPOISONED).take().expect("it was posted");
                let prediction = viewer.predict(&leaf);
                *slot.prediction.lock().expect(UNPOISONED) = Some(prediction);
                slot.is_done.store(true, Release);
                looks = 0;
            } else if looks < SPINS {
                looks += 1;
                std::hint::spin_loop();
            } else {
                thread::yield_now();
            }
        }
    }
}

/// Sends the helpers home, however the search ends.
struct Closing<'a>(&'a AtomicBool);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        self.0.store(true, Release);
    }
}
