"""Runs each example for a moment, as a user would."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import output_of, run_python

import go9

EXAMPLES = Path(__file__).parent.parent / "examples"
TINY = ["--games", 2, "--steps", 2, "--check-games", 1]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (find_spec("torch") and find_spec("matplotlib")), reason="needs torch and matplotlib"
    ),
]


def run(example, *arguments, **options):
    process = run_python(EXAMPLES / f"{example}.py", *arguments, **options)
    assert process.returncode == 0, process.stderr
    return process.stdout


def train(folder, generations, *flags):
    """The generations that the command reports."""
    options = ["--folder", folder, "--generations", generations, *TINY, *flags]
    output = run("alphazero", "train", *options)
    row = r"generation (\d+): [\d.]+ min, won [01] of 1 against \w+, Elo -?\d+"
    return [int(re.fullmatch(row, line)[1]) for line in output.splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alphazero")
    assert train(folder, 1) == [1]
    return folder


def test_training_plots_its_progress(folder):
    assert ElementTree.parse(folder / "learning.svg").getroot().tag.endswith("svg")


def test_a_resumed_run_learns_the_same_weights_as_an_unbroken_one(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "resumed")
    assert train(tmp_path / "resumed", 2) == [2]
    assert train(tmp_path / "unbroken", 2) == [1, 2]
    script = """
        import torch
        resumed = torch.load("resumed/network-2.pt")
        for path in ["unbroken/network-2.pt", "resumed/network-1.pt"]:
            print(all(torch.equal(resumed[name], x) for name, x in torch.load(path).items()))
    """
    assert output_of(script, cwd=tmp_path).split() == ["True", "False"]


def test_a_run_goes_on_without_the_savings_and_with_fixed_shapes(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "run")
    assert train(tmp_path / "run", 2, "--no-fast", "--no-resign", "--fixed-shapes") == [2]


def test_a_match_reports_each_opponent(folder):
    options = ["--games", 2, "--simulations", 2, "--against", "random", "level1"]
    output = run("alphazero", "match", "--folder", folder, *options)
    assert re.findall(r"(\w+): won [0-2] of 2, Elo", output) == ["random", "level1"]


def test_the_network_is_served_over_gtp(folder):
    commands = "boardsize 9\nplay b E5\ngenmove w\nquit\n"
    output = run("alphazero", "gtp", "--folder", folder, "--simulations", 4, input=commands)
    answers = re.fullmatch(r"(?:= ?\n\n){2}= (\w+)\n\n= ?\n\n", output)
    assert answers, output
    assert go9.parse_move(answers[1]) != go9.parse_move("E5")


def test_a_folder_without_a_network_is_named(tmp_path):
    process = run_python(EXAMPLES / "alphazero.py", "gtp", "--folder", tmp_path, input="")
    assert (process.returncode, process.stdout) == (1, "")
    assert f"{tmp_path} holds no network" in process.stderr


def test_the_batch_policy_improves():
    output = run("batch_policy", "--updates", 20)
    margins = [float(line.split()[-1]) for line in output.splitlines()]
    assert len(margins) == 20
    assert min(margins[-3:]) > max(margins[:3]) + 10
