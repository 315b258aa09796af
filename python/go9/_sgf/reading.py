"""From a game's main line to its `Record`."""

import io
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from go9._checks import MAX_RECORD_MOVES
from go9._color import Color
from go9._core import Board, History, SgfEntry, SgfReader
from go9._errors import IllegalMoveError, NotationError, SgfError
from go9._record import COUNTED, Original, Outcome, Record
from go9._rules import (
    DEFAULT_RULES,
    OUT_OF_TURN,
    PASS,
    POINTS,
    Rules,
    handicap_compensation,
    round_komi,
)
from go9._score import result_text
from go9._sgf import info, private, rule_sets, values
from go9._sgf.handicap import Opening
from go9._sgf.rule_sets import RuleSet
from go9._sgf.values import Source, quote, short
from go9._system.text import printable

TOO_MANY_MOVES = f"the game is longer than the limit of {MAX_RECORD_MOVES:,} moves"
_PLAYERS = {name: c for c in Color for name in (c.name, c.name[0], "1" if c > 0 else "2")}


class Reading(NamedTuple):
    """A record whose moves are still to be checked against the rules."""

    record: Record
    # A warning's text for each ambiguous value.
    doubts: list[str]
    # Black's handicap stones, and how many of them earn White no point under the record's rules.
    handicap: int = 0
    free_stones: int = 0
    # `RE` as it is written.
    recorded: str = ""

    def komi(self, scoring: str) -> float:
        """The whole komi under `scoring`: the record's, with that scoring's handicap points."""
        rules, stones = self.record.rules, (self.handicap, self.free_stones)
        bare = rules.komi - handicap_compensation(rules.scoring, *stones)
        return round_komi(bare + handicap_compensation(scoring, *stones))


def first_entry(data: str | bytes | bytearray | memoryview) -> SgfEntry:
    if isinstance(data, str):
        # ASCII with an escape could pass for ISO 2022. A no-break space shows it to be UTF-8.
        data = (data + "\xa0" * ("\x1b" in data)).encode(errors="replace")
    return next(SgfReader(io.BytesIO(data).read))


def read(entry: SgfEntry) -> Reading:
    if error := entry.error or _wrong_board(entry.boards) or entry.fault:
        raise SgfError(printable(error))
    terms, details, comments, stones = entry.terms, entry.info, entry.comments, entry.stones
    doubts, declared = [*map(printable, entry.doubts)], short(terms.get("HA", ""))
    to_play = _first_player(entry, terms.get("PL"), declared, doubts)
    start, turns = set_up(stones, to_play), entry.packed(to_play)
    if len(turns) > MAX_RECORD_MOVES:
        raise SgfError(TOO_MANY_MOVES)
    saved = None
    if private.PROPERTY in terms:
        saved = private.read(terms[private.PROPERTY], start, turns, doubts)
    if saved and saved.exact:
        _restore(saved.exact, details, comments)
        declared = short(details.get("HA", ""))

    source = _source(terms, details)
    komi, name = short(terms.get("KM", "")), short(terms.get("RU", ""))
    # Cyberoro has its komi in KO, which in standard SGF has no value.
    if not komi and "KO" in terms and values.number(terms["KO"]) is not None:
        komi = short(terms["KO"])
    opening = Opening.of(stones, to_play, turns if declared else b"")
    counting = _counting(komi, name, declared, opening, source, saved.rules if saved else None)
    doubts += counting.doubts
    rules = counting.rules
    if rules.ko != "simple" and not saved:
        rules = _as_played(rules, start, turns, doubts)

    if text := details.get("RE", ""):
        details["RE"] = _in_points(text, counting, source)
    if saved and saved.result == private.digest(text):
        outcome = saved.outcome
    else:
        outcome = _outcome(text, turns, doubts)
    start, dead = (saved.start, saved.dead) if saved else (start, None)
    original = (texts := entry.texts) and Original(texts[1], len(turns))
    record = Record(rules, start, turns, outcome, dead, details, comments, original)
    return Reading(record, doubts, counting.handicap, counting.rule_set.free_stones, text)


def _wrong_board(boards: tuple[tuple[str, str], ...]) -> str | None:
    for name, text in boards:
        if name == "GM" and text.strip().lower() not in ("", "1", "go"):
            return f"{quote('GM', text)} is not Go, which is GM[1]"
    if not (sizes := [text for name, text in boards if name == "SZ"]):
        return "the game has no SZ, which means 19×19: go9 plays 9×9 only, written SZ[9]"
    for text in filter("9".__ne__, sizes):
        size = re.fullmatch(r"(\d{1,3})(?:\s*[:x×]\s*(\d{1,3}))?", text.strip().lower())
        if size is None:
            return f"{quote('SZ', text)} is not a board size: 9×9 is SZ[9]"
        columns, rows = int(size[1]), int(size[2] or size[1])
        if (columns, rows) != (9, 9):
            return f"the game is {columns}×{rows}: go9 plays 9×9 only"
    return None


def _first_player(entry: SgfEntry, named: str | None, declared: str, doubts: list[str]) -> Color:
    if named is not None:
        if color := _PLAYERS.get(named.strip().upper()):
            return color
        doubts.append(f"{quote('PL', named)} names no colour: it is ignored")
    if color := entry.first_player:
        return color
    is_handicap = set(entry.stones) == {".", "X"} and (values.number(declared) or 0) > 1
    return Color.WHITE if is_handicap else Color.BLACK


