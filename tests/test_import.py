"""What the package loads, exposes and declares."""

import pkgutil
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


def test_nothing_is_public_by_accident():
    modules = {module.name for module in pkgutil.iter_modules(go9.__path__)}
    assert {name for name in modules if not name.startswith("_")} <= {"envs", "gtp"}
    assert {name for name in dir(go9) if not name.startswith("_")} - modules == set(go9.__all__)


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


def test_the_stubs_match_the_extension(tmp_path):
    pytest.importorskip("mypy")
    process = run_python("-m", "mypy.stubtest", "--concise", "go9._core", cwd=tmp_path)
    assert process.returncode == 0, process.stdout + process.stderr
