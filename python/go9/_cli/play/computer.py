"""The searches behind the computer's moves, its hints and its estimates."""

from typing import TYPE_CHECKING

from go9._core import parse_move
from go9._game import Game
from go9._players.protocol import Seat

if TYPE_CHECKING:
    from go9._players.analysis import Analysis

_ADVICE_SIMULATIONS = 4000


class Computer:
    def __init__(self, level: int, seed: int) -> None:
        from go9._players.levels import computer

        self._opponent, self._seed = computer(level, seed)._as_player(), seed

    def move(self, game: Game) -> int | None:
        """Its move, or `None` if it resigns."""
        [choice] = self._opponent.choose([Seat(game, may_resign=True)])
        return None if choice.resigns else parse_move(choice.move)

    def advice(self, game: Game) -> "Analysis":
        """From a search of its own: advice is as good at every level, and changes no move."""
        from go9._players.network import Network
        from go9._players.search import Search

        game = game.copy()
        if game.is_over:
            game.resume()
        search = Search(evaluate=Network(), simulations=_ADVICE_SIMULATIONS, seed=self._seed)
        return search.analyze(game)
