"""The judge on random enclosed fights, of which the solver is told the walls."""

import importlib
import itertools
from pathlib import Path

import pytest

from go9 import Game

# Neither training nor benches/shapes.py draws from it.
SEED = 4000


@pytest.mark.slow
def test_it_gives_the_solved_verdict_on_fights_of_every_kind(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    fights, sets = (importlib.import_module(f"training.judge.{m}") for m in ("fights", "sets"))
    solved = [
        fight
        for kind in fights.KINDS
        for fight in itertools.islice(fights.cases(kind, SEED, 10**5), 20)
    ]
    wrong = [
        str(fight.board)
        for fight in solved
        if Game(start=fight.board).score().dead != set(sets.points(fight.dead))
    ]
    assert len(wrong) <= len(solved) // 100, "\n".join(wrong)
    assert 0.4 < sum(bool(fight.dead) for fight in solved) / len(solved) < 0.8
