"""From a file to the main line of each of its games.

No step looks much further ahead than the limit on a game, so a refusal or Ctrl-C never waits for
the rest of a large file.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from go9._errors import SgfError
from go9._sgf import decoding, limits
from go9._sgf.scanning import MOVE, NAME, SPACE, Node, Scan

# The lookaheads here only end a vain attempt sooner.
_START = re.compile(rb"\((?=[\s;]*+[^(\[])%b{0,256};(?:;|%b){0,256}%b\[" % (SPACE, SPACE, NAME))
# GM, FF and SZ belong to a game's first node, so they mark a new game even where the last one never
# closed. A game quoted in a comment has backslashes, and without `;` no two attempts overlap.
_ROOT = re.compile(
    rb"\(\s*+;\s*+(?=[A-Za-z])(?:(?:%b|)\[[^\]\\;]*+\]\s*+){0,64}?(?:GM|FF|SZ)\s*+\[[\d:]++\]"
    % NAME
)
# After a damaged game, a first node counts whatever its values hold. Still no two attempts overlap.
_VALUE = rb"\[(?:[^\]\\(]++|\\[^(]?|\((?!\s*+;))*+\]\s*+"
_LIKELY_ROOT = re.compile(rb"\(\s*+;\s*+(?:(?:%b|)%b){0,256}?SZ\s*+\[" % (NAME, _VALUE))
_LEFT_OVER = re.compile(rb"%b|\](?:KM|RE|RU|HA|AB|AW)\[" % MOVE.pattern)
_JUST_BEGUN = re.compile(rb"\(\s*+;\s*+[A-Z]{0,2}\s*+\Z")
# Room for the largest game and for the first node of the next.
_WINDOW = limits.GAME_BYTES + 2**16


class MainLine(NamedTuple):
    nodes: list[Node]
    doubts: list[str]


def holds_a_game(data: bytes) -> bool:
    return _START.search(data) is not None


def estimate_games(data: bytes) -> int:
    """Quick, and right where each game gives its size once."""
    return data.count(b"SZ[")


def main_lines(data: bytes | str) -> Iterator[MainLine | SgfError]:
    """Each game's main line, or why it has none. There is at least one item."""
    blocks, is_utf8 = decoding.whole_file(data)
    found, is_empty = False, True
    for part in _parts(blocks):
        is_empty = is_empty and part.isspace()
        if len(part) > limits.GAME_BYTES:
            found = True
            yield limits.game_too_large() if holds_a_game(part) else limits.no_game_in_reach()
        elif holds_a_game(part):
            # Files that were joined into a collection keep their own encodings.
            for line in _games(*decoding.one_game(part, is_utf8)):
                found = True
                yield line
    if not found:
        cause = "it is empty" if is_empty else 'no game starts with "(;" and a property'
        yield SgfError(f"this is not SGF: {cause}")


def _parts(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The text from each first node to the next. Of one past the limit, only the beginning."""
    text, start, is_cut = b"", 0, False
    while True:
        while len(text) - start < _WINDOW and (block := next(blocks, b"")):
            text, start = text[start:] + block, 0
        if start == len(text):
            return
        root = _ROOT.search(text, start if is_cut else start + 1, start + _WINDOW)
        end = root.start() if root else min(len(text), start + limits.GAME_BYTES + 1)
        if not is_cut:
            yield text[start:end]
        start, is_cut = end, root is None


def _games(text: bytes, doubts: list[str]) -> Iterator[MainLine | SgfError]:
    start = _START.search(text)
    while start:
        scan = Scan(text, start.start())
        try:
            nodes = scan.main_line()
        except SgfError as error:
            yield error
            start = _LIKELY_ROOT.search(text, max(scan.position, start.end()))
            continue
        start = _START.search(text, scan.position)
        if _LEFT_OVER.search(text, scan.position, start.start() if start else len(text)):
            scan.doubts.append(
                'there are moves or settings after the ")" that ends the game: they are ignored'
            )
        yield MainLine(nodes, doubts + scan.doubts)
        if not start and _JUST_BEGUN.search(text, scan.position):
            yield SgfError("the game is cut off before its first property")
