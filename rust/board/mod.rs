//! Positions and the rules of play. Nothing here knows of komi or of the end of a game.

mod bitboard;
mod color;
mod diagram;
mod point;
mod position;
mod raster;
mod setup;
mod svg;
mod symmetry;
#[cfg(test)]
pub(crate) mod tests;

pub use bitboard::Bitboard;
pub use color::Color;
pub use diagram::DiagramError;
pub use point::{Move, NameError, POINTS, Point, SIZE};
pub use position::{Board, Illegal, mix};
pub use setup::{Impossible, handicap_points};
pub use svg::Picture;
pub use symmetry::Symmetry;
