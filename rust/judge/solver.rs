//! Life and death in an enclosed fight, by trying every move.
//!
//! A group is killed when its points have become the attacker's for good, so stones that can be
//! captured only at the price of the capturer's own life are in seki, and live. There are no ko
//! threats outside the fight, as in the Japanese rules, and endless play saves the group.

use rustc_hash::FxHashMap;

use super::Unconditional;
use crate::board::{Bitboard, Board, Color, Move, mix};
use crate::tactics::{LARGEST_KILLING_SHAPE, is_killing_shape};

/// No real line is this long, and the stack must hold it.
const MAX_DEPTH: usize = 200;
/// Two eyes take this many stones, in a corner.
const FEWEST_THAT_LIVE: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Even if the attacker moves first.
    Alive,
    /// Even if its owner moves first.
    Dead,
    Unsettled,
}

#[derive(Debug)]
pub struct TooLarge;

/// The status of `group`, given the `walls`: groups of both colours that cannot be captured.
/// Each position that is looked at takes one from the `budget`.
pub fn solve(
    board: &Board,
    group: Bitboard,
    walls: Bitboard,
    budget: &mut u32,
) -> Result<Status, TooLarge> {
    let status = fight_for(board, group, walls, budget)?;
    // The eye of a seki never becomes its owner's for good, yet stones in it are prisoners.
    let owner = owner_of(board, group);
    let room = (!board.stones(!owner)).connected_to(group);
    let captors = board.stones(!owner).connected_to(room.neighbors());
    let partners = board.stones(owner) - walls - room;
    let is_in_an_eye = is_killing_shape(room)
        && !captors.meets(walls)
        && !room.meets(board.enclosed(owner))
        && board.liberties(captors).meets(partners.neighbors());
    if status != Status::Alive || !is_in_an_eye {
        return Ok(status);
    }
    for captor in captors.parts() {
        if fight_for(board, captor, walls, budget)? != Status::Alive {
            return Ok(status);
        }
    }
    Ok(Status::Dead)
}

fn owner_of(board: &Board, group: Bitboard) -> Color {
    if group.meets(board.stones(Color::Black)) { Color::Black } else { Color::White }
}

fn fight_for(
    board: &Board,
    group: Bitboard,
    walls: Bitboard,
    budget: &mut u32,
) -> Result<Status, TooLarge> {
    let owner = owner_of(board, group);
    let outside = !(!walls).connected_to(group);
    let mut solver = Solver {
        group,
        owner,
        surrounds_a_wall: outside.connected_to(Bitboard::EDGE) != outside,
        budget,
        seen: FxHashMap::default(),
        refutations: [[0; Move::COUNT]; 2],
    };
    let safe = Color::BOTH.map(|color| walls & board.stones(color));
    let with_first =
        |color: Color| Fight { board: board.with_to_play(!color).with_to_play(color), safe };
    Ok(if !solver.is_killed(with_first(!owner))? {
        Status::Alive
    } else if solver.is_killed(with_first(owner))? {
        Status::Dead
    } else {
        Status::Unsettled
    })
}

#[derive(Clone, Copy)]
struct Fight {
    board: Board,
    /// The points that are each colour's for good.
    safe: [Bitboard; 2],
}

impl Fight {
    /// The points that are still fought over, as far as they bear on `group`.
    fn area(&self, group: Bitboard) -> Bitboard {
        (!(self.safe[0] | self.safe[1])).connected_to(group)
    }

    fn after(mut self, mv: Move, area: Bitboard) -> Fight {
        let us = self.board.to_play();
        let captured = self.board.play_legal(mv);
        if captured.len() > LARGEST_KILLING_SHAPE {
            self.safe[us] |= captured.parts().filter(|g| g.len() > LARGEST_KILLING_SHAPE).collect();
        }
        let joined = (self.board.stones(us) & area).connected_to(self.safe[us].neighbors());
        self.safe[us] |= joined;
        let loose = (self.board.stones(us) & area) - joined;
        if loose.len() >= FEWEST_THAT_LIVE && self.may_have_two_eyes(us, area) {
            self.safe[us] |= Unconditional::within(&self.board, us, area).area();
        }
        self
    }

    fn may_have_two_eyes(&self, color: Color, area: Bitboard) -> bool {
        let (own, opposing) = (self.board.stones(color), self.safe[!color]);
        let leaks = (self.board.empty() - own.neighbors()) | opposing.neighbors();
        let spaces = area - own - leaks - (leaks - own).neighbors();
        spaces.first().is_some_and(|eye| !spaces.is_within(eye.alone() | eye.neighbors()))
    }

    /// The points worth playing. A group's outside liberties are all alike, so the opponent tries
    /// one of them and its owner none.
    fn moves(&self, area: Bitboard) -> Bitboard {
        let board = &self.board;
        let mut moves = board.legal_points() & area;
        for owner in Color::BOTH {
            let outside = area & board.empty() & self.safe[!owner].neighbors();
            for group in (board.stones(owner) & area).parts_at(outside.neighbors()) {
                let liberties = outside & group.neighbors();
                let others = (area - group - liberties) | self.safe[owner];
                let alike = liberties - liberties.connected_to(others.neighbors());
                let tried = alike.first().filter(|_| board.to_play() != owner);
                moves -= alike - tried.into_iter().collect();
            }
        }
        moves
    }

