"""What the package loads and declares, and what it can do without."""

import os
import pkgutil
import subprocess
import sys
import textwrap
from importlib import metadata
from pathlib import Path

import pytest
from helpers import output_of, run_python

import go9


def test_a_whole_game_loads_neither_numpy_nor_rich():
    script = """
        import pickle, sys, go9
        game = go9.Game(start=go9.Board.from_diagram(str(go9.Board())))
        for move in [game.legal_moves()[0], "pass", "pass"]:
            game.play(move)
        print(pickle.loads(pickle.dumps(game)).result)
        print(*sorted({"numpy", "rich", "sgfmill"} & set(sys.modules)))
    """
    assert output_of(script) == "B+73.5"


@pytest.mark.parametrize(
    "call", ["Board().to_numpy()", "Game().legal_mask()", "selfplay(1).margins"]
)
def test_numpy_loads_on_first_use(call):
    assert output_of(f"import go9; print(type(go9.{call}).__name__)") == "ndarray"


def test_no_module_is_public_by_accident():
    modules = {module.name for module in pkgutil.iter_modules(go9.__path__)}
    assert {name for name in modules if not name.startswith("_")} <= {"envs", "gtp"}


@pytest.mark.parametrize("name", sorted(set(go9.__all__) - {"PASS", "MAX_MOVES"}))
def test_every_public_name_exists_and_has_a_docstring(name):
    assert getattr(go9, name).__doc__


def test_a_missing_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Bord"):
        _ = go9.Bord


def test_the_package_ships_its_types():
    folder = Path(go9.__file__).parent
    assert (folder / "py.typed").is_file()
    assert (folder / "_core.pyi").is_file()


def test_the_version_is_the_distributions():
    assert go9.__version__ == metadata.version("go9")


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


WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["gymnasium", "pettingzoo", "pyarrow", "ray"]))
from go9 import *
"""


def test_the_core_needs_no_extra(tmp_path):
    script = """
selfplay(3, player=Search(simulations=5), max_moves=9).save("a.sgf")
print(len(Games(read_sgf("a.sgf")).samples()), Batch(2).reset().legal.sum())
"""
    assert output_of(WITHOUT_EXTRAS + script, cwd=tmp_path) == "27 164"


@pytest.mark.parametrize(
    ("call", "extra"),
    [
        ("import go9.envs", "rl"),
        ("selfplay(1).save('a.parquet')", "data"),
        ("Games.load('a.parquet')", "data"),
        ("selfplay_to('run', 1)", "data"),
    ],
)
def test_a_feature_without_its_extra_names_it(call, extra, tmp_path):
    last_line = run_python("-c", WITHOUT_EXTRAS + call, cwd=tmp_path).stderr.splitlines()[-1]
    assert last_line.startswith("ModuleNotFoundError: ")
    assert f'install go9 with the "{extra}" extra' in last_line
    assert extra in metadata.metadata("go9").get_all("Provides-Extra")
    assert list(tmp_path.iterdir()) == []


# Takes away what Windows lacks, and tells go9 alone that it runs there.
AS_ON_WINDOWS = """
import os, signal, subprocess, sys, types
import filelock, psutil  # They have their own code for Windows.

class Sys(types.ModuleType):
    @property
    def platform(self):
        asker = sys._getframe(1).f_globals["__name__"]
        return "win32" if asker.partition(".")[0] == "go9" else vars(self)["platform"]

sys.__class__ = Sys
sys.modules.update(dict.fromkeys(["fcntl", "pty", "pwd", "readline", "resource", "termios", "tty"]))
sys.modules["msvcrt"] = types.SimpleNamespace(LK_NBLCK=2, locking=lambda *_: None)
for name in ["fork", "O_NONBLOCK", "sched_getaffinity", "sysconf", "SIGHUP", "SIGKILL", "SIGPIPE"]:
    vars(os).pop(name, None), vars(signal).pop(name, None)
"""
COMMAND_AS_ON_WINDOWS = AS_ON_WINDOWS + "from go9._cli import main; sys.exit(main())"


def test_the_library_needs_nothing_that_windows_lacks():
    # A batch of this size asks how much memory there is.
    script = "from go9 import *; print(len(selfplay(100)), len(Batch(100_000)))"
    assert output_of(AS_ON_WINDOWS + script) == "100 100000"


def test_a_stored_run_needs_nothing_that_windows_lacks(tmp_path):
    pytest.importorskip("pyarrow")
    script = (
        "import go9; go9.selfplay_to('run', 9, shard_size=4); print(len(go9.Games.load('run')))"
    )
    assert output_of(AS_ON_WINDOWS + script, cwd=tmp_path) == "9"


@pytest.mark.parametrize(
    ("command", "typed", "printed"),
    [
        ("play --two-players --save game.sgf", "e5\npass\npass\n", "B+73.5"),
        ("score -", "(;SZ[9];B[ee];W[];B[])", "B+73.5"),
        ("selfplay --games 99 --out games.sgf --json", "", '"games": 99'),
        ("gtp --simulations 9", "play b E5\nfinal_score\ngenmove w\n", "= B+73.5"),
    ],
)
def test_the_commands_need_nothing_that_windows_lacks(command, typed, printed, tmp_path):
    process = run_python("-c", COMMAND_AS_ON_WINDOWS, *command.split(), input=typed, cwd=tmp_path)
    assert (process.returncode, process.stderr) == (0, "")
    assert printed in process.stdout


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_game_at_a_terminal_needs_no_readline(tmp_path):
    ours, theirs = os.openpty()
    with open(ours, "wb", buffering=0) as keyboard, open(theirs, "wb") as terminal:
        keyboard.write(b"resign\nquit\n")
        process = subprocess.run(
            [sys.executable, "-c", COMMAND_AS_ON_WINDOWS, "--save", tmp_path / "game.sgf"],
            stdin=terminal,
            stdout=terminal,
            # Nobody reads the screen, and plain text fits into its buffer.
            env={**os.environ, "NO_COLOR": "1"},
            timeout=60,
        )
    assert process.returncode == 0
    assert next(go9.read_sgf(tmp_path / "game.sgf")).result == "W+R"
