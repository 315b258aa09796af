import dataclasses
import pickle
import tracemalloc

import numpy as np
import pytest
from data.examples import STORED, arrays, everything, recorded, valued
from helpers import played

import go9
from go9 import PASS, Color, Game, Games, Rules, Search


def assert_samples_follow(games, history, skipped=0):
    """Each sample equals what a replay through `Game` shows, from the mover's side."""
    samples, row = games.samples(history=history), 0
    for index, (final, owners) in enumerate(zip(games, games.ownership(), strict=True)):
        game, margin = Game(rules=final.rules, start=final.start), final.score().margin
        winner = final.winner if final.is_over else np.sign(margin)
        counted = final.result in (None, str(final.score()))
        if not counted:
            points = final.result[2:] if winner else "0"
            margin = float(points) * (winner or 0) if points[:1].isdigit() else np.nan
        for turn, (color, move) in enumerate(final.turns):
            if game.is_over:
                game.resume()
            if turn >= skipped:
                seen = game if color is game.to_play else out_of_turn(game)
                observation, lead, legal = seen.observe(history=history)
                assert (samples.observation[row] == observation).all()
                assert (samples.legal[row] == legal).all()
                assert (samples.lead[row], samples.move[row]) == (lead, move)
                assert samples.outcome[row] == (winner or 0) * color
                assert np.array_equal(samples.margin[row], margin * color, equal_nan=True)
                assert (samples.ownership[row] == owners * color * counted).all()
                assert (samples.counted[row], samples.to_play[row]) == (counted, color)
                assert (samples.game[row], samples.ply[row]) == (index, turn - skipped)
                assert samples.truncated[row] == (not final.is_over)
                row += 1
            game.play(move, color=color)
    assert len(samples) == row == games.lengths.sum()
    return samples


def out_of_turn(game):
    board = game.board
    board.play(PASS)
    return Game(rules=game.rules, start=board)


@pytest.mark.parametrize("history", [1, 3])
@pytest.mark.parametrize("rules", [Rules(), Rules(komi=0, scoring="area")])
def test_random_games(history, rules):
    games = go9.selfplay(6, start=played("E5 C3 pass"), rules=rules, seed=1, max_moves=105)
    assert set(games.truncated) == {False, True}
    samples = assert_samples_follow(games, history, skipped=3)
    assert (samples.policy == np.eye(82)[samples.move]).all()


def test_records_with_a_resignation_a_resumption_and_a_move_out_of_turn():
    resigned = Game.from_sgf("(;SZ[9]RE[W+R];B[ee];W[];B[cc])")
    assert resigned.score().margin > 0
    odd = Game.from_sgf("(;SZ[9]AB[cc]RE[0];W[gg];W[gc];B[];W[];B[];B[ee];W[];B[])")
    samples = assert_samples_follow(Games([resigned, odd]), 1)
    assert samples.outcome[:3].tolist() == [-1, 1, -1]


def test_a_searchs_moves_have_its_policy():
    games = go9.selfplay(2, player=Search(simulations=60), opponent="random", seed=0, max_moves=6)
    samples = assert_samples_follow(games, 1)
    assert samples.policy.sum(axis=1) == pytest.approx(1, abs=1e-6)
    assert not samples.policy[~samples.legal].any()
    assert ((samples.policy > 0).sum(axis=1) > 1).tolist() == [True, False] * 6
    assert samples.searched.tolist() == [True, False] * 6
    assert (games[1:].samples().policy == samples.policy[6:]).all()


