"""What a second thread gives one search and `Network.evaluate`, and what it costs in strength.

The times are by the clock, in turns, and the best round counts: keep two cores idle.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

from match import summary
from measuring import best_rates

import go9

SIMULATIONS, ROUNDS = 2000, 5


def rate(work: Callable[[int], int], threads: int) -> float:
    began = time.perf_counter()
    return work(threads) / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="of two threads against one")
    parser.add_argument("--no-times", action="store_true")
    options = parser.parse_args()
    games = go9.selfplay(1700, player=go9.Search(simulations=1), seed=1)
    positions = [one for game in games[:2] for one in [*game.positions()][:50:5]]

    def simulations(threads: int) -> int:
        for game in positions:
            go9.Search(simulations=SIMULATIONS, threads=threads, seed=0)(game)
        return SIMULATIONS * len(positions)

    def evaluations(threads: int) -> int:
        return len(go9.Network().evaluate(games, threads=threads).value)

    for work in () if options.no_times else (simulations, evaluations):
        one, two = best_rates([partial(rate, work, 1), partial(rate, work, 2)], ROUNDS).values()
        print(f"{one:,.0f} {work.__name__} a second, and {two / one:.2f} times on two threads")
    if options.games:
        # A match would give a `Search` one thread, but takes its method as it is.
        first, second = (go9.Search(simulations=SIMULATIONS, threads=n, seed=0) for n in (2, 1))
        result = go9.match(first.choose, second.choose, options.games, seed=1)
        print(f"two threads won {summary(result.wins, result.losses, result.draws)}")


if __name__ == "__main__":
    main()
