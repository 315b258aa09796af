"""The searches behind the computer's moves, its hints and its estimates."""

from go9._core import parse_move
from go9._game import Game
from go9._players.analysis import Analysis
from go9._players.kinds import as_player
from go9._players.protocol import PlayerLike
from go9._players.search import Search
from go9._rules import PASS

_ADVICE_SIMULATIONS = 4000


class Computer:
    def __init__(self, player: PlayerLike, seed: int) -> None:
        self._player, self._seed, self._games = as_player(player, seed=seed), seed, 0

    def sit_down(self, game: Game) -> None:
        """Each game has a seed of its own, so that the next does not repeat this one."""
        self._game, self.may_resign = game, True
        self._in_game = self._player.in_game(self._seed ^ self._games, self._games)
        self._games += 1

    def move(self) -> int | None:
        """Its move, or `None` if it resigns. A player that insists on resigning passes."""
        choice = self._in_game.choose(self._game, concedes=self.may_resign)
        return None if choice.resigns and self.may_resign else parse_move(choice.move)

    def advice(self) -> Analysis:
        """From a search of its own: advice is as good at every level, and changes no move."""
        game = self._game.copy()
        if game.is_over:
            game.resume()
        return Search(simulations=_ADVICE_SIMULATIONS, seed=self._seed).analyze(game, moves=[PASS])
