//! Seki: groups that live without two eyes, because neither side dares fill the points they share.

use super::Count;
use crate::board::{Bitboard, Color};

/// The territory that groups in seki enclose.
pub fn eyes(count: &Count) -> Bitboard {
    let areas = count.areas();
    let neutral = !(areas[0] | areas[1]);
    let mut eyes = Bitboard::EMPTY;
    for color in Color::BOTH {
        let (stones, territory) = (count.living[color], count.territory[color]);
        let open = neutral | territory;
        let is_safe = |&point: &_| {
            let filled = Bitboard::from_iter([point]);
            let group = (stones | filled).connected_to(filled);
            (group.border() & open).has_several()
        };
        // Groups count as one where they share territory or can safely join on a neutral point.
        let links: Bitboard = (neutral & stones.neighbors()).into_iter().filter(is_safe).collect();
        for family in (areas[color] | links).parts_at(territory) {
            let own_eyes: u32 =
                (family & territory).parts().map(|eye| eye_value(eye, count, color)).sum();
            if own_eyes < 2 && faces_a_weak_group(family & stones, count, color, neutral) {
                eyes |= family & territory;
            }
        }
    }
    eyes
}

/// Whether `stones` share a liberty with an opposing group that is itself short of two eyes.
fn faces_a_weak_group(stones: Bitboard, count: &Count, color: Color, neutral: Bitboard) -> bool {
    let shared = neutral.connected_to(stones.neighbors());
    // A seki leaves a few points open. More room than that is an unfinished game.
    let shared: Bitboard = shared.parts().filter(|region| region.len() <= 6).collect();
    count.areas()[!color].parts_at(shared.neighbors()).any(|family| {
        let eyes = (family & count.territory[!color]).parts();
        eyes.map(|eye| eye_value(eye, count, !color)).sum::<u32>() < 2
    })
}

/// How many eyes `color` has in one region of its territory: none, one or two.
fn eye_value(region: Bitboard, count: &Count, color: Color) -> u32 {
    if region.len() == 1 {
        let corners = region.diagonal_shifts().into_iter().collect::<Bitboard>();
        let opposing = (corners & count.living[!color]).len();
        return u32::from(opposing + u32::from(region.meets(Bitboard::EDGE)) < 2);
    }
    let prisoners = region & count.dead;
    let splits = |point: crate::board::Point| (region - point.alone()).parts().nth(1).is_some();
    let is_large = region.len() >= 7 || (prisoners.len() >= 4 && !is_killing_shape(prisoners));
    if is_large
        || (region - prisoners).into_iter().any(splits)
        || (region.len() >= 5 && prisoners.is_empty())
    {
        2
    } else {
        1
    }
}

/// Whether capturing these stones leaves an eye that one more stone keeps from becoming two.
fn is_killing_shape(stones: Bitboard) -> bool {
    let most_neighbors = stones.into_iter().map(|point| (point.neighbors() & stones).len()).max();
    let [up, _, left, _] = stones.shifts();
    let has_square = (stones & up & left).meets(stones.diagonal_shifts()[0]);
    most_neighbors.unwrap_or(0) + u32::from(has_square) + 1 >= stones.len()
}
