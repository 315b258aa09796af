"""The five strengths of the computer opponent."""

from go9 import _checks
from go9._players.network import Network
from go9._players.search import Search

# The simulations, and the share of careless moves. Even the first level searches enough to close
# its borders and to know when the game is over.
_LEVELS = {1: (200, 0.7), 2: (200, 0.25), 3: (200, 0.0), 4: (2500, 0.0)}
_SECONDS = 1.8
_MAX_THREADS = 8


def computer(level: int, seed: int | None) -> Search:
    if _checks.integer("level", level, 1, 5) == 5:
        threads = min(_checks.threads(None), _MAX_THREADS)
        return Search(evaluate=Network(), seconds=_SECONDS, seed=seed, threads=threads)
    simulations, carelessness = _LEVELS[level]
    search = Search(simulations=simulations, seconds=_SECONDS, seed=seed)
    return search._with(carelessness=carelessness)
