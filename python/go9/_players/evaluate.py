"""The calls to a user's network."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9._errors import GoError
from go9._rules import PASS

Evaluate = Callable[
    [NDArray[np.uint8], NDArray[np.float32], NDArray[np.bool_]], Sequence[ArrayLike]
]

_SHAPES = {"logits": (PASS + 1,), "value": (), "margin": (), "ownership": (9, 9)}


class Answer(NamedTuple):
    """The core checks the numbers."""

    logits: NDArray[np.float32]
    value: NDArray[np.float32]
    margin: NDArray[np.float32] | None = None
    ownership: NDArray[np.float32] | None = None


def ask(evaluate: Evaluate, observation: Any, lead: Any, legal: Any) -> Answer:
    try:
        answer = evaluate(observation, lead, legal)
    except Exception as error:
        error.add_note(f"raised by evaluate, on {len(lead):,} positions")
        if isinstance(error, StopIteration):
            # Any loop over games would take it for their end.
            raise RuntimeError("evaluate raised StopIteration") from error
        raise
    if not isinstance(answer, tuple | list) or not 2 <= len(answer) <= len(_SHAPES):
        expected = "the pair (logits, value), which margin and then ownership may follow"
        raise TypeError(f"evaluate must return {expected}, not {type(answer).__name__}")
    try:
        arrays = [np.asarray(np.asarray(part), np.float32, order="C") for part in answer]
    except (OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise TypeError(f"evaluate must return NumPy arrays of numbers: {error}") from error
    for (name, row), array in zip(_SHAPES.items(), arrays, strict=False):
        if array.shape != (shape := (len(lead), *row)):
            raise GoError(f"evaluate returned {name} of shape {array.shape}, not {shape}")
    return Answer(*arrays)
