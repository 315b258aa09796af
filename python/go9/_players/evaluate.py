"""The calls to a user's network."""

from typing import Any

import numpy as np

from go9._errors import GoError
from go9._players.searcher import Evaluate
from go9._rules import PASS

_NAMES = ("logits", "value", "margin")


def ask(evaluate: Evaluate, observation: Any, lead: Any, legal: Any) -> tuple[Any, ...]:
    """The network's logits, values and any margins, as arrays whose numbers the core checks."""
    try:
        answer = evaluate(observation, lead, legal)
    except Exception as error:
        error.add_note(f"raised by evaluate, on {len(lead):,} positions")
        raise
    if not isinstance(answer, tuple | list) or len(answer) not in (2, 3):
        expected = "the pair (logits, value), or (logits, value, margin)"
        raise TypeError(f"evaluate must return {expected}, not {type(answer).__name__}")
    try:
        arrays = [np.asarray(np.asarray(part), np.float32, order="C") for part in answer]
    except (OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise TypeError(f"evaluate must return NumPy arrays of numbers: {error}") from error
    for name, array in zip(_NAMES, arrays, strict=False):
        if array.shape != (shape := (len(lead), PASS + 1) if name == "logits" else (len(lead),)):
            raise GoError(f"evaluate returned {name} of shape {array.shape}, not {shape}")
    return (*arrays, None)[:3]
