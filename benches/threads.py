"""What a second thread gives one search and `Network.evaluate`, and what it costs in strength.

The times are by the clock, in turns, and the best round counts: keep two cores idle.
"""

import argparse
import time
from functools import partial

from match import summary
from measuring import Measure, best_rates, work

import go9

SIMULATIONS, ROUNDS = 2000, 5


def searches(positions: list[go9.Game], threads: int) -> float:
    began = time.perf_counter()
    for game in positions:
        go9.Search(simulations=SIMULATIONS, threads=threads, seed=0)(game)
    return SIMULATIONS * len(positions) / (time.perf_counter() - began)


def print_times() -> None:
    games = go9.selfplay(2, player=go9.Search(simulations=1), seed=1)
    positions = [one for game in games for one in [*game.positions()][:50:5]]
    measures: dict[str, list[Measure]] = {
        "simulations": [partial(searches, positions, n) for n in (1, 2)],
        "evaluations": [work("evaluations", 1700, n, one_core=False) for n in (1, 2)],
    }
    for unit, pair in measures.items():
        one, two = best_rates(pair, ROUNDS).values()
        print(f"{one:,.0f} {unit} a second, and {two / one:.2f} times on two threads")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="of two threads against one")
    parser.add_argument("--no-times", action="store_true")
    options = parser.parse_args()
    if not options.no_times:
        print_times()
    if options.games:
        # A match would give a `Search` one thread, but takes its method as it is.
        first, second = (go9.Search(simulations=SIMULATIONS, threads=n, seed=0) for n in (2, 1))
        result = go9.match(first.choose, second.choose, options.games, seed=1)
        print(f"two threads won {summary(result.wins, result.losses, result.draws)}")


if __name__ == "__main__":
    main()
