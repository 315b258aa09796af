"""From a `Record` to SGF."""

from collections.abc import Callable, Iterable

from go9._checks import MAX_RECORD_MOVES
from go9._color import Color
from go9._core import VERSION
from go9._errors import SgfError
from go9._record import Record
from go9._rules import POINTS
from go9._sgf import handicap, info, limits, private, rule_sets, values
from go9._sgf.syntax import grammar
from go9._sgf.values import MOVE_NAMES


def write(
    record: Record, result: str | None, territory: Callable[[Color], Iterable[int]] | None
) -> str:
    """One game, with `result` unless it has its own RE, and with `territory` marked if given."""
    info.check(record)
    if len(record.turns) > MAX_RECORD_MOVES:
        raise SgfError(limits.TOO_MANY_MOVES)
    if result is not None and "RE" not in record.info:
        record = record._replace(info={**record.info, "RE": result})

    comments = {number: info.written("C", text) for number, text in record.comments.items()}
    moves = [move_node(*turn) + comments.get(n, b"") for n, turn in enumerate(record.turns, 1)]
    marks = _point_lists("T", territory) if territory else []
    sections = [_root(record), moves, marks]
    data = b"\n".join(grammar.block_format(pieces) for pieces in sections if pieces) + b")\n"
    # A file that go9 writes must be one that it reads, also with Windows's line breaks.
    if len(data) + data.count(b"\n") > limits.MAX_GAME_BYTES:
        raise SgfError(limits.GAME_TOO_LARGE)
    return data.decode()


def move_node(color: Color, move: int) -> bytes:
    return f";{color.name[0]}[{MOVE_NAMES[move]}]".encode()


def _root(record: Record) -> list[bytes]:
    start, turns = record.start, record.turns
    stones, _ = handicap.declared(record.info.get("HA", "0"), start, turns)
    name, komi = rule_sets.describing(record.rules, stones)
    standard = {"FF": "4", "GM": "1", "CA": "UTF-8", "AP": f"go9:{VERSION}", "SZ": "9"}
    properties = standard | {"KM": values.number_text(komi), "RU": name} | record.info
    pieces = [b"(;", *(info.written(*item) for item in properties.items())]

    setup = _point_lists("A", lambda color: [p for p in range(POINTS) if start[p] is color])
    pieces += setup
    if setup or start.to_play is Color.WHITE or (turns and turns[0][0] is Color.WHITE):
        pieces.append(info.written("PL", start.to_play.name[0]))
    exact = {name: text for name, text in record.info.items() if info.as_read(name, text) != text}
    exact |= {f"C{n}": c for n, c in record.comments.items() if n and info.as_read("C", c) != c}
    return [*pieces, info.written(private.PROPERTY, private.write(record, exact))]


def _point_lists(prefix: str, points: Callable[[Color], Iterable[int]]) -> list[bytes]:
    """Such as `AB[aa][bb]AW[cc]`, in pieces between which a line may break."""
    return [
        f"{prefix + color.name[0] if index == 0 else ''}[{MOVE_NAMES[point]}]".encode()
        for color in Color
        for index, point in enumerate(sorted(points(color)))
    ]
