"""Measure this go9 beside another release, and print a table of ratios: below 1 is slower.

Each figure comes from a process of its own, held to one core and timed by processor time. The two
take turns for several rounds, and each keeps its best. Both need the rl and data extras.
"""

import argparse
import re

from measuring import best_rates, rounded, work

# The work, its unit, and a function of workloads.py with its arguments.
ROWS: list[tuple[str, str, str, list[object]]] = [
    ("selfplay", "games", "selfplay", []),
    ("1,000 random games from a position", "games", "continuations", []),
    ("selfplay with a Python player", "moves", "python_player", []),
    ("Python loop on Board", "moves", "python_loop", ["Board"]),
    ("Python loop on Game", "moves", "python_loop", ["Game"]),
    ("Batch(1024)", "steps", "batch", []),
    ("Batch(1024), history=8", "steps", "batch", [1024, 8]),
    ("Batch(1024), every game judged", "steps", "batch", [1024, 1, True]),
    ("Batch(1024), a pass one time in five", "steps", "batch", [1024, 1, True, 0.2]),
    ("PettingZoo", "moves", "pettingzoo", [True]),
    ("vector against a network, no removal", "steps", "vector", [False]),
    ("vector against a network, default rules", "steps", "vector", [True]),
    ("the judge", "positions", "judge", []),
    ("Search", "simulations", "search", []),
    ("self-play at 32 simulations", "games", "searched_games", [32, 20]),
    ("self-play at the default budget", "games", "searched_games", [None, 20]),
    ("self-play at level 1", "games", "level_games", [1]),
    ("self-play at level 2", "games", "level_games", [2]),
    ("self-play at level 3", "games", "level_games", [3]),
    ("self-play at level 4", "games", "level_games", [4]),
    ("analyze_many with a callable", "positions", "analyses", []),
    ("Gumbel search, area, no removal", "simulations", "guided", [False]),
    ("Gumbel search, default rules", "simulations", "guided", [True]),
    ("samples", "positions", "samples", []),
    ("saving SGF", "games", "saving", ["games.sgf", 200]),
    ("loading SGF", "games", "loading", ["games.sgf", 200]),
    ("saving Parquet", "games", "saving", ["games.parquet", 20_000]),
    ("loading Parquet", "games", "loading", ["games.parquet", 20_000]),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the path of a Python that has the other release")
    parser.add_argument("--only", default="", help="the rows whose work matches this pattern")
    parser.add_argument("--kernel", default="", help="avx512, avx2 or portable")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="the least that a round measures")
    options = parser.parse_args()
    print("| work | this go9, a second | the other | ratio |\n|---|---:|---:|---:|")
    for title, unit, name, arguments in ROWS:
        if re.search(options.only, title):
            pair = [
                work(
                    name, *arguments, kernel=options.kernel, seconds=options.seconds, python=python
                )
                for python in (None, options.python)
            ]
            ours, theirs = best_rates(pair, options.rounds).values()
            print(
                f"| {title} | {rounded(ours)} {unit} | {rounded(theirs)} | {ours / theirs:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
