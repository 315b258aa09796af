"""The words for colours, moves and games that several commands share."""

from collections.abc import Iterable

from go9._color import Color
from go9._core import Board, find_gap, move_name
from go9._game import Game
from go9._score import Score
from go9._system.text import printable

GAP = "gap in a border"


def side(color: Color) -> str:
    return color.name.title()


def moves_text(moves: Iterable[int]) -> str:
    return " ".join(map(move_name, moves))


def places(points: Iterable[int]) -> str:
    return " and ".join(map(move_name, sorted(points)))


def open_borders(board: Board, score: Score) -> tuple[list[int], str]:
    """The points that would close a border, and the same in words."""
    gaps = {color: gap for color in Color if (gap := find_gap(board, color, score.dead))}
    words = ", ".join(f"{side(color)}'s at {places(gap)}" for color, gap in gaps.items())
    return [point for gap in gaps.values() for point in gap], words


def title(game: Game) -> str:
    """Above the board of a window."""
    parts = [f"Move {len(game.moves)}", game.result, _players(game, "{} against {}", 24)]
    return printable("  ".join(filter(None, parts)))


def heading(label: str, game: Game) -> str:
    """Above the report on a file's game."""
    return printable(label + _players(game, ": {} (Black) against {} (White)", 40))


def _players(game: Game, layout: str, width: int) -> str:
    """The names, if there is any, with plain spaces: `printable` would write out a wide one."""
    names = [" ".join(game.info.get(key, "").strip()[:width].split()) for key in ("PB", "PW")]
    return layout.format(*(name or "?" for name in names)) if any(names) else ""
