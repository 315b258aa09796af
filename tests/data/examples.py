"""Sets of games of every kind, and ways to compare them."""

from pathlib import Path

import numpy as np
from helpers import KO, WHITE, contents, diagram, played, snapshot

import go9
from go9 import Games, Rules
from go9._data.columns import Columns

STORED = Path(__file__).parents[1] / "stored" / "games-1.parquet"


def searched(first=40):
    """Four games, of which the middle two have policies, and the rows that each should keep."""
    games = [played(moves) for moves in ["E5", "C3 G7 pass", "A1 B2", "pass pass"]]
    random = np.random.default_rng(0)
    rows = [None, *(random.dirichlet(np.ones(82), n).astype(np.float16) for n in (3, 2)), None]
    part = Columns.from_games(zip([go9.Game()] * 4, games, rows, strict=True), first)
    expected = [np.zeros((1, 82)), rows[1], rows[2], np.zeros((2, 82))]
    return Games._from([part], None), [each.tolist() for each in expected]


def valued():
    """Two games. The first has a full search, a fast one and none, and comments."""
    games = [played("C3 G7 pass"), played("E5")]
    games[1].resign()
    starts = [go9.Game(), go9.Game()]
    starts[0].comments.update({0: "first", 3: '"黒"\n\ud800'})
    rows = [[np.arange(82) / 3321, np.zeros(82), np.zeros(82)], None]
    values = [[0.25, -1, np.nan], None]
    part = Columns.from_games(zip(starts, games, rows, values, strict=True), 50)
    return Games._from([part], None)


def arrays(samples, *but):
    """As a value to compare, in which NaN equals NaN."""
    fields = {name: array for name, array in vars(samples).items() if name not in but}
    return {name: (array.shape, array.tobytes()) for name, array in fields.items()}


def policies(games):
    """Each game's rows, with zeros where there was no search."""
    found = []
    for part in games._parts:
        rows = np.zeros((len(part.moves), 82)) if part.policies is None else part.policies
        found += [each.tolist() for each in np.split(rows, np.cumsum(part.lengths)[:-1])]
    return found


def unusual():
    """Games of each kind that selfplay never makes."""
    settled = played("A1 pass pass", start=played(KO).board, rules=Rules(komi=0.5))
    settled.resume()
    for move, color in [("J9", WHITE), ("J8", WHITE), ("pass", None), ("pass", None)]:
        settled.play(move, color=color)
    settled.settle(dead=["G5"])
    settled.info.update(PB="黒", C='"two\nlines" \ud800\x00')
    resigned = played("E5 pass", rules=Rules(komi=-2.25, scoring="area", remove_dead=False))
    resigned.resign()
    on_time = go9.Game.from_sgf("(;SZ[9]KM[6.5]RE[B+T];W[aa];B[bb])")
    rich = diagram("OX", prisoners=(1_000_000, 3))
    rich.play("A8")
    return [settled, resigned, on_time, go9.Game(start=rich), go9.Game()]


def recorded():
    """Records of one game, which go9 counts as W+6.5, with these results."""
    results = ["B+R", "B+2.5", "W+6.5", "W+0.5", "0", "W+", "?"]
    record = "(;SZ[9]KM[6.5]RE[{}];B[ee];W[cc];B[gc];W[cg])"
    return [go9.Game.from_sgf(record.format(result)) for result in results]


def everything():
    resumed = played("E5 pass pass")
    resumed.resume()
    starts = [played(KO, rules=Rules(seki_territory=False)), resumed, played("C3 pass")]
    return Games(
        [
            go9.selfplay(7, start=starts, first=5, seed=1),
            *unusual(),
            searched()[0],
            valued(),
            go9.selfplay(4, seed=2, max_moves=90)[::-1],
            *recorded()[:3],
        ]
    )


def whole(games):
    seen = [snapshot(game) for game in games], contents(games), games.numbers.tolist()
    return *seen, [game.comments for game in games], arrays(games.samples())
