"""Rate go9's players and other programs on one scale, with GNU Go at level 10 as 1800.

It plays a chain of matches a round at a time, and adds each result to a file. Stop it at any time:
run again, it goes on, and with --rounds 0 it only fits the ratings. Results that were played with
other weights than today's are left out.
"""

import argparse
import json
import math
import re
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
from gtp_engine import Engine, find_gnugo

import go9

ANCHOR, ANCHORS_ELO = "gnugo", 1800
# A match tells most between near equals.
CHAIN = """
    random:level1 level1:level2 level2:level3 level3:level4
    level4:level5 level5:level6 level6:level7 level7:level8 level8:level9
    level4:gnugo level5:gnugo level4:network1
    gnugo:network1 network1:network8 network8:network32 network32:network128
    network128:network1000 network1000:network8000 network8000:level10
    pachi:network8 katago6:network1000 katago10:network1000
"""
ELO_PER_LOGIT = 400 / math.log(10)

Result = dict[str, Any]


def own_player(name: str) -> Any:
    """`random`, `levelN`, or `networkN` with N simulations. Else `None`."""
    if not (found := re.fullmatch(r"(level|network)(\d+)", name)):
        return "random" if name == "random" else None
    kind, number = found[1], int(found[2])
    if kind == "level":
        return go9.Search.level(number)
    return go9.Search(simulations=number)


def play(names: list[str], commands: dict[str, str], games: int, seed: int) -> Result:
    with ExitStack() as engines:
        player, opponent = (
            own_player(name) or engines.enter_context(Engine(commands[name])) for name in names
        )
        result = go9.match(player, opponent, games, seed=seed)
    return {"wins": result.wins, "losses": result.losses, "draws": result.draws}


def connected(pairs: list[tuple[str, str]]) -> list[str]:
    """The players that a chain of matches ties to the anchor, which comes first."""
    names = [ANCHOR]
    for name in names:
        names += sorted({other for pair in pairs if name in pair for other in pair} - {*names})
    return names


def fit(results: list[Result]) -> Iterator[tuple[float, float, str]]:
    """Each player's most likely rating, half the width of its 95% interval, and its name."""
    # Each pair is granted one draw, which keeps a clean sweep finite.
    points = {tuple(one["players"]): np.array([0.5, 0.5]) for one in results}
    for one in results:
        points[tuple(one["players"])] += np.array([one["wins"], one["losses"]]) + one["draws"] / 2
    names = connected(list(points))
    yield ANCHORS_ELO, 0, ANCHOR
    if len(names) == 1:
        return
    sides = np.array([[(name == a) - (name == b) for name in names[1:]] for a, b in points])
    won, lost = np.array(list(points.values())).T
    logits = np.zeros(len(names) - 1)
    # Newton's method for the Bradley-Terry model.
    for _ in range(50):
        expected = 1 / (1 + np.exp(-sides @ logits))
        covariance = np.linalg.inv(sides.T * ((won + lost) * expected * (1 - expected)) @ sides)
        logits += covariance @ sides.T @ (won - (won + lost) * expected)
    margins = 1.96 * ELO_PER_LOGIT * np.sqrt(covariance.diagonal())
    yield from zip(ANCHORS_ELO + ELO_PER_LOGIT * logits, margins, names[1:], strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", type=Path, help="the results, as lines of JSON")
    add("--rounds", type=int, default=5, help="of each match, those in the file included")
    add("--games", type=int, default=20, help="in a round")
    add("--pairs", nargs="+", default=CHAIN.split(), metavar="A:B", help="default: the whole chain")
    add("--engine", nargs=2, action="append", default=[], metavar=("NAME", "COMMAND"))
    options = parser.parse_args()

    commands = dict(options.engine)
    if gnugo := find_gnugo():
        commands.setdefault(ANCHOR, f"{shlex.quote(gnugo)} --mode gtp --level 10 --japanese-rules")
    pairs = [pair.split(":") for pair in options.pairs]
    missing = {name for pair in pairs for name in pair if not own_player(name)} - {*commands}
    if missing and options.rounds:
        print("Left out, for want of an --engine:", *sorted(missing))

    weights = go9.Network()._hash
    with options.file.open("a+") as file, suppress(KeyboardInterrupt):
        file.seek(0)
        results = [one for one in map(json.loads, file) if one["weights"] == weights]
        for number in range(options.rounds):
            done = [one["players"] for one in results if one["round"] == number]
            for names in (pair for pair in pairs if pair not in done and not missing & {*pair}):
                score = play(names, commands, options.games, seed=number)
                results.append({"players": names, "round": number, **score, "weights": weights})
                print(json.dumps(results[-1]), file=file, flush=True)
                print(f"round {number + 1}, {' against '.join(names)}: {score}", flush=True)

    print("| Player | Elo | 95% interval | Games |\n|---|---:|---:|---:|")
    for elo, margin, name in sorted(fit(results), reverse=True):
        own = [one for one in results if name in one["players"]]
        games = sum(one["wins"] + one["losses"] + one["draws"] for one in own)
        print(f"| {name} | {elo:.0f} | ±{margin:.0f} | {games} |")


if __name__ == "__main__":
    main()
