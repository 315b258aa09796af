"""The render modes."""

import sys
from collections.abc import Sequence

import gymnasium
import numpy as np
from numpy.typing import NDArray

from go9 import _checks
from go9._draw.terminal import draw_board, is_fancy
from go9._errors import GoError
from go9._game import Game
from go9._score import Score

Frame = str | NDArray[np.uint8]

MODES = ["human", "ansi", "rgb_array"]
FRAMES_PER_SECOND = 2


def check(mode: str | None, modes: Sequence[str]) -> str | None:
    if mode is not None and _checks.instance("render_mode", mode, str) not in modes:
        choices = ", ".join(map(repr, modes))
        raise GoError(f"render_mode must be {choices} or None, not {mode[:24]!r}")
    return mode


def render(mode: str | None, game: Game, score: Score | None, illegal: str | None) -> Frame | None:
    """A game that ended shows its `score`, or in text the rule that an `illegal` action broke."""
    if mode is None:
        gymnasium.logger.warn("render draws nothing: make the environment with a render_mode")
        return None
    if mode == "rgb_array":
        return game.board._pixels(game._last_move, score)
    mover = game.to_play.name.title()
    if score is not None or game.is_over:
        state = f"Result: {game.result or score}"
    elif illegal is not None:
        state = f"{mover} loses by an illegal move: {illegal}"
    else:
        state = f"{mover} to play"
    fancy = mode == "human" and is_fancy(sys.stdout)
    text = f"{draw_board(game.board, fancy=fancy, last=game._last_move, score=score)}\n{state}"
    if mode == "human":
        print(text, end="\n\n")
    return text if mode == "ansi" else None
