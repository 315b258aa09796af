//! A bounded cache of openings, which many games share.
//!
//! The network sees an opening in the one form that stands for all eight, under a symmetry that
//! comes from that form. So a hit equals a miss, whatever came before and on whichever thread.

use std::sync::{Mutex, OnceLock};

use super::{Input, Network, Prediction};
use crate::board::{Move, Point, Symmetry, mix};

/// Positions with more stones seldom come again.
const MAX_STONES: u32 = 11;
/// They take 44 MB when all are in use.
const SLOTS: usize = 1 << 16;

type Entry = Mutex<Option<Box<(u64, Prediction)>>>;

#[derive(Default)]
pub struct Openings(OnceLock<Vec<Entry>>);

impl Network {
    /// As [`Network::predict`] under some symmetry, if the position is an opening.
    pub fn predict_opening(&self, input: &Input) -> Option<Prediction> {
        if input.board.occupied().len() > MAX_STONES {
            return None;
        }
        // The last moves nearly always decide the form, and are quicker to turn than the stones.
        let recent = |symmetry: Symmetry| input.recent.map(|mv| symmetry.mv(mv));
        let least = Symmetry::all().map(|one| recent(one).map(Move::index)).min();
        let forms = Symmetry::all().filter(|&one| Some(recent(one).map(Move::index)) == least);
        let turned = forms.map(|one| (one, one.board(input.board)));
        let (symmetry, board) = turned.min_by_key(|(_, board)| board.key()).expect("there is one");
        let input = Input { board: &board, recent: recent(symmetry), ..*input };

        let (key, slots) = (
            input.key(),
            self.openings.0.get_or_init(|| (0..SLOTS).map(|_| Entry::default()).collect()),
        );
        // A thread never waits for a slot, which also serves a child that was forked meanwhile.
        let slot = || slots[key as usize % SLOTS].try_lock().ok();
        let known = slot().and_then(|slot| slot.as_deref().filter(|entry| entry.0 == key).cloned());
        let (_, seen) = known.unwrap_or_else(|| {
            let view = Symmetry::new(mix(key) as usize % 8).expect("there are eight");
            let entry = (key, self.predict(&input, view));
            if let Some(mut slot) = slot() {
                *slot = Some(Box::new(entry.clone()));
            }
            entry
        });
        let mut prediction = seen.clone();
        for point in Point::all() {
            let (here, there) = (point.index(), symmetry.point(point).index());
            (prediction.logits[here], prediction.ownership[here]) =
                (seen.logits[there], seen.ownership[there]);
        }
        Some(prediction)
    }
}
