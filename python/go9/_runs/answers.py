"""A user's network is known by its answers on a few positions, since its weights are hidden."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9._data.starts import json_object
from go9._errors import GoError
from go9._game import Game
from go9._players.evaluate import ask
from go9._players.options import Options
from go9._players.search import Search
from go9._selfplay import Setup
from go9._system import atomic

# For the player and the opponent, the network's `logits` and `value`, each as one list.
Answers = dict[str, dict[str, list[float]]]

FILE = "_answers.json"
# The positions after each of these stretches of one game. Stored runs depend on them.
_MOVES = "E5 G7", "C3 G3 C7 F6", "F4 G4 F3 E7 D6 H5", "G2 H2 D8 E8 F1 pass"
# Another device, or half precision, stays within this share of the answers' size, plus the floor.
_SHARE, _FLOOR = 0.02, 0.001
# A logit this far below the best is as good as minus infinity.
_LEAST_LOGIT = -30
# Before a refusal a network is asked this often, and may be off by so many times its own noise.
# Dropout or a random symmetry is then not taken for other weights.
_REPEATS, _DEVIATIONS = 16, 4


class OtherWeightsError(GoError):
    pass


def networks(setup: Setup) -> dict[str, Options]:
    """The searches whose network is a callable."""
    given = {"player": setup.player, "opponent": setup.opponent}
    searches = {name: one._options for name, one in given.items() if isinstance(one, Search)}
    return {name: options for name, options in searches.items() if options.has_callable}


def confirmed(setup: Setup, recorded: Answers) -> Answers:
    """The answers, if they are the `recorded` ones. Call it where the games are played."""
    answers = {}
    for name, options in networks(setup).items():
        answers[name] = _answers(options)
        if name not in recorded or _fit(recorded[name], [answers[name]]):
            continue
        if not _fit(recorded[name], [_answers(options) for _ in range(_REPEATS)]):
            problem = f"the {name}'s network has other weights than for the games in this folder"
            raise OtherWeightsError(f"{problem}: give each generation a folder of its own")
    return answers


def _positions() -> Iterator[Game]:
    game = Game()
    for stretch in _MOVES:
        for move in stretch.split():
            game.play(move)
        yield game


def _answers(options: Options) -> dict[str, list[float]]:
    evaluate: Any = options.evaluate
    logits, values = [], []
    for game in _positions():
        planes, lead, legal = game.observe(history=options.history)
        answer = ask(evaluate, planes[None], np.full(1, lead, np.float32), legal[None].copy())
        # The search itself refuses what is not a number.
        own = np.nan_to_num(answer.logits[0, legal]).astype(float)
        own = np.maximum(own - own.max(), _LEAST_LOGIT)
        logits += (own - own.mean()).round(6).tolist()
        values.append(round(float(np.nan_to_num(answer.value[0])), 6))
    return {"logits": logits, "value": values}


def _fit(recorded: dict[str, list[float]], answers: list[dict[str, list[float]]]) -> bool:
    for name in answers[0]:
        rows = np.array([one[name] for one in answers])
        mean = rows.mean(axis=0)
        tolerance = _FLOOR + _SHARE * _size(mean) + _DEVIATIONS * _size(rows - mean)
        if _size(mean - recorded[name]) > tolerance:
            return False
    return True


def _size(numbers: NDArray[np.float64]) -> float:
    """The root mean square."""
    return float(np.sqrt(np.mean(numbers**2)))


def read(folder: str) -> Answers:
    """A run from before go9 0.2 has none."""
    if not os.path.exists(path := os.path.join(folder, FILE)):
        return {}
    with open(path, "rb") as file:
        if (answers := json_object(file.read())) is None:
            raise GoError(f"{path} is damaged: remove it if the weights are still the same")
    return answers


def record(folder: str, answers: Answers, draft: str) -> None:
    """The first that are given stay."""
    if answers and not os.path.exists(path := os.path.join(folder, FILE)):
        with atomic.creating(path, draft) as file:
            file.write(f"{json.dumps(answers)}\n".encode())


def forget(folder: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(os.path.join(folder, FILE))
