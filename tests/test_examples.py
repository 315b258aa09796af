"""Runs each example for a moment, as a user would."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest
from helpers import output_of, run_python

EXAMPLES = Path(__file__).parent.parent / "examples"

pytestmark = pytest.mark.slow
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs torch")


def run(example, *arguments, **options):
    process = run_python(EXAMPLES / f"{example}.py", *arguments, **options)
    assert process.returncode == 0, process.stderr
    return process.stdout


@needs_torch
def test_a_resumed_run_learns_the_same_weights_as_an_unbroken_one(tmp_path):
    # One process, since loading torch takes longer than these runs.
    script = f"""
        import runpy, sys, go9
        for folder, last in [("broken", 1), ("broken", 2), ("unbroken", 2)]:
            sys.argv[1:] = f"--folder {{folder}} --generations {{last}} --games 2 --steps 2".split()
            runpy.run_path({str(EXAMPLES / "alphazero.py")!r}, run_name="__main__")
            print(go9.Network(f"{{folder}}/network.bin"))
    """
    output = output_of(script, cwd=tmp_path)
    assert re.findall(r"generation (\d+): [\d.]+ min, won \d+ of 10", output) == list("1212")
    first, resumed, unbroken = re.findall(r"<go9.Network \w+>", output)
    assert first != resumed == unbroken


@needs_torch
def test_a_callable_plays_itself():
    assert re.fullmatch(r"2 games on \w+ in [\d.]+ s\n", run("gpu_selfplay", "--games", 2))


@needs_torch
def test_the_batch_policy_improves():
    output = run("batch_policy", "--updates", 20)
    margins = [float(line.split()[-1]) for line in output.splitlines()]
    assert len(margins) == 20
    assert min(margins[-3:]) > max(margins[:3]) + 10


@pytest.mark.parametrize(
    ("library", "module"), [("pgx", "pgx"), ("openspiel", "pyspiel"), ("go_v6", "pygame")]
)
def test_the_conversions_agree_with_each_library(library, module):
    if not find_spec(module):
        pytest.skip(f"needs {module}")
    assert run("conversions", library).endswith(f"{library} agrees on 62 moves\n")
