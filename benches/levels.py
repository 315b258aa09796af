"""Play each level of the computer against the one below."""

import argparse

from match import summary

import go9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each pair of levels")
    parser.add_argument("--levels", type=int, nargs="+", default=[2, 3, 4, 5], help="upper ones")
    options = parser.parse_args()
    for level in options.levels:
        upper, lower = go9.Search.level(level), go9.Search.level(level - 1)
        result = go9.match(upper, lower, options.games, seed=level)
        score = summary(result.wins, result.losses, result.draws)
        print(f"level {level} against {level - 1}: {score}", flush=True)


if __name__ == "__main__":
    main()
