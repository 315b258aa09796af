//! The possible verdicts on a position, each with the evidence for and against it.
//!
//! Rollouts tell how safe each group is. The board tells what the players believed, since they
//! stop when their borders are closed and each living group has its eyes.

use super::Unconditional;
use super::family::families;
use super::survey::{Fate, MAX_ROLLOUTS, Survey};
use super::weights::WEIGHTS;
use crate::board::{Bitboard, Board, Color};
use crate::game::Count;

/// Every combination of this many doubtful clusters is weighed. The rest keep their usual fate.
const MAX_DOUBTS: usize = 6;

/// Numbers of rollouts, each with the lead of the best verdict at which no more are played.
type Stages = [(u32, f32); 3];
pub const QUICK: Stages = [(6, 6.0), (16, 4.0), (48, 0.0)];
const THOROUGH: Stages = [(12, 8.0), (32, 5.0), (MAX_ROLLOUTS, 0.0)];

/// A set of dead stones, and what speaks against it, in the order of [`WEIGHTS`].
pub struct Verdict {
    pub dead: Bitboard,
    pub evidence: [f32; WEIGHTS.len()],
}

impl Verdict {
    /// The log odds against the verdict, up to a constant.
    pub fn cost(&self) -> f32 {
        self.evidence.iter().zip(WEIGHTS).map(|(amount, weight)| amount * weight).sum()
    }

    /// Whether the clusters that it calls dead more often live.
    fn overrules_the_rollouts(&self) -> bool {
        let [_, log_odds_of_living, ..] = self.evidence;
        log_odds_of_living > 0.0
    }
}

/// Groups of one colour that live or die in much the same rollouts.
struct Cluster {
    /// The largest, whose fate stands for all.
    leader: Fate,
    stones: Bitboard,
}

/// The possible verdicts on the `doubts`, best first, given the other stones that are `dead`.
pub fn verdicts(board: &Board, dead: Bitboard, doubts: Bitboard, stages: Stages) -> Vec<Verdict> {
    let (mut survey, mut verdicts) = (Survey::new(board, doubts), Vec::new());
    for (rollouts, lead) in stages {
        survey.extend_to(rollouts);
        verdicts = candidates(board, &survey, dead);
        verdicts.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        let is_clear = |second: &Verdict| {
            second.cost() - verdicts[0].cost() >= lead && !verdicts[0].overrules_the_rollouts()
        };
        if verdicts.get(1).is_none_or(is_clear) {
            break;
        }
    }
    verdicts
}

/// The possible verdicts on a finished board, best first, by rollouts alone. The network and the
/// weights learn from these.
pub fn possible_verdicts(board: &Board) -> Vec<Verdict> {
    let [black, white] = Color::BOTH.map(|color| Unconditional::of(board, color));
    let dead = (black.territory & board.stones(Color::White))
        | (white.territory & board.stones(Color::Black));
    verdicts(board, dead, board.occupied() - black.area() - white.area(), THOROUGH)
}

/// The verdicts worth weighing, at least one.
fn candidates(board: &Board, survey: &Survey, mut dead: Bitboard) -> Vec<Verdict> {
    let n = survey.rollouts;
    let mut clusters: Vec<Cluster> = Vec::new();
    let mut in_seki = Bitboard::EMPTY;
    for &fate in &survey.fates {
        let lived = fate.lived.count();
        if 2 * fate.sekis > lived {
            in_seki |= fate.stones;
        }
        let (hardly_lives, may_die) = (lived * 32 <= n, (n - lived + 3) * 5 > n);
        if hardly_lives {
            dead |= fate.stones;
        } else if may_die {
            match clusters.iter_mut().find(|cluster| share_a_fate(&cluster.leader, &fate, n)) {
                Some(cluster) => cluster.stones |= fate.stones,
                None => clusters.push(Cluster { leader: fate, stones: fate.stones }),
            }
        }
    }
    if clusters.is_empty() {
        return vec![Verdict { dead, evidence: Default::default() }];
    }
    clusters.sort_by_key(|cluster| (2 * cluster.leader.lived.count()).abs_diff(n));
    for cluster in clusters.drain(MAX_DOUBTS.min(clusters.len())..) {
        if 2 * cluster.leader.lived.count() < n {
            dead |= cluster.stones;
        }
    }
    let candidate = |choice: usize| {
        let dying = || {
            clusters
                .iter()
                .enumerate()
                .filter(|(i, _)| choice >> i & 1 == 1)
                .map(|(_, cluster)| cluster)
        };
        let dead = dead | dying().map(|cluster| cluster.stones).collect();
        let count = Count::new(board, dead);
        let is_trapped =
            |cluster: &Cluster| cluster.stones.is_within(count.territory[!cluster.leader.color]);
        let [black, white] = Color::BOTH.map(|color| dead & board.stones(color));
        let evidence = [
            dying().count() as f32,
            dying().map(|cluster| log_odds(cluster.leader.lived.count(), n)).sum(),
            dying().filter(|cluster| !is_trapped(cluster)).count() as f32,
            f32::from(black.neighbors().meets(white)),
            openness(&count, in_seki),
            eyeless(&count, in_seki),
        ];
        Verdict { dead, evidence }
    };
    (0..1 << clusters.len()).map(candidate).collect()
}

/// Whether two groups' fates differ less than a third as often as those of unrelated groups would.
fn share_a_fate(a: &Fate, b: &Fate, n: u32) -> bool {
    let (p, q) = (a.lived.count(), b.lived.count());
    a.color == b.color && 3 * n * a.lived.differences(&b.lived) < p * (n - q) + q * (n - p)
}

/// How far the neutral regions reach beyond the points between the two colours.
fn openness(count: &Count, in_seki: Bitboard) -> f32 {
    let between = count.living[0].neighbors() & count.living[1].neighbors();
    let regions = count.neutral().parts().filter(|region| !region.border().is_within(in_seki));
    regions.map(|region| log2(1 + (region - between).len())).sum()
}

/// How many families would live with neither two eyes nor a seki.
fn eyeless(count: &Count, in_seki: Bitboard) -> f32 {
    let all = Color::BOTH.into_iter().flat_map(|color| families(count, color));
    all.filter(|family| family.eyes < 2 && !family.stones.meets(in_seki)).count() as f32
}

/// Softened, since rollouts can be wrong every time.
fn log_odds(wins: u32, trials: u32) -> f32 {
    let doubt = trials / 32 + 1;
    log2(wins + doubt) - log2(trials - wins + doubt)
}

/// The logarithm, joined by straight lines between the powers of two. Unlike the system's, it is
/// the same on every machine.
fn log2(number: u32) -> f32 {
    let whole = number.ilog2();
    (whole as f32 - 1.0) + number as f32 / (1 << whole) as f32
}
