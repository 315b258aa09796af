"""Commands, their arguments and their responses, as the protocol writes them."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from go9._color import Color
from go9._core import move_name, parse_move
from go9._errors import GoError
from go9._players.protocol import Choice
from go9._rules import PASS

_MAX_INT = 2**31 - 1
MAX_LINE = 10**6
_CONTROLS = dict.fromkeys([*range(9), *range(10, 32), 127])
COLORS = {"b": Color.BLACK, "black": Color.BLACK, "w": Color.WHITE, "white": Color.WHITE}


def failure(message: str, reason: object) -> GoError:
    """Where the protocol fixes the message, `reason` tells a person more."""
    error = GoError(message)
    error.add_note(str(reason))
    return error


@contextmanager
def blaming_the_player(lack: str) -> Iterator[None]:
    """A user's code may raise anything, and the engine must still answer."""
    try:
        yield
    except GoError as error:
        raise GoError(f"{lack}: {error}") from None
    except Exception as error:
        raise GoError(f"{lack}: the player failed: {type(error).__name__}: {error}") from None


class Stream(NamedTuple):
    """A response that is sent line by line. An endless one lasts until the next line of input."""

    lines: Iterable[str]
    is_endless: bool = False


class Command(NamedTuple):
    id: str
    name: str
    arguments: list[str]
    is_too_long: bool


def command(line: bytes) -> Command | None:
    """The command on a line, if more than a comment stands there."""
    text = line.decode("utf-8-sig", "surrogateescape").translate(_CONTROLS).partition("#")[0]
    words, is_too_long = re.findall("[^ \t]+", text), len(line) > MAX_LINE
    if not words and not is_too_long:
        return None
    number = words.pop(0) if words and re.fullmatch("[0-9]+", words[0]) else ""
    name, *arguments = words or [""]
    return Command(number, name, arguments, is_too_long)


def one_line(text: str) -> str:
    """Printable ASCII that can neither end a response nor steer a terminal."""
    return re.sub("[^ -~]", lambda found: ascii(found[0])[1:-1], text[:1000])


def wrong(text: str, expected: str) -> GoError:
    return GoError(f"syntax error: '{text[:24]}' is not {expected}")


def boolean(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise wrong(text, "true or false")
    return text.lower() == "true"


def color(text: str) -> Color:
    if text.lower() not in COLORS:
        raise wrong(text, "black, b, white or w")
    return COLORS[text.lower()]


def vertex(text: str) -> int | None:
    """A move, or `None` for a vertex that only a larger board has."""
    if re.fullmatch("pass|[a-hj][1-9]", text, re.ASCII | re.IGNORECASE):
        return parse_move(text)
    if re.fullmatch("[a-hj-z](1[0-9]|2[0-5]|[1-9])", text, re.ASCII | re.IGNORECASE):
        return None
    raise wrong(text, "a vertex such as E5 (the columns skip I) or pass")


def region(text: str) -> set[int]:
    """A vertex, or Leela Zero's rectangle between two, such as `a1:c3`."""
    corners = [move for name in text.split(":", 1) if (move := vertex(name)) is not None]
    if ":" not in text:
        return set(corners)
    if len(corners) < 2 or PASS in corners:
        raise wrong(text, "a rectangle such as a1:c3")
    (top, bottom), (left, right) = sorted(p // 9 for p in corners), sorted(p % 9 for p in corners)
    return {9 * row + column for row in range(top, bottom + 1) for column in range(left, right + 1)}


def vertices(points: Iterable[int]) -> str:
    return " ".join(map(move_name, points))


def answer(choice: Choice) -> str:
    return "resign" if choice.resigns else move_name(choice.move)


def integer(text: str) -> int:
    if not text.isdecimal():
        raise wrong(text, "a whole number")
    return int(min(float(text), _MAX_INT))


def number(text: str) -> float:
    with suppress(ValueError):
        if "_" not in text and not math.isnan(value := float(text)):
            return value
    raise wrong(text, "a number such as 6.5")


def seconds(text: str) -> float:
    """The protocol has only whole seconds, but to refuse others would leave the clock wrong."""
    return min(max(number(text), 0), _MAX_INT)
