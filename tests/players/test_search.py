import copy
import pickle
import signal
import threading

import numpy as np
import pytest

import go9
from go9 import PASS, Board, Color, Game, Rules, Search, parse_move
from go9._players.kinds import as_player


def move_or_resign(search, game, seconds=None):
    choice = as_player(search).choose(game, seconds, concedes=True)
    return None if choice.resigns else choice.move


BLACK, WHITE = Color.BLACK, Color.WHITE


def position(text, color=BLACK, passed=False, **rules):
    """The game in which `color` moves. It is drawn for Black, and recoloured for White."""
    stones = Board.from_diagram(text).to_numpy() * int(color)
    rules["komi"] = rules.get("komi", 6.5) * int(color)
    game = Game(rules=Rules(**rules), start=Board(stones, to_play=-color if passed else color))
    if passed:
        game.play(PASS)
    return game


def finish(game, seed=0, simulations=600):
    """Plays on against an opponent who only passes, and returns the search's stones."""
    search, stones = Search(simulations=simulations, seed=seed), []
    while not game.is_over:
        game.play(search(game))
        stones += [game.moves[-1]] * (game.moves[-1] != PASS)
        if not game.is_over:
            game.play(PASS)
    return stones


both_colors = pytest.mark.parametrize("color", [BLACK, WHITE])
first_and_second_pass = pytest.mark.parametrize("passed", [False, True])


@both_colors
@first_and_second_pass
@pytest.mark.parametrize("komi", [6.5, 8.5, 9.5, 30.5, -20.5])
def test_it_passes_when_nothing_gains_whether_ahead_or_behind(color, passed, komi):
    settled = """
        . . . X X O O . .
        . X . . X O . O .
        . . . X X O O . .
        . . . . X O . . .
        . X . X X O . O .
        . . . . X O . . .
        . . . X X O O . .
        . X . . X O . O .
        . . . X X O O . .
    """
    for seed in range(3):
        assert (
            Search(simulations=1000, seed=seed)(position(settled, color, passed, komi=komi)) == PASS
        )


@both_colors
@first_and_second_pass
@pytest.mark.parametrize("komi", [0.5, -40.5, 40.5])
def test_it_closes_its_border_before_it_passes(color, passed, komi):
    gap = """
        . . . X X O O . .
        . X . . X O . O .
        . . . X X O O . .
        . . . X X O . . .
        . X . X X O . O .
        . . . X X O . . .
        . . . X X O O . .
        . X . X X O . O .
        . . . . . O O . .
    """
    game = position(gap, color, passed, komi=komi)
    assert 1 <= len(finish(game)) <= 2
    assert len(game.score().territory(color)) >= 24


DEAD_STONES = """
    . . . X X O O . .
    . X . . X O . O .
    . . . X X O O . .
    X X X . X O . . .
    O O X X X O . O .
    . . X . X O . . .
    X X . X X O O . .
    . X . . X O . O .
    . . . X X O O . .
"""


@both_colors
@first_and_second_pass
def test_it_leaves_dead_stones_alone(color, passed):
    assert finish(position(DEAD_STONES, color, passed)) == []


@both_colors
@pytest.mark.parametrize("scoring", ["territory", "area"])
def test_it_captures_dead_stones_that_the_rules_would_not_remove(color, scoring):
    game = position(DEAD_STONES, color, remove_dead=False, scoring=scoring, komi=-20.5)
    stones = finish(game)
    assert game.board.prisoners(color) == 2
    assert {parse_move("A4"), parse_move("B4")} <= {*stones}


@both_colors
def test_it_plays_the_vital_point(color):
    three = """
        O . . . O X . . .
        O O O O O X . X .
        X X X X X X . . .
        . . . . X X X X X
        X X X X X O O O O
        O O O O O O . . .
        . . . . . . . O .
        . O . O . O . . .
        . . . . . . . . .
    """
    assert Search(simulations=1000, seed=0)(position(three, color)) == parse_move("C9")


def test_it_takes_a_win_that_the_opponents_pass_offers():
    game = Game()
    for move in ("C3", "A9", "G7", "J1", "pass"):
        game.play(move)
    found = Search(simulations=300, seed=0).analyze(game)
    assert (found.move, found.win_rate, found.margin) == (PASS, 1, -6.5)


def test_it_never_passes_into_a_loss_on_an_open_board():
    game = Game()
    for move in ("C3", "G7", "E5", "pass"):
        game.play(move)
    assert Search(simulations=50, seed=0)(game) != PASS


def test_it_plays_no_stone_that_repeats_a_position():
    game = Game()
    for move in ["D5", "G5", "E6", "F6", "E4", "F4", "pass", "E5", "F5", "pass", "pass"]:
        game.play(move)
    game.resume()
    assert game.is_legal("E5")
    assert Search(simulations=2000, seed=0).analyze(game).visits[parse_move("E5")] == 0
    fresh = Game(start=game.board)
    assert Search(simulations=2000, seed=0).analyze(fresh).visits[parse_move("E5")] > 0


@both_colors
@pytest.mark.parametrize("threads", [1, 3])
def test_the_analysis(color, threads):
    game = position(DEAD_STONES.replace(". . . X X O O . .", ". . . . . . O . .", 1), color)
    before = game.board
    found = Search(simulations=1000, seed=1, threads=threads).analyze(game)
    assert game.board == before
    assert (found.visits.dtype, found.visits.shape, found.visits.sum()) == (np.int32, (82,), 1000)
    assert (found.policy.dtype, found.policy.sum()) == (np.float32, pytest.approx(1))
    assert not found.visits[~game.legal_mask()].any()
    assert found.ownership.shape == (9, 9)
    assert found.ownership[4, 0] * color > 0.9
    assert found.ownership[4, 8] * color < -0.9
    assert (found.win_rate > 0.5) == (found.margin * color > 0)
    assert found.line[0] == found.move
    for move in found.line:
        game.play(move)


