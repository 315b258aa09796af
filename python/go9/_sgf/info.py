"""`Game.info` and `Game.comments` as properties."""

import re

from go9 import _checks
from go9._core import sgf_is_info
from go9._errors import SgfError
from go9._record import Record
from go9._system.text import excerpt

_NAME = re.compile("[A-Z]{1,64}")
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def _writable(text: str) -> str:
    # With one kind of line break, a file reads the same once its line breaks are converted.
    return _UNWRITABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def written(name: str, text: str) -> str:
    """`[` is escaped too, so that no text looks like a move or a game to a lax reader."""
    text = text if text.isprintable() else _writable(text)
    return name + "[" + text.replace("\\", r"\\").replace("]", r"\]").replace("[", r"\[") + "]"


def as_read(name: str, text: str) -> str:
    """What is left of a text in SGF, which has no tabs and in most properties no line breaks."""
    if text.isprintable():
        return text
    return re.sub("[\t\v\f]" if name in ("C", "GC") else "[\t\v\f\n]", " ", _writable(text))


def check(record: Record) -> None:
    for moves, comment in record.comments.items():
        _checks.integer("a key of comments", moves, 0, len(record.turns))
        if moves:
            _checks.instance(f"comments[{moves}]", comment, str)
    for name, value in record.info.items():
        _checks.instance("a key of info", name, str)
        if _NAME.fullmatch(name) and sgf_is_info(name) and isinstance(value, str):
            continue
        key = f'info["{excerpt(name)}"]'
        if not _NAME.fullmatch(name):
            raise SgfError(f"{key} is no SGF property: use up to 64 capitals, such as PB or DT")
        if not sgf_is_info(name):
            raise SgfError(f"{key} cannot be written: SGF keeps {name} for the rules or the board")
        _checks.instance(key, value, str)
