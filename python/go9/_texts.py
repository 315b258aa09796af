"""A game's `info` and `comments`, which share the first comment."""

from collections.abc import Callable
from typing import Any


def _mirrored(change: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: "Texts", /, *arguments: Any, **options: Any) -> Any:
        try:
            return change(self, *arguments, **options)
        finally:
            self._mirror()

    return method


class Texts(dict[Any, str]):
    """A dict in which `_key` is another name for a key of its twin. A copy is a plain dict."""

    __slots__ = ("_key", "_twin")
    _key: object
    _twin: "Texts"

    __setitem__, __delitem__ = _mirrored(dict.__setitem__), _mirrored(dict.__delitem__)
    __ior__, update = _mirrored(dict.__ior__), _mirrored(dict.update)
    pop, popitem = _mirrored(dict.pop), _mirrored(dict.popitem)
    clear, setdefault = _mirrored(dict.clear), _mirrored(dict.setdefault)

    def _mirror(self) -> None:
        if self._key in self:
            dict.__setitem__(self._twin, self._twin._key, self[self._key])
        else:
            dict.pop(self._twin, self._twin._key, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def linked(info: dict[str, str], comments: dict[int, str]) -> tuple[Texts, Texts]:
    """Copies in which `comments[0]` is `info["C"]`, from now on."""
    first, second = Texts(info), Texts(comments)
    first._key, first._twin, second._key, second._twin = "C", second, 0, first
    first._mirror()
    return first, second
