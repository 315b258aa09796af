"""The network that comes with go9."""

import os
from functools import cache

from go9 import _core
from go9._system import atomic, pickles
from go9._system.text import printable

# Far more than any weights have. The core names its own limit.
_MAX_BYTES = 2**26


class Network:
    """A small network for `Search(evaluate=...)`, which runs in Rust.

    It has the built-in weights, or those of a file that `save` wrote.
    """

    __module__ = "go9"

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        if path is None:
            self._load(_core.Network.built_in_weights(), "go9")
        else:
            with open(os.fspath(path), "rb") as file:
                self._load(file.read(_MAX_BYTES), printable(os.fsdecode(path)))

    def _load(self, weights: bytes, name: str) -> None:
        self._core, self._weights = _core.Network(weights, name), weights

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the weights file, whole or not at all. It replaces a file that is there."""
        with atomic.replacing(path) as file:
            file.write(self._weights)

    @property
    def _hash(self) -> str:
        return f"{self._core.hash:016x}"

    def __getstate__(self) -> tuple[object, ...]:
        return (1, self._weights)

    def __setstate__(self, state: object) -> None:
        [weights] = pickles.fields("Network", state)
        self._load(weights, "this pickle")

    def __repr__(self) -> str:
        return f"<go9.Network {self._hash}>"


@cache
def built_in() -> Network:
    return Network()
