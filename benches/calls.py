"""Time every public call and command beside another release, and print a table.

A process for each release runs the rows of calls.txt in turn, on one core and by processor time,
and keeps each row's best round. A ratio above 1 is faster. Both need the rl and data extras, and
the peers' rows sgfmill and OpenSpiel.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

HERE = Path(__file__).absolute()


def clock() -> float:
    """With the commands that have ended."""
    import resource

    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def serve(records: str, seconds: float) -> None:
    """Answers each statement with the seconds that it takes, or null if this release lacks it."""
    import call_inputs

    warnings.simplefilter("ignore")
    names = call_inputs.make(records)
    for line in sys.stdin:
        setup, _, statement = json.loads(line).rpartition(" -> ")
        timer, calls, taken = timeit.Timer(statement, setup, clock, names), 1, None
        with suppress(AttributeError, ImportError, TypeError):
            timer.timeit(1)
            while (total := timer.timeit(calls)) < seconds:
                calls = int(calls * min(10, 1.5 * seconds / max(total, 1e-9))) + 1
            taken = total / calls
        print(json.dumps(taken), flush=True)


def rows(pattern: str) -> Iterator[list[str]]:
    for line in HERE.with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#") and re.search(pattern, line.partition(" | ")[0]):
            yield [field.strip() for field in line.split(" | ")]


def ask(worker: Any, statement: str) -> float:
    print(json.dumps(statement), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline()) or float("inf")


def shown(seconds: float) -> str:
    unit, size = next(
        (u, s) for u, s in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)] if seconds >= s
    )
    return "" if seconds == float("inf") else f"{seconds / size:.3g} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the path of a Python that has the other release")
    parser.add_argument("records", help="an SGF collection of some thousand real games")
    parser.add_argument("--only", default="", help="the rows whose title matches this pattern")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=0.05, help="the least for a round")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.records, options.seconds)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    arguments = [
        HERE,
        "-",
        os.path.abspath(options.records),
        "--serve",
        f"--seconds={options.seconds}",
    ]
    with ExitStack() as stack:
        ours, theirs = (
            stack.enter_context(
                subprocess.Popen(
                    [os.path.abspath(python), *map(str, arguments)],
                    cwd=stack.enter_context(tempfile.TemporaryDirectory()),
                    env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for python in (sys.executable, options.python)
        )
        print(
            "| call | this go9 | the other | ratio | peer | ratio |\n|---|---:|---:|---:|---|---:|"
        )
        for title, statement, *peer in rows(options.only):
            tasks = [(ours, statement), (theirs, statement), *((ours, one) for one in peer[1:])]
            rounds = [[ask(*task) for task in tasks] for _ in range(options.rounds)]
            own, *others = map(min, zip(*rounds, strict=True))
            cells = [title, shown(own)]
            for name, other in zip(["", *peer[:1]], others, strict=True):
                ratio = f"{other / own:.2f}" if shown(other) and shown(own) else ""
                cells += [f"{name} {shown(other)}".strip(), ratio]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
