//! Written by `training/verdicts.py`.

/// What each kind of evidence against a verdict weighs.
#[rustfmt::skip]
pub const WEIGHTS: [f32; 6] = [
    // Each doubtful cluster that is dead.
    0.16,
    // The log odds that those clusters live in a rollout.
    0.70,
    // Each of them that does not lie in the opponent's territory.
    2.69,
    // Dead stones of both colours touch.
    1.85,
    // How open the neutral regions are.
    1.47,
    // Each family that lives with neither two eyes nor a seki.
    2.26,
];
