//! Whole games of the search against itself.

use std::collections::BTreeMap;
use std::ops::Range;

use half::f16;

use super::{Options, Search, evaluate};
use crate::board::Move;
use crate::game::{Count, Game, History, Rules};
use crate::judge;
use crate::search::Evaluator;
use crate::sim::{Interrupt, Stopped};

/// All that the games depend on, apart from the evaluator.
pub struct Run<'a> {
    /// Each game's start, its rules and its seed.
    pub games: &'a [(&'a History, Rules, u64)],
    pub max_moves: usize,
    pub options: Options,
}

/// A game after its start.
pub struct Played {
    pub moves: Vec<u8>,
    pub policies: Vec<[f16; Move::COUNT]>,
    pub end: Game,
    pub count: Count,
}

/// A game in progress.
struct Slot {
    index: usize,
    history: History,
    search: Search,
    policies: Vec<[f16; Move::COUNT]>,
}

impl Slot {
    fn new(run: &Run, index: usize) -> Slot {
        let (start, rules, seed) = run.games[index];
        let search = Search::new(start, rules, seed, run.options, None);
        Slot { index, history: start.clone(), search, policies: Vec::new() }
    }

    /// Plays on until a search needs the evaluator. Returns the game if it ends first.
    fn advance(&mut self, run: &Run, interrupt: &mut Interrupt) -> Result<Option<Played>, Stopped> {
        let (start, rules, seed) = run.games[self.index];
        while !self.search.gather(interrupt)? {
            let (mv, policy) = self.search.choose();
            self.history.play_legal(mv);
            self.policies.push(policy.map(f16::from_f32));
            let end = self.history.last();
            if end.is_over() || self.policies.len() == run.max_moves {
                let count = if mv == Move::PASS {
                    self.search.tree.count()
                } else {
                    judge::count(&end.board, &rules)
                };
                let moves = self.history.packed().skip(start.moves()).collect();
                self.policies.shrink_to_fit();
                return Ok(Some(Played {
                    moves,
                    policies: std::mem::take(&mut self.policies),
                    end,
                    count,
                }));
            }
            self.search = Search::new(&self.history, rules, seed, run.options, Some(&self.search));
        }
        Ok(None)
    }
}

/// Plays the run's games with these indices, up to `slots` at once, and returns them in order. The
/// leaves of all running games go to one call, and a finished game's slot is filled at once.
pub fn selfplay(
    run: &Run,
    mut indices: Range<usize>,
    slots: usize,
    evaluator: &mut dyn Evaluator,
    interrupt: &mut Interrupt,
) -> Result<Vec<Played>, Stopped> {
    let mut slots: Vec<Slot> =
        indices.by_ref().take(slots).map(|index| Slot::new(run, index)).collect();
    let mut finished = BTreeMap::new();
    while !slots.is_empty() {
        interrupt.check()?;
        evaluate(
            &mut slots.iter_mut().map(|slot| &mut slot.search).collect::<Vec<_>>(),
            evaluator,
        )?;
        for place in (0..slots.len()).rev() {
            if let Some(played) = slots[place].advance(run, interrupt)? {
                finished.insert(slots[place].index, played);
                match indices.next() {
                    Some(index) => slots[place] = Slot::new(run, index),
                    None => _ = slots.swap_remove(place),
                }
            }
        }
    }
    Ok(finished.into_values().collect())
}
