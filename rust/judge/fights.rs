//! Finds the fights that are small enough to solve, on a board that the network has looked at.

use super::family::families;
use super::opinion::{DOUBTFUL, Opinion, PROVED, SURE};
use super::solver::{Status, solve};
use crate::board::{Bitboard, Board, Color, Move, Point, Symmetry};
use crate::game::Count;

/// A fight with more empty points is beyond the solver.
const MAX_EMPTY_POINTS: u32 = 14;
/// The network reads fights badly, so it is trusted with one only beyond these log odds.
const CLEAR: f32 = 4.5;
/// A fight is tight if no more of its empty points than this lie away from the walls.
const MAX_INNER_POINTS: u32 = 6;

/// A group that is shut in, and its status if the `walls` cannot be captured.
#[derive(Clone)]
pub struct Fight {
    pub group: Bitboard,
    walls: Bitboard,
    status: Status,
    budget: u32,
}

impl Fight {
    /// The same fight on the board that a `symmetry` had turned.
    pub(super) fn turned_back(self, symmetry: Symmetry) -> Fight {
        let [group, walls] = [self.group, self.walls]
            .map(|set| Point::all().filter(|&point| set.contains(symmetry.point(point))).collect());
        Fight { group, walls, ..self }
    }

    /// Makes the opinion certain of the group, and of its rivals if it is dead.
    pub(super) fn convince(&self, board: &Board, opinion: &mut Opinion) {
        match self.status {
            Status::Alive => opinion.set(self.group, f32::NEG_INFINITY),
            Status::Dead => {
                opinion.set(self.group, f32::INFINITY);
                opinion.set(rivals(board, self.group, self.walls), f32::NEG_INFINITY);
            }
            Status::Unsettled => {}
        }
    }

    /// Whether `mv` throws away a fight that the mover can win, if the solver can tell.
    pub fn is_lost_by(&self, board: &Board, mv: Move) -> Option<bool> {
        let is_ours = self.group.meets(board.stones(board.to_play()));
        let (won, lost) =
            if is_ours { (Status::Alive, Status::Dead) } else { (Status::Dead, Status::Alive) };
        let area = (!self.walls).connected_to(self.group);
        if self.status == lost || !mv.point().is_some_and(|point| area.contains(point)) {
            return Some(self.status == Status::Unsettled);
        }
        let (mut next, mut budget) = (*board, self.budget);
        if next.play_legal(mv).meets(self.group) {
            return Some(false);
        }
        let status = solve(&next, next.groups(self.group), next.groups(self.walls), &mut budget);
        status.ok().map(|status| status != won)
    }
}

/// How many positions the solver may look at for one group. Rollouts misread races and tight
/// fights, and do well on a loose group, whose every defence would take long to refute.
fn budget_for(is_race: bool, is_tight: bool) -> u32 {
    match (is_race, is_tight) {
        (true, true) => 100_000,
        (true, false) => 2_000,
        (false, true) => 600,
        (false, false) => 200,
    }
}

/// The groups that are worth solving: those with little room that are in doubt or in an unclear
/// race, and the others in the same fight.
pub fn fighters(board: &Board, opinion: &Opinion) -> Bitboard {
    let unclear = opinion.within(CLEAR);
    let [black, white] = Color::BOTH.map(|color| {
        let stones = unclear & board.stones(color);
        let rooms = (!board.stones(!color)).parts_at(stones);
        stones & rooms.filter(|&room| is_small(board, room)).collect()
    });
    let (cramped, racing) = (black | white, racers(black) & racers(white).neighbors());
    cramped & (cramped | board.empty()).connected_to(racing | (cramped & opinion.within(DOUBTFUL)))
}

/// Makes the opinion certain of each of the `fighters` whose status can be proved within the
/// `budget`, which they share. Returns the fights that it has read to their ends.
pub fn settle(
    board: &Board,
    opinion: &mut Opinion,
    mut fighters: Bitboard,
    mut budget: u32,
) -> Vec<Fight> {
    let (mut done, mut fights) = (Bitboard::EMPTY, Vec::new());
    while let Some((color, group)) = largest(board, (fighters - done) & opinion.within(PROVED)) {
        done |= group;
        let room = (!board.stones(!color)).connected_to(group);
        let area = |walls: Bitboard| (!walls).connected_to(group);
        // Walls should rest only on stones that are surely dead, unless that leaves too much to solve.
        let given = |odds| walls(board, opinion, opinion.above(odds) - room) - group;
        let choice = [SURE, 0.0].into_iter().map(given).find(|&walls| is_small(board, area(walls)));
        let Some(walls) = choice else { continue };

        let is_race = !racers(group).is_empty() && !racers(rivals(board, group, walls)).is_empty();
        let inner = (area(walls) & board.empty()) - walls.neighbors();
        let mut share = budget_for(is_race, inner.len() <= MAX_INNER_POINTS).min(budget);
        let most = share;
        budget -= share;
        let status = solve(board, group, walls, &mut share);
        budget += share;
        let Ok(status) = status else {
            done |= area(walls);
            continue;
        };
        let (fight, odds) = (Fight { group, walls, status, budget: most }, opinion.odds_of(group));
        // Stones on an open border are nobody's prisoners, though they could be captured.
        if status == Status::Alive || !room.meets(walls) {
            fight.convince(board, opinion);
        }
        // Where the network misread one group, it is not to be trusted with the others.
        if odds * opinion.odds_of(group) < 0.0 {
            fighters |= area(walls) & board.occupied();
        }
        fights.extend((!room.meets(walls)).then_some(fight));
    }
    fights
}

/// The opposing groups beside a `group` that are no `walls`.
fn rivals(board: &Board, group: Bitboard, walls: Bitboard) -> Bitboard {
    board.groups(group.border() - walls)
}

/// Both colours' groups among some `stones`.
pub fn groups(board: &Board, stones: Bitboard) -> impl Iterator<Item = (Color, Bitboard)> {
    let of = move |color| (stones & board.stones(color)).parts().map(move |group| (color, group));
    Color::BOTH.into_iter().flat_map(of)
}

fn largest(board: &Board, stones: Bitboard) -> Option<(Color, Bitboard)> {
    groups(board, stones).max_by_key(|(_, group)| group.len())
}

fn is_small(board: &Board, area: Bitboard) -> bool {
    (area & board.empty()).len() <= MAX_EMPTY_POINTS
}

/// The groups of three stones or more.
fn racers(stones: Bitboard) -> Bitboard {
    stones.connected_to(stones.between())
}

/// The stones that the network takes for alive, and that have two eyes if these others are `dead`.
fn walls(board: &Board, opinion: &Opinion, dead: Bitboard) -> Bitboard {
    let count = Count::new(board, dead);
    let all = Color::BOTH.into_iter().flat_map(|color| families(&count, color));
    let with_eyes = all.filter(|family| family.eyes == 2).map(|family| family.stones);
    with_eyes.collect::<Bitboard>() - opinion.above(-DOUBTFUL)
}
