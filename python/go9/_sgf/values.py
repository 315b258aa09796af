"""The values of single properties: points, numbers, rules and results."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from go9._color import Color
from go9._errors import SgfError
from go9._record import COUNTED, Outcome
from go9._rules import MAX_KOMI, PASS, POINTS, round_komi
from go9._system.text import excerpt

_LETTERS = "abcdefghi"
POINT_NAMES = [column + row for row in _LETTERS for column in _LETTERS]
_POINTS = {name.encode(): point for point, name in enumerate(POINT_NAMES)}
_MOVES = {**_POINTS, b"": PASS, b"tt": PASS}


def quote(name: str, value: str | bytes) -> str:
    text = value if isinstance(value, str) else value[:100].decode(errors="replace")
    return f"{name}[{excerpt(text)}]"


def move(value: bytes) -> int | None:
    return _MOVES.get(b"".join(value.split(None, 2)))


def points(name: str, values: Iterable[bytes]) -> set[int]:
    """The points of a list, in which `aa:cc` is a rectangle."""
    found: set[int] = set()
    for value in dict.fromkeys(b"".join(value.split(None, 5)) for value in values):
        if not value:
            continue
        first, colon, last = value.partition(b":")
        corners = [first, last if colon else first]
        if not all(corner in _POINTS for corner in corners):
            raise SgfError(f"{quote(name, value)} is not a point of a 9×9 board")
        top, bottom = sorted(_POINTS[corner] // 9 for corner in corners)
        left, right = sorted(_POINTS[corner] % 9 for corner in corners)
        for row in range(top, bottom + 1):
            found.update(range(9 * row + left, 9 * row + right + 1))
    return found


def _plain(text: str) -> str:
    """A short value in lower case, with the usual digits, signs and spaces."""
    text = unicodedata.normalize("NFKC", text.strip()[:200].replace("½", " 1/2"))
    text = re.sub("[\u2212\u2013]", "-", text.lower())
    return re.sub(r"(?<=\d)\s*(1/2|[目子点집]\s*[半반])", ".5", text).strip()


# With three digits after it, a comma may as well group thousands.
_NUMBER = r"[+-]?(?:\d+,\d\d?|\d+\.\d*|\.\d+|\d+)"


def number(text: str) -> float | None:
    text = _plain(text)
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else None


def number_text(value: float) -> str:
    return f"{value:g}"


# Fox writes hundredths: of a point, or under Chinese rules of a stone, which is two points.
_HUNDREDTHS = {275: 5.5, 325: 6.5, 350: 7.0, 375: 7.5, 450: 4.5, 550: 5.5, 650: 6.5, 750: 7.5}


def komi(text: str, default: float) -> tuple[float, str | None]:
    """The komi that `KM` gives, and what is doubtful about it."""
    value, doubt = number(text), None
    if value is None and (inside := re.fullmatch(rf"[^\d+-]*?({_NUMBER})\D*", _plain(text))):
        value, doubt = number(inside[1]), "is not just a number"
    if value is None:
        value, doubt = default, "is not a number"
    elif abs(value) > MAX_KOMI:
        value, doubt = default, f"is beyond ±{MAX_KOMI}"
    elif value in _HUNDREDTHS:
        value, doubt = _HUNDREDTHS[int(value)], "seems to be in hundredths"
    elif value % 0.25:
        value, doubt = round_komi(value), "is not a multiple of 0.25"
    elif 100 * value in _HUNDREDTHS and value % 0.5:
        doubt = f"may be in stones, which would be {number_text(2 * value)} points"
    elif abs(value) > POINTS or value in (55, 65, 75):
        doubt = "may have lost its decimal point"
    return value, doubt and f"{quote('KM', text)} {doubt}"


class RuleSet(NamedTuple):
    scoring: Literal["territory", "area"]
    # The handicap stones for which area scoring gives White no point.
    free_stones: int = 0
    # None where servers differ under one name.
    seki_territory: bool | None = None


CHINESE = RuleSet("area")
JAPANESE = RuleSet("territory")
_RULE_SETS = {
    r"japan|korea|nihon|territory|\b(jpn?|kr|ja)\b|日本|日[韩韓]|[韩韓][国國]|한국|일본": JAPANESE,
    r"chin[ae]|\b(cn|zh|ing|goe)\b|中[国國]|[应應]氏|중국": CHINESE,
    r"\b(aga|bga|american|british|french)\b": RuleSet("area", free_stones=1),
    r"\bnz\b|zealand|tromp|\barea\b": RuleSet("area", free_stones=POINTS),
}
# KataGo spells its rules out, as in koSIMPLEscoreAREAtaxNONEsui0whbN.
_SPELLED_OUT = re.compile(r"ko[a-z]+?score(area|territory)(?:tax(none|seki|all))?(.*)")


def rule_set(text: str) -> tuple[RuleSet | None, str | None]:
    """The rules that `RU` names, and what is doubtful about them."""
    name = _plain(text).replace("_", " ")
    if spelled := _SPELLED_OUT.fullmatch(name):
        scoring, tax, rest = spelled.groups()
        if scoring == "area":
            rules = RuleSet("area", 1 if "whbn-1" in rest else 0 if "whbn" in rest else POINTS)
        else:
            rules = RuleSet("territory", seki_territory=tax not in ("seki", "all"))
        extra = "a group tax" if tax == "all" else "a button" if "button1" in rest else None
        return rules, extra and f"{quote('RU', text)} has {extra}, which go9 does not count"
    named = [rules for pattern, rules in _RULE_SETS.items() if re.search(pattern, name)]
    if len({rules.scoring for rules in named}) == 1:
        return named[0], None
    return None, f"{quote('RU', text)} does not say which rules apply"


class Result(NamedTuple):
    outcome: Outcome | None
    margin: float | None = None


_NO_RESULT = re.compile(r"|\?+|-+|void|none|null|unknown|unfinished|no result")
_DRAW = re.compile(r"([bw]\s*\+\s*)?0([.,]0+)?|d|draw|jigo|tie|=|和棋?|持碁|ジゴ|무승부")
_WINNER = re.compile(r"(?:(b|black|[黑黒흑])|w|white|[白백])(?![a-z])\s*(?:\+|wins|won)?\s*(.*)")
_WAYS: dict[Literal["resignation", "time", "forfeit"], str] = {
    "resignation": r"^r$|\bres|中[盘盤押]|불계",
    "time": r"^t$|\btime|超[时時]|時間|시간",
    "forfeit": r"^f$|\bforf|\bdisq|反則|不[战戦]|기권",
}
_MARGIN = re.compile(
    rf"(?:by |[胜勝])?(?![+-])({_NUMBER})\s*"
    r"(?:points?|pts?|moku|[目집]?[胜勝승]?ち?)\s*(?:[({].*)?"
)


def result(text: str) -> Result | None:
    """How `RE` says that the game ended, or `None` if that is unclear."""
    text = _plain(text)
    if _NO_RESULT.fullmatch(text):
        return Result(None)
    if _DRAW.fullmatch(text):
        return Result(COUNTED, 0.0)
    won = _WINNER.fullmatch(text)
    # "White resigned" and "W lost on time" name the loser.
    if won is None or not re.search(r"\+|wins|won|[胜勝승]", text):
        return None
    if (count := _MARGIN.fullmatch(won[2])) and (margin := number(count[1])) is not None:
        return Result(COUNTED, margin if won[1] else -margin)
    for way, words in _WAYS.items():
        if re.search(words, won[2]):
            return Result(Outcome(way, Color.BLACK if won[1] else Color.WHITE))
    return None
