//! SGF as text: its grammar, the games of a file, a game's main line, and writing.
//!
//! What komi, rules and results mean is decided in Python.

mod collection;
mod decoding;
mod grammar;
mod line;
mod parts;
mod tree;
mod values;
mod writer;

pub use collection::{Collection, Entry};
pub use line::{MainLine, is_info};
pub use tree::{Edits, write};
pub use values::move_letters;

/// With the text that follows it, up to the next game.
pub const MAX_GAME_BYTES: usize = 8 << 20;
