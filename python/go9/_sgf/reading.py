"""From a game's main line to its `Record`."""

import re
from dataclasses import replace
from typing import NamedTuple

from go9._checks import MAX_RECORD_MOVES
from go9._color import Color
from go9._core import Board, move_name
from go9._errors import NotationError, SgfError
from go9._record import COUNTED, Outcome, Record
from go9._rules import DEFAULT_RULES, PASS, POINTS, Rules, handicap_compensation, round_komi
from go9._score import result_text
from go9._sgf import handicap, info, limits, private, rule_sets, values
from go9._sgf.rule_sets import RuleSet
from go9._sgf.splitting import MainLine
from go9._sgf.syntax import Node
from go9._sgf.values import Result, Source, Turns, quote

_COLORS = {"B": Color.BLACK, "W": Color.WHITE}
_PLAYERS = {**_COLORS, "1": Color.BLACK, "2": Color.WHITE} | {color.name: color for color in Color}
_SETUP = {"AE": ".", "AB": "X", "AW": "O"}
# The property that shows each source. go9's comes first, since it keeps the others' info.
_SOURCES: dict[Source, tuple[str, str]] = {
    "go9": (private.PROPERTY, ""),
    "fox": ("AP", "foxwq"),
    "gogod": ("US", "gogod"),
    "cgos": ("PC", "cgos|computer go server"),
}


class Reading(NamedTuple):
    """A record whose moves are still to be checked against the rules."""

    record: Record
    # A warning's text for each ambiguous value.
    doubts: list[str]
    # The handicap stones that each earn White a point, if the game is counted by area.
    handicap: int
    # `RE` as it is written.
    recorded: str = ""

    def komi(self, scoring: str) -> float:
        """The whole komi under `scoring`: the record's, with that scoring's handicap points."""
        rules = self.record.rules
        bare = rules.komi - handicap_compensation(rules.scoring, self.handicap)
        return round_komi(bare + handicap_compensation(scoring, self.handicap))


def read(line: MainLine | SgfError) -> Reading:
    if isinstance(line, SgfError):
        raise line
    nodes, doubts = line
    _check_board(nodes)
    turns = _turns(nodes, doubts)
    first = next((i for i, node in enumerate(nodes) if "B" in node or "W" in node), len(nodes))
    start = _start(nodes[: first + 1], turns, doubts)
    marks = info.texts(nodes[:1], private.PROPERTY)
    saved = private.read(marks[0], start, turns, doubts) if marks else None
    details, comments = _texts(nodes, saved.exact if saved else {}, doubts)
    source = _source(nodes)
    rule_set = _rule_set(nodes, source, saved, doubts)
    # Where go9 wrote no HA, its KM is the whole komi, even once the moves are edited.
    declared = details.get("HA", "").strip() or ("0" if source == "go9" else "")
    stones, doubt = handicap.compensated(declared, start, turns, rule_set)
    doubts += [doubt] if doubt and not saved else []
    compensation = handicap_compensation(rule_set.scoring, stones)

    has_setup = start != Board(to_play=start.to_play)
    base = saved.rules if saved else Rules(komi=0) if has_setup else DEFAULT_RULES
    usual = base.komi - compensation if saved else base.komi
    is_even = not has_setup and not values.number(declared)
    by_area = rule_set.scoring == "area"
    komi, doubt = values.komi(_single(nodes, "KM", doubts).strip(), usual, by_area, source, is_even)
    doubts += [doubt] if doubt else []
    rules = replace(rule_set.applied_to(base), komi=komi + compensation - rule_set.tie_break(komi))

    text = details.get("RE", "")
    result = values.result(text)
    if text:
        details["RE"] = _in_points(text, komi, rule_set, source)
    if saved and saved.result == private.digest(text):
        outcome = saved.outcome
    else:
        outcome = _outcome(text, result, turns, doubts)
    start, dead = (saved.start, saved.dead) if saved else (start, None)
    record = Record(rules, start, turns, outcome, dead, details, comments)
    return Reading(record, list(dict.fromkeys(doubts)), stones, text)


def _texts(
    nodes: list[Node], exact: dict[str, str], doubts: list[str]
) -> tuple[dict[str, str], dict[int, str]]:
    """The info and the comments. The `exact` texts stand for those that have not been edited."""
    details, comments = info.read(nodes), info.comments(nodes)
    details |= {name: _single(nodes, name, doubts) for name in ("RE", "HA") if name in details}
    for moves, comment in comments.items():
        text = exact.get(f"C{moves or ''}", comment)
        comments[moves] = text if info.as_read("C", text) == comment else comment
    details |= {k: text for k, text in exact.items() if details.get(k) == info.as_read(k, text)}
    return details | ({"C": comments[0]} if 0 in comments else {}), comments


def _source(nodes: list[Node]) -> Source:
    for source, (name, sign) in _SOURCES.items():
        if any(re.search(sign, text.lower()) for text in info.texts(nodes[:1], name)):
            return source
    return None


def _single(nodes: list[Node], name: str, doubts: list[str]) -> str:
    """A property's first value that is not empty, or `""`."""
    first, *others = [text for text in info.texts(nodes, name) if text] or [""]
    if others:
        doubts.append(f"{quote(name, first)} and {quote(name, others[0])} differ: the first counts")
    return first


