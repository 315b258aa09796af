//! What the network has said of the positions in one game's searches, whichever moves led to them.
//!
//! About one leaf in eight has been seen before, in another order of moves or in a branch that an
//! earlier search dropped. The other last moves hardly change the answer.

use super::Options;
use crate::game::State;
use crate::network::Prediction;

/// The slots for each simulation of a usual search, and the most, which take 22 MB.
const SLOTS_PER_SIMULATION: u64 = 32;
const MAX_SLOTS: u64 = 1 << 15;

/// A newer position takes the slot of an older one.
#[derive(Default)]
pub struct Transpositions(Vec<Option<Box<(u64, Prediction)>>>);

impl Transpositions {
    /// A network that is still learning keeps nothing from move to move, and would gain too little.
    pub fn make_room(&mut self, options: &Options) {
        let wanted = options.budget.usual().saturating_mul(SLOTS_PER_SIMULATION).min(MAX_SLOTS);
        if !options.is_learning && self.0.len() < wanted as usize {
            self.0 = vec![None; wanted as usize];
        }
    }

    fn slot(&self, key: u64) -> Option<usize> {
        (key as usize).checked_rem(self.0.len())
    }

    pub fn get(&self, game: &State) -> Option<&Prediction> {
        let key = game.key();
        let (found, prediction) = self.0[self.slot(key)?].as_deref()?;
        (*found == key).then_some(prediction)
    }

    pub fn insert(&mut self, game: &State, prediction: Prediction) {
        let key = game.key();
        if let Some(slot) = self.slot(key) {
            self.0[slot] = Some(Box::new((key, prediction)));
        }
    }
}
