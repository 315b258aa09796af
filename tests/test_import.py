"""What the package loads and declares, and what it can do without."""

import pkgutil
from importlib import metadata

import pytest
from helpers import output_of, run_python

import go9


def test_a_whole_game_loads_no_dependency():
    script = """
        import pickle, sys, go9
        game = go9.Game(start=go9.Board.from_diagram(str(go9.Board())))
        for move in [game.legal_moves()[0], "pass", "pass"]:
            game.play(move)
        print(pickle.loads(pickle.dumps(game)).result)
        dependencies = "filelock numpy platformdirs prompt_toolkit rich torch".split()
        print(*(name for name in dependencies if name in sys.modules))
    """
    assert output_of(script) == "B+73.5"


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["Board().to_numpy()", "Game().legal_mask()", "selfplay(1).margins"]
)
def test_numpy_loads_on_first_use(call):
    assert output_of(f"import go9; print(type(go9.{call}).__name__)") == "ndarray"


def test_no_module_is_public_by_accident():
    modules = {module.name for module in pkgutil.iter_modules(go9.__path__)}
    assert {name for name in modules if not name.startswith("_")} <= {"envs", "gtp", "nn"}


@pytest.mark.parametrize("name", sorted(set(go9.__all__) - {"PASS", "MAX_MOVES"}))
def test_every_public_name_exists_and_has_a_docstring(name):
    assert getattr(go9, name).__doc__


def test_a_missing_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Bord"):
        _ = go9.Bord


def test_the_version_is_the_distributions():
    assert go9.__version__ == metadata.version("go9")


WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["gymnasium", "pettingzoo", "pyarrow", "ray", "torch"]))
from go9 import *
"""


def test_the_core_needs_no_extra(tmp_path):
    script = """
selfplay(3, player=Search(simulations=5), max_moves=9).save("a.sgf")
print(len(Games(read_sgf("a.sgf")).samples(features=True)), Batch(2).reset().legal.sum())
"""
    assert output_of(WITHOUT_EXTRAS + script, cwd=tmp_path) == "27 164"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "extra"),
    [
        ("import go9.envs", "rl"),
        ("import go9.nn", "nn"),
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


@pytest.mark.slow
def test_gymnasium_needs_no_pettingzoo():
    pytest.importorskip("gymnasium")
    script = """
        import sys
        sys.modules["pettingzoo"] = None
        import gymnasium, go9.envs
        name = "go9/Go9-v0"
        print(gymnasium.make(name).action_space, gymnasium.make_vec(name, 2).num_envs)
    """
    assert output_of(script) == "Discrete(82) 2"
