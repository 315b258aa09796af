"""The calls to a user's network."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9._errors import GoError
from go9._players.searcher import Evaluate
from go9._rules import PASS

# A half-precision tanh may overshoot by this much.
_SLACK = 0.01


def ask(
    evaluate: Evaluate, observation: Any, lead: Any, legal: Any
) -> tuple[NDArray[np.float32], ...]:
    """The network's logits and values, in the form that the core takes."""
    try:
        answer = evaluate(observation, lead, legal.view(np.bool_))
    except Exception as error:
        error.add_note(f"raised by evaluate, on {len(lead):,} positions")
        raise
    return _checked(answer, len(lead))


def _checked(answer: Any, rows: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise TypeError(
            f"evaluate must return the pair (logits, value), not {type(answer).__name__}"
        )
    try:
        logits, value = (np.require(np.asarray(part), np.float32, ["C", "A"]) for part in answer)
    except (OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise TypeError(f"evaluate must return two NumPy arrays of numbers: {error}") from error
    for name, array, shape in [("logits", logits, (rows, PASS + 1)), ("value", value, (rows,))]:
        if array.shape != shape:
            raise GoError(f"evaluate returned {name} of shape {array.shape}, not {shape}")
    if not (largest := np.abs(value).max()) <= 1 + _SLACK:
        found = "NaN" if np.isnan(largest) else f"±{largest:g}"
        raise GoError(f"evaluate returned {found} as a value, which must be from -1 to 1")
    return logits, np.clip(value, -1, 1)
