"""Self-play by a search: full batches, streaming, and the savings for training."""

import json
import pickle
import threading
from itertools import islice

import numpy as np
import pytest
from helpers import contents, diagram

import go9
from go9 import Color, Game, Rules, Search

AREA = Rules(komi=0.5, scoring="area", remove_dead=False)


def evaluate(observation, lead, legal):
    """Whole numbers and their halves, so that a row's answer does not depend on the others."""
    stones = (observation[:, 0].astype(int) - observation[:, 1]).reshape(-1, 81)
    logits = (stones @ (np.arange(81 * 82).reshape(81, 82) ** 2 % 7 - 3)) % 9 / 4 + np.arange(
        82
    ) / 1024
    logits[:, go9.PASS] = np.count_nonzero(stones, axis=1) / 2 - 3
    margin = stones[:, :18].sum(axis=1)
    return logits, np.clip(margin / 4, -1, 1), margin


class Spy:
    def __init__(self):
        self.rows, self.threads = [], set()

    def __call__(self, observation, lead, legal):
        self.rows.append(len(lead))
        self.threads.add(threading.get_ident())
        return evaluate(observation, lead, legal)


class MoveByMove(Search):
    """A subclass is asked for each move from Python."""

    def choose(self, game):
        return super().choose(game)


def everything(games):
    samples = games.samples()
    targets = (samples.policy, samples.value, samples.searched, games.numbers)
    return contents(games), [game.result for game in games], [x.tobytes() for x in targets]


def play(games, player, call=go9.selfplay, **options):
    return call(games, **{"player": player, "rules": AREA, "seed": 1, "max_moves": 20} | options)


SAVINGS = {"resign": 0.3, "fast_simulations": 2, "fast_share": 0.5, "random_openings": 0.5}
KINDS = {"built-in": None, "callable": evaluate}


@pytest.mark.parametrize("leaves", [1, 3])
def test_games_depend_neither_on_threads_nor_on_the_batch(leaves):
    def games(threads, batch_size):
        options = {"simulations": 8, "history": 2, "leaves": leaves, "batch_size": batch_size}
        player = Search(evaluate=evaluate, **options, **SAVINGS)
        return everything(play(20, player, threads=threads, max_moves=12))

    assert games(1, 256) == games(2, 6) == games(3, 3) == games(2, 15)


def test_several_threads_share_the_trees_of_a_large_batch():
    player = Search(evaluate=evaluate, simulations=2, batch_size=200)
    one, four = (play(450, player, threads=threads, max_moves=2) for threads in (1, 4))
    assert np.array_equal(one.samples().policy, four.samples().policy)


@pytest.mark.parametrize("kind", ["built-in", "callable"])
def test_the_cores_loop_plays_the_games_of_single_moves(kind):
    options = {"evaluate": KINDS[kind], "simulations": 6, "leaves": 2, **SAVINGS}
    games = play(4, Search(**options), first=8, max_moves=14)
    assert everything(games) == everything(play(4, MoveByMove(**options), first=8, max_moves=14))


@pytest.mark.parametrize("threads", [1, 2])
def test_calls_are_full_until_the_last_game_starts_and_come_from_the_calling_thread(threads):
    spy = Spy()
    games = play(40, Search(evaluate=spy, simulations=2, batch_size=4, resign=0.3), threads=threads)
    assert len(set(games.lengths)) > 3
    assert spy.threads == {threading.get_ident()}
    last_games = 2 * 3 * games.lengths.max() + 6
    assert set(spy.rows[:-last_games]) == {4} == {max(spy.rows)}


@pytest.mark.slow
def test_a_run_keeps_its_batch_full_from_shard_to_shard(tmp_path):
    pytest.importorskip("pyarrow")
    spies = Spy(), Spy()
    here, there = (Search(evaluate=spy, simulations=2, batch_size=4, **SAVINGS) for spy in spies)
    games = play(20, here, threads=2)
    options = {"rules": AREA, "seed": 1, "max_moves": 20, "threads": 2}
    go9.selfplay_to(tmp_path, 20, player=there, shard_size=3, **options)
    # A run first asks for the answers by which it knows the network.
    assert [1] * 4 + spies[0].rows == spies[1].rows
    assert everything(go9.Games.load(tmp_path)) == everything(games)
    recorded = json.loads((tmp_path / "_run.json").read_text())["player"]
    assert {name: recorded[name] for name in SAVINGS} == SAVINGS


