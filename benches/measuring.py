"""The rate of one of workloads.py's functions, measured in a process of its own."""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable

import workloads

Measure = Callable[[], float]


def work(
    name: str,
    *arguments: object,
    kernel: str = "",
    one_core: bool = True,
    seconds: float = 1,
    python: str | None = None,
) -> Measure:
    """On one core the clock is processor time. Another `python` uses the go9 installed for it."""
    task = json.dumps([name, arguments, one_core, seconds])
    command = [os.path.abspath(python or sys.executable), __file__, task]
    # OpenBLAS's idle threads would spin for a while, on the measured clock.
    settings = {"GO9_KERNEL": kernel, "JAX_PLATFORMS": "cpu", "OPENBLAS_NUM_THREADS": "1"}
    environment = {**os.environ, **settings}
    if python:
        environment.pop("PYTHONPATH", None)
    return lambda: float(subprocess.check_output(command, env=environment).split()[-1])


def best_rates(measures: Iterable[Measure], rounds: int) -> dict[Measure, float]:
    """The measures take turns, so that a busy spell of the machine favours none."""
    best = dict.fromkeys(measures, 0.0)
    for _ in range(rounds):
        best = {measure: max(rate, measure()) for measure, rate in best.items()}
    return best


def rounded(rate: float) -> str:
    """To three significant digits."""
    return f"{float(f'{rate:.3g}'):,.10g}"


def measure_here(name: str, arguments: list[object], one_core: bool, seconds: float) -> float:
    if one_core and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    clock = time.process_time if one_core else time.perf_counter
    random.seed(0)
    piece, done = getattr(workloads, name)(*arguments), 0
    piece()
    began = clock()
    while clock() - began < seconds:
        done += piece()
    return done / (clock() - began)


if __name__ == "__main__":
    # Some workloads write files.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print(measure_here(*json.loads(sys.argv[1])))
