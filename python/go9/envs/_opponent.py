"""The other player in a Gymnasium environment, and which colour it leaves to the agent."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _checks
from go9._color import Color
from go9._core import parse_move
from go9._errors import GoError
from go9._game import Game
from go9._players.kinds import as_player
from go9._players.protocol import Choice, Player, PlayerLike

# In the place of a move.
RESIGN = -1


def check(opponent: PlayerLike, color: Color | None, max_moves: int) -> Color | None:
    """Checks the settings of a match, and returns the agent's colour."""
    as_player(opponent, "opponent")
    color = None if color is None else _checks.color(color)
    if _checks.max_moves(max_moves) == 1 and color is not Color.BLACK:
        raise GoError("max_moves=1 leaves White no move: raise it, or give color=Color.BLACK")
    return color


def draw_colors(color: Color | None, random: np.random.Generator, games: int) -> NDArray[np.int64]:
    """The agent's colour in each of some new games."""
    if color is not None:
        return np.full(games, color, np.int64)
    return 1 - 2 * random.integers(2, size=games)


def draw_game(color: Color | None, random: np.random.Generator) -> tuple[Color, int]:
    """The agent's colour in a new game, and the opponent's seed there."""
    return Color(draw_colors(color, random, 1)[0]), int(random.integers(2**63))


def ask(
    opponent: Player, games: Iterable[Game], seeds: list[int], slots: Sequence[int] = ()
) -> list[int]:
    """The opponent's move in each game. An illegal one is a fault in the program, so it raises."""
    # With a seed from the environment and no tree, games vary and a copy goes on alike.
    games, players = list(games), [opponent.in_game(seed) for seed in seeds]
    moves: list[int] = []
    for game, choice in zip(games, opponent.choose_each(players, games), strict=True):
        try:
            moves.append(_checked(game, choice))
        except (GoError, TypeError) as error:
            where = f" in slot {slots[len(moves)]}" if slots else ""
            error.add_note(f"The opponent chose this as move {len(game.moves) + 1}{where}")
            raise
    return moves


def _checked(game: Game, choice: Choice) -> int:
    if choice.resigns and not game.moves:
        raise GoError("an episode cannot end by resignation before the agent's first move")
    if not game.is_legal(choice.move):
        game.copy().play(choice.move)
    return RESIGN if choice.resigns else parse_move(choice.move)


@contextmanager
def all_or_nothing(env: Any) -> Iterator[None]:
    """Gives `env` back its attributes and its random state if the block raises, as an opponent may.

    The block must replace attributes, never change them in place.
    """
    generator = env.np_random.bit_generator
    attributes, state = vars(env).copy(), generator.state
    try:
        yield
    except BaseException:
        vars(env).update(attributes)
        generator.state = state
        raise
