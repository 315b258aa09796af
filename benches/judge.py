"""Measure the judge on real games: its accuracy, and its speed beside GNU Go's.

The games file has one JSON object a line; benches/README.md lists the fields.
"""

import argparse
import json
import statistics
import time
from typing import Any

import numpy as np
from gtp_engine import Engine, find_gnugo
from judging import judged

import go9

Row = dict[str, Any]


def part_of(row: Row) -> str:
    """Two thirds of the games guided the design, and the rest decided one threshold."""
    return "design" if int(row["id"], 16) % 3 else "rest"


def replay(row: Row) -> go9.Game:
    stones = np.zeros(81, np.int8)
    for color in go9.Color:
        stones[[go9.parse_move(name) for name in row[color.name.lower()]]] = color
    seki_territory = row["seki_territory"] is not False
    rules = go9.Rules(komi=row["komi"], scoring=row["scoring"], seki_territory=seki_territory)
    game = go9.Game(rules=rules, start=go9.Board(stones.reshape(9, 9)))
    for turn in row["moves"].split():
        if game.is_over:
            game.resume()
        game.play(turn[2:], color=go9.Color.BLACK if turn[0] == "B" else go9.Color.WHITE)
    return game


def accuracy(rows: list[Row], field: str) -> str:
    exact = sum(row[field] == row["margin"] for row in rows)
    winner = sum(np.sign(row[field]) == np.sign(row["margin"]) for row in rows)
    shares = [f"{right / len(rows):.2%} ({len(rows) - right} wrong)" for right in (exact, winner)]
    return " | ".join(shares)


def judge_seconds(game: go9.Game) -> float:
    fresh = go9.Game(rules=game.rules, start=game.board)
    began = time.thread_time()
    fresh.score()
    return time.thread_time() - began


def compare_speed(games: list[go9.Game], gnugo: str) -> None:
    ours, theirs = [], []
    with Engine(f"{gnugo} --mode gtp") as engine:
        for game in games:
            engine.set_up(game)
            began = engine.cpu_seconds()
            engine.dead_stones()
            theirs.append(engine.cpu_seconds() - began)
            ours.append(judge_seconds(game))
    mean, peer = statistics.mean(ours), statistics.mean(theirs)
    print(
        f"\nProcessor time for {len(games)} last positions: go9 {mean * 1e3:.2f} ms on average "
        f"(median {statistics.median(ours) * 1e3:.2f}, most {max(ours) * 1e3:.1f}), "
        f"GNU Go {peer * 1e3:.0f} ms: {peer / mean:.0f} times as long"
    )


def compare_with_release(games: list[go9.Game], python: str) -> None:
    """The two take turns, and each keeps its best round."""
    boards = [game.board for game in games]
    rounds = [[judged(boards, one)[1] for one in (None, python)] for _ in range(5)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    print(f"\n{ours * 1e6:.0f} µs against {theirs * 1e6:.0f} µs: {theirs / ours:.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", help="the path of a games file")
    parser.add_argument("--part", choices=["all", "design", "rest"], default="all")
    parser.add_argument("--timed", type=int, default=300, help="how many games GNU Go judges")
    parser.add_argument("--other", help="the path of a Python with another release, to time")
    parser.add_argument("--errors", action="store_true", help="list the agreed games that differ")
    options = parser.parse_args()
    with open(options.games) as file:
        rows = [json.loads(line) for line in file]
    if options.part != "all":
        rows = [row for row in rows if part_of(row) == options.part]
    games = [replay(row) for row in rows]
    for row, game in zip(rows, games, strict=True):
        row["go9_margin"] = game.score().margin

    agreed = [row for row in rows if row["agreed"]]
    print("| games | judge | exact margin | winner |\n|---|---|---|---|")
    for name, part in [("agreed", agreed), ("in all", rows)]:
        for judge, field in [("go9", "go9_margin"), ("GNU Go", "gnugo_margin")]:
            print(f"| {len(part):,} {name} | {judge} | {accuracy(part, field)} |")
    if options.errors:
        for row in agreed:
            if row["go9_margin"] != row["margin"]:
                print(row["id"], row["witnesses"], row["margin"], "but go9 has", row["go9_margin"])
    if options.other:
        compare_with_release(games, options.other)
    if options.timed and (gnugo := find_gnugo()):
        compare_speed(games[: options.timed], gnugo)


if __name__ == "__main__":
    main()
