"""From a game's main line to its `Record`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from go9._checks import MAX_RECORD_MOVES
from go9._color import Color
from go9._core import Board, move_name
from go9._errors import NotationError, SgfError
from go9._record import COUNTED, Outcome, Record
from go9._rules import DEFAULT_RULES, PASS, POINTS, Rules, handicap_compensation, round_komi
from go9._sgf import handicap, info, limits, private, values
from go9._sgf.parsing import Node
from go9._sgf.splitting import MainLine
from go9._sgf.values import quote

Turns = Sequence[tuple[Color, int]]

_COLORS = {"B": Color.BLACK, "W": Color.WHITE}
_PLAYERS = {**_COLORS, "1": Color.BLACK, "2": Color.WHITE} | {color.name: color for color in Color}
_SETUP = {"AE": ".", "AB": "X", "AW": "O"}


class Reading(NamedTuple):
    """A record whose moves are still to be checked against the rules."""

    record: Record
    # A warning's text for each ambiguous value.
    doubts: list[str]
    # The handicap stones that each earn White a point, if the game is counted by area.
    handicap: int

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
    saved = None
    if marks := info.texts(nodes[:1], private.PROPERTY):
        saved = private.read(marks[0], start, turns, doubts)
    details = info.read(nodes)
    for name in ("RE", "HA"):
        if name in details:
            details[name] = _single(nodes, name, doubts)
    for name, text in saved.exact.items() if saved else ():
        if details.get(name) == info.as_read(name, text):
            details[name] = text

    rules, stones = _rules(nodes, start, turns, details.get("HA", ""), saved, doubts)
    if saved and saved.result == private.digest(details.get("RE", "")):
        outcome = saved.outcome
    else:
        outcome = _outcome(details.get("RE", ""), turns, doubts)
    start, dead = (saved.start, saved.dead) if saved else (start, None)
    record = Record(rules, start, turns, outcome, dead, details)
    return Reading(record, list(dict.fromkeys(doubts)), stones)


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


def _rules(
    nodes: list[Node],
    start: Board,
    turns: Turns,
    handicap_text: str,
    saved: private.Saved | None,
    doubts: list[str],
) -> tuple[Rules, int]:
    """And `Reading.handicap`. KM and RU come before what go9 saved, so that one can edit them."""
    has_setup = start != Board(to_play=start.to_play)
    base = saved.rules if saved else Rules(komi=0) if has_setup else DEFAULT_RULES

    rule_set = values.CHINESE if base.scoring == "area" else values.JAPANESE
    if text := _single(nodes, "RU", doubts).strip():
        named, doubt = values.rule_set(text)
        rule_set = named or rule_set
        if doubt:
            doubts.append(f"{doubt}: the scoring is {rule_set.scoring}")

    stones = 0
    if handicap_text.strip():
        stones, doubt = handicap.declared(handicap_text, start, turns)
        if doubt and not saved:
            doubts.append(doubt)
    # Where go9 wrote no HA, its KM is the whole komi, even once the moves are edited.
    elif rule_set.scoring == "area" and private.PROPERTY not in nodes[0]:
        stones = handicap.apparent(start)
    stones = handicap_compensation("area", stones, rule_set.free_stones)
    compensation = handicap_compensation(rule_set.scoring, stones)
    if compensation and not handicap_text.strip():
        doubts.append(f"there is no HA, but the setup is a handicap: White gets {stones} more")

    komi = base.komi - compensation if saved else base.komi
    if (text := _single(nodes, "KM", doubts).strip()) and values.number(text) != komi:
        komi, doubt = values.komi(text, komi)
        if doubt:
            doubts.append(f"{doubt}: it is read as {values.number_text(komi)}")

    seki = base.seki_territory if rule_set.seki_territory is None else rule_set.seki_territory
    rules = replace(base, komi=komi + compensation, scoring=rule_set.scoring, seki_territory=seki)
    return rules, stones


def _outcome(text: str, turns: Turns, doubts: list[str]) -> Outcome | None:
    result = values.result(text)
    if result and result.outcome:
        return result.outcome
    both_passed = set(turns[-2:]) == {(Color.BLACK, PASS), (Color.WHITE, PASS)}
    if result is None:
        state = "counted, as both sides passed" if both_passed else "not over"
        doubts.append(f"{quote('RE', text)} does not say how the game ended: it is {state}")
    return COUNTED if both_passed else None
