"""The commands, each named as in the protocol and taking its arguments as text."""

import inspect
import os
from collections.abc import Callable

from go9 import _core
from go9._color import Color
from go9._data import sgf_files
from go9._draw import terminal
from go9._errors import GoError
from go9._rules import PASS, POINTS
from go9.gtp import _handicap, _streams, _syntax
from go9.gtp._clock import TimeSettings
from go9.gtp._engine import Engine
from go9.gtp._syntax import Command, Failure

_Handler = Callable[..., str | None]
_HANDLERS: dict[str, _Handler] = {}


def obey(engine: Engine, command: Command) -> str:
    """The text of the response, or else a `Failure`."""
    if command.too_long:
        raise Failure(f"the command is longer than the limit of {_syntax.COMMAND_BYTES:,} bytes")
    if command.name not in _HANDLERS:
        raise Failure("unknown command")
    handler = _HANDLERS[command.name]
    signature = inspect.signature(handler)
    try:
        signature.bind(engine, *command.arguments)
    except TypeError:
        expected = " ".join(list(signature.parameters)[1:]).upper() or "no argument"
        raise Failure(f"syntax error: {command.name} takes {expected}") from None
    return handler(engine, *command.arguments) or ""


def _command(handler: _Handler) -> _Handler:
    _HANDLERS[handler.__name__] = handler
    return handler


@_command
def protocol_version(_: Engine) -> str:
    return "2"


@_command
def name(_: Engine) -> str:
    return "go9"


@_command
def version(_: Engine) -> str:
    return _core.VERSION


@_command
def known_command(_: Engine, name: str) -> str:
    return "true" if name in _HANDLERS else "false"


@_command
def list_commands(_: Engine) -> str:
    return "\n".join(_HANDLERS)


@_command
def quit(_: Engine) -> None:
    """The conversation ends once this is answered."""


@_command
def boardsize(engine: Engine, size: str) -> None:
    if _syntax.integer(size) != 9:
        raise Failure("unacceptable size", "go9 plays 9x9 only")
    engine.clear()


@_command
def clear_board(engine: Engine) -> None:
    engine.clear()


@_command
def komi(engine: Engine, points: str) -> None:
    engine.set_komi(_syntax.number(points))


@_command
def fixed_handicap(engine: Engine, stones: str) -> str:
    return _place_handicap(engine, _syntax.integer(stones), _handicap.FIXED)


@_command
def place_free_handicap(engine: Engine, stones: str) -> str:
    return _place_handicap(engine, _syntax.integer(stones), _handicap.FREE)


@_command
def set_free_handicap(engine: Engine, *vertices: str) -> None:
    moves = set(map(_syntax.vertex, vertices))
    points = {move for move in moves if move is not None and move != PASS}
    _require_empty(engine)
    if len(points) != len(vertices) or len(points) not in _handicap.FREE:
        raise Failure("bad vertex list", "give 2 to 80 different points of the board")
    engine.set_handicap(points)


def _place_handicap(engine: Engine, stones: int, allowed: range) -> str:
    _require_empty(engine)
    if stones not in allowed:
        raise Failure("invalid number of stones", f"give {allowed[0]} to {allowed[-1]}")
    points = _handicap.placement(stones)
    engine.set_handicap(points)
    return _syntax.vertices(points)


def _require_empty(engine: Engine) -> None:
    board = engine.game.board
    if any(board[point] for point in range(POINTS)):
        raise Failure("board not empty")


@_command
def play(engine: Engine, color: str, vertex: str) -> None:
    mover, move = _syntax.color(color), _syntax.vertex(vertex)
    if move is None:
        raise Failure("illegal move", f"{vertex.upper()} is not on a 9x9 board")
    try:
        engine.play(mover, move)
    except GoError as error:
        raise Failure("illegal move", str(error)) from None


@_command
def genmove(engine: Engine, color: str) -> str:
    return _ask(engine.move, _syntax.color(color))


@_command
def reg_genmove(engine: Engine, color: str) -> str:
    return _ask(engine.choose, _syntax.color(color))


def _ask(choose: Callable[[Color], int | None], color: Color) -> str:
    try:
        move = choose(color)
    except GoError as error:
        raise Failure(f"no move: {error}") from None
    except Exception as error:
        raise Failure(f"no move: the player failed: {type(error).__name__}: {error}") from None
    return "resign" if move is None else _core.move_name(move)


@_command
def undo(engine: Engine) -> None:
    if engine.game._last_move is None:
        raise Failure("cannot undo")
    engine.game.undo()


@_command
def time_settings(engine: Engine, main_time: str, byo_yomi_time: str, byo_yomi_stones: str) -> None:
    main, period = _syntax.seconds(main_time), _syntax.seconds(byo_yomi_time)
    engine.set_time(TimeSettings(main, period, _syntax.integer(byo_yomi_stones)))


@_command
def time_left(engine: Engine, color: str, time: str, stones: str) -> None:
    engine.clocks[_syntax.color(color)].correct(_syntax.seconds(time), _syntax.integer(stones))


@_command
def final_score(engine: Engine) -> str:
    return str(engine.game.score())


@_command
def final_status_list(engine: Engine, status: str) -> str:
    if status not in ("alive", "seki", "dead"):
        raise _syntax.wrong(status, "alive, seki or dead")
    board, dead = engine.game.board, engine.game.score().dead
    seki = _core.seki_stones(board, list(dead))
    alive = frozenset(point for point in range(POINTS) if board[point]) - dead - seki
    groups = {board.group(point) for point in {"alive": alive, "seki": seki, "dead": dead}[status]}
    return "\n".join(map(_syntax.vertices, sorted(map(sorted, groups))))


@_command
def loadsgf(engine: Engine, filename: str, move_number: str | None = None) -> None:
    end = None if move_number is None else max(_syntax.integer(move_number) - 1, 0)
    # Reading a pipe or a terminal could wait for ever, or eat the commands that follow.
    if not os.path.isfile(filename):
        raise Failure("cannot load file", f"{filename} is not a file")
    try:
        reading, _ = sgf_files.first_reading(filename)
        record = reading.record
        if end is not None and end < len(record.turns):
            record = record._replace(turns=record.turns[:end], dead=None)
        engine.load(record, reading.komi("territory"), reading.handicap)
    except (GoError, OSError) as error:
        raise Failure("cannot load file", str(error)) from None
    for doubt in reading.doubts:
        _streams.remark(f"warning: {doubt}")


@_command
def showboard(engine: Engine) -> str:
    return "\n" + terminal.draw_board(engine.game.board, fancy=False, last=engine.game._last_move)