    fn key(&self) -> u64 {
        let halves = self.safe.into_iter().flat_map(|set| [set.bits(), set.bits() >> 64]);
        halves.fold(self.board.key(), |key, half| mix(key ^ half as u64))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Killed,
    Survives,
    /// It is being searched. A line that `returned` to it took the group to survive.
    Open {
        returned: bool,
    },
}

/// What is plain to see of a fight, without a search.
enum Glance {
    Decided {
        killed: bool,
    },
    /// The group's `hopes` are a guess, by which moves are ordered.
    Open {
        hopes: i32,
    },
}

struct Solver<'a> {
    group: Bitboard,
    owner: Color,
    /// Then the groups may form a ring, and live by false eyes.
    surrounds_a_wall: bool,
    budget: &'a mut u32,
    seen: FxHashMap<u64, Entry>,
    /// How much searching each colour's moves have ended: those that did are tried early.
    refutations: [[i32; Move::COUNT]; 2],
}

impl Solver<'_> {
    fn is_killed(&mut self, fight: Fight) -> Result<bool, TooLarge> {
        if let Glance::Decided { killed } = self.look(&fight) {
            return Ok(killed);
        }
        // A kill is proved outright. Survival may rest on a repetition of a position that then
        // turned out to be a kill, so it is searched again until none did.
        loop {
            let mut is_spoilt = false;
            let killed = self.search(&fight, 0, &mut is_spoilt)?;
            if is_spoilt {
                self.seen.retain(|_, entry| *entry == Entry::Killed);
            }
            if killed || !is_spoilt {
                return Ok(killed);
            }
        }
    }

    fn look(&self, fight: &Fight) -> Glance {
        let (board, owner, area) = (&fight.board, self.owner, fight.area(self.group));
        if self.group.meets(fight.safe[owner]) || area.is_empty() {
            return Glance::Decided { killed: !self.group.meets(fight.safe[owner]) };
        }
        // The attacker can fill all but these points from outside.
        let eye_space = area - board.stones(owner) - fight.safe[!owner].neighbors();
        let true_eyes = if self.surrounds_a_wall {
            eye_space
        } else {
            eye_space - fight.safe[!owner].false_eyes()
        };
        let is_one_eye = !eye_space.meets(eye_space.between())
            && true_eyes
                .first()
                .is_none_or(|eye| true_eyes.is_within(eye.alone() | eye.neighbors()));
        let is_shut_in = !area.neighbors().meets(fight.safe[owner]);
        if is_one_eye && is_shut_in {
            return Glance::Decided { killed: true };
        }
        let attackers = board.stones(!owner) & area;
        let own = board.stones(owner) & area;
        let group = own.connected_to(self.group);
        let count = |points: Bitboard| points.len() as i32;
        let hopes = count(eye_space) + count(true_eyes) - count(area)
            + 2 * count(board.liberties(group)).min(5)
            + 3 * count(board.eyes(owner) & area)
            - count(board.liberties(attackers)).min(5)
            - count(attackers - board.in_atari())
            + 4 * i32::from(!is_shut_in)
            - 8 * i32::from(group.is_empty());
        Glance::Open { hopes }
    }

    fn search(
        &mut self,
        fight: &Fight,
        depth: usize,
        is_spoilt: &mut bool,
    ) -> Result<bool, TooLarge> {
        let key = fight.key();
        match self.seen.get_mut(&key) {
            Some(Entry::Open { returned }) => {
                *returned = true;
                return Ok(false);
            }
            Some(known) => return Ok(*known == Entry::Killed),
            None if depth == MAX_DEPTH => return Err(TooLarge),
            None => {}
        }
        self.seen.insert(key, Entry::Open { returned: false });
        let attacks = fight.board.to_play() != self.owner;
        let killed = self.has_winning_move(fight, depth, is_spoilt)? == attacks;
        let open = self.seen.insert(key, if killed { Entry::Killed } else { Entry::Survives });
        *is_spoilt |= killed && open == Some(Entry::Open { returned: true });
        Ok(killed)
    }

    fn has_winning_move(
        &mut self,
        fight: &Fight,
        depth: usize,
        is_spoilt: &mut bool,
    ) -> Result<bool, TooLarge> {
        let (board, area) = (&fight.board, fight.area(self.group));
        let (us, attacks) = (board.to_play(), board.to_play() != self.owner);
        // The attacker gains nothing by a pass, but for the right to retake a ko.
        let pass = (!attacks || board.ko().is_some()).then_some(Move::PASS);
        let mut replies = Vec::new();
        for mv in fight.moves(area).into_iter().map(Move::from).chain(pass) {
            *self.budget = self.budget.checked_sub(1).ok_or(TooLarge)?;
            let next = fight.after(mv, area);
            match self.look(&next) {
                Glance::Decided { killed } if killed == attacks => return Ok(true),
                Glance::Decided { .. } => {}
                Glance::Open { hopes } => {
                    let promise = if attacks { -hopes } else { hopes };
                    let record = (self.refutations[us][mv.index()] + 1).ilog2() as i32;
                    replies.push((promise + record - 5 * i32::from(mv == Move::PASS), mv, next));
                }
            }
        }
        replies.sort_by_key(|&(promise, ..)| -promise);
        for (_, mv, next) in &replies {
            if self.search(next, depth + 1, is_spoilt)? == attacks {
                self.refutations[us][mv.index()] += replies.len() as i32;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
