"""`selfplay` and `Batch` beside other threads, signals and forks."""

import os
import signal
import sys
import threading

import numpy as np
import pytest
from helpers import (
    output_of,
    played,
)

import go9
from go9 import Batch, Rules, selfplay

# Enough slots for two threads.
THREADED = 4099


def test_other_python_threads_run_meanwhile():
    noticed, calls = threading.Event(), []

    def work():
        while not noticed.is_set() and len(calls) < 300:
            calls.append(len(selfplay(5000, seed=1, threads=1)))

    worker, interval = threading.Thread(target=work), sys.getswitchinterval()
    # With this interval, the main thread runs again only if the worker gives up the GIL.
    sys.setswitchinterval(1000)
    try:
        worker.start()
        noticed.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert 0 < len(calls) < 300


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize("threads", [1, 2])
def test_an_interrupt_gets_through_while_the_kernel_runs(threads):
    # Signals that wait for a native call's end merge into one. So a handler that runs three times
    # at one instruction is being run from inside that call.
    script = f"""
        import collections, signal, go9
        selfplay, places = go9.selfplay, collections.Counter()

        def handler(number, frame):
            places[frame.f_code, frame.f_lasti] += 1
            if places[frame.f_code, frame.f_lasti] == 3:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
        try:
            selfplay(3_000_000, threads={threads})
        except KeyboardInterrupt:
            print("interrupted, then", len(selfplay(1000, threads={threads})))
    """
    assert output_of(script) == "interrupted, then 1000"


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_plays_on_threads_after_its_parent_has():
    script = """
        import os, signal, go9
        margins = go9.selfplay(2000, seed=1, threads=2).margins
        if os.fork() == 0:
            signal.alarm(60)
            same = (go9.selfplay(2000, seed=1, threads=2).margins == margins).all()
            os._exit(42 if same else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert output_of(script) == "42"


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_steps_a_batch_on_threads_after_its_parent_did():
    script = f"""
        import os, signal, zlib, go9
        batch = go9.Batch({THREADED}, seed=1, threads=2)
        judged = go9.Batch(8, seed=1, threads=2, max_moves=2)

        def play():
            steps = [one.step(one.random_moves()) for one in [batch, judged] * 2]
            return zlib.crc32(b"".join(array.tobytes() for step in steps for array in step))

        play()
        child = os.fork()
        signal.alarm(120)
        if child:
            assert os.waitpid(child, 0)[1] == 0
        print(play())
    """
    child, parent = output_of(script).split()
    assert child == parent


def test_two_threads_on_one_batch_take_turns_or_get_a_clear_error():
    rules = Rules(remove_dead=False)
    batch, together = Batch(THREADED, rules=rules, threads=1), threading.Barrier(2)
    done, errors = [], []

    def fill(points):
        together.wait()
        for point in points:
            try:
                done.append((point, batch.step(np.full(THREADED, point))))
            except Exception as error:
                errors.append(error)

    # No two of these points touch, so they are legal in any order.
    threads = [threading.Thread(target=fill, args=[range(first, 81, 4)]) for first in (0, 2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(done) + len(errors) == 41
    assert all(type(e) is go9.GoError and "another thread" in str(e) for e in errors)
    moves = batch.game(0).moves
    assert sorted(moves) == sorted(point for point, _ in done)
    assert batch.game(-1).moves == moves
    for point, step in done:
        assert (step.observation == played(moves[: moves.index(point) + 1]).observe()[0]).all()