def test_a_seed_repeats_the_search_and_a_copy_keeps_it():
    search = Search(simulations=300)
    visits = search.analyze(Game()).visits.tolist()
    others = [search, Search(simulations=300, seed=search.seed), copy.deepcopy(search)]
    for other in [*others, pickle.loads(pickle.dumps(search))]:
        assert other.analyze(Game()).visits.tolist() == visits
    assert Search(simulations=300, seed=search.seed + 1).analyze(Game()).visits.tolist() != visits


def test_it_keeps_its_tree_between_moves():
    game, search = Game(), Search(simulations=2000, seed=0)
    for move in search.analyze(game).line[:2]:
        game.play(move)
    assert search.analyze(game).visits.sum() > 2000
    other_rules = Game(rules=Rules(komi=0.5), start=game.board)
    other_rules.play(search.analyze(game).move)
    assert search.analyze(other_rules).visits.sum() == 2000


def test_the_first_budget_stops_it():
    assert Search(simulations=40, seconds=1000).analyze(Game()).visits.sum() == 40
    assert 0 < Search(simulations=10**8, seconds=1e-9).analyze(Game()).visits.sum() < 100
    assert Game().is_legal(Search(simulations=1, threads=4)(Game()))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("in_selfplay", [False, True])
def test_a_signal_stops_it(threads, in_selfplay):
    search, before = Search(seconds=1000, threads=threads), threading.active_count()
    old = signal.signal(signal.SIGALRM, signal.default_int_handler)
    work = {
        False: lambda: search(Game()),
        True: lambda: go9.selfplay(9, player=search, threads=threads),
    }
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012 - the signal may come at once
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            work[in_selfplay]()
    finally:
        signal.signal(signal.SIGALRM, old)
    assert threading.active_count() == before
    assert move_or_resign(search, Game(), 0.01) in range(81)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"temperature": -1}, go9.GoError),
        ({"temperature": float("nan")}, go9.GoError),
        ({"name": 3}, TypeError),
        ({"simulations": -1}, go9.GoError),
        ({"simulations": 10**30}, go9.GoError),
        ({"simulations": 1.5}, TypeError),
        ({"seconds": 0}, go9.GoError),
        ({"seconds": float("nan")}, go9.GoError),
        ({"seconds": 10**400}, go9.GoError),
        ({"seconds": "1"}, TypeError),
        ({"threads": 0}, go9.GoError),
        ({"seed": -1}, go9.GoError),
        ({"explore": 1}, TypeError),
    ],
)
def test_bad_settings(options, error):
    with pytest.raises(error, match=next(iter(options))):
        Search(**options)


def test_it_needs_a_game_that_goes_on():
    game = Game()
    game.resign()
    with pytest.raises(go9.GameOverError):
        Search()(game)
    with pytest.raises(TypeError, match="Game"):
        Search()(Board())


@pytest.mark.parametrize("simulations", [4, pytest.param(40, marks=pytest.mark.slow)])
def test_selfplay_is_varied_and_repeatable(simulations):
    options = {"player": Search(simulations=simulations), "seed": 5}
    games = go9.selfplay(6, threads=3, **options)
    assert len({game.moves[:8] for game in games}) == 6
    assert not games.truncated.any()
    assert games.margins.tolist() == [game.score().margin for game in games]
    later = go9.selfplay(2, first=4, threads=1, **options)
    assert [game.moves for game in later] == [game.moves for game in games[4:]]


@pytest.mark.parametrize("games", [1, pytest.param(4, marks=pytest.mark.slow)])
def test_it_beats_the_random_player_with_either_colour(games):
    search = Search(simulations=60)
    assert (go9.selfplay(games, player=search, opponent="random", seed=1).margins > 0).all()
    assert (go9.selfplay(games, player="random", opponent=search, seed=1).margins < 0).all()


def test_its_pickle_names_only_public_classes():
    assert b"go9._" not in pickle.dumps(Search(seed=1), 0)


@pytest.mark.slow
def test_as_an_environments_opponent_it_varies_by_episode_and_survives_a_copy():
    gymnasium = pytest.importorskip("gymnasium")
    pytest.importorskip("go9.envs")
    env = gymnasium.make("go9/Go9-v0", opponent=Search(simulations=200, explore=True), color=WHITE)
    assert len({env.reset(seed=seed)[0].tobytes() for seed in range(8)}) > 1
    for _ in range(6):
        action, twin = Search(simulations=100, seed=0)(env.game), copy.deepcopy(env)
        assert (env.step(action)[0] == twin.step(action)[0]).all()


@pytest.mark.slow
@both_colors
@pytest.mark.parametrize("points", ["C3 G7 C7 G3 E5", "C3 G7 C7 G3 E5 C5 G5 E3 E7"])
def test_it_tries_to_live_against_a_high_handicap(color, points):
    stones = np.zeros(81, np.int8)
    stones[[parse_move(name) for name in points.split()]] = -color
    for seed in range(3):
        game = Game(start=Board(stones.reshape(9, 9), to_play=color))
        assert Search(simulations=2000, seed=seed)(game) != PASS


class Counting(Search):
    calls = 0


def test_a_copy_of_a_subclass_keeps_its_attributes():
    search = Counting(seed=3)
    search.calls = 7
    for twin in (copy.deepcopy(search), pickle.loads(pickle.dumps(search))):
        assert (type(twin), twin.seed, twin.calls) == (Counting, 3, 7)