def test_symmetries_give_each_position_in_all_eight_forms():
    games = go9.selfplay(2, player=Search(simulations=30), start=played("C3 D7"), seed=0)
    plain, turned = games.samples(history=2), games.samples(history=2, symmetries=True)
    assert len(turned) == 8 * len(plain)
    for k in range(8):
        form = turned[k::8]

        def transformed(boards, k=k):
            boards = np.rot90(boards, k % 4, axes=(-2, -1))
            return boards[..., ::-1] if k >= 4 else boards

        for name in ("observation", "ownership"):
            assert (getattr(form, name) == transformed(getattr(plain, name))).all()
        for name in ("legal", "policy"):
            ours, theirs = getattr(form, name), getattr(plain, name)
            assert (
                ours[:, :81].reshape(-1, 9, 9) == transformed(theirs[:, :81].reshape(-1, 9, 9))
            ).all()
            assert (ours[:, 81] == theirs[:, 81]).all()
        assert form.move.tolist() == [go9.transform_move(move, k) for move in plain.move]
        for name in ("lead", "outcome", "margin", "truncated"):
            assert (getattr(form, name) == getattr(plain, name)).all()


@pytest.mark.parametrize("is_drawn", [False, True])
@pytest.mark.parametrize("count", [0, 1])
def test_types_and_shapes(count, is_drawn):
    games = go9.selfplay(count, max_moves=4)
    samples = games.sample(4 * count) if is_drawn else games.samples()
    found = {f.name: getattr(samples, f.name) for f in dataclasses.fields(samples)}
    assert {name: (str(a.dtype), *a.shape[1:]) for name, a in found.items()} == {
        "observation": ("uint8", 5, 9, 9),
        "lead": ("float32",),
        "legal": ("bool", 82),
        "move": ("int64",),
        "policy": ("float32", 82),
        "outcome": ("float32",),
        "margin": ("float32",),
        "ownership": ("int8", 9, 9),
        "truncated": ("bool",),
        "value": ("float32",),
        "searched": ("bool",),
        "counted": ("bool",),
        "game": ("int64",),
        "ply": ("int64",),
        "to_play": ("int8",),
        "features": ("int32", 0),
    }
    assert {len(array) for array in found.values()} == {4 * count}


def test_several_starts_are_taken_in_turn():
    starts = [Game(), Game(start=go9.Board(to_play=Color.WHITE)), Game(rules=Rules(komi=0.5))]
    assert_samples_follow(go9.selfplay(5, start=starts, first=2, seed=0, max_moves=3)[1:], 2)


def test_bad_options():
    games = go9.selfplay(1)
    with pytest.raises(go9.GoError, match="history"):
        games.samples(history=0)
    with pytest.raises(TypeError, match="symmetries"):
        games.samples(symmetries=8)
    for bad in [{"n": -1}, {"n": 10**12}, {"seed": -1}, {"history": 0}]:
        with pytest.raises(go9.GoError):
            games.sample(**{"n": 1} | bad)
    with pytest.raises(go9.GoError, match="no move"):
        Games([Game()]).sample(1)


@pytest.mark.parametrize("ko", ["simple", "positional"])
def test_features_are_the_networks_inputs_in_every_form_and_change_no_other_field(ko):
    games = go9.selfplay(1, start=played("E5 C3"), rules=Rules(ko=ko), seed=1)
    samples = games.samples(symmetries=True, features=True)
    assert arrays(samples, "features") == arrays(games.samples(symmetries=True), "features")
    labels = []
    for game in list(games[0].positions())[2:]:
        before, last = (move for _, move in game.turns[-2:])
        for k in range(8):
            recent = [go9.transform_move(move, k) for move in (last, before)]
            labels.append((game.board.transformed(k), recent, last == PASS, game.rules))
    np.testing.assert_array_equal(samples.features, go9._core.network_inputs(labels), strict=True)


def test_a_fast_search_leaves_a_value_and_no_policy():
    samples = valued().samples(symmetries=True)
    np.testing.assert_equal(samples.value, np.repeat([0.25, -1, np.nan, np.nan], 8))
    assert samples.searched.tolist() == [True] * 8 + [False] * 24
    assert (samples.policy[8:] == np.eye(82)[samples.move[8:]]).all()


def rows_of(samples):
    columns = [array.reshape(len(samples), -1).view(np.uint8) for array in vars(samples).values()]
    return list(map(bytes, np.concatenate(columns, axis=1)))


