"""Games as a sequence, and as a join of other games."""

import copy
import pickle
import random
from collections.abc import Sequence

import numpy as np
import pytest
from data.examples import STORED, arrays, everything, policies, searched, valued, whole
from helpers import BLACK, KO, contents, played, snapshot
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import Games, Rules


def assorted():
    """A game of each kind that selfplay never makes."""
    games = [played("C3 G7 pass pass") for _ in range(3)]
    games[0].settle(dead=["G7"])
    games[0].info.update(PB="Black", RE="B+74.5")
    games[1].resume()
    games[1].play("E5", color=BLACK.opponent)
    games[1].resign()
    games[2].resume()
    set_up = played("A1", start=played(KO).board, rules=Rules(komi=-2, scoring="area"))
    return [*games, set_up, go9.Game()]


@pytest.fixture(scope="module")
def mixed():
    """Games in several parts with several starts, and a plain list of the same."""
    starts = [played("A9"), played("B9 C9"), played(KO)]
    runs = [go9.selfplay(count, start=starts, seed=1, first=count) for count in [7, 1, 5]]
    games = Games([runs[0], *assorted(), runs[1], runs[2]])
    return games, [snapshot(game) for game in games]


def test_the_columns_have_their_types(random_games):
    for games in [random_games, Games(assorted()), go9.selfplay(0), Games([])]:
        n = len(games)
        assert (games.margins.dtype, games.margins.shape) == (np.float32, (n,))
        assert (games.lengths.dtype.kind, games.lengths.shape) == ("i", (n,))
        assert (games.truncated.dtype, games.truncated.shape) == (np.bool_, (n,))
        assert (games.ownership().dtype, games.ownership().shape) == (np.int8, (n, 9, 9))
        assert (games.outcomes.dtype, games.outcomes.shape) == (np.int8, (n,))
        assert (games.moves.dtype, len(games.moves)) == (np.int8, n)
        assert len(list(games)) == n


def test_nothing_that_is_handed_out_can_change_the_games():
    games = go9.selfplay(3, start=played("E5"), seed=1)
    before = contents(games)
    for column in [games.margins, games.lengths, games.truncated, games.moves, games.outcomes]:
        with pytest.raises(ValueError, match="read-only"):
            column[0] = 1
    games.ownership()[:] = 0
    games[0].undo()
    games[0].info["PB"] = "Black"
    assert contents(games) == before
    assert games[0].info == {}


@pytest.mark.parametrize("index", [0, 6, 7, 12, 17, -1, -18, np.int64(3)])
def test_an_index_gives_a_game(mixed, index):
    games, expected = mixed
    assert snapshot(games[index]) == expected[index]


@pytest.mark.parametrize("index", [18, -19, 10**30])
def test_an_index_past_the_end_is_an_index_error(mixed, index):
    with pytest.raises(IndexError, match="18 games"):
        mixed[0][index]


@given(st.slices(18), st.slices(6))
def test_a_slice_is_as_a_lists(mixed, outer, inner):
    games, expected = mixed
    part = games[outer][inner]
    assert isinstance(part, Games)
    assert [snapshot(game) for game in part] == expected[outer][inner]
    assert np.array_equal(part.margins, games.margins[outer][inner])
    assert np.array_equal(part.lengths, games.lengths[outer][inner])
    assert np.array_equal(part.truncated, games.truncated[outer][inner])
    assert np.array_equal(part.ownership(), games.ownership()[outer][inner])


@pytest.mark.parametrize(
    "rows", [slice(-(10**30), 10**30), slice(None, None, 10**30), slice(None, None, -(10**30))]
)
def test_a_slice_may_reach_far_outside(mixed, rows):
    games, expected = mixed
    assert [snapshot(game) for game in games[rows]] == expected[rows]


def test_joined_games_come_back_whole():
    originals = assorted()
    games = Games(iter(originals))
    assert [snapshot(game) for game in games] == [snapshot(game) for game in originals]
    assert games.margins.tolist() == [game.score().margin for game in originals]
    assert games.lengths.tolist() == [4, 5, 4, 1, 0]
    assert games.truncated.tolist() == [False, False, True, True, True]


def test_ownership_follows_the_players_verdict():
    assert (Games(assorted()).ownership()[0] == 1).all()


def test_ownership_is_zero_on_points_that_are_nobodys():
    game = played("C3 G7 pass pass")
    assert np.array_equal(Games([game]).ownership()[0], game.board.to_numpy())


def test_joining_takes_a_copy():
    game = played("E5")
    games = Games([game])
    game.play("C3")
    game.info["PB"] = "Black"
    assert snapshot(games[0]) == snapshot(played("E5"))


def test_joining_games_or_their_parts_gives_the_same(random_games):
    some = random_games[:30]
    for items in [some, list(some), [some[:10], some[10], some[:0], some[11:]]]:
        assert contents(Games(items)) == contents(some)


def test_a_slice_keeps_the_seed_and_a_join_has_none(random_games):
    assert random_games[5:9].seed == random_games.seed == 2024
    assert Games([random_games]).seed is None


def test_a_truncated_game_can_be_played_on():
    game = go9.selfplay(1, max_moves=1, seed=1)[0]
    assert (game.is_over, game.result) == (False, None)
    game.play("pass")
    game.play("pass")
    assert game.result == "B+73.5"


