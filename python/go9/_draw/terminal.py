"""A board and its count as text for a terminal, in colour or in plain ASCII."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TextIO

from go9._color import Color
from go9._core import Board, move_name
from go9._rules import PASS, POINTS, Rules
from go9._score import Score, points_text
from go9._system.text import counted

# Numbers in the 256-colour palette, above the 16 that a terminal's theme changes.
_WOOD, _INK, _BLACK, _WHITE, _RED, _BLUE = 179, 94, 16, 231, 124, 19
_STAR_POINTS = (20, 24, 40, 56, 60)
_HEADING = "    A B C D E F G H J    "
# The columns that a board takes with the gap beside it, and those that it needs for a legend.
BOARD_WIDTH, WIDE = len(_HEADING) + 3, 72


class _Symbol(NamedTuple):
    plain: str
    fancy: str
    color: int


_STONE = {Color.BLACK: _Symbol("X", "●", _BLACK), Color.WHITE: _Symbol("O", "●", _WHITE)}
_DEAD = {Color.BLACK: _Symbol("x", "×", _BLACK), Color.WHITE: _Symbol("o", "×", _WHITE)}
_LAND = {Color.BLACK: _Symbol("b", "·", _BLACK), Color.WHITE: _Symbol("w", "·", _WHITE)}
_KO = _Symbol("#", "□", _RED)
_MARK = _Symbol("*", "◆", _BLUE)
_STAR = _Symbol("+", "╋", _INK)
_LINE = _Symbol(" ", "─", _INK)
_SPACE = _Symbol(" ", " ", _INK)
_OPEN, _CLOSE = _Symbol("(", "(", _RED), _Symbol(")", ")", _RED)
_CURSOR = _Symbol("[", "[", _BLUE), _Symbol("]", "]", _BLUE)


def is_fancy(stream: TextIO) -> bool:
    """Whether `stream` is a terminal that can show colour and line drawing, and wants to."""
    if not stream.isatty():
        return False
    from rich.console import Console

    console = Console(file=stream)
    is_plain = console.no_color or console.is_dumb_terminal or console.legacy_windows
    return not (is_plain or console.options.ascii_only)


def draw_board(
    board: Board,
    *,
    fancy: bool,
    last: int | None = None,
    score: Score | None = None,
    owners: Mapping[int, Color] | None = None,
    marks: Mapping[str, Iterable[int]] | None = None,
    line: Sequence[int] = (),
    cursor: int | None = None,
    beside: str | None = None,
) -> str:
    """Eleven lines: the board, and beside it the prisoners and what each symbol means.

    `last` is the last move. `score` adds dead stones and territory, and `owners` likely ones, from
    the side that each point is expected to go to. `marks` highlights points, each set under its
    words in the legend. `line` numbers the moves that may follow, and the text `beside` replaces
    the legend.
    """
    points = [_empty(p) if (color := board[p]) is None else _STONE[color] for p in range(POINTS)]
    legend: list[tuple[_Symbol, str]] = []

    def show(symbol: _Symbol, meaning: str, where: Iterable[int]) -> None:
        if shown := list(where):
            legend.append((symbol, meaning))
        for point in shown:
            points[point] = symbol

    for color in Color:
        prisoners = counted(board.prisoners(color), "prisoner")
        legend.append((_STONE[color], f"{color.name.title()} has taken {prisoners}"))
    owned, likely = owners or {}, "likely "
    if score is not None:
        owned, likely = {p: color for color in Color for p in score.territory(color)}, ""
        owned |= {p: stone.opponent for p in score.dead if (stone := board[p])}
    for color in Color:
        land = [p for p, owner in owned.items() if owner is color and board[p] is None]
        show(_LAND[color], f"{likely}{color.name.title()}'s territory", land)
    for color in Color:
        dead = [p for p, owner in owned.items() if owner is not color and board[p] is color]
        show(_DEAD[color], f"{likely}dead {color.name.lower()} stone", dead)
    if board.ko is not None:
        ban = f"ko: {board.to_play.name.title()} may not play {move_name(board.ko)} this turn"
        show(_KO, ban, [board.ko])
    for number, move in enumerate(line[:9], 1):
        if move != PASS and points[move] == _empty(move):
            points[move] = _Symbol(str(number), str(number), _BLUE)
    for meaning, where in (marks or {}).items():
        show(_MARK, meaning, where)

    notes = ["", *(f"{_paint([_SPACE, s, _SPACE], fancy)} {meaning}" for s, meaning in legend)]
    if last is not None:
        brackets = " " * 3 if last == PASS else _paint([_OPEN, _SPACE, _CLOSE], fancy)
        notes.insert(3, f"{brackets} last move: {move_name(last)}")
    notes = notes if beside is None else beside.splitlines()
    rows = [_label(_HEADING), *(_row(points, i, last, cursor) for i in range(9)), _label(_HEADING)]
    lines = itertools.zip_longest([_paint(row, fancy) for row in rows], notes, fillvalue="")
    return "\n".join(f"{row:<{len(_HEADING)}}   {note}".rstrip() for row, note in lines)


def point_at(x: int, y: int) -> int | None:
    """The point that `draw_board` draws in column `x` of line `y`, or just beside that."""
    return 9 * (y - 1) + min((x - 3) // 2, 8) if 1 <= y <= 9 and 3 <= x <= 21 else None


def _empty(point: int) -> _Symbol:
    if point in _STAR_POINTS:
        return _STAR
    row, column = ((index > 0) + (index == 8) for index in divmod(point, 9))
    return _Symbol(".", ("┌┬┐", "├┼┤", "└┴┘")[row][column], _INK)


def _label(text: str) -> list[_Symbol]:
    return [_Symbol(letter, letter, _BLACK) for letter in text]


def _row(points: list[_Symbol], row: int, last: int | None, cursor: int | None) -> list[_Symbol]:
    symbols = points[row * 9 : row * 9 + 9]
    # A line between two stones would only clutter their group.
    lines = [
        _LINE if _INK in (a.color, b.color) else _SPACE for a, b in itertools.pairwise(symbols)
    ]
    between = [_SPACE, *lines, _SPACE]
    for point, brackets in ((last, (_OPEN, _CLOSE)), (cursor, _CURSOR)):
        if point is not None and point // 9 == row:
            between[point % 9 : point % 9 + 2] = brackets
    middle = itertools.chain.from_iterable(zip(symbols, between[1:], strict=True))
    return [*_label(f" {9 - row} "), between[0], *middle, *_label(f" {9 - row} ")]


def _paint(symbols: list[_Symbol], fancy: bool) -> str:
    """Both colours are always set, so that the terminal's own background never matters."""
    if not fancy:
        return "".join(symbol.plain for symbol in symbols)
    runs = "".join(
        f"\x1b[38;5;{color}m" + "".join(symbol.fancy for symbol in run)
        for color, run in itertools.groupby(symbols, lambda symbol: symbol.color)
    )
    return f"\x1b[48;5;{_WOOD}m{runs}\x1b[0m"


