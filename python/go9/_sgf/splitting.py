"""From a file to the main line of each of its games."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from go9._errors import SgfError
from go9._sgf import decoding, limits, syntax
from go9._sgf.limits import MAX_GAME_BYTES
from go9._sgf.syntax import MOVE, NAME, SPACE, Node

_START = re.compile(rb"\(%b*+;(?:;|%b)*+%b\[" % (SPACE, SPACE, NAME))
# GM, FF and SZ mark a new game even where the last one was cut off. A game quoted in a comment has
# backslashes, and without `;` no two attempts overlap.
_ROOT = re.compile(
    rb"\(\s*+;\s*+(?=[A-Za-z])(?:(?:%b|)\[[^\]\\;]*+\]\s*+){0,64}?(?:GM|FF|SZ)\s*+\[[\d:]++\]"
    % NAME
)
# After a damaged game, a first node counts whatever its values hold.
_LIKELY_ROOT = re.compile(rb"\(\s*+;(?:[^(S]++|\((?!\s*+;)|S(?!Z\s*+\[))*+SZ")
_LEFT_OVER = re.compile(rb"%b|\](?:KM|RE|RU|HA|AB|AW)\[" % MOVE)
_JUST_BEGUN = re.compile(rb"\(\s*+;\s*+[A-Z]{0,2}\s*+\Z")
# Room for the largest game and for the first node of the next.
_WINDOW_BYTES = MAX_GAME_BYTES + 2**16


class MainLine(NamedTuple):
    nodes: list[Node]
    doubts: list[str]


def holds_a_game(data: bytes) -> bool:
    return _START.search(data) is not None


def main_lines(data: bytes | str) -> Iterator[MainLine | SgfError]:
    """Each game's main line, or why it has none. There is at least one item."""
    if len(data) > limits.MAX_FILE_BYTES:
        yield SgfError(limits.FILE_TOO_LARGE)
        return
    text, is_utf8 = decoding.whole_file(data)
    lines = (line for i, j in _with_variations(text) for line in _games(text[i:j], is_utf8))
    is_empty = not text or text.isspace()
    cause = "it is empty" if is_empty else 'no game starts with "(;" and a property'
    yield next(lines, SgfError(f"this is not SGF: {cause}"))
    yield from lines


def around_first_game(data: bytes) -> tuple[bytes, bytes, bytes]:
    """A readable file in three pieces. The second begins with its first game, in mended UTF-8."""
    text, is_utf8 = decoding.whole_file(data)
    start, end = next((i, j) for i, j in _with_variations(text) if holds_a_game(text[i:j]))
    part, _ = decoding.one_game(text[start:end], is_utf8)
    first = next(_START.finditer(part)).start()
    return text[:start] + part[:first], syntax.mended(part[first:])[0], text[end:]


def _parts(text: bytes) -> Iterator[tuple[int, int]]:
    """From each first node to the next. One past the limit is refused before its end is sought."""
    start = 0
    while start < len(text):
        root = _ROOT.search(text, start + 1, start + _WINDOW_BYTES)
        yield start, root.start() if root else min(start + _WINDOW_BYTES, len(text))
        root = root or _ROOT.search(text, start + MAX_GAME_BYTES)
        start = root.start() if root else len(text)


def _with_variations(text: bytes) -> Iterator[tuple[int, int]]:
    """Rejoins a game whose variations repeat SZ. Unlike a cut-off game, it closes behind them."""
    # The parts since a game that is still open, each with the parentheses that it leaves open.
    held = deque[tuple[int, int, int]]()
    for start, end in _parts(text):
        depth = syntax.left_open(text[start:end]) if end - start <= MAX_GAME_BYTES else 0
        while depth < 0 and held:
            start, _, earlier = held.pop()
            depth += earlier
        held.append((start, end, depth))
        while held and (held[0][2] <= 0 or end - held[0][0] > MAX_GAME_BYTES):
            yield held.popleft()[:2]
    yield from (part[:2] for part in held)


def _games(part: bytes, is_utf8: bool) -> Iterator[MainLine | SgfError]:
    """A part has several games where a later one's first node is unusual."""
    if len(part) > MAX_GAME_BYTES:
        yield SgfError(limits.GAME_TOO_LARGE if holds_a_game(part) else limits.NO_GAME_IN_REACH)
        return
    if not holds_a_game(part):
        return
    try:
        # Files that were joined into a collection keep their own encodings.
        text, guess = decoding.one_game(part, is_utf8)
    except SgfError as error:
        yield error
        return
    first = _START.search(text)
    text, doubts = syntax.mended(text[first.start() :] if first else b"")
    doubts = [guess, *doubts] if guess else doubts
    start = _START.search(text)
    while start:
        nodes, end = syntax.main_line(text, start.start())
        if isinstance(nodes, SgfError):
            yield SgfError(f"{nodes} ({guess})") if guess else nodes
            start = _LIKELY_ROOT.search(text, max(end, start.end()))
            continue
        start = _START.search(text, end)
        left_over = 'there are moves or settings after the ")" that ends the game'
        if not _LEFT_OVER.search(text, end, start.start() if start else len(text)):
            yield MainLine(nodes, doubts.copy())
        elif guess:
            yield SgfError(f"{left_over} ({guess})")
        else:
            yield MainLine(nodes, [*doubts, f"{left_over}: they are ignored"])
        if not start and _JUST_BEGUN.search(text, end):
            yield SgfError("the game is cut off before its first property")