@pytest.mark.parametrize("features", [False, True])
@pytest.mark.parametrize(("history", "symmetries"), [(1, False), (4, True)])
def test_a_draw_is_among_the_samples(history, symmetries, features):
    games = everything()
    options = {"history": history, "symmetries": symmetries, "features": features}
    drawn = games.sample(3000, seed=1, **options)
    assert set(rows_of(drawn)) <= set(rows_of(games.samples(**options)))
    assert drawn.searched.any()


@pytest.mark.parametrize(("symmetries", "kinds"), [(False, 5), (True, 40)])
def test_each_position_and_form_is_as_likely(symmetries, kinds):
    games = Games([played("A2"), Game(), Games([played("B3 C4 D7 A4")])])
    drawn = games.sample(200 * kinds, seed=1, symmetries=symmetries)
    _, counts = np.unique(drawn.move + 82 * drawn.observation.sum((1, 2, 3)), return_counts=True)
    assert len(counts) == kinds
    assert 150 < counts.min() < counts.max() < 250


def test_a_draw_depends_on_its_seed_and_not_on_how_the_games_were_joined(random_games):
    games = random_games[:20]
    drawn = arrays(games.sample(50, seed=1))
    assert arrays(Games([games[:3], *games[3:9], games[9:]]).sample(50, seed=1)) == drawn
    assert drawn != arrays(games.sample(50, seed=2))
    assert arrays(games.sample(50)) != arrays(games.sample(50))


def test_a_draw_takes_no_more_memory_from_a_larger_set(random_games):
    def peak(games):
        games.sample(1000)
        tracemalloc.start()
        games.sample(1000)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(Games([random_games] * 100)) < 1.1 * peak(random_games)


def test_stored_samples():
    expected = Games([played("E5 C3")]).samples()
    first, second, third = (STORED.with_name(f"samples-{n}.pickle").read_bytes() for n in (1, 2, 3))
    assert arrays(pickle.loads(third)) == arrays(Games([played("E5 C3")]).samples(features=True))
    assert arrays(pickle.loads(second)) == arrays(expected)
    unknown = np.full(2, -1, np.int64)
    assert arrays(pickle.loads(first)) == arrays(
        dataclasses.replace(expected, game=unknown, ply=unknown)
    )


def test_the_targets_of_a_record_are_its_own_result():
    games = Games(recorded())
    first = assert_samples_follow(games, 1)[::4]
    assert first.outcome.tolist() == games.outcomes.tolist() == [1, 1, -1, -1, 0, -1, -1]
    np.testing.assert_equal(first.margin, [np.nan, 2.5, -6.5, -0.5, 0, np.nan, -6.5])
    assert first.counted.tolist() == [False, False, True, False, False, False, True]
    assert games.margins.tolist() == [-6.5] * 7


def test_a_resignation_in_selfplay_leaves_no_margin_and_no_ownership():
    samples = go9.selfplay(1, opponent=lambda _: "resign").samples()
    assert (samples.outcome[0], samples.counted[0]) == (1, False)
    assert np.isnan(samples.margin[0])
    assert not samples.ownership.any()


def test_a_drawn_row_tells_its_game_and_its_move():
    games = everything()
    drawn = games.sample(500, seed=1)
    assert (games.moves[drawn.game, drawn.ply] == drawn.move).all()
    assert (games.outcomes[drawn.game] * drawn.to_play == drawn.outcome).all()


def test_an_index_gives_one_row():
    samples = Games([played("E5 C3")]).samples()
    assert [row.move for row in samples] == [40, 56]
    for name, value in pickle.loads(pickle.dumps(samples[-1]))._asdict().items():
        np.testing.assert_equal(value, getattr(samples, name)[1])
    with pytest.raises(IndexError, match="2 samples"):
        samples[2]


@pytest.mark.slow
@pytest.mark.parametrize("features", [False, True])
def test_pytorchs_data_loader_takes_samples(features):
    data, samples = pytest.importorskip("torch.utils.data"), everything().samples(features=features)
    first = next(iter(data.DataLoader(samples, batch_size=300)))
    for name, tensor in first._asdict().items():
        np.testing.assert_array_equal(tensor.numpy(), getattr(samples, name)[:300], strict=True)
