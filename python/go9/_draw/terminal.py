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
# The columns that the smallest board needs with its legend.
WIDE = 72
# A stone on a board of each larger scale.
_SHAPES = {2: ["▐█▌"], 3: ["▗▄▄▄▖", "█████", "▝▀▀▀▘"]}


class _Symbol(NamedTuple):
    plain: str
    fancy: str
    color: int
    paper: int = _WOOD


_STONE = {Color.BLACK: _Symbol("X", "●", _BLACK), Color.WHITE: _Symbol("O", "●", _WHITE)}
_DEAD = {Color.BLACK: _Symbol("x", "×", _BLACK), Color.WHITE: _Symbol("o", "×", _WHITE)}
_LAND = {Color.BLACK: _Symbol("b", "·", _BLACK), Color.WHITE: _Symbol("w", "·", _WHITE)}
_KO = _Symbol("#", "□", _RED)
_MARK = _Symbol("*", "◆", _BLUE)
_STAR = _Symbol("+", "╋", _INK)
_ACROSS, _DOWN = _Symbol(" ", "─", _INK), _Symbol(" ", "│", _INK)
_ATARI = _Symbol("!", "!", _RED)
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
    atari: Iterable[int] = (),
    cursor: int | None = None,
    beside: str | None = None,
    scale: int = 1,
) -> str:
    """The board, and beside it the prisoners and what each symbol means.

    `last` is the last move. `score` adds dead stones and territory, and `owners` likely ones, from
    the side that each point is expected to go to. `marks` highlights points, each set under its
    words in the legend. `line` adds the moves that may follow as numbered stones, `atari` flags
    stones, and the text `beside` replaces the legend. The `scale` is from 1 to 3.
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
    for meaning, where in (marks or {}).items():
        show(_MARK, meaning, where)
    for number, move in reversed([*enumerate(line[:9], 1)]):
        is_black = (board.to_play is Color.BLACK) == (number % 2 == 1)
        if move != PASS and board[move] is None:
            ink, paper = (_WHITE, _BLACK) if is_black else (_BLACK, _WHITE)
            points[move] = _Symbol(str(number), str(number), ink, paper)
    sides = dict.fromkeys(atari, (None, _ATARI))
    legend += [(_ATARI, "atari: one liberty left")] * bool(sides)
    brackets = [*sides.items(), (last, (_OPEN, _CLOSE)), (cursor, _CURSOR)]

    notes = ["", *(f"{_paint([_SPACE, s, _SPACE], fancy)} {meaning}" for s, meaning in legend)]
    if last is not None:
        sign = " " * 3 if last == PASS else _paint([_OPEN, _SPACE, _CLOSE], fancy)
        notes.insert(3, f"{sign} last move: {move_name(last)}")
    notes = notes if beside is None else beside.splitlines()
    rows = [_paint(row, fancy) for row in _grid(points, brackets, scale)]
    lines = itertools.zip_longest(rows, notes, fillvalue="")
    return "\n".join(f"{row:<{board_size(scale)[0] - 3}}   {note}".rstrip() for row, note in lines)


def board_size(scale: int) -> tuple[int, int]:
    """The columns that a board takes with the gap beside it, and its lines."""
    x, y = _place(POINTS - 1, scale)
    return x + scale + 7, y + scale // 3 + 2


def _place(point: int, scale: int) -> tuple[int, int]:
    return 3 + scale * (1 + 2 * (point % 9)), 1 + scale // 3 + scale * (point // 9)


def point_at(x: int, y: int, scale: int = 1) -> int | None:
    """The point that `draw_board` draws in column `x` of line `y`, or nearest to that."""
    row, column = (y - 1) // scale, (x - 3) // (2 * scale)
    return 9 * row + min(column, 8) if 0 <= row < 9 and 3 <= x <= 3 + 18 * scale else None


def _empty(point: int) -> _Symbol:
    if point in _STAR_POINTS:
        return _STAR
    row, column = ((index > 0) + (index == 8) for index in divmod(point, 9))
    return _Symbol(".", ("┌┬┐", "├┼┤", "└┴┘")[row][column], _INK)


def _grid(
    points: list[_Symbol],
    brackets: list[tuple[int | None, tuple[_Symbol | None, _Symbol]]],
    scale: int,
) -> list[list[_Symbol]]:
    width, height = board_size(scale)
    grid = [[_SPACE] * (width - 3) for _ in range(height)]
    for point, symbol in enumerate(points):
        (x, y), (row, column) = _place(point, scale), divmod(point, 9)
        letter, digit = (_Symbol(name, name, _BLACK) for name in move_name(point))
        grid[0][x] = grid[-1][x] = letter
        grid[y][1] = grid[y][-2] = digit
        # A line between two stones would only clutter their group.
        if column < 8 and _INK in (symbol.color, points[point + 1].color):
            grid[y][x + 1 : x + 2 * scale] = [_ACROSS] * (2 * scale - 1)
        if row < 8 and _INK in (symbol.color, points[point + 9].color):
            for step in range(1, scale):
                grid[y + step][x] = _DOWN
    for point, symbol in enumerate(points):
        (x, y), is_numbered = _place(point, scale), symbol.paper != _WOOD
        shape = _SHAPES.get(scale, []) if is_numbered or symbol in _STONE.values() else []
        color = symbol.paper if is_numbered else symbol.color
        for line, text in enumerate(shape, y - scale // 3):
            grid[line][x - scale + 1 : x + scale] = [_Symbol(" ", part, color) for part in text]
        grid[y][x] = symbol._replace(fancy="█") if shape and not is_numbered else symbol
    for marked, (left, right) in brackets:
        if marked is not None and marked != PASS:
            x, y = _place(marked, scale)
            grid[y][x - scale], grid[y][x + scale] = left or grid[y][x - scale], right
    return grid


def _paint(symbols: list[_Symbol], fancy: bool) -> str:
    """Both colours are always set, so that the terminal's own background never matters."""
    if not fancy:
        return "".join(symbol.plain for symbol in symbols)
    runs = itertools.groupby(symbols, lambda symbol: (symbol.paper, symbol.color))
    codes = "\x1b[48;5;{}m\x1b[38;5;{}m"
    return "".join(codes.format(*k) + "".join(s.fancy for s in run) for k, run in runs) + "\x1b[0m"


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
    rows.append(("Komi", "", points_text(rules.komi), "White's extra points"))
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
