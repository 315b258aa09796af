"""Make training games: KataGo's policy, made careless, plays both sides.

People misread, answer locally and try hopeless invasions, so these players do too.
Each line of the output is a game, with KataGo's ownership and favourite move before every move.
"""

import argparse
import json
import random
from dataclasses import dataclass, field

from training.judge.rollouts.katago import KataGo, Query

PASS = 81
NAMES = [f"{column}{9 - row}" for row in range(9) for column in "ABCDEFGHJ"] + ["pass"]
HANDICAP = ["G7", "C3", "G3", "C7", "E5"]
MAX_MOVES = 130


@dataclass
class Style:
    """How one side errs."""

    temperature: float
    blunders: float
    invasions: float

    @classmethod
    def draw(cls, rng: random.Random) -> "Style":
        return cls(
            temperature=rng.uniform(0.7, 1.5),
            blunders=rng.choice([0.0, 0.03, 0.08, 0.15, 0.25]),
            invasions=rng.choice([0.0, 0.0, 0.3, 0.6, 0.8]),
        )


@dataclass
class Record:
    """A game in progress. The first `inherited` moves come from an earlier game."""

    handicap: list[str]
    styles: list[Style]
    moves: list[int] = field(default_factory=list)
    inherited: int = 0
    ownership: list[list[int]] = field(default_factory=list)
    favourites: list[int] = field(default_factory=list)

    def query(self) -> Query:
        colors = "WB" if self.handicap else "BW"
        return {
            "initialStones": [["B", name] for name in self.handicap],
            "initialPlayer": colors[0],
            "komi": 6.5,
            "moves": [[colors[i % 2], NAMES[move]] for i, move in enumerate(self.moves)],
        }

    def is_over(self) -> bool:
        return self.moves[-2:] == [PASS, PASS] or len(self.moves) >= MAX_MOVES


def choose(record: Record, answer: Query, rng: random.Random) -> int:
    """The move of a careless player who has KataGo's policy to go by."""
    policy, turn = answer["policy"], len(record.moves)
    style = record.styles[turn % 2]
    legal = [point for point in range(PASS) if policy[point] >= 0]
    if not legal:
        return PASS
    if policy[PASS] > 0.25 and turn > 20:
        sign = 1 if answer["rootInfo"]["currentPlayer"] == "B" else -1
        theirs = [point for point in legal if sign * answer["ownership"][point] < -0.5]
        if theirs and rng.random() < style.invasions:
            return rng.choices(theirs, [policy[point] + 1e-9 for point in theirs])[0]
        return PASS
    if rng.random() < style.blunders:
        # A plausible move that misses the point: the favourite is overlooked.
        favourite = max(legal, key=policy.__getitem__)
        others = [point for point in legal if point != favourite] or legal
        return rng.choices(others, [policy[point] ** 0.5 + 1e-9 for point in others])[0]
    return rng.choices(legal, [policy[p] ** (1 / style.temperature) + 1e-12 for p in legal])[0]


def successor(last: Record | None, rng: random.Random) -> Record:
    """A new game, or another ending for the last one, which costs less."""
    styles = [Style.draw(rng), Style.draw(rng)]
    if last and rng.random() < 0.55:
        kept = min(rng.randint(16, 36), len(last.moves) - 4)
        return Record(last.handicap, styles, last.moves[:kept], kept)
    return Record(HANDICAP[: rng.randint(2, 5)] if rng.random() < 0.1 else [], styles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("katago")
    parser.add_argument("model")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    engine, rng = KataGo(options.katago, options.model), random.Random(options.seed)
    records = [successor(None, rng) for _ in range(16)]
    finished = 0
    while finished < options.games:
        for slot, answer in enumerate(engine.ask([record.query() for record in records])):
            record = records[slot]
            record.ownership.append([round(100 * share) for share in answer["ownership"]])
            record.favourites.append(max(range(PASS + 1), key=answer["policy"].__getitem__))
            record.moves.append(choose(record, answer, rng))
            if record.is_over():
                row = {name: value for name, value in vars(record).items() if name != "styles"}
                print(json.dumps(row, separators=(",", ":")), flush=True)
                records[slot] = successor(record, rng)
                finished += 1


if __name__ == "__main__":
    main()
