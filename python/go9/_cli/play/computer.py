"""The searches behind the computer's moves, its hints and its estimates."""

from go9._core import parse_move
from go9._game import Game
from go9._players.analysis import Analysis
from go9._players.kinds import as_player
from go9._players.protocol import PlayerLike
from go9._players.search import Search
from go9._rules import PASS

_ADVICE_SIMULATIONS, _QUICK_SIMULATIONS = 4000, 400


class Computer:
    def __init__(self, player: PlayerLike | None, seed: int) -> None:
        """Without a `player`, it plays each game at that game's level."""
        self._player, self._seed, self._games = player, seed, 0

    def sit_down(self, level: int) -> None:
        """Each game has a seed of its own, so that the next does not repeat this one."""
        player = Search.level(level, seed=self._seed) if self._player is None else self._player
        seed = self._seed ^ self._games
        self._in_game = as_player(player, seed=self._seed).in_game(seed, self._games)
        self._games += 1
        self.may_resign = True

    def move(self, game: Game) -> int | None:
        """Its move, or `None` if it resigns. A player that insists on resigning passes."""
        choice = self._in_game.choose(game, concedes=self.may_resign)
        return None if choice.resigns and self.may_resign else parse_move(choice.move)

    def advice(self, game: Game, quick: bool = False) -> Analysis:
        """From a search of its own: advice is as good at every level, and changes no move."""
        game = game.copy()
        if game.is_over:
            game.resume()
        simulations = _QUICK_SIMULATIONS if quick else _ADVICE_SIMULATIONS
        return Search(simulations=simulations, seed=self._seed).analyze(game)

    def without_a_move(self, game: Game) -> float:
        """The margin if the opponent played its best stone here instead."""
        found = self.advice(game._on_turn(game.to_play.opponent), quick=True)
        return next((one.margin for one in found.candidates if one.move != PASS), found.margin)
