//! Groups that live or die together, and their eyes, under a given verdict.

use crate::board::{Bitboard, Color, Point};
use crate::game::Count;
use crate::tactics::is_killing_shape;

/// Living groups of one colour that share territory or can safely join on a neutral point.
#[derive(Clone, Copy)]
pub struct Family {
    pub stones: Bitboard,
    pub territory: Bitboard,
    /// None, one, or two for two or more.
    pub eyes: u32,
}

pub fn families(count: &Count, color: Color) -> impl Iterator<Item = Family> {
    let (stones, territory) = (count.living[color], count.territory[color]);
    let open = count.neutral() | territory;
    let is_safe = |point: &Point| {
        let group = (stones | point.alone()).connected_to(point.alone());
        (group.border() & open).has_several()
    };
    let joins = |point: &Point| (point.neighbors() & stones).has_several() && is_safe(point);
    let links: Bitboard = count.neutral().into_iter().filter(joins).collect();
    (stones | territory | links).parts_at(stones).map(move |area| {
        let value = |eye| eye_value(eye, eye & count.dead, count.living[!color]);
        let eyes: u32 = (area & territory).parts().map(value).sum();
        Family { stones: area & stones, territory: area & territory, eyes: eyes.min(2) }
    })
}

/// How many eyes one region of a territory makes, with these dead stones in it: none, one or two.
pub fn eye_value(region: Bitboard, prisoners: Bitboard, opponents: Bitboard) -> u32 {
    if !region.has_several() {
        return u32::from(!region.meets(opponents.false_eyes()));
    }
    let splits = |point: Point| (region - point.alone()).parts().nth(1).is_some();
    let has_two = region.len() >= 7
        || (region - prisoners).into_iter().any(splits)
        || (!is_killing_shape(region) && (prisoners.is_empty() || !is_killing_shape(prisoners)));
    1 + u32::from(has_two)
}