def test_an_error_of_the_network_stops_the_other_thread():
    spy = Spy()

    def failing(*arrays):
        return spy(*arrays) if len(spy.rows) < 9 else 1 / 0

    with pytest.raises(ZeroDivisionError):
        play(9, Search(evaluate=failing, batch_size=2), threads=2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_fast_search_leaves_a_value_but_no_policy(kind):
    player = Search(evaluate=KINDS[kind], simulations=8, fast_simulations=2)
    samples = play(4, player).samples()
    assert 0.1 < samples.searched.mean() < 0.45
    assert (np.abs(samples.value) <= 1).all()
    fast = samples[~samples.searched]
    assert (fast.policy == np.eye(82)[fast.move]).all()


def test_fast_searches_save_evaluations_in_self_play_alone():
    def rows(call, **options):
        spy = Spy()
        call(Search(evaluate=spy, simulations=8, **options))
        return sum(spy.rows)

    fast = {"fast_simulations": 1, "fast_share": 1}
    assert rows(lambda player: play(5, player, max_moves=1), **fast) == 5 * 2
    assert rows(lambda player: player(Game()), **fast) == 9


@pytest.mark.parametrize("kind", KINDS)
def test_the_value_is_the_searchs_own_for_the_mover(kind):
    player = Search(evaluate=KINDS[kind], simulations=20)
    options = {"start": diagram("XXXXXXXX", Color.WHITE), "rules": Rules(komi=-60.5)}
    white, black = play(1, player, max_moves=2, **options).samples().value
    assert white < -0.5 < 0.5 < black


def test_moves_without_a_search_have_no_value():
    games = play(1, Search(simulations=5), opponent="random", max_moves=4)
    assert np.isnan(games.samples().value).tolist() == [False, True] * 2


@pytest.mark.parametrize("opponent", [None, "random"])
@pytest.mark.parametrize("kind", KINDS)
def test_it_resigns_but_plays_every_tenth_game_out(kind, opponent):
    player = Search(evaluate=KINDS[kind], simulations=4, resign=0.3)
    start = diagram("OOOOOOOO")
    options = {"start": start, "rules": Rules(komi=60.5), "first": 9, "max_moves": 2}
    games = play(3, player, opponent=opponent, **options)
    assert [game.result for game in games] == ["W+R", None, "W+R"]
    assert games.truncated.tolist() == [False, True, False]
    assert player(Game(rules=Rules(komi=60.5), start=start)) in range(82)


@pytest.mark.parametrize("kind", KINDS)
def test_random_openings_set_the_share_of_moves_that_are_any_point(kind):
    def first_moves(share):
        player = Search(evaluate=KINDS[kind], simulations=1, explore=False, random_openings=share)
        return {game.moves[1] for game in play(60, player, max_moves=1, start=start)}

    start = Game()
    start.play("C3")
    assert len(first_moves(0)) < 15 < 30 < len(first_moves(1))


@pytest.mark.parametrize("opponent", [None, "random"])
@pytest.mark.parametrize("kind", ["random", *KINDS])
def test_a_stream_holds_the_games_of_one_call(kind, opponent):
    player = kind if kind == "random" else Search(evaluate=KINDS[kind], simulations=2, batch_size=2)
    options = {"opponent": opponent, "first": 5, "max_moves": 8, "threads": 2}
    parts = list(play(6, player, go9.selfplay_iter, **options))
    assert {part.seed for part in parts} == {1}
    assert everything(go9.Games(parts)) == everything(play(6, player, **options))


@pytest.mark.parametrize("kind", ["random", *KINDS])
def test_a_stream_plays_only_what_is_taken_from_it(kind):
    player = kind if kind == "random" else Search(evaluate=KINDS[kind], simulations=2, batch_size=2)
    stream = play(10**15, player, go9.selfplay_iter, max_moves=3, threads=2)
    games = go9.Games(islice(stream, 2))
    assert games.numbers.tolist() == list(range(len(games))) != []


def test_a_stream_checks_its_options_at_once():
    with pytest.raises(go9.GoError, match="player"):
        go9.selfplay_iter(1, player="nobody")


@pytest.mark.parametrize("kind", KINDS)
def test_two_searches_play_varied_games(kind):
    player, opponent = (Search(evaluate=KINDS[kind], simulations=2) for _ in range(2))
    assert len({game.moves for game in play(8, player, opponent=opponent, max_moves=6)}) >= 6


@pytest.mark.parametrize(
    "call",
    [
        lambda search: go9.selfplay(100, player=search),
        lambda search: go9.selfplay(3, player=search, opponent="random"),
        lambda search: list(go9.selfplay_iter(3, player=search)),
        lambda search: search.analyze_many([go9.Game()] * 3),
        lambda search: go9.match(search, "random", 2),
        lambda search: go9.review(go9.selfplay(1, max_moves=3)[0], search=search),
    ],
)
def test_a_network_that_raises_stop_iteration_ends_no_loop_in_silence(call):
    with pytest.raises(RuntimeError, match="evaluate raised StopIteration"):
        call(Search(evaluate=lambda *_: next(iter([])), simulations=2))


def test_a_pickle_keeps_the_options():
    player = Search(evaluate=evaluate, simulations=4, leaves=2, **SAVINGS)
    assert everything(play(3, pickle.loads(pickle.dumps(player)))) == everything(play(3, player))


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"leaves": 0}, go9.GoError),
        ({"resign": 1.5}, go9.GoError),
        ({"resign": True}, TypeError),
        ({"fast_simulations": -1}, go9.GoError),
        ({"fast_simulations": 11}, go9.GoError),
        ({"fast_share": float("nan")}, go9.GoError),
        ({"random_openings": "0.5"}, TypeError),
    ],
)
def test_a_bad_option_is_named(options, error):
    with pytest.raises(error, match=next(iter(options))):
        Search(simulations=10, **options)


def test_the_searching_players_are_named():
    mine, plain = go9.Search(simulations=1, name="mine"), go9.Search(simulations=2)
    start = go9.Game()
    start.info.update(PB="earlier", EV="a test")

    def info(**players):
        return go9.selfplay(1, start=start, max_moves=2, **players)[0].info

    assert info(player=mine) == {"PB": "mine", "PW": "mine", "EV": "a test"}
    assert info(player=plain, opponent=mine)["PB"] == "go9.Search: 2 simulations"
    assert info(opponent=mine) == {"PB": "earlier", "PW": "mine", "EV": "a test"}
    assert info() == start.info == {"PB": "earlier", "EV": "a test"}
