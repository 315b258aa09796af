"""The private property, which holds what standard SGF cannot. docs/formats.md has its fields."""

import hashlib
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from go9._color import Color
from go9._core import Board, move_name, parse_move, sgf_summary
from go9._record import Outcome, Record
from go9._rules import DEFAULT_RULES, FIELDS, Rules, from_fields
from go9._sgf.info import as_read
from go9._sgf.values import number_text

PROPERTY = "GONINE"
# The last is written. The first has no `superko`.
_VERSIONS = ("1", "2")
# Each option's field. The one named `ko` is the start's ko point.
_KEYS = {name: name for name in FIELDS} | {"ko": "superko"}
_FLAGS = {"0": False, "1": True}


class Saved(NamedTuple):
    rules: Rules
    start: Board
    outcome: Outcome | None
    dead: frozenset[int] | None
    # The digest of the RE that stood beside `outcome`.
    result: str
    # The texts that their own properties cannot hold exactly. `C7` is the comment on move 7.
    exact: dict[str, str]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def _game_digest(start: Board, turns: bytes) -> str:
    return hashlib.sha256(sgf_summary(start, turns)).hexdigest()[:12]


class Fields:
    """Writes the property for the games that share a record's rules, start and texts."""

    def __init__(self, record: Record) -> None:
        self._start = start = record.start
        prisoners = [start.prisoners(Color.BLACK), start.prisoners(Color.WHITE)]
        texts = [(name, name, text) for name, text in record.info.items()]
        texts += [(f"C{moves}", "C", text) for moves, text in record.comments.items() if moves]
        fields = {
            **{_KEYS[name]: _option_text(value) for name, value in vars(record.rules).items()},
            "ko": None if start.ko is None else move_name(start.ko),
            "prisoners": ",".join(map(str, prisoners)) if any(prisoners) else None,
        }
        for key, name, text in sorted(texts):
            if as_read(name, text) != text:
                fields[key] = quote(text, errors="surrogatepass")
        self._shared = " ".join(f"{key}={text}" for key, text in fields.items() if text is not None)

    def written(
        self, turns: bytes, result: str, outcome: Outcome | None, dead: frozenset[int] | None
    ) -> str:
        game, end = _game_digest(self._start, turns), _end(result, outcome, dead)
        return f"{PROPERTY}[{_VERSIONS[-1]} game={game} {self._shared}{end}]"


@lru_cache(1024)
def _end(result: str, outcome: Outcome | None, dead: frozenset[int] | None) -> str:
    names = "" if dead is None else " dead=" + ",".join(map(move_name, sorted(dead)))
    return f" re={digest(result)}" + (f" ending={outcome}" if outcome else "") + names


def _option_text(value: float | str) -> str:
    return value if isinstance(value, str) else number_text(value)


def _option(name: str, text: str) -> object:
    kind = type(getattr(DEFAULT_RULES, name))
    return _FLAGS[text] if kind is bool else kind(text)


def read(text: str, start: Board, turns: bytes, doubts: list[str]) -> Saved | None:
    """What go9 saved, if it belongs to this setup and these moves."""
    version, _, rest = text.strip().partition(" ")
    try:
        if version in _VERSIONS:
            fields = dict(field.split("=") for field in rest.split())
            return _saved(fields, start) if fields["game"] == _game_digest(start, turns) else None
    except (KeyError, ValueError):
        pass
    doubts.append(
        f"the {PROPERTY} property is damaged, or comes from a later go9: "
        "the rules, ending and dead stones in it are ignored"
    )
    return None


@lru_cache(64)
def _rules(*texts: str | None) -> Rules:
    named = zip(_KEYS, texts, strict=True)
    return from_fields({name: _option(name, text) for name, text in named if text is not None})


def _saved(fields: dict[str, str], start: Board) -> Saved:
    if "ko" in fields or "prisoners" in fields:
        black, white = map(int, fields.get("prisoners", "0,0").split(","))
        start = Board(
            start.to_numpy(), to_play=start.to_play, ko=fields.get("ko"), prisoners=(black, white)
        )
    dead = None
    if "dead" in fields:
        dead = frozenset(parse_move(name) for name in fields["dead"].split(",") if name)
    exact = {k: unquote(v, errors="surrogatepass") for k, v in fields.items() if k.isupper()}
    outcome = Outcome.parse(fields.get("ending"))
    return Saved(
        _rules(*map(fields.get, _KEYS.values())), start, outcome, dead, fields["re"], exact
    )
