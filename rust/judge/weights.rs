//! Written by `training/judge/rollouts/verdicts.py`.

/// What each kind of evidence against a verdict weighs.
#[rustfmt::skip]
pub const WEIGHTS: [f32; 6] = [
    // Each doubtful cluster that is dead.
    -0.37,
    // The log odds that those clusters live in a rollout.
    0.58,
    // Each of them that does not lie in the opponent's territory.
    2.85,
    // Dead stones of both colours touch.
    1.87,
    // How open the neutral regions are.
    1.49,
    // Each family that lives with neither two eyes nor a seki.
    1.70,
];