@lru_cache(256)
def set_up(stones: str, to_play: Color) -> Board:
    """A board that nobody may change."""
    diagram = "\n".join(stones[row : row + 9] for row in range(0, POINTS, 9))
    try:
        return Board.from_diagram(diagram, to_play=to_play)
    except NotationError as error:
        raise SgfError(str(error).replace("the diagram", "the setup")) from None


def _restore(exact: dict[str, str], details: dict[str, str], comments: dict[int, str]) -> None:
    """The `exact` texts stand for those that have not been edited."""
    details |= {k: text for k, text in exact.items() if details.get(k) == info.as_read(k, text)}
    for moves, comment in comments.items():
        text = exact.get(f"C{moves or ''}", comment)
        comments[moves] = text if info.as_read("C", text) == comment else comment


def _source(terms: dict[str, str], details: dict[str, str]) -> Source:
    """go9 comes first, since it keeps the others' properties."""
    if private.PROPERTY in terms:
        return "go9"
    if "foxwq" in terms.get("AP", "").lower():
        return "fox"
    if "gogod" in details.get("US", "").lower():
        return "gogod"
    place = details.get("PC", "").lower()
    return "cgos" if "cgos" in place or "computer go server" in place else None


class _Counting(NamedTuple):
    rules: Rules
    rule_set: RuleSet
    # As `KM` gives it, in points.
    komi: float
    handicap: int
    doubts: tuple[str, ...]


# An archive has few different ones.
@lru_cache(1024)
def _counting(
    komi_text: str, name: str, declared: str, opening: Opening, source: Source, saved: Rules | None
) -> _Counting:
    """What `KM`, `RU` and `HA` mean together."""
    rule_set, rules_doubt = _rule_set(name, source, saved)
    by_area = rule_set.scoring == "area"
    stones, handicap_doubt = opening.declared(declared)
    # Where go9 wrote no HA, its KM is the whole komi, even once the moves are edited.
    is_implied = by_area and not declared and source != "go9"
    stones = opening.implied if is_implied else stones
    points = handicap_compensation(rule_set.scoring, stones, rule_set.free_stones)
    if is_implied and points:
        handicap_doubt = f"there is no HA, but the setup is a handicap: White gets {points} more"

    has_setup = opening.black or opening.white
    base = saved or (Rules(komi=0) if has_setup else DEFAULT_RULES)
    usual = base.komi - points if saved else base.komi
    is_even = not has_setup and not values.number(declared)
    komi, komi_doubt = values.komi(komi_text, usual, by_area, source, is_even)
    whole = round_komi(komi + points - rule_set.tie_break(komi))
    rules = replace(rule_set.applied_to(base), komi=whole)
    doubts = filter(None, [rules_doubt, None if saved else handicap_doubt, komi_doubt])
    return _Counting(
        replace(rules, ko=saved.ko) if saved else rules, rule_set, komi, stones, (*doubts,)
    )


def _rule_set(name: str, source: Source, saved: Rules | None) -> tuple[RuleSet, str | None]:
    """`RU` comes before what go9 saved, so that one can edit it."""
    if source == "cgos":
        # Its records have had several names for the one way that it counts.
        return rule_sets.TROMP_TAYLOR, None
    rules, named, doubt = saved or DEFAULT_RULES, rule_sets.named(name), None
    found = named or rule_sets.usual(rules)
    if found.uncounted or (name and not named):
        has = f"has {found.uncounted}, which go9 does not count"
        doubt = has if named else "does not say which rules apply"
        doubt = f"{quote('RU', name)} {doubt}: the scoring is {found.scoring}"
    # go9 saves that every stone is alive under names that do not say so.
    return found._replace(remove_dead=found.remove_dead and rules.remove_dead), doubt


def _as_played(rules: Rules, start: Board, turns: bytes, doubts: list[str]) -> Rules:
    """Servers do not all enforce the superko of the rules that they name."""
    with suppress(IllegalMoveError):
        History(start, rules.ko).replay(turns)
        return rules
    doubts.append(f"the moves break the {rules.ko} superko of RU: the ko rule is simple")
    return replace(rules, ko="simple")


def _in_points(text: str, counting: _Counting, source: Source) -> str:
    """`RE` as it is, unless its margin only makes sense beside the record's source or rules."""
    _, rule_set, komi, *_ = counting
    if rule_set.scoring != "area" or source == "go9":
        return text
    result = values.result(text)
    if result is None or (margin := result.margin) is None:
        return text
    # Mostly the komi allows a margin in only one unit. Where in both, the source decides.
    fits_points, fits_stones = (margin + komi) % 1 == 0, (2 * margin + komi) % 1 == 0
    counts_stones = source in ("fox", "gogod") and rule_set.name == "Chinese"
    if fits_stones and not result.names_stones and (counts_stones or not fits_points):
        margin *= 2
    if margin % 1 == 0:
        margin += rule_set.tie_break(komi)
    return text if margin == result.margin else result_text(margin)


def _outcome(text: str, turns: bytes, doubts: list[str]) -> Outcome | None:
    result = values.result(text)
    if result and (outcome := result.outcome):
        if outcome.reason == "unknown" and re.search(r"\d", text):
            doubts.append(f"{quote('RE', text)} has no clear margin: it is read as {outcome}")
        return outcome
    both_passed = len(turns) > 1 and turns[-1] == PASS == turns[-2] % OUT_OF_TURN
    if result is None:
        state = "counted, as both sides passed" if both_passed else "not over"
        doubts.append(f"{quote('RE', text)} does not say how the game ended: it is {state}")
    return COUNTED if both_passed else None
