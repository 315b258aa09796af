"""From any encoding to UTF-8.

This comes before parsing because in Shift JIS, GBK and Big5 a character's second byte may be that
of `]` or of a backslash.
"""

import codecs
import re
from collections.abc import Iterator

from go9._sgf.values import quote

# A byte-order mark gives these away, or else the zero bytes of ASCII characters.
_WIDE = [
    (rb"\xff\xfe\0\0|\0\0\xfe\xff", "utf-32"),
    (rb"\xff\xfe|\xfe\xff", "utf-16"),
    (rb"([^\0]\0\0\0){2}", "utf-32-le"),
    (rb"(\0\0\0[^\0]){2}", "utf-32-be"),
    (rb"([^\0]\0){2}", "utf-16-le"),
    (rb"(\0[^\0]){2}", "utf-16-be"),
]

_DECLARATION = re.compile(rb"[;\]]\s*CA\s*\[\s*([ -Z^-~]{1,40})\]")
# Python's codecs also include transforms such as `hex`, and sets in which ASCII is not ASCII.
_CHARACTER_SET = re.compile(
    r"utf-8$|iso8859|iso2022|cp(437|8[56]\d|874|9\d\d|125\d)$|koi8|mac-|tis|gb|big5|euc|shift_jis"
)
# Programs name the standard, and write the vendor's superset of it.
_SUPERSETS = {
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
}
_DOUBLE_BYTE = ("cp932", "cp949", "cp950", "gb18030", "euc_jp")
_ISO_2022_SHIFT = re.compile(rb"\x1b\$[@B()]")

# What everyday text looks like in each encoding. The first wins a tie.
_EVERYDAY = {
    "utf-8": rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}",
    "cp1252": rb"(?<=[A-Za-z])[\xc0-\xff]{1,2}|(?<![\x80-\xff])[\xc0-\xff]{1,2}(?=[A-Za-z])"
    rb"|(?<=[ -Za-z])[\x85\x8a\x8e\x91-\x97\x9a\x9c\x9e\xa0-\xbf](?![\x80-\xff])",
    "cp932": rb"[\x81-\x83\x88-\x98][\x40-\x7e\x80-\xfc]",
    "cp949": rb"[\xa1\xb0-\xc8][\xa1-\xfe]",
    "cp1251": rb"(?<![\x80-\xff])[\xc0-\xff][\xe0-\xff]{2,}(?![\x80-\xff])",
    "gb18030": rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]",
    "euc_jp": rb"[\xa1\xa4\xa5\xb0-\xcf][\xa1-\xfe]",
    "cp950": rb"[\xa1\xa4-\xc6][\x40-\x7e\xa1-\xfe]",
}
_SAMPLE_BYTES = 2**16
_BLOCK = 4 * 2**20
_ASCII = bytes(range(128))


def whole_file(data: bytes | str) -> tuple[Iterator[bytes], bool]:
    """The data in blocks that keep ASCII as it is, and whether it says that they are UTF-8."""
    starts = range(0, len(data), _BLOCK)
    if isinstance(data, str):
        return (data[i : i + _BLOCK].encode(errors="replace") for i in starts), True
    blocks = (data[i : i + _BLOCK] for i in starts)
    for start, codec in _WIDE:
        if re.match(start, data):
            return map(str.encode, codecs.iterdecode(blocks, codec, "replace")), True
    return blocks, data.startswith(codecs.BOM_UTF8)


def one_game(data: bytes, said_to_be_utf8: bool) -> tuple[bytes, list[str]]:
    """One game's bytes as UTF-8, and any doubt about their encoding."""
    if said_to_be_utf8 and _decoded(data, "utf-8") is not None:
        return data, []
    if data.isascii() and not _ISO_2022_SHIFT.search(data):
        return data, []
    declaration = _DECLARATION.search(data)
    name = declaration[1].decode() if declaration else None
    declared = _codec(name) if name else None
    as_declared = _decoded(data, declared) if declared else None
    if data.isascii():
        shifted = as_declared if declared else _decoded(data, "iso2022_jp")
        return (shifted.encode() if shifted else data), []

    # Other text is hardly ever valid UTF-8, and a text editor leaves CA as it was. The exception
    # is a few double-byte characters, which can pass for UTF-8's own two-byte ones.
    as_utf8 = _decoded(data, "utf-8")
    if as_utf8 and not (as_declared and declared in _DOUBLE_BYTE and max(as_utf8) < "\u0800"):
        codec, text = "utf-8", as_utf8
    elif declared and as_declared:
        codec, text = declared, as_declared
    else:
        codec = _likeliest(data[:_SAMPLE_BYTES])
        text = data.decode(codec, "replace")

    if name is None:
        # Latin-1 is SGF's default, and its accented letters stand among plain ones.
        is_latin = codec == "cp1252" and not re.search(rb"[\x80-\xff]{3}", data)
        if as_utf8 or is_latin:
            return text.encode(), []
        cause = "no CA names the encoding"
    elif text is as_declared or (as_utf8 and declared == "utf-8"):
        return text.encode(), []
    else:
        cause = f"the text does not fit {quote('CA', name)}"
    return text.encode(), [f"{cause}: names and comments are read as {codec}"]


def _codec(name: str) -> str | None:
    name = name.strip().lower().removeprefix("x-").replace("windows-31j", "cp932")
    try:
        codec = codecs.lookup(name).name
    except LookupError:
        return None
    return _SUPERSETS.get(codec, codec) if _CHARACTER_SET.match(codec) else None


def _decoded(data: bytes, codec: str) -> str | None:
    try:
        return data.decode(codec)
    except (UnicodeError, RuntimeError):  # The ISO 2022 decoders raise both.
        return None


def _likeliest(sample: bytes) -> str:
    """The encoding whose everyday text explains the most bytes outside ASCII."""

    def unexplained(codec: str) -> int:
        return len(re.sub(_EVERYDAY[codec], b"", sample).translate(None, _ASCII))

    best = min(_EVERYDAY, key=unexplained)
    return best if 2 * unexplained(best) <= len(sample.translate(None, _ASCII)) else "cp1252"
