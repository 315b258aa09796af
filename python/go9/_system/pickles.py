"""The version of a pickled state. A pickle can run any code, so nothing else in it is checked."""

from typing import Any

from go9._errors import GoError


def fields(name: str, state: object, latest: int = 1) -> tuple[Any, ...]:
    """What follows the version in the state of a pickled `name`."""
    if not (isinstance(state, tuple) and state and state[0] in range(1, latest + 1)):
        raise GoError(f"this pickled {name} is damaged, or comes from a later go9")
    return state[1:]
