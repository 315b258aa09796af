"""`go9.match`."""

import math
import pickle

import numpy as np
import pytest
from helpers import BLACK, contents, played

import go9
from go9 import Game, GoError, Rules, Search

AS_IT_STANDS = Rules(remove_dead=False)


def resigner(game):
    return "resign"


def passer(game):
    return "pass"


def brief(game):
    """It never varies."""
    return game.legal_moves()[0] if len(game.moves) < 6 else "pass"


def score(result):
    return result.wins, result.losses, result.draws


def test_each_opening_is_played_with_both_colours():
    result = go9.match("random", resigner, 5, seed=1)
    assert (score(result), result.elo, result.seed) == ((5, 0, 0), math.inf, 1)
    assert result.interval == (pytest.approx(45.8, abs=0.1), math.inf)
    games = list(result.games)
    assert [game.result for game in games] == ["B+R", "W+R", "B+R", "W+R", "B+R"]
    names = [(game.info["PB"], game.info["PW"]) for game in games]
    assert names[:2] == [("random", f"{__name__}:resigner"), (f"{__name__}:resigner", "random")]
    openings = [game.moves[:4] for game in games]
    assert openings[0] == openings[1] != openings[2] == openings[3] != openings[4]


@pytest.mark.slow
def test_players_that_never_vary_play_different_games():
    games = go9.match(brief, lambda game: "pass", 200, rules=AS_IT_STANDS, seed=0).games
    assert len({game.moves for game in games}) >= 180


@pytest.mark.slow
def test_the_openings_are_fairer_than_random_ones():
    search, rng = Search(evaluate=go9.Network(), simulations=16, seed=0), np.random.default_rng(0)
    inner = np.arange(81).reshape(9, 9)[2:7, 2:7].ravel()
    chosen = [game.moves[:4] for game in go9.match(resigner, resigner, 80, seed=0).games[::2]]
    drawn = [rng.choice(inner, 4, replace=False) for _ in chosen]
    ours, theirs = (
        np.mean([abs(search.analyze(played(moves)).margin) for moves in openings])
        for openings in (chosen, drawn)
    )
    assert ours < theirs


def test_a_komi_that_no_opening_can_even_out():
    result = go9.match(passer, passer, 4, rules=Rules(komi=500, remove_dead=False))
    assert (score(result), result.elo) == ((2, 2, 0), 0)
    assert result.games[0].info["PB"] == result.games[1].info["PW"] != result.games[0].info["PW"]


def test_the_starts_are_taken_in_turn_and_stay_as_they_are():
    starts = [Game(rules=Rules(komi=0)), played("E5")]
    result = go9.match(passer, passer, 6, start=starts)
    assert [game.result for game in result.games] == ["0", "0", "B+73.5", "B+73.5", "0", "0"]
    assert (score(result), starts[0].info) == ((1, 1, 4), {})


def test_a_game_at_the_move_cap_is_counted_as_it_stands(monkeypatch):
    monkeypatch.setattr("go9._study.match.MAX_MOVES", 2)
    result = go9.match(brief, passer, 2, start=go9.Board())
    assert (score(result), result.games.truncated.all()) == ((2, 0, 0), True)


@pytest.mark.slow
def test_the_games_depend_on_the_seed_and_not_on_the_threads():
    search = Search(evaluate=go9.Network(), simulations=4)
    one, two, other = (
        go9.match(search, "random", 4, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 2), (2, 1)]
    )
    assert contents(one.games) == contents(two.games) != contents(other.games)
    assert score(one) == (4, 0, 0)


def test_a_network_gets_its_own_moves_of_both_colours_in_batches():
    sizes = []

    def evaluate(observation, lead, legal):
        sizes.append(len(lead))
        return np.tile(np.arange(82.0), (len(lead), 1)), np.zeros(len(lead))

    result = go9.match(Search(evaluate=evaluate, simulations=0), brief, 8, rules=AS_IT_STANDS)
    assert max(sizes) >= 4
    for number, game in enumerate(result.games):
        assert (game.moves[4] == go9.PASS) == (number % 2 == 0)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, RuntimeError])
def test_whatever_stops_a_match_has_the_games_so_far(failure):
    answers = ["resign"] * 3

    def tiring(game):
        if not answers:
            raise failure
        return answers.pop()

    with pytest.raises(failure) as caught:
        go9.match(tiring, "random", 10)
    assert (score(caught.value.result), len(caught.value.result.games)) == ((0, 3, 0), 3)


def test_an_illegal_move_names_its_player():
    with pytest.raises(go9.IllegalMoveError, match="White, the opponent,") as caught:
        go9.match(passer, lambda game: game.moves[0], 2)
    assert (len(caught.value.result.games), caught.value.result.elo) == (0, 0)


def test_a_result_can_be_pickled_and_its_games_saved(tmp_path):
    result = pickle.loads(pickle.dumps(go9.match("random", resigner, 2)))
    result.games.save(tmp_path / "match.sgf")
    first, _ = go9.read_sgf(tmp_path / "match.sgf")
    assert (score(result), first.info["PB"], first.winner) == ((2, 0, 0), "random", BLACK)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"games": 0}, GoError, "games"),
        ({"games": 2.0}, TypeError, "games"),
        ({"opponent": None}, TypeError, "opponent"),
        ({"player": "best"}, GoError, "player"),
        ({"start": []}, GoError, "start"),
        ({"rules": "area"}, TypeError, "rules"),
        ({"threads": 0}, GoError, "threads"),
    ],
)
def test_bad_arguments(arguments, error, cause):
    with pytest.raises(error, match=cause):
        go9.match(**{"player": "random", "opponent": "random", "games": 2} | arguments)


def test_a_repeated_game_counts_once_in_the_interval():
    strong, weak = (go9.Search(simulations=n) for n in (8, 0))
    first, second = (
        lambda game, one=one: one.analyze_many([game])[0].move for one in (strong, weak)
    )
    result = go9.match(first, second, 8, start=go9.Game(), threads=1)
    pair = go9.match(first, second, 2, start=go9.Game(), threads=1)
    assert (len(result.games), result.distinct, result.truncated) == (8, 2, 0)
    assert result.interval == pair.interval
