"""From a file to the main line of each of its games.

No step looks much further ahead than the limit on a game, so a refusal or Ctrl-C never waits for
the rest of a large file.
"""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from go9._errors import SgfError
from go9._sgf import decoding, limits, parsing
from go9._sgf.limits import MAX_GAME_BYTES
from go9._sgf.parsing import MOVE, Node
from go9._sgf.syntax import NAME, SPACE

_START = re.compile(rb"\(%b*+;(?:;|%b)*+%b\[" % (SPACE, SPACE, NAME))
# GM, FF and SZ mark a new game even where the last one was cut off. A game quoted in a comment has
# backslashes, and without `;` no two attempts overlap.
_ROOT = re.compile(
    rb"\(\s*+;\s*+(?=[A-Za-z])(?:(?:%b|)\[[^\]\\;]*+\]\s*+){0,64}?(?:GM|FF|SZ)\s*+\[[\d:]++\]"
    % NAME
)
# After a damaged game, a first node counts whatever its values hold. Still no two attempts overlap.
_ANY_VALUE = rb"\[(?:[^\]\\(]++|\\[^(]?|\((?!\s*+;))*+\]\s*+"
_LIKELY_ROOT = re.compile(rb"\(\s*+;\s*+(?:(?:%b|)%b){0,256}?SZ\s*+\[" % (NAME, _ANY_VALUE))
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
    blocks, is_utf8 = decoding.whole_file(data)
    found, is_empty = False, True
    for part in _with_variations(_parts(blocks)):
        is_empty = is_empty and part.isspace()
        for line in _games(part, is_utf8):
            found = True
            yield line
    if not found:
        cause = "it is empty" if is_empty else 'no game starts with "(;" and a property'
        yield SgfError(f"this is not SGF: {cause}")


def _parts(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The text from each first node to the next. Of one past the limit, only the beginning."""
    text, start, is_cut = b"", 0, False
    while True:
        while len(text) - start < _WINDOW_BYTES and (block := next(blocks, b"")):
            text, start = text[start:] + block, 0
        if start == len(text):
            return
        root = _ROOT.search(text, start if is_cut else start + 1, start + _WINDOW_BYTES)
        end = root.start() if root else min(len(text), start + MAX_GAME_BYTES + 1)
        if not is_cut:
            yield text[start:end]
        start, is_cut = end, root is None


def _with_variations(parts: Iterator[bytes]) -> Iterator[bytes]:
    """Rejoins a game whose variations repeat SZ. Unlike a cut-off game, it closes behind them."""
    # The parts since a game that is still open, and each one's length and unclosed parentheses.
    text, held = bytearray(), deque[tuple[int, int]]()
    for part in parts:
        text += part
        size, depth = len(part), _depth(part)
        while depth < 0 and held:
            earlier_size, earlier_depth = held.pop()
            size, depth = size + earlier_size, depth + earlier_depth
        held.append((size, depth))
        while held and (held[0][1] <= 0 or len(text) > MAX_GAME_BYTES):
            yield _take(text, held.popleft()[0])
    for size, _ in held:
        yield _take(text, size)


def _depth(part: bytes) -> int:
    """How many parentheses a part leaves open where its SGF stops."""
    if len(part) > MAX_GAME_BYTES:
        return 0
    [(_, depth)] = deque(parsing.depths(parsing.mended(part)[0], 0), maxlen=1)
    return depth


def _take(text: bytearray, size: int) -> bytes:
    first = bytes(text[:size])
    del text[:size]
    return first


def _games(part: bytes, is_utf8: bool) -> Iterator[MainLine | SgfError]:
    """A part has several games where a later one's first node is unusual."""
    if len(part) > MAX_GAME_BYTES:
        yield limits.game_too_large() if holds_a_game(part) else limits.no_game_in_reach()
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
    text, doubts = parsing.mended(text[first.start() :] if first else b"")
    doubts = [guess, *doubts] if guess else doubts
    start = _START.search(text)
    while start:
        nodes, end = parsing.main_line(text, start.start())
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
