"""Checks of pickled states. An object that comes out of a pickle is as sound as a new one."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import UnionType
from typing import Any

from go9._errors import GoError


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Whatever the block finds wrong is the fault of the pickled `name`."""
    try:
        yield
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise GoError(f"this pickled {name} is damaged: {error!s:.160}") from error


def fields(name: str, state: object) -> tuple[Any, ...]:
    """What follows the version in the state of a pickled `name`."""
    if not (isinstance(state, tuple) and state[:1] == (1,)):
        raise GoError(f"this pickled {name} is damaged, or comes from a later go9")
    return state[1:]


def fits(values: object, *kinds: type | UnionType) -> bool:
    """Whether it is a tuple with one value of each kind."""
    return (
        isinstance(values, tuple)
        and len(values) == len(kinds)
        and all(map(isinstance, values, kinds))
    )


def expect(is_right: object, part: str) -> None:
    if not is_right:
        raise GoError(f"its {part} cannot be right")
