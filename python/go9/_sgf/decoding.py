"""From any encoding to UTF-8.

This comes before parsing because in Shift JIS, GBK and Big5 a character's second byte may be that
of `]` or of a backslash.
"""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from go9._errors import SgfError
from go9._sgf.values import quote

_DECLARATION = re.compile(rb"[;\]]\s*CA\s*\[\s*([ -Z^-~]{1,40})\]")
# Programs name the standard, and write the vendor's superset of it.
_SUPERSETS = {
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
}
# Latin-1 is SGF's default, and its accented letters stand among plain ones.
_NOT_LATIN = re.compile(rb"\x1b\$|[\x80-\xbf]|[\x80-\xff]{2}")
_BETWEEN_VALUES = re.compile(rb"\][\s;()]*+[A-Za-z]*+\s*+\[")
# A `]` that some encodings take into a character, or escape, though the game goes on behind it.
# A game that is quoted in a comment has a backslash before its next `]` too.
_END_AT_RISK = re.compile(
    rb"[\x80-\xff]\\*+\](?=[\s;()\xa0]*+[A-Za-z]++\s*+\[(?![ -Z^-~]*+\\\])|[\s;]*+\)[\s)]*+\Z)"
)


def whole_file(data: bytes | str) -> tuple[bytes, bool]:
    """The data in an encoding that keeps ASCII as it is, and whether that is known to be UTF-8."""
    if isinstance(data, bytes):
        # Like JSON, SGF begins in ASCII, which tells UTF-16 and UTF-32 even without a mark.
        if (codec := json.detect_encoding(data)).startswith("utf-8"):
            return data, codec == "utf-8-sig"
        data = data.decode(codec, "replace")
    return data.encode(errors="replace"), True


def one_game(data: bytes, is_utf8: bool) -> tuple[bytes, str | None]:
    """One game's bytes as UTF-8, and a warning if their encoding is a guess."""
    # ISO 2022 has seven bits too, but escapes.
    if (data.isascii() and b"\x1b$" not in data) or (is_utf8 and _decoded(data, "utf-8")):
        return data, None
    name = found[1].decode() if (found := _DECLARATION.search(data)) else None
    declared = _codec(name) if name else None if _NOT_LATIN.search(data) else "cp1252"
    cause = f"the text does not fit {quote('CA', name)}" if name else "no CA names the encoding"
    for codec, is_guess in _encodings(data, name, declared):
        if codec == "utf-8" or _keeps_values_apart(data, codec):
            doubt = f"{cause}: names and comments are read as {codec}"
            return data.decode(codec, "replace").encode(), doubt if is_guess else None
    raise SgfError(f'{cause}, and a guess would lose a "]": save the file as UTF-8')


def _encodings(data: bytes, name: str | None, declared: str | None) -> Iterator[tuple[str, bool]]:
    """The likeliest first, each with whether it is a guess."""
    # Other text is hardly ever valid UTF-8, and a text editor leaves CA as it was.
    if not data.isascii() and _decoded(data, "utf-8"):
        yield "utf-8", name is not None and declared != "utf-8"
    if declared and _decoded(data, declared):
        yield declared, False
    # A server may cut a name inside a character, and leave most of the UTF-8 whole.
    broken = len(data) - len(data.decode(errors="ignore").encode())
    if declared == "utf-8" and 3 * broken <= len(data.translate(None, bytes(range(128)))):
        yield "utf-8", True

    import chardet

    # Among the moves, a few letters would count for nothing.
    words = b" ".join(value for value in _BETWEEN_VALUES.split(data) if not value.isascii())
    era = chardet.EncodingEra.MODERN_WEB
    for guess in chardet.detect_all(words or data, ignore_threshold=True, encoding_era=era):
        yield _codec(guess["encoding"] or "") or "cp1252", True


def _codec(name: str) -> str | None:
    """Python's name for a character set in which ASCII is ASCII, unlike in `hex` or UTF-7."""
    name = name.strip().lower().removeprefix("x-").replace("windows-31j", "cp932")
    if _decoded(rb"(;+[\u005d])", name) != r"(;+[\u005d])":
        return None
    codec = codecs.lookup(name).name
    return _SUPERSETS.get(codec, codec)


def _decoded(data: bytes, codec: str) -> str | None:
    with suppress(LookupError, UnicodeError, RuntimeError):  # The last is ISO 2022's.
        return data.decode(codec)
    return None


def _keeps_values_apart(data: bytes, codec: str) -> bool:
    """Whether each value still ends once decoded. One that does not swallows the next move."""
    start = 0
    for end in _END_AT_RISK.finditer(data):
        text, start = data[start : end.end()].decode(codec, "replace"), end.end()
        backslashes = len(text[:-1]) - len(text[:-1].rstrip("\\"))
        if not text.endswith("]") or backslashes % 2:
            return False
    return True
