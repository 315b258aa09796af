"""`Game.info` and `Game.comments` as properties."""

import re
from collections.abc import Sequence

from go9 import _checks
from go9._errors import SgfError
from go9._record import Record
from go9._sgf.private import PROPERTY
from go9._sgf.syntax import Node, grammar
from go9._system.text import excerpt

# go9 writes these itself, or they describe a position and not the game.
_NOT_INFO = frozenset(
    f"{PROPERTY} AP CA FF GM ST SZ KM RU B W AB AW AE PL TB TW "
    "AR CR DD FG LB LN MA SL SQ TR VW BL WL OB OW KO MN".split()
)
# SGF lets these stand in any node. Others count only in the first.
_GAME_INFO = frozenset(
    {"AN", "BR", "BT", "CP", "DT", "EV", "GC", "GN", "HA", "ON", "OT", "PB", "PC", "PW", "RE"}
    | {"RO", "SO", "TM", "US", "WR", "WT"}
)
_MULTILINE = ("C", "GC")
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def text(name: str, value: bytes) -> str:
    unescape = grammar.text_value if name in _MULTILINE else grammar.simpletext_value
    return str(unescape(value), errors="replace")


def escape(value: str) -> bytes:
    """`[` is escaped too, so that no text looks like a move or a game to a lax reader."""
    # With one kind of line break, a file reads the same once its line breaks are converted.
    value = value.replace("\r\n", "\n").replace("\r", "\n")
    escaped: bytes = grammar.escape_text(_UNWRITABLE.sub("\ufffd", value).encode())
    return escaped.replace(b"[", b"\\[")


def written(name: str, value: str) -> bytes:
    return b"%b[%b]" % (name.encode(), escape(value))


def as_read(name: str, value: str) -> str:
    """What is left of a value in SGF, which has no tabs and in most properties no line breaks."""
    return text(name, escape(value))


def texts(nodes: Sequence[Node], name: str) -> list[str]:
    """The different values that a property has along the main line."""
    return list(dict.fromkeys(text(name, value) for node in nodes for value in node.get(name, ())))


def read(nodes: Sequence[Node]) -> dict[str, str]:
    found: dict[str, dict[str, None]] = {}
    for node in nodes:
        for name, values in node.items():
            if name in _GAME_INFO or (node is nodes[0] and name not in _NOT_INFO):
                found.setdefault(name, {}).update({text(name, value): None for value in values})
    return {
        name: ("\n" if name in _MULTILINE else ", ").join(filter(None, values))
        for name, values in found.items()
    }


def comments(nodes: Sequence[Node]) -> dict[int, str]:
    """By the number of moves played. Several at one position are lines of one."""
    found: dict[int, list[str]] = {}
    moves = 0
    for node in nodes:
        moves += ("B" in node) + ("W" in node)
        for value in node.get("C", ()):
            found.setdefault(0 if node is nodes[0] else moves, []).append(text("C", value))
    return {moves: "\n".join(filter(None, lines)) for moves, lines in found.items()}


def check(record: Record) -> None:
    for moves, comment in record.comments.items():
        _checks.integer("a key of comments", moves, 0, len(record.turns))
        if moves:
            _checks.instance(f"comments[{moves}]", comment, str)
    for name, value in record.info.items():
        _checks.instance("a key of info", name, str)
        key = f'info["{excerpt(name)}"]'
        if not grammar.is_valid_property_identifier(name):
            raise SgfError(f"{key} is no SGF property: use up to 64 capitals, such as PB or DT")
        if name in _NOT_INFO:
            raise SgfError(f"{key} cannot be written: SGF keeps {name} for the rules or the board")
        _checks.instance(key, value, str)
