"""Ctrl-C and SIGTERM stop the work, and leave nothing half done."""

import os
import signal
import threading

import pytest
from helpers import output_of, run_go9

from go9._system import threads


def test_closing_a_pools_results_stops_its_threads():
    def work(is_endless):
        while is_endless:
            threads.check()
        return "done"

    before, results = threading.active_count(), threads.in_order(work, [0, 1, 1, 1], 2, ahead=3)
    assert next(results) == "done"
    results.close()
    assert threading.active_count() == before


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize(
    ("call", "needs"),
    [
        ("selfplay(10**6, max_moves=50, threads=2)", "go9"),
        ("selfplay(9, player=Search(simulations=10**5), threads=2)", "go9"),
        ("selfplay(9, player=Search(evaluate=flat, simulations=10**4))", "go9"),
        ("Network().evaluate(selfplay(5000), symmetry='mean', threads=2)", "go9"),
        ("Games([selfplay(10**4)] * 10**3).save('a.sgf')", "go9"),
        ("Games([selfplay(10**4)] * 10**6).save('a.parquet')", "pyarrow"),
        ("selfplay_to('run', 9, player=Search(simulations=10**5), threads=2)", "pyarrow"),
    ],
)
def test_an_interrupt_ends_an_endless_call_and_leaves_nothing_half_done(call, needs, tmp_path):
    pytest.importorskip(needs)
    script = f"""
        import os, signal, threading
        from go9 import *
        if {needs == "pyarrow"}:
            # A library that is being imported may swallow the interrupt.
            import go9._runs.run
            selfplay(1).save("first.parquet"), os.remove("first.parquet")
        flat = lambda observation, lead, legal: (legal * 0.0, lead * 0)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.5)
            {call}
        except KeyboardInterrupt:
            print(threading.active_count(), len(selfplay(50)))
    """
    assert output_of(script, cwd=tmp_path) == "1 50"
    assert {path.name for path in tmp_path.rglob("*")} <= {"run", "_run.json", ".go9-lock"}


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_terminated_command_leaves_no_draft(name, tmp_path):
    player = f"import os, signal\nstop = lambda game: os.kill(os.getpid(), signal.{name})"
    (tmp_path / "mine.py").write_text(player)
    process = run_go9("selfplay", "--player", "mine:stop", "--out", "a.sgf", cwd=tmp_path)
    assert process.returncode == 128 + getattr(signal, name)
    assert {path.name for path in tmp_path.iterdir()} <= {"mine.py", "__pycache__"}
