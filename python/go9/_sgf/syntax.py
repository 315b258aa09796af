"""From the UTF-8 text of a game to its main line, by sgfmill, after mending what servers break."""

import re
import warnings
from collections import deque
from collections.abc import Iterator

from go9._errors import SgfError
from go9._system.text import excerpt

# A docstring of sgfmill 1.1.1 has an invalid escape. Where the installer left no bytecode, Python
# would warn the user of it, and under `-W error` refuse the import.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*invalid escape sequence")
    import sgfmill.sgf_grammar

grammar = sgfmill.sgf_grammar
# A node's properties, each with its values as written, in UTF-8.
Node = dict[str, list[bytes]]

# Web pages and word processors add no-break and zero-width spaces, and DOS ends a file with ^Z.
_ODD_SPACE = rb"\xc2\xa0|\xe2\x80\x8b|\xe3\x80\x80|\xef\xbb\xbf|\x1a"
SPACE = rb"(?:\s|%b)" % _ODD_SPACE
NAME = rb"[A-Za-z]{1,64}+\s*+"
# What stands between a value's brackets.
TEXT = rb"[^\\\]]*+(?:\\[\s\S][^\\\]]*+)*+"
MOVE = rb";\s*+[BW]\[[a-z]{0,2}(?:\]|\Z)"
_HAS_OPENING = rb"(?=(?:[^\[\]\\]++|\\[^\[])*+\\?\[)"
_GAME_GOES_ON = rb"%b*+(?:[;)\[]|\(\s*+;|[a-z]*+[A-Z][A-Za-z]*+\s*+\[|\Z)" % SPACE
# Text that comes to a "]" which no property has opened. It may have brackets in pairs.
_STRAY_END = rb"(?:[^\[\]]*+(?<![A-Z\]])\[[^\[\]\\]*+\]){0,16}+[^\[\]]*+\]"
# In `C[ann [3k]: hi]`, the text up to the first "]". More text follows it, and no move in that.
_BEFORE_A_STRAY = rb"%b%b\](?:(?!%b)|(?=%b))(?=%b\])(?![^\]]*?%b)" % (
    (_HAS_OPENING, TEXT, _GAME_GOES_ON, _STRAY_END, TEXT, MOVE)
)
_VALUE_WITH_BRACKETS = re.compile(rb"(\[%b(?:%b)*+)(%b\]?)" % (_HAS_OPENING, _BEFORE_A_STRAY, TEXT))
# An odd number of backslashes, and then a property that counts.
_SWALLOWED = re.compile(
    rb"\\(?<!\\\\)(?:\\\\)*+\][\s(;]*+(?:[BW]|A[BW]|KM|RU|HA|RE)\[[^\[\]\\]*+\]"
)
_UP_TO_A_PARENTHESIS = re.compile(rb"(?:[\s;A-Za-z]*+\[%b\])*+[\s;]*+([()]?)" % TEXT)
_UNFINISHED = re.compile(rb"(?:%b)?(?:\[|\Z)" % NAME)


def mended(text: bytes) -> tuple[bytes, list[str]]:
    """With each `]` inside a value escaped and only plain spaces outside, and what is doubtful."""
    doubts = []
    if _SWALLOWED.search(text):
        doubts.append("a value may end with a backslash that hides the next property")
    escaped = _VALUE_WITH_BRACKETS.sub(_escape_strays, text)
    if escaped != text:
        doubts.append('a "]" inside a value has no backslash: it is read as text')
    if not escaped.isascii() or b"\x1a" in escaped:
        escaped = re.sub(rb"(\[%b)|%b" % (TEXT, _ODD_SPACE), rb"\1", escaped)
    return escaped, doubts


def _escape_strays(value: re.Match[bytes]) -> bytes:
    return re.sub(rb"(?s)(\\.)|\]", lambda found: found[1] or rb"\]", value[1]) + value[2]


def _depths(text: bytes, start: int) -> Iterator[tuple[int, int]]:
    """The position behind each parenthesis and the depth there, and last where the SGF stops."""
    depth = 0
    for found in _UP_TO_A_PARENTHESIS.finditer(text, start):
        depth += (found[1] == b"(") - (found[1] == b")")
        yield found.end(), depth
        if not found[1]:
            return


def left_open(text: bytes) -> int:
    """How many parentheses are open where the SGF stops."""
    return deque(_depths(mended(text)[0], 0), maxlen=1)[0][1]


def main_line(text: bytes, start: int) -> tuple[list[Node] | SgfError, int]:
    """The nodes of the game at `start`, or why there are none, and where the reading stopped."""
    line, opened = b"", 0
    for end, depth in _depths(text, start):
        # The main line is all that comes before the first ")". The rest needs no parsing.
        if not line and depth < opened:
            line = text[start:end] + b")" * depth
        if depth == 0:
            return _parsed(line), end
        opened = depth
    place = _place(grammar.tokenise(line or text[start:end])[0])
    if _UNFINISHED.match(text, end):
        return SgfError(f'the game is cut off {place}: its closing ")" is missing'), end
    rest = excerpt(text[end : end + 100].decode(errors="replace"))
    return SgfError(f'the SGF is damaged {place}: "{rest}" is no property'), end


def _parsed(line: bytes) -> list[Node] | SgfError:
    try:
        nodes: list[Node] = list(grammar.main_sequence_iter(grammar.parse_sgf_game(line)))
    except ValueError as error:
        return SgfError(f"the SGF is damaged: {error}")
    # sgfmill drops lower-case letters, as old SGF asks, which can leave a property no name.
    if any("" in node for node in nodes):
        tokens, _ = grammar.tokenise(line)
        place = _place(tokens[: tokens.index(("I", b""))])
        return SgfError(f"the SGF is damaged {place}: a property must be in capitals")
    return nodes


def _place(tokens: list[tuple[str, bytes]]) -> str:
    moves = tokens.count(("I", b"B")) + tokens.count(("I", b"W"))
    return f"after move {moves:,}" if moves else "before the first move"
