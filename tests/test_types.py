"""The types that a user's program sees."""

import textwrap
from pathlib import Path

import pytest
from helpers import run_python

import go9


def test_the_package_ships_its_types():
    folder = Path(go9.__file__).parent
    assert (folder / "py.typed").is_file()
    assert (folder / "_core.pyi").is_file()


@pytest.mark.slow
def test_a_users_program_type_checks(tmp_path):
    pytest.importorskip("mypy")
    # Under --strict an unused ignore is an error, so each of those lines must be refused.
    program = """
        from typing import Any, assert_type

        import numpy as np
        from numpy.typing import NDArray

        import go9

        def first_legal(game: go9.Game) -> int:
            return game.legal_moves()[0]

        def evaluate(
            observation: NDArray[np.uint8], lead: NDArray[np.float32], legal: NDArray[np.bool_]
        ) -> tuple[NDArray[Any], NDArray[Any]]:
            return np.zeros(legal.shape), lead

        game = go9.Game(rules=go9.Rules(komi=7, scoring="area"), start=go9.Board())
        assert_type(game.play("E5") + game.play(np.int64(0)), tuple[int, ...])
        assert_type(game.board[40], go9.Color | None)
        assert_type(game.score(dead=["E5"]).margin, float)
        assert_type(go9.Search(evaluate=evaluate).analyze(game).policy, NDArray[np.float32])
        assert_type(next(go9.read_sgf("a.sgf", on_error=print)), go9.Game)

        games = go9.selfplay(9, player=first_legal, opponent=go9.Search(), start=[game, game.board])
        assert_type(games[0], go9.Game)
        assert_type(games[:4].samples()[:2].outcome, NDArray[np.float32])
        assert_type(go9.selfplay_to("run", 9)["moves"], int)

        batch = go9.Batch(2)
        assert_type(batch.step(batch.random_moves()).legal, NDArray[np.bool_])
        assert_type(batch.step(["E5", "pass"]), go9.Step)
        go9.gtp.serve("random")

        game.play(1.5)  # type: ignore[arg-type]
        game.to_play = go9.Color.WHITE  # type: ignore[misc]
        go9.Rules(scoring="stones")  # type: ignore[arg-type]
        go9.selfplay(9, player="best")  # type: ignore[arg-type]
        go9.Bord  # type: ignore[attr-defined]
    """
    (tmp_path / "program.py").write_text(textwrap.dedent(program))
    process = run_python("-m", "mypy", "--strict", "program.py", cwd=tmp_path)
    assert process.returncode == 0, process.stdout + process.stderr