def _check_board(nodes: list[Node]) -> None:
    for game in info.texts(nodes, "GM"):
        if game.strip().lower() not in ("", "1", "go"):
            raise SgfError(f"{quote('GM', game)} is not Go, which is GM[1]")
    sizes = info.texts(nodes, "SZ")
    if not sizes:
        raise SgfError("the game has no SZ, which means 19×19: go9 plays 9×9 only, written SZ[9]")
    for text in sizes:
        size = re.fullmatch(r"(\d{1,3})(?:\s*[:x×]\s*(\d{1,3}))?", text.strip().lower())
        if size is None:
            raise SgfError(f"{quote('SZ', text)} is not a board size: 9×9 is SZ[9]")
        columns, rows = int(size[1]), int(size[2] or size[1])
        if (columns, rows) != (9, 9):
            raise SgfError(f"the game is {columns}×{rows}: go9 plays 9×9 only")


def _turns(nodes: list[Node], doubts: list[str]) -> Turns:
    turns: list[tuple[Color, int]] = []
    edit = None
    for node in nodes:
        if turns and not edit and any(any(node.get(name, ())) for name in _SETUP):
            edit = f"stones are added or removed after move {len(turns):,}"
        if "B" in node and "W" in node:
            doubts.append("a node has moves of both colours: they are played in the order written")
        for name in filter(_COLORS.__contains__, node):
            if edit:
                raise SgfError(f"{edit}: go9 takes setup stones only before the first move")
            value, *others = node[name]
            move = values.move(value)
            if move is None or others:
                fault = "has several values" if others else "is not a point of a 9×9 board"
                mover = f"move {len(turns) + 1} ({_COLORS[name].name.title()})"
                raise SgfError(f"{mover}: {quote(name, value)} {fault}")
            turns.append((_COLORS[name], move))
    if len(turns) > MAX_RECORD_MOVES:
        raise SgfError(limits.TOO_MANY_MOVES)
    if edit:
        doubts.append(f"{edit}, the last one: that is ignored")
    return turns


def _start(nodes: list[Node], turns: Turns, doubts: list[str]) -> Board:
    """The position that the nodes up to the first move set up."""
    symbols = ["."] * POINTS
    for node in nodes:
        placed = {name: values.points(name, node[name]) for name in _SETUP if name in node}
        if both := placed.get("AB", set()) & placed.get("AW", set()):
            raise SgfError(f"the setup puts a black and a white stone on {move_name(min(both))}")
        for name, points in placed.items():
            for point in points:
                symbols[point] = _SETUP[name]

    has_handicap = (
        "X" in symbols
        and "O" not in symbols
        and any((values.number(text) or 0) > 1 for text in info.texts(nodes, "HA"))
    )
    to_play = turns[0][0] if turns else Color.WHITE if has_handicap else Color.BLACK
    for text in [info.text("PL", node["PL"][0]) for node in nodes if "PL" in node][-1:]:
        if text.strip().upper() not in _PLAYERS:
            doubts.append(f"{quote('PL', text)} names no colour: it is ignored")
        to_play = _PLAYERS.get(text.strip().upper(), to_play)

    diagram = "\n".join("".join(symbols[row : row + 9]) for row in range(0, POINTS, 9))
    try:
        return Board.from_diagram(diagram, to_play=to_play)
    except NotationError as error:
        raise SgfError(str(error).replace("the diagram", "the setup")) from None


def _rule_set(
    nodes: list[Node], source: Source, saved: private.Saved | None, doubts: list[str]
) -> RuleSet:
    """`RU` comes before what go9 saved, so that one can edit it."""
    if source == "cgos":
        # Its records have had several names for the one way that it counts.
        return rule_sets.TROMP_TAYLOR
    rules, text = saved.rules if saved else DEFAULT_RULES, _single(nodes, "RU", doubts).strip()
    named = rule_sets.named(text)
    found = named or (rule_sets.CHINESE if rules.scoring == "area" else rule_sets.JAPANESE)
    if found.uncounted or (text and not named):
        has = f"has {found.uncounted}, which go9 does not count"
        doubt = has if named else "does not say which rules apply"
        doubts.append(f"{quote('RU', text)} {doubt}: the scoring is {found.scoring}")
    # go9 saves that every stone is alive under names that do not say so.
    return found._replace(remove_dead=found.remove_dead and rules.remove_dead)


def _in_points(text: str, komi: float, rule_set: RuleSet, source: Source) -> str:
    """`RE` as it is, unless its margin only makes sense beside the record's source or rules."""
    result = values.result(text)
    if result is None or (margin := result.margin) is None or source == "go9":
        return text
    # Mostly the komi allows a margin in only one unit. Where in both, the source decides.
    fits_points, fits_stones = (margin + komi) % 1 == 0, (2 * margin + komi) % 1 == 0
    counts_stones = source in ("fox", "gogod") and rule_set.name == "Chinese"
    may_be_stones = rule_set.scoring == "area" and fits_stones and not result.names_stones
    if may_be_stones and (counts_stones or not fits_points):
        margin *= 2
    if margin % 1 == 0:
        margin += rule_set.tie_break(komi)
    return text if margin == result.margin else result_text(margin)


def _outcome(text: str, result: Result | None, turns: Turns, doubts: list[str]) -> Outcome | None:
    if result and (outcome := result.outcome):
        if outcome.reason == "unknown" and re.search(r"\d", text):
            doubts.append(f"{quote('RE', text)} has no clear margin: it is read as {outcome}")
        return outcome
    both_passed = set(turns[-2:]) == {(Color.BLACK, PASS), (Color.WHITE, PASS)}
    if result is None:
        state = "counted, as both sides passed" if both_passed else "not over"
        doubts.append(f"{quote('RE', text)} does not say how the game ended: it is {state}")
    return COUNTED if both_passed else None
