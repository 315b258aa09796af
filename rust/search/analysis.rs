//! What a search has found, for someone who wants more than its move.

use super::{Choice, Policy, Search, Situation};
use crate::board::{Color, Move, POINTS, Point, Symmetry};
use crate::judge;
use crate::network::Network;

/// A move at the root, with its means for the mover.
#[derive(Clone)]
pub struct Candidate {
    pub mv: Move,
    pub visits: u32,
    pub prior: f32,
    pub win_rate: f32,
    pub margin: f32,
    /// The move, and the most visited answers after it. Only an [`Analysis`] has it.
    pub line: Vec<Move>,
}

/// Every figure is for the `mover`.
pub struct Analysis {
    pub mover: Color,
    pub choice: Choice,
    /// The move to play, and then the others that were searched, best first.
    pub candidates: Vec<Candidate>,
    pub policy: Policy,
    pub win_rate: f32,
    pub margin: f32,
    pub ownership: [f32; POINTS],
}

impl Search {
    /// The `built_in` network estimates the margin and the ownership if the evaluator gave none.
    pub fn analysis(&mut self, built_in: &Network) -> Analysis {
        let mut candidates = self.candidates();
        let decision = self.decide(&candidates);
        candidates.retain(|one| one.visits > 0 || one.mv == decision.mv);
        candidates.sort_by_key(|one| one.mv != decision.mv);
        candidates.iter_mut().for_each(|one| one.line = self.tree.line(one.mv));
        if let chosen @ Candidate { visits: 0, .. } = &mut candidates[0] {
            (chosen.win_rate, chosen.margin) = (decision.win_rate, decision.margin);
        }
        if self.options.level.is_some() {
            // A level does not see the answer coming.
            candidates[0].line.truncate(1);
        }
        let mut analysis = Analysis {
            mover: self.tree.root().game.board.to_play(),
            choice: self.choice(&decision),
            candidates,
            policy: decision.policy,
            win_rate: decision.win_rate,
            margin: decision.margin,
            ownership: self.tree.ownership().0,
        };
        if !self.tree.has_ownership() {
            self.estimate_the_rest(&mut analysis, built_in);
        }
        if decision.is_counted {
            self.follow_the_count(&mut analysis);
        }
        analysis
    }

    fn follow_the_count(&self, analysis: &mut Analysis) {
        let (count, us) = (self.tree.count(), analysis.mover);
        analysis.margin = count.margin_for(us, &self.tree.root().game.board, &self.tree.rules);
        for point in Point::all() {
            let [ours, theirs] = [us, !us].map(|color| count.areas()[color].contains(point));
            analysis.ownership[point.index()] = f32::from(ours) - f32::from(theirs);
        }
        if let Some(pass) = analysis.candidates.iter_mut().find(|one| one.mv == Move::PASS) {
            (pass.win_rate, pass.margin) = (analysis.win_rate, analysis.margin);
        }
    }

    fn estimate_the_rest(&self, analysis: &mut Analysis, network: &Network) {
        let (root, rules) = (self.tree.situation(0), &self.tree.rules);
        let predict = |at: &Situation| network.predict(&at.input(rules), Symmetry::IDENTITY);
        let prediction = predict(&root);
        analysis.ownership = prediction.ownership;
        if self.tree.has_margin {
            return;
        }
        analysis.margin = prediction.margin;
        for one in &mut analysis.candidates {
            let mut next = root;
            next.play_legal(one.mv);
            let board = &next.game.board;
            one.margin = if !self.focus.required.contains(&one.mv) {
                prediction.margin
            } else if next.game.is_over() {
                judge::count(board, rules).margin_for(analysis.mover, board, rules)
            } else {
                -predict(&next).margin
            };
        }
    }
}
