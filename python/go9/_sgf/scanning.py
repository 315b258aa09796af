"""From the text of one game to its main line.

sgfmill cannot say why a game is damaged or where it ends, and it sets no limits. So a scan finds
the end first, and sgfmill parses only the main line, without the nesting.
"""

import re

from go9._checks import MAX_RECORD_MOVES
from go9._errors import SgfError
from go9._sgf import limits
from go9._sgf.syntax import grammar
from go9._system.text import excerpt

# A node's properties, each with its values as written, in UTF-8.
Node = dict[str, list[bytes]]

# Web pages and word processors add no-break and zero-width spaces, and DOS ends a file with ^Z.
SPACE = rb"(?:\s|\xc2\xa0|\xe2\x80\x8b|\xe3\x80\x80|\xef\xbb\xbf|\x1a)"
NAME = rb"[A-Za-z]{1,64}+\s*+"
MOVE = re.compile(rb";\s*+[BW]\[[a-z]{0,2}(?:\]|\Z)")
_TEXT = rb"[^\\\]]*+(?:(?=\])|(?:\\.[^\\\]]*+){1,%d})" % limits.ESCAPES
_TOKEN = re.compile(rb"\s*+(?:([;()])|(%b|)\[(%b)\]|%b)" % (NAME, _TEXT, SPACE), re.DOTALL)
_UNFINISHED = re.compile(rb"\s*+(?:%b)?(?:\[|\Z)" % NAME)
_AFTER_A_VALUE = rb"%b{0,4096}?(?:[;)\[]|\(\s*+;|[a-z]{0,64}+[A-Z][A-Za-z]{0,64}+\s*+\[|\Z)" % SPACE
# Text that comes to a "]" which no property has opened. It may have brackets in pairs.
_STRAY_END = rb"(?:[^\[\]]*+(?<![A-Z\]])\[[^\[\]\\]*+\]){0,16}+[^\[\]]*+\]"
_REST_OF_A_VALUE = re.compile(
    rb"(?:(?!%b)|(?=%b))(%b)\]" % (_AFTER_A_VALUE, _STRAY_END, _TEXT), re.DOTALL
)
_SWALLOWED = re.compile(rb"\\\][\s(;]*+(?:[BW]|A[BW]|KM|RU|HA|RE)\[[^\[\]]*+\Z")
# As numbers, which `in` finds ten times as fast.
_BRACKET, _BACKSLASH, _SEMICOLON = b"[\\;"


class Scan:
    """One pass over a game. Its main line is all that comes before the first `)`."""

    def __init__(self, text: bytes, start: int) -> None:
        self.position = start
        self.doubts: list[str] = []
        self._text, self._moves = text, 0
        self._tokens_left = iter(range(limits.TOKENS))

    def main_line(self) -> list[Node]:
        line = [b"("]
        depth, on_main_line = 0, True
        for _ in self._tokens_left:
            token = _TOKEN.match(self._text, self.position)
            if token is None:
                raise self._fault()
            self.position = token.end()
            mark, name, value = token.groups()
            if value is not None:
                if _BRACKET in value:
                    value = self._whole_value(value)
                if on_main_line:
                    self._check(name)
                    line += name, b"[", value, b"]"
            elif mark == b";":
                if on_main_line:
                    line.append(mark)
            elif mark == b"(":
                depth += 1
                if depth > limits.NESTING:
                    raise limits.too_deep()
            elif mark == b")":
                depth, on_main_line = depth - 1, False
                if not depth:
                    return _parsed(b"".join([*line, mark]))
        raise limits.too_many_tokens()

    def _check(self, name: bytes) -> None:
        if name in (b"B", b"W"):
            self._moves += 1
            if self._moves > MAX_RECORD_MOVES:
                raise limits.too_many_moves()
        elif name.islower():
            # sgfmill drops lower-case letters, as old SGF asks, and would lose the property.
            raise self._damaged(f"the property {name.decode().strip()} must be in capitals")

    def _whole_value(self, text: bytes) -> bytes:
        """Some servers leave the `]` in `C[ann [3k]: hi]` unescaped. What follows it shows that."""
        if _BACKSLASH in text and _SWALLOWED.search(text):
            self.doubts.append("a value may end with a backslash that hides the next property")
        pieces = [text]
        while _BRACKET in text and (rest := _REST_OF_A_VALUE.match(self._text, self.position)):
            text = rest[1]
            if _SEMICOLON in text and MOVE.search(text):
                break
            if next(self._tokens_left, None) is None:
                raise limits.too_many_tokens()
            self.position = rest.end()
            pieces.append(text)
        if len(pieces) == 1:
            return pieces[0]
        self.doubts.append('a "]" inside a value has no backslash: it is read as text')
        return b"\\]".join(pieces)

    def _fault(self) -> SgfError:
        if not _UNFINISHED.match(self._text, self.position):
            rest = self._text[self.position :].lstrip()[:100].decode(errors="replace")
            return self._damaged(f'"{excerpt(rest)}" is no property')
        if self._text.count(b"\\", self.position) > limits.ESCAPES:
            return limits.too_many_escapes()
        return SgfError(f'the game is cut off {self._place()}: its closing ")" is missing')

    def _damaged(self, cause: str) -> SgfError:
        return SgfError(f"the SGF is damaged {self._place()}: {cause}")

    def _place(self) -> str:
        return f"after move {self._moves:,}" if self._moves else "before the first move"


def _parsed(line: bytes) -> list[Node]:
    try:
        nodes: list[Node] = grammar.parse_sgf_game(line).sequence
    except ValueError as error:
        raise SgfError(f"the SGF is damaged: {error}") from None
    return nodes
