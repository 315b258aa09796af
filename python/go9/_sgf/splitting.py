"""From a file to the main line of each of its games.

sgfmill cannot say why a game is damaged or where the next one starts, and it sets no limits. So a
scan finds each game's end first, and sgfmill parses only its main line, without the nesting.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from go9._checks import MOST_MOVES
from go9._errors import SgfError
from go9._sgf import decoding, limits
from go9._sgf.syntax import grammar
from go9._sgf.values import excerpt

# A node's properties, each with its values as written, in UTF-8.
Node = dict[str, list[bytes]]

# Web pages and word processors add no-break and zero-width spaces, and DOS ends a file with ^Z.
_SPACE = rb"(?:\s|\xc2\xa0|\xe2\x80\x8b|\xe3\x80\x80|\xef\xbb\xbf|\x1a)"
_NAME = rb"[A-Za-z]{1,64}\s*"
_START = re.compile(rb"\(%b{0,256};(?:;|%b){0,256}%b\[" % (_SPACE, _SPACE, _NAME))
# GM, FF and SZ belong to a game's first node, so they mark a new game even where the last one never
# closed. A game quoted in a comment has backslashes, and without `;` no two attempts overlap.
_ROOT = re.compile(rb"\(\s*;\s*(?:(?:%b)?\[[^\]\\;]*\]\s*){0,64}?(?:GM|FF|SZ)\s*\[[\d:]+\]" % _NAME)
_TEXT = rb"[^\\\]]*(?:\\.[^\\\]]*){0,%d}" % limits.ESCAPES
_TOKEN = re.compile(
    rb"\s*(?:(?P<mark>[;()])|(?P<name>%b)?\[(?P<text>%b)\]|%b)" % (_NAME, _TEXT, _SPACE), re.DOTALL
)
_UNFINISHED = re.compile(rb"\s*(?:%b)?(?:\[|\Z)" % _NAME)
_AFTER_A_VALUE = re.compile(
    rb"%b{0,4096}(?:[;)\[]|\(\s*;|[a-z]{0,64}[A-Z][A-Za-z]{0,64}\s*\[|\Z)" % _SPACE
)
_REST_OF_A_VALUE = re.compile(rb"(%b)\]" % _TEXT, re.DOTALL)
_MOVE = re.compile(rb";\s*[BW]\[[a-z]{0,2}(?:\]|\Z)")
_SWALLOWED = re.compile(rb"\\\][\s(;]*(?:[BW]|A[BW]|KM|RU|HA|RE)\[[^\[\]]*\Z")


class MainLine(NamedTuple):
    nodes: list[Node]
    doubts: list[str]


def holds_a_game(data: bytes) -> bool:
    return _START.search(data) is not None


def estimate_games(data: bytes) -> int:
    """The number of games, but for those whose first node has none of GM, FF and SZ."""
    return sum(1 for _ in _ROOT.finditer(data))


def main_lines(data: bytes | str) -> Iterator[MainLine | SgfError]:
    """Each game's main line, or why it has none. There is at least one item."""
    content, is_utf8 = decoding.whole_file(data)
    found = False
    for part in filter(holds_a_game, _parts(content)):
        # Files that were joined into a collection keep their own encodings.
        text, doubts = (part, []) if is_utf8 else decoding.one_game(part)
        for line in _games(text, doubts):
            found = True
            yield line
    if not found:
        cause = 'no game starts with "(;" and a property' if content.strip() else "it is empty"
        yield SgfError(f"this is not SGF: {cause}")


def _parts(data: bytes) -> Iterator[bytes]:
    start = 0
    for root in _ROOT.finditer(data):
        yield data[start : root.start()]
        start = root.start()
    yield data[start:]


def _games(text: bytes, doubts: list[str]) -> Iterator[MainLine | SgfError]:
    start = _START.search(text)
    while start:
        scan = _Scan(text, start.start())
        try:
            nodes = scan.main_line()
        except SgfError as error:
            yield error
            return
        start = _START.search(text, scan.position)
        if _MOVE.search(text, scan.position, start.start() if start else len(text)):
            scan.doubts.append('there are moves after the ")" that ends the game: they are ignored')
        yield MainLine(nodes, doubts + scan.doubts)


class _Scan:
    """One pass over a game. Its main line is all that comes before the first `)`."""

    def __init__(self, text: bytes, start: int) -> None:
        self.text, self.position = text, start
        self.end = min(len(text), start + limits.GAME_BYTES)
        self.doubts: list[str] = []
        self.moves = self.tokens = 0

    def main_line(self) -> list[Node]:
        line = [b"("]
        depth, on_main_line = 0, True
        while depth or on_main_line:
            token = self._next(_TOKEN)
            if token is None:
                raise self._fault()
            if token["mark"] == b"(":
                depth += 1
                if depth > limits.NESTING:
                    raise limits.too_deep()
            elif token["mark"] == b")":
                depth, on_main_line = depth - 1, False
            elif token["text"] is not None:
                value = self._value(token["text"])
                if on_main_line:
                    line += self._name(token["name"] or b""), b"[", value, b"]"
            elif token["mark"] and on_main_line:
                line.append(b";")
        try:
            nodes: list[Node] = grammar.parse_sgf_game(b"".join([*line, b")"])).sequence
        except ValueError as error:
            raise SgfError(f"the SGF is damaged: {error}") from None
        return nodes

    def _next(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        self.tokens += 1
        if self.tokens > limits.TOKENS:
            raise limits.too_many_tokens()
        if match := pattern.match(self.text, self.position, self.end):
            self.position = match.end()
        return match

    def _name(self, name: bytes) -> bytes:
        if name.islower():
            # sgfmill drops lower-case letters, as old SGF asks, and would lose the property.
            raise self._damaged(f"the property {name.decode().strip()} must be in capitals")
        if name in (b"B", b"W"):
            self.moves += 1
            if self.moves > MOST_MOVES:
                raise limits.too_many_moves()
        return name

    def _value(self, text: bytes) -> bytes:
        """Some servers leave the `]` in `C[ann [3k]: hi]` unescaped. What follows it shows that."""
        if b"[" not in text:
            return text
        pieces = [text]
        while b"[" in pieces[-1] and not _AFTER_A_VALUE.match(self.text, self.position):
            before = self.position
            rest = self._next(_REST_OF_A_VALUE)
            if rest is None or _MOVE.search(rest[1]):
                self.position = before
                break
            pieces.append(rest[1])
        if len(pieces) > 1:
            self.doubts.append('a "]" inside a value has no backslash: it is read as text')
        if _SWALLOWED.search(text):
            self.doubts.append("a value may end with a backslash that hides the next property")
        return b"\\]".join(pieces)

    def _fault(self) -> SgfError:
        if not _UNFINISHED.match(self.text, self.position, self.end):
            rest = self.text[self.position : self.end].lstrip()[:100].decode(errors="replace")
            return self._damaged(f'"{excerpt(rest)}" is no property')
        if self.text.count(b"\\", self.position, self.end) > limits.ESCAPES:
            return limits.too_many_escapes()
        if self.end < len(self.text):
            return limits.game_too_large()
        return SgfError(f'the game is cut off {self._place()}: its closing ")" is missing')

    def _damaged(self, cause: str) -> SgfError:
        return SgfError(f"the SGF is damaged {self._place()}: {cause}")

    def _place(self) -> str:
        return f"after move {self.moves:,}" if self.moves else "before the first move"
