//! Quick knowledge of good play, which the judge and the search share.

mod liberties;
mod replies;
mod restraint;
mod rollout;
mod shape;

pub use liberties::{after, ladder_atari, rescues};
pub use restraint::is_sound;
pub use rollout::Rollout;
pub use shape::{LARGEST_KILLING_SHAPE, is_killing_shape};
