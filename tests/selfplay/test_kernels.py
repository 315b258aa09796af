"""Each kernel that this processor has, forced by GO9_KERNEL in a process of its own."""

import pickle

import pytest
from helpers import KO, complaint, contents, output_of, played, run_go9

import go9
from go9 import _core

pytestmark = pytest.mark.slow

KERNELS = ["avx512", "avx2", "portable"]
each_kernel = pytest.mark.parametrize("kernel", _core.available_kernels())

STARTS = [go9.Game(), played(KO), played("E5 pass"), go9.Board(prisoners=(4, 9))]
# More games than any kernel has lanes, so that lanes are used again.
RUNS = [
    {"games": 1100, "seed": 1},
    {"games": 600, "seed": 2**64 - 1, "first": 2**40, "start": STARTS},
    {"games": 600, "seed": 3, "max_moves": 100, "rules": go9.Rules(remove_dead=False)},
]


@pytest.fixture(scope="module")
def one_at_a_time():
    """The runs as the scalar twin plays them, which it does for a call of one game."""

    def alone(games, first=0, **options):
        return go9.Games(go9.selfplay(1, first=first + i, **options) for i in range(games))

    return [contents(alone(**run)) for run in RUNS]


@each_kernel
def test_every_kernel_gives_the_games_of_the_scalar_twin(kernel, one_at_a_time, tmp_path):
    (tmp_path / "runs").write_bytes(pickle.dumps(RUNS))
    script = """
        import pathlib, pickle, go9
        runs = pickle.loads(pathlib.Path("runs").read_bytes())
        games = [go9.selfplay(threads=1, **run) for run in runs]
        pathlib.Path("games").write_bytes(pickle.dumps(games))
        print(go9._core.kernel())
    """
    assert output_of(script, env={"GO9_KERNEL": kernel}, cwd=tmp_path) == kernel
    assert list(map(contents, pickle.loads((tmp_path / "games").read_bytes()))) == one_at_a_time


@each_kernel
def test_version_names_the_kernel_in_use_and_no_other(kernel):
    process = run_go9("--version", env={"GO9_KERNEL": kernel})
    assert (process.returncode, process.stderr) == (0, "")
    assert go9.__version__ in process.stdout
    assert [name for name in KERNELS if name in process.stdout] == [kernel]


def test_the_widest_kernel_is_the_default_and_the_portable_one_is_everywhere():
    available = _core.available_kernels()
    assert available == [name for name in KERNELS if name in available]
    assert available[-1] == "portable"
    assert available[0] in run_go9("--version", env={"GO9_KERNEL": ""}).stdout


@pytest.mark.parametrize("command", [["--version"], ["selfplay", "--games", "1"]])
@pytest.mark.parametrize("name", ["sse9", *sorted(set(KERNELS) - set(_core.available_kernels()))])
def test_a_kernel_that_is_not_here_gives_one_line(name, command):
    line = complaint(run_go9(*command, env={"GO9_KERNEL": name}), 1)
    assert all(word in line for word in ["GO9_KERNEL", name, "portable"])


def test_in_python_a_wrong_kernel_is_a_go_error_and_spares_the_board():
    script = """
        import go9
        go9.Game().play("E5")
        try:
            go9.selfplay(1)
        except go9.GoError as error:
            print(error)
    """
    assert "GO9_KERNEL" in output_of(script, env={"GO9_KERNEL": "sse9"})
