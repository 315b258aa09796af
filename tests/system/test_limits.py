"""The limits on the library's calls: each names itself, and memory is refused before it is used."""

import sys

import pytest
from helpers import output_of

import go9
from go9 import Batch, Board, Color, Game, GoError, Search


def passes(count):
    game = Game()
    for _ in range(count):
        game.play(go9.PASS, color=Color.BLACK)
    return game


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda: Batch(2**20 + 1), "1,048,576"),
        (lambda: Batch(100_000, history=64), "512 MiB"),
        (lambda: go9.selfplay(1, start=[Board()] * 1_000_001), "1,000,000"),
        (lambda: go9.selfplay(1, start=passes(100_001)), "100,000"),
        (lambda: Search(simulations=10**8 + 1), "100,000,000"),
        (lambda: Search(seconds=86_401), "86,400"),
        (lambda: Search(batch_size=65_537), "65,536"),
        (lambda: Search(threads=1025), "1,024"),
    ],
)
def test_a_refusal_names_its_limit(call, limit):
    with pytest.raises(GoError, match=limit):
        call()


def test_the_longest_game_is_whole_after_a_refusal():
    game = passes(1_000_000)
    with pytest.raises(GoError, match="1,000,000 moves"):
        game.play("E5")
    game.undo()
    assert game.play("E5") == ()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on the address space")
def test_work_that_outgrows_a_memory_cap_is_refused_and_the_process_goes_on():
    script = """
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
        from go9 import *
        games = selfplay(50_000, threads=1024)
        for call in [
            lambda: selfplay(10**8),
            lambda: selfplay(10**6, player=Search()),
            lambda: selfplay(256, player=Search(evaluate=print, simulations=10**6)),
            lambda: Games([Game()] * 10**7),
            lambda: games.samples(),
            lambda: Games([games] * 1000).ownership(),
        ]:
            try:
                call()
            except GoError as error:
                print("memory left" in str(error))
        print(len(selfplay(100)))
    """
    lines = output_of(script, env={"OPENBLAS_NUM_THREADS": "1"}).split()
    assert lines == ["True"] * 6 + ["100"]
