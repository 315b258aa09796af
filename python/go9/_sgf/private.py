"""The private property, which holds what standard SGF cannot. docs/sgf.md gives its format."""

import hashlib
from typing import NamedTuple
from urllib.parse import quote, unquote

from go9._color import Color
from go9._core import Board, move_name, parse_move
from go9._record import Outcome, Record, stones_text
from go9._rules import DEFAULT_RULES, FIELDS, Rules, from_fields
from go9._sgf.values import MOVE_NAMES, Turns, number_text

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


def _game_digest(start: Board, turns: Turns) -> str:
    moves = "".join(color.name[0] + MOVE_NAMES[move] for color, move in turns)
    return digest(f"{stones_text(start)}{start.to_play.name[0]}:{moves}")


def write(record: Record, exact: dict[str, str]) -> str:
    rules, start = record.rules, record.start
    prisoners = [start.prisoners(Color.BLACK), start.prisoners(Color.WHITE)]
    fields = {
        "game": _game_digest(start, record.turns),
        "re": digest(record.info.get("RE", "")),
        **{_KEYS[name]: _option_text(value) for name, value in vars(rules).items()},
        "ko": None if start.ko is None else move_name(start.ko),
        "prisoners": ",".join(map(str, prisoners)) if any(prisoners) else None,
        "ending": record.outcome,
        "dead": None if record.dead is None else ",".join(map(move_name, sorted(record.dead))),
    }
    fields |= {name: quote(text, errors="surrogatepass") for name, text in exact.items()}
    return " ".join([_VERSIONS[-1], *(f"{k}={v}" for k, v in fields.items() if v is not None)])


def _option_text(value: float | str) -> str:
    return value if isinstance(value, str) else number_text(value)


def _option(name: str, text: str) -> object:
    kind = type(getattr(DEFAULT_RULES, name))
    return _FLAGS[text] if kind is bool else kind(text)


def read(text: str, start: Board, turns: Turns, doubts: list[str]) -> Saved | None:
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


def _saved(fields: dict[str, str], start: Board) -> Saved:
    options = {name: _option(name, fields[key]) for name, key in _KEYS.items() if key in fields}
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
    return Saved(from_fields(options), start, outcome, dead, fields["re"], exact)
