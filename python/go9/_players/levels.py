"""The five strengths of the computer opponent. `rust/search/level.rs` has how the weak ones err."""

from typing import Any

from go9 import _checks

LEVELS = range(1, 6)
_INSIGHT = {1: 0.0, 2: 0.19, 3: 0.39, 4: 0.56}
# A glance for most moves, and enough before a pass to know that the game is over.
_EFFORT, _SIMULATIONS = 1.0, 8
_SECONDS, _MAX_THREADS = 1.8, 8


def options_of(level: int) -> dict[str, Any]:
    """Those that differ from the options of a search without a limit."""
    if level in _INSIGHT:
        return {
            "simulations": _SIMULATIONS,
            "effort": _EFFORT,
            "seconds": None,
            "insight": _INSIGHT[level],
        }
    return {"seconds": _SECONDS, "threads": min(_checks.threads(None), _MAX_THREADS)}


def level_of(insight: float) -> int:
    return min(_INSIGHT, key=lambda level: abs(_INSIGHT[level] - insight))
