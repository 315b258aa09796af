"""Whatever holds state pickles, and the pickles in stored/ open in every release."""

import copy
import pickle
import pickletools
from pathlib import Path

import pytest
from helpers import BLACK, KO, WHITE, contents, diagram, output_of, played, points, snapshot

import go9
from go9 import Board, Game, Games, Rules
from go9._record import Outcome

STORED = Path(__file__).parent / "stored"
RULES = Rules(komi=-2.25, scoring="area", remove_dead=False, seki_territory=False)


def eventful_game():
    """A start, a move out of turn, play after two passes, a verdict that no judge gives, info."""
    game = played("A1 pass pass", start=played(KO).board, rules=Rules(komi=0.5))
    game.resume()
    game.play("J9", color=WHITE)
    game.play("pass")
    game.play("pass")
    game.settle(dead=["G5"])
    game.info.update(PB="黒", DT="2000-01-01")
    return game


def resigned_game():
    game = played("E5 pass")
    game.resign()
    return game


def resumed_game():
    game = played("E5 pass pass")
    game.resume()
    return game


def some_games():
    starts = [played(KO, rules=RULES), Game()]
    return Games([go9.selfplay(3, start=starts, first=1, seed=1), eventful_game(), resigned_game()])


def stored(name, version=1):
    return pickle.loads((STORED / f"{name}-{version}.pickle").read_bytes())


def reloaded(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_protocol(protocol):
    for value in [played(KO).board, RULES, eventful_game().score()]:
        assert reloaded(value, protocol) == value
    assert reloaded(WHITE, protocol) is WHITE
    assert snapshot(reloaded(eventful_game(), protocol)) == snapshot(eventful_game())
    assert contents(reloaded(some_games(), protocol)) == contents(some_games())


@pytest.mark.parametrize(
    "game", [played(KO), played("E5 pass"), resumed_game(), resigned_game(), eventful_game()]
)
def test_a_game_goes_on_as_the_original_would(game):
    def future(game):
        if game.is_over:
            game.resume()
        game.play("pass")
        yield snapshot(game)
        while game.moves:
            game.undo()
            yield snapshot(game)

    assert snapshot(reloaded(game)) == snapshot(game)
    assert list(future(reloaded(game))) == list(future(game.copy()))


def test_a_board_that_has_played_past_the_limit_on_prisoners_still_pickles():
    board = diagram("OX", prisoners=(1_000_000, 0))
    board.play("A8")
    assert reloaded(board) == board


@pytest.mark.slow
def test_a_game_too_long_for_sgf_pickles():
    game = Game()
    for _ in range(100_001):
        game.play("pass", color=BLACK)
    assert reloaded(game).turns == game.turns


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, reloaded])
def test_games_and_their_seed_are_copied(duplicate, random_games):
    games = duplicate(random_games[10:30])
    assert (contents(games), games.seed) == (contents(random_games[10:30]), random_games.seed)
    assert len(duplicate(random_games[:0])) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: played(KO).play("E5"),
        lambda: played("pass pass").play("E5"),
        lambda: go9.parse_move("K5"),
        lambda: Rules(komi=0.1),
    ],
)
def test_errors_pickle(call):
    with pytest.raises(go9.GoError) as caught:
        call()
    error, other = caught.value, reloaded(caught.value)
    assert (type(other), str(other), vars(other)) == (type(error), str(error), vars(error))


def test_pickles_name_only_public_classes():
    errors = [go9.GoError(), go9.GameOverError(), go9.IllegalMoveError("", 0, "ko")]
    data = pickle.dumps(
        [some_games(), RULES, eventful_game().score(), go9.NotationError(), errors], 3
    )
    names = {name for code, name, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    ours = {name for name in names if not name.startswith("builtins ")}
    assert {"go9 Board", "go9 Rules", "go9 Game", "go9 Games", "go9 Score"} <= ours
    assert ours <= {f"go9 {name}" for name in go9.__all__}


@pytest.mark.parametrize("value", [Board(), Rules(), Game(), Games([Game()])], ids=type)
def test_a_pickle_from_a_later_release_is_refused_and_changes_nothing(value):
    before = pickle.dumps(value)
    version, *fields = value.__reduce_ex__(2)[2]
    for state in [(version + 1, *fields), None]:
        with pytest.raises(go9.GoError, match="later go9"):
            value.__setstate__(state)
    assert pickle.dumps(value) == before


def test_a_stored_board():
    assert stored("board") == played(KO).board


def test_stored_rules():
    assert stored("rules") == RULES


def test_a_stored_game_keeps_its_verdict():
    game = stored("game")
    assert snapshot(game) == snapshot(eventful_game())
    assert (game.result, game.score().dead) == ("B+2.5", points("G5"))


def test_stored_games():
    games = stored("games")
    assert games.lengths.tolist() == [107, 97, 95, 6, 2]
    assert (
        games.margins.tolist()
        == [game.score().margin for game in games]
        == [28.5, -16.75, -0.5, 2.5, 73.5]
    )
    assert games.ownership().sum(axis=(1, 2)).tolist() == [39, -19, 7, 1, 81]
    assert [game.rules for game in games[:3]] == [Rules(), RULES, Rules()]
    assert games[1].moves[:9] == played(KO).moves
    assert snapshot(games[3]) == snapshot(eventful_game())
    assert games[4].result == "W+R"


@pytest.mark.slow
def test_a_fresh_process_opens_pickles_without_importing_go9_first():
    script = """
        import pickle
        with open("games-1.pickle", "rb") as file:
            print(len(pickle.load(file)))
    """
    assert output_of(script, cwd=STORED) == "5"


def test_endings_keep_the_order_that_pickles_hold():
    stored_order = (None, "count", "B+R", "W+R", "B+F", "W+F", "B+T", "W+T")
    assert go9._record.OUTCOMES[: len(stored_order)] == tuple(map(Outcome.parse, stored_order))


def test_a_stored_score():
    assert stored("score") == played("E5 C3", rules=Rules(komi=0.5)).score()


def test_a_stored_search():
    search = stored("search")
    twin = go9.Search(simulations=300, seconds=60, seed=11, threads=2, explore=True)
    assert search.analyze(Game()).visits.tolist() == twin.analyze(Game()).visits.tolist()


def test_a_stored_search_keeps_its_effort_and_its_name():
    search = stored("search", 2)
    twin = go9.Search(simulations=30, effort=12, seed=11, leaves=2, temperature=0.5)
    assert (search._options, search.name) == (twin._options, "Kō")


def test_a_stored_batch_goes_on():
    batch = stored("batch")
    assert [len(batch.game(slot).moves) for slot in range(3)] == [4, 2, 4]
    assert {slot: game.result for slot, game in batch.finished().items()} == {1: "W+0.5"}
    assert batch.random_moves().tolist() == [41, 47, 42]
    assert batch.step(["B1", "B1", "B1"]).observation.shape == (3, 7, 9, 9)