def draw_sum(
    board: Board, score: Score, rules: Rules, *, final: bool = True, width: int = 79
) -> str:
    """At most seven lines of ASCII: where each side's points come from, and the result.

    Unless the count is `final`, a side leads instead of winning.
    """
    land = [len(score.territory(color)) for color in Color]
    rows = [("", "Black", "White", "")]

    def add(name: str, points: Iterable[float], meaning: str = "") -> None:
        black, white = map(points_text, points)
        rows.append((name, black, white, meaning))

    under_dead = ", also under dead stones" if score.dead else ""
    add("Territory", land, f"points surrounded{under_dead}")
    if rules.scoring == "area":
        living = [board[point] for point in range(POINTS) if point not in score.dead]
        add("Stones", map(living.count, Color), "living stones on the board")
    else:
        add("Prisoners", map(board.prisoners, Color), "stones captured in play")
        if score.dead:
            trapped = [score.prisoners(color) - board.prisoners(color) for color in Color]
            add("Dead stones", trapped, "the other side's trapped stones")
    rows.append(("Komi", "", points_text(rules.komi), "White's points for moving second"))
    add("Total", (score.black, score.white))
    layout = "{:<12}{:>7}{:>9}" + "   {}" * (width >= WIDE)
    lines = [layout.format(*row).rstrip() for row in rows]
    return "\n".join([*lines, _outcome(score, final)])


def _outcome(score: Score, final: bool) -> str:
    if score.winner is None:
        return "The game is a draw." if final else "The game is level."
    name, margin = score.winner.name.title(), abs(score.margin)
    points = f"{points_text(margin)} point{'s' * (margin != 1)}"
    return f"{name} wins by {points} ({score})." if final else f"{name} leads by {points}."
