"""The ten strengths of the computer opponent. `rust/search/level.rs` has how the weak ones err."""

from typing import Any

from go9 import _checks

LEVELS = range(1, 11)
NEAR_GNU_GO = 5
# Below the strongest, each level's insight and effort.
_STEPS = {
    1: (0.0, 1.0),
    2: (0.19, 1.0),
    3: (0.365, 1.0),
    4: (0.54, 1.0),
    5: (0.95, 1.5),
    6: (1.0, 1.0),
    7: (1.0, 4.0),
    8: (1.0, 14.0),
    9: (1.0, 50.0),
}
# The most simulations for each unit of effort: enough before a pass to know that the game is over.
_SIMULATIONS = 8
_SECONDS, _MAX_THREADS = 1.8, 8


def options_of(level: int) -> dict[str, Any]:
    """Those that differ from the options of a search without a limit."""
    if level not in _STEPS:
        return {"seconds": _SECONDS, "threads": min(_checks.threads(None), _MAX_THREADS)}
    insight, effort = _STEPS[level]
    simulations = round(_SIMULATIONS * effort)
    return {"simulations": simulations, "effort": effort, "seconds": None, "insight": insight}


def level_of(insight: float, effort: float | None) -> int:
    """The nearest: a stored level may be from a release with other figures."""
    return min(
        _STEPS, key=lambda n: (abs(_STEPS[n][0] - insight), abs(_STEPS[n][1] - (effort or 1)))
    )
