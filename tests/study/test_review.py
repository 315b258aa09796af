"""`go9.review`. No test depends on more than that the network knows a hopeless move."""

import pickle
from itertools import pairwise

import pytest
from helpers import BLACK, WHITE, played

import go9
from go9 import Search
from go9._draw.graph import draw_lead


def quick(**options):
    return Search(evaluate=go9.Network(), simulations=24, seed=1, **options)


def test_each_side_is_blamed_for_its_own_blunder():
    game = played("E5 A1 J9")
    found = go9.review(game, search=quick())
    assert [(one.number, one.color, one.move) for one in found] == [
        (1, BLACK, 40),
        (2, WHITE, 72),
        (3, BLACK, 8),
    ]
    assert found[1].loss > 3 < found[2].loss
    assert found[1].margin > found[2].margin
    assert found[1].win_rate < 0.5
    assert all(one.line[0] == one.best and one.loss >= 0 for one in found)
    assert pickle.loads(pickle.dumps(found)) == found


def test_it_never_blames_its_own_first_choice():
    game = played("A1 C3 J9 pass")
    for position, one in zip(game.positions(), go9.review(game, search=quick()), strict=True):
        position.play(one.best)
        again = go9.review(position, search=quick())[-1]
        assert (again.best, again.loss) == (one.best, 0)


def test_a_review_does_not_depend_on_threads_or_on_exploring():
    game = played("E5 A1 C3 G7")
    assert go9.review(game, search=quick(threads=3, explore=True)) == go9.review(
        game, search=quick()
    )


@pytest.mark.parametrize(
    "search", [quick(), Search(simulations=20, seed=1, temperature=1)], ids=["plain", "varied"]
)
def test_any_legal_game_is_reviewed(search):
    game = played("B9 pass A8 pass A9 pass pass")
    game.resume()
    game.play("E5", color=BLACK)
    game.resign()
    assert [(one.color, one.move) for one in go9.review(game, search=search)] == list(game.turns)
    assert game.result == "B+R"


def test_a_game_without_moves():
    assert go9.review(go9.Game()) == []


def test_bad_arguments():
    with pytest.raises(TypeError, match="game must be a Game"):
        go9.review(go9.Board())
    with pytest.raises(TypeError, match="search must be a Search"):
        go9.review(go9.Game(), search=go9.Network())


def test_the_graph_of_the_lead():
    assert draw_lead([0, 1, 2, 4, -1, -3, 0, 0, 0, 2], width=40, rows=2, fancy=False, cursor=1) == (
        "   B+4    #\n   B+2  .##     #\n     0 -*--------\n   W+2     '#\n   W+4      '\n"
        "  move         10"
    )


@pytest.mark.parametrize("moves", [0, 1, 31, 32, 400])
def test_the_graph_fits_its_width(moves):
    graph = draw_lead([-1000.0] * moves, width=38, rows=4, fancy=True)
    assert max(map(len, graph.splitlines())) <= 38


def test_a_move_is_blamed_only_as_far_as_its_own_search_agrees():
    game = played("E5 A1")
    blunder, reply = go9.review(game, search=quick())[1], quick().analyze(game)
    assert blunder.loss > 3
    assert blunder.margin <= reply.margin


def test_no_loss_is_more_than_the_fall_of_the_margin():
    found = go9.review(played("E5 C3 C4 D3 G3 E7 J9 A1"), search=quick())
    for previous, one in pairwise(found):
        assert one.loss <= max(0, (previous.margin - one.margin) * one.color)


def test_the_graph_shows_a_swing_that_returns_at_once():
    assert draw_lead([30, -30] * 2, width=9, rows=1, fancy=False).startswith(
        "  B+30 #\n     0 --\n  W+30  #\n"
    )


def test_a_handicap_is_no_mistake():
    record = "(;SZ[9]HA[3]KM[0.5]RU[Chinese];B[cc];W[];B[gg];W[];B[gc];W[ai];B[ia])"
    found = go9.review(go9.Game.from_sgf(record), search=quick())
    assert [(one.loss, one.best) for one in found[:5]] == [(0, one.move) for one in found[:5]]
    assert found[5].best != found[5].move
