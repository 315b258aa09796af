"""Fast 9×9 Go with Japanese counting and automatic removal of dead stones."""

import typing as _typing
from importlib import import_module as _import_module

from go9._color import Color
from go9._core import VERSION as _VERSION
from go9._core import Board, move_name, parse_move, transform_move
from go9._errors import (
    GameOverError,
    GoError,
    IllegalMoveError,
    NotationError,
    SgfError,
    SgfWarning,
)
from go9._game import Game
from go9._rules import MAX_MOVES, PASS, Rules
from go9._score import Score

__version__ = _VERSION
__all__ = [
    "MAX_MOVES",
    "PASS",
    "Analysis",
    "Batch",
    "Board",
    "Candidate",
    "Color",
    "Game",
    "GameOverError",
    "Games",
    "GoError",
    "IllegalMoveError",
    "MatchResult",
    "MoveReview",
    "Network",
    "NotationError",
    "Rules",
    "Samples",
    "Score",
    "Search",
    "SgfError",
    "SgfWarning",
    "Step",
    "match",
    "move_name",
    "parse_move",
    "read_sgf",
    "review",
    "selfplay",
    "selfplay_iter",
    "selfplay_to",
    "svg",
    "transform_move",
]

# These need NumPy or sgfmill, so they load on first use and `import go9` stays quick.
_LAZY = {
    "Analysis": "_players.analysis",
    "Candidate": "_players.analysis",
    "Network": "_players.network",
    "Search": "_players.search",
    "Batch": "_selfplay.batch",
    "Step": "_selfplay.batch",
    "Games": "_data.games",
    "Samples": "_data.samples",
    "read_sgf": "_data.sgf_files",
    "selfplay": "_selfplay",
    "selfplay_iter": "_selfplay",
    "selfplay_to": "_runs",
    "MoveReview": "_study.review",
    "review": "_study.review",
    "svg": "_study.picture",
    "MatchResult": "_study.match",
    "match": "_study.match",
}

if _typing.TYPE_CHECKING:
    from go9 import gtp as gtp
    from go9._data.games import Games
    from go9._data.samples import Samples
    from go9._data.sgf_files import read_sgf
    from go9._players.analysis import Analysis, Candidate
    from go9._players.network import Network
    from go9._players.search import Search
    from go9._runs import selfplay_to
    from go9._selfplay import selfplay, selfplay_iter
    from go9._selfplay.batch import Batch, Step
    from go9._study.match import MatchResult, match
    from go9._study.picture import svg
    from go9._study.review import MoveReview, review
else:

    def __getattr__(name: str) -> object:
        if name == "gtp":
            return _import_module("go9.gtp")
        if name not in _LAZY:
            raise AttributeError(f"module 'go9' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"go9.{_LAZY[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
