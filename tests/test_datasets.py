"""Games with their numbers and policies, in slices, pickles and files."""

import pickle

import numpy as np
from helpers import played
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import Games
from go9._columns import Columns


def searched(first=40):
    """Four games, of which the middle two have policies, and the rows that each should keep."""
    games = [played(moves) for moves in ["E5", "C3 G7 pass", "A1 B2", "pass pass"]]
    random = np.random.default_rng(0)
    rows = [None, *(random.dirichlet(np.ones(82), n).astype(np.float16) for n in (3, 2)), None]
    part = Columns.from_games(zip([go9.Game()] * 4, games, rows, strict=True), first)
    expected = [np.zeros((1, 82)), rows[1], rows[2], np.zeros((2, 82))]
    return Games._of([part], None), [each.tolist() for each in expected]


def policies(games):
    """Each game's rows, with zeros where there was no search."""
    found = []
    for part in games._parts:
        rows = np.zeros((len(part.moves), 82)) if part.policies is None else part.policies
        found += [each.tolist() for each in np.split(rows, np.cumsum(part.lengths)[:-1])]
    return found


@given(st.slices(4))
def test_slices_and_pickles_keep_numbers_and_policies(rows):
    games, expected = searched()
    for part in [games[rows], pickle.loads(pickle.dumps(games[rows]))]:
        assert part.numbers.tolist() == [40, 41, 42, 43][rows]
        assert policies(part) == expected[rows]


def test_games_are_numbered_from_first_and_a_lone_game_by_its_place():
    last = 2**63 - 2
    runs = [go9.selfplay(2, first=last - 1), go9.selfplay(1, first=7, player=lambda _: "pass")]
    games = Games([*runs, go9.Game()])
    assert (games.numbers.dtype, games.numbers.tolist()) == (np.int64, [last - 1, last, 7, 3])
