"""Varied and fair openings, so that even players that never vary play different games."""

import random

from go9._game import Game
from go9._players.network import Network
from go9._players.search import Search
from go9._rules import Rules

_MOVES = 4
# From the third line inwards, where four moves can capture nothing.
_POINTS = [9 * row + column for row in range(2, 7) for column in range(2, 7)]
_DRAWS = 8


def opening(network: Network, rules: Rules, seed: int) -> Game:
    """Of a few random openings, the one that the network takes to be closest to even."""
    rng, search = random.Random(seed), Search(evaluate=network, simulations=0, seed=seed)
    games = [Game(rules=rules) for _ in range(_DRAWS)]
    for game in games:
        for point in rng.sample(_POINTS, _MOVES):
            game.play(point)
    return min(games, key=lambda game: abs(search.analyze(game).margin))
