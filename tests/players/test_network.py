"""The search with the built-in network."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, contents, diagram, output_of, played, run_go9

import go9
from go9 import PASS, Board, Game, Network, Rules, Search, _core, move_name

NETWORK = Network()
STORED = Path(__file__).parents[1] / "stored"
CAPTURE_ALL = Rules(scoring="area", remove_dead=False)


def search(simulations=32, seed=0, **options):
    return Search(evaluate=NETWORK, simulations=simulations, seed=seed, **options)


def walls(row_5="..XXXOO..", to_play=BLACK, rules=None, passed=False):
    """Black owns 18 points on the left and White 18 on the right, but for what row 5 changes."""
    rows = ["..XXXOO.."] * 9
    rows[4] = row_5
    board = Board.from_diagram("\n".join(rows), to_play=to_play.opponent if passed else to_play)
    return played(["pass"] * passed, start=board, rules=rules or Rules())


def finish(game, player):
    while not game.is_over:
        game.play(player(game))
        assert len(game.moves) < 200
    return game


def test_it_opens_near_the_middle_and_thinks_the_game_even():
    found = search(64).analyze(Game())
    assert all(2 <= line <= 6 for line in divmod(found.move, 9))
    assert abs(found.margin) < 4
    assert 0.25 < found.win_rate < 0.75


@pytest.mark.parametrize("color", list(go9.Color))
def test_the_margin_and_ownership_are_blacks_and_the_win_rate_the_movers(color):
    found = search().analyze(walls(to_play=color, rules=Rules(komi=15.5)))
    assert found.margin == pytest.approx(-15.5, abs=3)
    assert found.ownership[:, :5].mean() > 0.7 > -0.7 > found.ownership[:, 5:].mean()
    assert found.win_rate == pytest.approx(float(color is WHITE), abs=0.1)


@pytest.mark.parametrize("scoring", ["territory", "area"])
def test_komi_moves_the_margin(scoring):
    low, high = (
        search().analyze(walls(rules=Rules(komi=komi, scoring=scoring))) for komi in (-25.5, 25.5)
    )
    assert low.margin - high.margin == pytest.approx(51, abs=5)
    assert (round(low.win_rate), round(high.win_rate)) == (1, 0)


@pytest.mark.parametrize("passed", [False, True])
@pytest.mark.parametrize("komi", [-30.5, -0.5, 6.5])
def test_it_closes_its_border_whether_it_wins_or_loses(komi, passed):
    game = walls(".....OO..", rules=Rules(komi=komi), passed=passed)
    assert move_name(search(100)(game)) in ("C5", "D5", "E5")


@pytest.mark.parametrize("passed", [False, True])
@pytest.mark.parametrize("color", list(go9.Color))
def test_it_passes_on_a_finished_board_and_leaves_a_dead_stone_alone(color, passed):
    game = walls("O.XXXOO..", color, Rules(komi=-30.5), passed)
    found = search().analyze(game)
    assert found.move == found.policy.argmax() == PASS


def test_it_captures_a_dead_stone_where_the_rules_count_it():
    game = walls("O.XXXOO..", rules=Rules(komi=-30.5, scoring="area", remove_dead=False))
    assert finish(game, search()).board["A5"] is not WHITE


def test_it_takes_no_count_that_loses_a_won_game():
    game = played("E5 A1 C3 J9 G7 J1 C7 A9 G3 E1 D4 pass", rules=Rules(remove_dead=False))
    assert game.score().margin < 0
    assert search()(game) != PASS
    assert finish(game, search()).winner is BLACK


@pytest.mark.parametrize(
    "game",
    [
        Game(rules=Rules(komi=1000)),
        Game(rules=Rules(komi=-1000, scoring="area")),
        Game(start=Board(prisoners=(500, 0))),
        Game(start=diagram("X.X.X.X.X\n.........\n" * 4, WHITE)),
    ],
    ids=["komi", "area", "prisoners", "twenty stones"],
)
def test_far_outside_its_training_it_plays_a_sensible_game(game):
    game = finish(game.copy(), search(8))
    assert PASS not in game.moves[:1]
    assert len(game.moves) < 150


def test_it_keeps_its_tree_for_the_next_move_only():
    player, game = search(100), Game()
    first = player.analyze(game)
    game.play(first.move)
    kept = first.candidates[0].visits - 1
    assert player.analyze(game).visits.sum() == 100 + kept > 100
    assert player.analyze(game).visits.sum() == 100
    assert copy.copy(player).analyze(game).visits.sum() == 100


def test_a_kept_tree_repeats_no_position():
    game, player = played(KO + " pass"), search(200)
    player.analyze(game)
    game.play("pass")
    game.resume()
    assert player.analyze(game).policy[40] == 0


@pytest.mark.parametrize("threads", [1, 3])
def test_a_seed_repeats_an_analysis_that_spends_its_budget(threads):
    a, b = (search(400, threads=threads).analyze(played("E5 C3")) for _ in range(2))
    assert a.candidates == b.candidates
    assert a.visits.sum() == 400


def test_a_budget_in_seconds_ends():
    assert Game().is_legal(Search(evaluate=NETWORK, seconds=0.01, threads=2)(Game()))


def test_self_play_gives_the_same_games_in_rust_on_any_threads_and_move_by_move():
    class MoveByMove(Search):
        def choose(self, game):
            return super().choose(game)

    options = {"seed": 1, "start": [Game(), played(KO, rules=CAPTURE_ALL)], "first": 3}
    games = go9.selfplay(3, player=search(4), threads=1, **options)
    twin = go9.selfplay(3, player=MoveByMove(evaluate=NETWORK, simulations=4), **options)
    assert contents(games) == contents(twin)
    assert np.array_equal(games.samples().policy, twin.samples().policy)
    assert contents(games) == contents(go9.selfplay(3, player=search(4), threads=2, **options))


def test_self_play_gives_varied_finished_games_and_policies_to_train_on():
    games = go9.selfplay(6, player=search(8), seed=2)
    samples = games.samples()
    assert len({game.moves[:8] for game in games}) == 6
    assert all(game.moves[-2:] == (PASS, PASS) for game in games)
    assert games.margins.tolist() == [Game.from_sgf(g.to_sgf()).score().margin for g in games]
    assert np.allclose(samples.policy.sum(axis=1), 1)
    assert not samples.policy[~samples.legal].any()
    assert (samples.policy.argmax(axis=1) == samples.move).mean() > 0.6
    assert (samples.policy.max(axis=1) < 0.9).mean() > 0.2


def test_without_search_it_beats_the_random_player():
    games = go9.selfplay(4, player="random", opponent=search(0), seed=3)
    assert (games.margins < -20).all()


@pytest.mark.slow
def test_every_kernel_plays_the_same_games():
    script = """
        import go9
        player = go9.Search(evaluate=go9.Network(), simulations=8)
        samples = go9.selfplay(2, player=player, seed=4).samples()
        print(samples.move.tolist(), samples.policy.tobytes().hex())
    """
    outputs = {output_of(script, env={"GO9_KERNEL": name}) for name in _core.available_kernels()}
    assert len(outputs) == 1


@pytest.mark.slow
def test_a_run_records_the_weights_and_refuses_others(tmp_path):
    pytest.importorskip("pyarrow")
    command = ["selfplay", "--player", "network@32", "--games", 3, "--seed", 5, "--out", tmp_path]
    assert run_go9(*command).returncode == 0
    recorded = json.loads((tmp_path / "_run.json").read_text())["player"]
    assert (recorded["simulations"], f"<go9.Network {recorded['weights']}>") == (32, repr(NETWORK))
    assert contents(go9.Games.load(tmp_path)) == contents(go9.selfplay(3, player=search(), seed=5))
    other = Search(evaluate=Network(STORED / "network-1.bin"), simulations=32)
    with pytest.raises(go9.GoError, match=r"player\.weights is"):
        go9.selfplay_to(tmp_path, 3, player=other)


def test_stored_weights_open_from_a_file_and_from_a_pickle():
    network = Network(STORED / "network-1.bin")
    pickled = pickle.loads((STORED / "network-1.pickle").read_bytes())
    assert repr(network) == repr(pickled) != repr(NETWORK)
    assert Search(evaluate=network, simulations=8).analyze(Game()).visits.sum() == 8


def test_a_search_pickles_with_its_weights():
    player = search()
    assert pickle.loads(pickle.dumps(player)).analyze(Game()).candidates == (
        player.analyze(Game()).candidates
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "damaged or cut short"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "damaged"),
        (lambda data: b"", "does not begin"),
        (lambda data: b"(;SZ[9])", "does not begin"),
    ],
)
def test_a_damaged_weights_file_is_named(tmp_path, damage, cause):
    path = tmp_path / "my weights.bin"
    path.write_bytes(damage(_core.Network.built_in_weights()))
    with pytest.raises(go9.GoError, match=rf"my weights\.bin.*{cause}"):
        Network(path)


def test_a_path_is_no_number():
    with pytest.raises(TypeError):
        Network(0)
