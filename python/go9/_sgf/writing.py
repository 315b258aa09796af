"""From a `Record` to SGF."""

from collections.abc import Mapping
from typing import TypeVar

from go9._checks import MAX_RECORD_MOVES
from go9._color import Color
from go9._core import MAX_SGF_BYTES, VERSION, SgfEntry, sgf_write, stones_text
from go9._errors import SgfError
from go9._record import COUNTED, Outcome, Record
from go9._rules import OUT_OF_TURN, handicap_compensation
from go9._sgf import info, private, reading, rule_sets, values
from go9._sgf.handicap import Opening

K = TypeVar("K", str, int)
Lines = dict[int, list[tuple[Color, int]]]

_BLANK = b"(;)"
_TOO_LARGE = f"the game is larger than the limit of {MAX_SGF_BYTES >> 20} MiB"


class Writer:
    """Writes a record's game, or the games that go on from it.

    Of a record that was read, it changes only what differs from the `original`.
    """

    def __init__(self, record: Record, turns: bytes) -> None:
        """`turns` are the record's, packed."""
        info.check(record)
        self._record, self._turns = record, turns
        self._text, self._old, line, comments = _BLANK, None, None, dict(record.comments)
        if original := record.original:
            self._text = original.text
            line = reading.first_entry(self._text.decode(errors="replace"))
            self._old = reading.read(line).record
            if self._old.turns != self._turns or line.doubts:
                # What the original's main line says once it has the game's moves.
                moves = record.start, self._turns
                line = reading.first_entry(sgf_write(self._text, moves, b"", (), {}, None, None))
            # A move that was taken back and played again has the record's comment still.
            comments = {n: c for n, c in line.comments.items() if n > original.moves} | comments
        terms, details, old_comments = (
            (line.terms, line.info, line.comments) if line else ({}, {}, {})
        )

        stones = stones_text(record.start)
        opening = Opening.of(stones, record.start.to_play, self._turns)
        first = self._file_and_rules(terms, opening)
        changed = _changes(details, record.info)
        changed.pop("C", None)
        setup = _setup(stones, opening, self._turns, line)
        self._first = "".join(info.written(*item) for item in first.items())
        self._rest = "".join(_property(*item) for item in changed.items()) + "".join(setup.values())
        self._dropped = [*first, private.PROPERTY, *changed, *setup] if line else []
        self._comments = {
            moves: _property("C", text).encode()
            for moves, text in _changes(old_comments, comments).items()
        }
        self._private = private.Fields(record)

    def _file_and_rules(self, terms: dict[str, str], opening: Opening) -> dict[str, str]:
        rules, old = self._record.rules, self._old
        declared = values.short(self._record.info.get("HA", ""))
        stones = opening.declared(declared)[0]
        # Without HA, some programs take a setup for a handicap, and some do not.
        unsure = 0 if declared else opening.implied
        name, komi = rule_sets.describing(rules, stones, unsure)
        if old and terms.get("RU") and vars(old.rules) | {"komi": rules.komi} == vars(rules):
            named = rule_sets.named(terms["RU"]) or rule_sets.usual(rules)
            scoring, free = named.scoring, named.free_stones
            bare = rules.komi - handicap_compensation(scoring, stones, free)
            is_clear = not named.tie_break(bare) and not handicap_compensation(
                scoring, unsure, free
            )
            if is_clear and scoring == rules.scoring:
                name, komi = terms["RU"], bare
        is_same = values.number(terms.get("KM", "")) == komi
        found = {"FF": terms.get("FF", "4"), "GM": "1", "CA": "UTF-8", "AP": f"go9:{VERSION}"}
        # Fox's name would tell other programs that the komi is not in points.
        if (maker := terms.get("AP", "").lower()) and "foxwq" not in maker and maker[:4] != "go9:":
            del found["AP"]
        komi_text = terms["KM"] if is_same else values.number_text(komi)
        return found | {"SZ": "9", "KM": komi_text, "RU": name}

    def write(
        self,
        more: bytes,
        outcome: Outcome | None,
        result: str | None,
        dead: frozenset[int] | None,
        lines: Lines | None = None,
    ) -> bytes:
        """After some `more` packed turns, with `result` unless the record has its own `RE`, and
        with a review's `lines`."""
        record, old, turns = self._record, self._old, self._turns + more
        if len(turns) > MAX_RECORD_MOVES:
            raise SgfError(reading.TOO_MANY_MOVES)
        stated = record.info.get("RE")
        added = f"RE[{result}]" if result and stated is None else ""
        fields = self._private.written(
            turns, (result or "") if stated is None else stated, outcome, dead
        )
        # A record's own marks of territory go with its own result.
        is_marked = outcome == COUNTED and not (
            old and stated is not None and stated == old.info.get("RE") and old.dead in (None, dead)
        )
        root = f"{self._first}{fields}{self._rest}{added}".encode()
        count = (record.rules, dead or ()) if is_marked else None
        data = sgf_write(
            self._text, (record.start, turns), root, self._dropped, self._comments, count, lines
        )
        # A file that go9 writes must be one that it reads, also with Windows's line breaks.
        if 2 * len(data) > MAX_SGF_BYTES and len(data) + data.count(b"\n") > MAX_SGF_BYTES:
            raise SgfError(_TOO_LARGE)
        return data


def _changes(old: dict[K, str], new: Mapping[K, str]) -> dict[K, str | None]:
    """The texts that are not written yet, and `None` for those that are gone."""
    changes: dict[K, str | None] = dict.fromkeys(old.keys() - new.keys())
    for key, text in new.items():
        if old.get(key) != info.as_read(key if isinstance(key, str) else "C", text):
            changes[key] = text
    return changes


def _property(name: str, text: str | None) -> str:
    return "" if text is None else info.written(name, text)


def _setup(stones: str, opening: Opening, turns: bytes, line: SgfEntry | None) -> dict[str, str]:
    """The properties that the start needs and `line` lacks."""
    found = {}
    if stones != (line.stones if line else "." * len(stones)):
        for name, symbol in [("AB", "X"), ("AW", "O"), ("AE", None)]:
            points = [f"[{values.POINT_NAMES[p]}]" for p, one in enumerate(stones) if one == symbol]
            found[name] = name + "".join(points) if points else ""
    player, named = opening.to_play.name[0], line.terms.get("PL") if line else None
    white_begins = player == "W" or turns[:1] >= bytes([OUT_OF_TURN])
    if named != player and (named is not None or opening.black or opening.white or white_begins):
        found["PL"] = f"PL[{player}]"
    return found
