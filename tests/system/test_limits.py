"""The limits on the library's calls: each names itself, and memory is refused before it is used."""

import psutil
import pytest

import go9
from go9 import Batch, Board, Color, Game, Games, GoError, Search
from go9._system import memory


def passes(count):
    game = Game()
    for _ in range(count):
        game.play(go9.PASS, color=Color.BLACK)
    return game


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda: Batch(2**20 + 1), "1,048,576"),
        (lambda: go9.selfplay(1, start=[Board()] * 1_000_001), "1,000,000"),
        pytest.param(
            lambda: go9.selfplay(1, start=passes(100_001)), "100,000", marks=pytest.mark.slow
        ),
        (lambda: Search(simulations=10**8 + 1), "100,000,000"),
        (lambda: Search(seconds=86_401), "86,400"),
        (lambda: Search(batch_size=65_537), "65,536"),
        (lambda: Search(threads=1025), "1,024"),
    ],
)
def test_a_refusal_names_its_limit(call, limit):
    with pytest.raises(GoError, match=limit):
        call()


@pytest.mark.slow
def test_the_longest_game_is_whole_after_a_refusal():
    game = passes(1_000_000)
    with pytest.raises(GoError, match="1,000,000 moves"):
        game.play("E5")
    game.undo()
    assert game.play("E5") == ()


@pytest.mark.parametrize(
    "call",
    [
        lambda _: go9.selfplay(10**8),
        lambda _: go9.selfplay(10**6, player=Search()),
        lambda _: go9.selfplay(256, player=Search(evaluate=print, simulations=10**6)),
        lambda games: Games([games] * 10).samples(),
        lambda games: Games([games] * 10_000).ownership(),
    ],
)
def test_work_that_cannot_fit_in_memory_is_refused(call, random_games, monkeypatch):
    monkeypatch.setattr(memory, "left", lambda: 2**28)
    with pytest.raises(GoError, match="268 MB of memory left"):
        call(random_games)


def test_the_memory_left_is_no_more_than_the_machine_has():
    assert 10**6 < memory.left() < psutil.virtual_memory().total
