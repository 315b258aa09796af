"""Play each level of the computer against the one below."""

import argparse

from match import interval

import go9
from go9._players.levels import computer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each pair of levels")
    parser.add_argument("--fraction", type=float, default=1, help="of the budgets, for 5 against 4")
    parser.add_argument("--levels", type=int, nargs="+", default=[2, 3, 4, 5], help="upper ones")
    options = parser.parse_args()
    for level in options.levels:
        upper, lower, half = computer(level, 0), computer(level - 1, 0), options.games // 2
        if level == 5:
            upper = upper._with(seconds=options.fraction * (upper._settings.seconds or 0))
            lower = lower._with(simulations=round(options.fraction * lower._settings.simulations))
        as_black = go9.selfplay(half, player=upper, opponent=lower, seed=level).margins
        as_white = go9.selfplay(half, player=lower, opponent=upper, seed=level, first=half).margins
        wins = int((as_black > 0).sum() + (as_white < 0).sum())
        print(f"level {level} against {level - 1}:", interval(wins, 2 * half), flush=True)


if __name__ == "__main__":
    main()
