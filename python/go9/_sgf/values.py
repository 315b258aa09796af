"""The values of single properties: points, numbers, komi and results."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from go9._color import Color
from go9._record import COUNTED, Outcome
from go9._rules import MAX_KOMI, POINTS, round_komi
from go9._system.text import excerpt

# Where a record comes from, if that changes what its values mean.
Source = Literal["go9", "fox", "gogod", "cgos"] | None

# No more of a number, a result or a name of rules is looked at.
_LONGEST = 200
POINT_NAMES = [column + row for row in "abcdefghi" for column in "abcdefghi"]


def quote(name: str, text: str) -> str:
    return f"{name}[{excerpt(text)}]"


def short(text: str) -> str:
    return text.strip()[:_LONGEST]


def plain(text: str) -> str:
    """A short value in lower case, with the usual digits, signs and spaces, and decimals."""
    if text.isascii() and "/" not in text:
        return short(text).strip().lower()
    text = unicodedata.normalize("NFKC", re.sub("[¼½¾]", r" \g<0>", short(text)))
    text = re.sub("[\u2212\u2013]", "-", text.lower()).replace("\u2044", "/")
    text = re.sub(r"(?<=\d)\s*(?:[目点집]|(子))\s*[半반]", r".5\1", text)
    return re.sub(r"[\s又]*(1/4|1/2|3/4)", lambda found: _DECIMALS[found[1]], text).strip()


_DECIMALS = {"1/4": ".25", "1/2": ".5", "3/4": ".75"}
# The Chinese way to count is in stones, each of which is two points.
_STONES = r"子|zi\b|stones?"
# With three digits after it, a comma may as well group thousands.
_NUMBER = r"[+-]?(?:\d+,\d\d?|\d+\.\d*|\.\d+|\d+)"


def number(text: str) -> float | None:
    text = plain(text)
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else None


def number_text(value: float) -> str:
    return f"{value:g}"


# The usual komis as Fox writes them.
_HUNDREDTHS = (275, 325, 350, 375, 450, 550, 650, 700, 750)


def komi(
    text: str, usual: float, by_area: bool, source: Source, is_even: bool
) -> tuple[float, str | None]:
    """The komi that `KM` gives, and what is doubtful about it."""
    value, doubt = number(text), None
    if not text or value == usual:
        return usual, None
    if value is None and (inside := re.fullmatch(rf"[^\d+-]*?({_NUMBER})(\D*)", plain(text))):
        value, doubt = number(inside[1]), "is not just a number"
        if value and re.search(_STONES, inside[2]):
            value, doubt = 2 * value, None
    elif value:
        value, doubt = _in_points(value, by_area, source)
    if value is None:
        value, doubt = usual, "is not a number"
    elif value == 0 and source == "fox" and is_even:
        value, doubt = 7.5 if by_area else 6.5, "is how Fox leaves a komi out"
    elif not abs(value) <= MAX_KOMI:
        value, doubt = usual, f"is beyond ±{MAX_KOMI}"
    elif value % 0.25:
        value, doubt = round_komi(value), "is not a multiple of 0.25"
    elif abs(value) > POINTS or value in (55, 65, 75):
        doubt = "may have lost its decimal point"
    return value, doubt and f"{quote('KM', text)} {doubt}: it is read as {number_text(value)}"


def _in_points(komi: float, by_area: bool, source: Source) -> tuple[float, str | None]:
    """A komi that may be in stones or in hundredths of either, and what is doubtful about it."""
    size = abs(komi)
    if source == "fox" and size % 25 == 0:
        # Hundredths of a point, or under Chinese rules of a stone.
        if size > 400 or not (by_area or size % 50):
            return komi / 100, None
        doubt = None if by_area and size >= 275 else "may count points or stones"
        return komi / (100 if size == 50 else 50), doubt
    if size in _HUNDREDTHS:
        return komi / (100 if size > 400 else 50), "seems to be in hundredths"
    if source == "gogod" and by_area and size <= 4:
        return 2 * komi, None
    if size in (2.75, 3.25, 3.75):
        if by_area and source != "go9":
            return 2 * komi, "seems to be in stones"
        return komi, f"may be in stones, which would be {number_text(2 * komi)} points"
    return komi, None


class Result(NamedTuple):
    outcome: Outcome | None
    # For Black, in points.
    margin: float | None = None
    names_stones: bool = False


_NO_RESULT = re.compile(r"|\?+|-+|void|none|null|unknown|(left )?unfinished|no result|abort(ed)?")
_DRAW = re.compile(r"([bw]\s*\+\s*)?0([.,]0+)?|d|draw|jigo|tie|=|和棋?|持碁|ジゴ|무승부")
_WINNER = re.compile(r"(?:(b|black|[黑黒흑])|w|white|[白백])(?![a-z])\s*(\+|wins|won\b)?\s*(.*)")
# Without one of those signs, a text may name the loser, as "White resigned" does.
_WON = re.compile(r"|[^黑黒흑白백]*[胜勝승][^黑黒흑白백]*")
_WAYS: dict[Literal["resignation", "time", "forfeit"], str] = {
    "resignation": r"^r$|\bres|中[盘盤押]|불계",
    "time": r"^t$|\btime|超[时時]|時間|시간",
    "forfeit": r"^f$|\bforf|\bdisq|\billegal|反則|不[战戦]|기권",
}
_MARGIN = re.compile(
    rf"(?:by |[胜勝])?(?![+-])({_NUMBER})\s*"
    rf"(?:points?|pts?|moku|[目집]|({_STONES}))?[胜勝승]?ち?\s*(?:[({{].*)?"
)


def result(text: str) -> Result | None:
    """How `RE` says that the game ended, or `None` if that is unclear."""
    return _result(short(text))


@lru_cache(4096)
def _result(text: str) -> Result | None:
    text = plain(text)
    if _NO_RESULT.fullmatch(text):
        return Result(None)
    if _DRAW.fullmatch(text):
        return Result(COUNTED, 0.0)
    won = _WINNER.fullmatch(text)
    if won is None or not (won[2] or _WON.fullmatch(won[3])) or won[3].startswith("-"):
        return None
    winner = Color.BLACK if won[1] else Color.WHITE
    count = _MARGIN.fullmatch(won[3])
    if count and (margin := number(count[1])) is not None and margin <= 2 * MAX_KOMI:
        return Result(COUNTED, margin * winner * (2 if count[2] else 1), bool(count[2]))
    ways = (way for way, words in _WAYS.items() if re.search(words, won[3]))
    return Result(Outcome(next(ways, "unknown"), winner))