def test_a_stored_game_takes_a_byte_a_move_and_a_few_dozen_more(random_games):
    for games in [random_games, random_games[::10]]:
        assert len(pickle.dumps(games)) <= games.lengths.sum() + 48 * len(games)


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


@pytest.fixture(scope="module")
def all_kinds():
    return everything()


def one_by_one(games, rows):
    return Games(games[row % len(games) :][:1] for row in rows)


@given(st.lists(st.integers(-22, 21), max_size=8), st.sampled_from([list, tuple, np.int8]))
def test_indices_take_games_with_all_that_they_have(all_kinds, rows, kind):
    assert whole(all_kinds[kind(rows)]) == whole(one_by_one(all_kinds, rows))


def test_a_mask_takes_games_with_all_that_they_have(all_kinds, monkeypatch):
    monkeypatch.setattr("go9._data.selection._GAMES_PER_PIECE", 4)
    for mask in [all_kinds.margins > 0, all_kinds.truncated.tolist(), all_kinds.lengths < 0]:
        assert whole(all_kinds[mask]) == whole(one_by_one(all_kinds, np.flatnonzero(mask)))


def test_a_selection_keeps_the_seed(random_games):
    assert random_games[[3, 1]].seed == random_games[random_games.margins > 0].seed == 2024
    assert len(Games()[[]]) == len(Games()[np.zeros(0, bool)]) == 0


def test_narrow_indices_reach_the_end_of_a_large_set(random_games):
    assert random_games[np.int8([-1])].numbers.tolist() == [len(random_games) - 1]


@pytest.mark.parametrize("rows", [[0, 18], [-19], np.uint64([2**64 - 1]), [True] * 17])
def test_indices_or_a_mask_that_do_not_fit_are_an_index_error(mixed, rows):
    with pytest.raises(IndexError, match="18 games"):
        mixed[0][rows]


def test_a_pickle_keeps_the_values():
    assert whole(pickle.loads(pickle.dumps(valued()))) == whole(valued())


def test_moves_and_outcomes_are_those_of_each_game(all_kinds):
    width = all_kinds.lengths.max()
    for row, game in enumerate(all_kinds):
        new = game.moves[len(game.moves) - all_kinds.lengths[row] :]
        assert all_kinds.moves[row].tolist() == [*new, *[-1] * (width - len(new))]
        winner = game.winner if game.is_over else game.score().winner
        assert all_kinds.outcomes[row] == (winner or 0)
    assert Games([go9.Game()] * 2).moves.shape == (2, 0)


def test_games_are_a_sequence(random_games):
    games = random_games[:5]
    assert isinstance(games, Sequence)
    assert (games.index(games[3]), games.count(games[3]), go9.Game() in games) == (3, 1, False)
    assert list(reversed(games)) == list(games[::-1])
    assert random.Random(1).sample(games, 1)[0] in games


def test_many_lone_games_keep_their_order(random_games, monkeypatch):
    monkeypatch.setattr("go9._data.games._LONE_GAMES_PER_PART", 3)
    games = Games([random_games[:2], *random_games[2:10]])
    assert whole(games) == whole(random_games[:10])


def test_a_replay_buffer_keeps_few_parts_and_little_of_what_it_dropped(monkeypatch):
    monkeypatch.setattr("go9._data.selection._BYTES_PER_PART", 6000)
    games = go9.selfplay(1200, start=[played("E5"), played("C3"), go9.Game()], seed=1, threads=1)
    buffer = games[:900]
    for end in range(901, 1201):
        buffer = Games([buffer, games[end - 1 : end]])[-200:]
        assert len(buffer._parts) < 16
        under = [
            part.moves if part.moves.base is None else part.moves.base for part in buffer._parts
        ]
        assert sum(array.size for array in under) <= 2 * buffer.lengths.sum()
    assert whole(buffer) == whole(games[-200:])


@pytest.mark.parametrize(
    "duplicate", [lambda game: game, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_game_takes_its_targets_into_the_next_join(duplicate):
    games = Games([searched()[0], valued(), go9.selfplay(1, max_moves=3)])
    again = Games(duplicate(game) for game in games if game.moves != (40,))
    assert arrays(again.samples()) == arrays(games[[1, 2, 3, 4, 6]].samples())
    assert again[3].comments == valued()[0].comments != {}


def test_a_changed_game_keeps_its_targets_up_to_the_change():
    game, expected = searched()[0][1], searched()[1][1]
    game.undo()
    assert policies(Games([game])) == [expected[:2]]
    game.undo()
    game.play("A1")
    game.play("pass")
    assert policies(Games([game])) == [[expected[0], [0] * 82, [0] * 82]]


def test_a_starts_moves_have_no_targets_in_a_join():
    games = go9.selfplay(1, player=go9.Search(simulations=9), start=played("E5 C3"), max_moves=2)
    samples = Games(list(games)).samples()
    assert samples.searched.tolist() == [False, False, True, True]
    assert arrays(samples[2:], "ply") == arrays(games.samples(), "ply")


@pytest.mark.parametrize("version", [2, 3])
def test_a_stored_pickle_keeps_the_targets(version):
    games = pickle.loads(STORED.with_name(f"games-{version}.pickle").read_bytes())
    assert whole(games) == whole(valued())
