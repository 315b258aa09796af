"""The library at its limits: refusals, growth below them, the delay of Ctrl-C, and leaks.

    python benches/limits.py [refusals] [growth] [interrupts] [leaks] [--only TEXT]

Each case runs in a process of its own, under a cap of 3 GB of address space. It runs on Linux.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile

PRELUDE = """
import os, pickle, resource, signal, sys, time
import numpy as np
from go9 import *

def flat(observation, lead, legal):
    return np.zeros(legal.shape, np.float32), np.zeros(len(lead), np.float32)

def passes(count):
    game = Game()
    for _ in range(count):
        game.play(PASS, color=Color.BLACK)
    return game

def steps(batch, count):
    for _ in range(count):
        batch.step(batch.random_moves())

def megabytes():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * resource.getpagesize() / 1e6
"""

# A case is its preparation, which is not timed, and the call.
REFUSALS = {
    "batch size": ("", "Batch(2**20 + 1)"),
    "observations": ("", "Batch(100_000, history=64)"),
    "vector environment": ("import go9.envs", "go9.envs.Go9VectorEnv(10**9)"),
    "history": ("", "Batch(1, history=65)"),
    "games in memory": ("", "selfplay(10**8)"),
    "searched games in memory": ("", "selfplay(10**6, player=Search())"),
    "joined games": ("", "Games([Game()] * 10**7)"),
    "samples": ("games = selfplay(100_000)", "games.samples()"),
    "ownership": ("games = Games([selfplay(100_000)] * 1000)", "games.ownership()"),
    "starts": ("", "selfplay(1, start=[Board()] * 1_000_001)"),
    "moves in a game": ("game = passes(10**6)", "game.play('E5')"),
    "moves in a start": ("game = passes(100_001)", "selfplay(1, start=game)"),
    "moves in SGF": ("game = passes(100_001)", "game.to_sgf()"),
    "max_moves": ("", "selfplay(1, max_moves=100_001)"),
    "simulations": ("", "Search(simulations=10**8 + 1)"),
    "a network's trees": ("", "selfplay(256, player=Search(evaluate=flat, simulations=10**6))"),
    "batch_size": ("", "Search(batch_size=65_537)"),
    "shard_size": ("", "selfplay_to('run', 1, shard_size=2**20 + 1)"),
    "threads": ("", "selfplay(1, threads=1025)"),
    "komi": ("", "Rules(komi=1000.25)"),
}
REFUSE = """
began = time.process_time()
try:
    {}
except GoError as error:
    print(f"{{time.process_time() - began:6.3f}} s  {{error}}")
else:
    print("NOT REFUSED")
"""

# Each runs with `n` at its usual size, and at ten times that.
GROWTH = {
    "selfplay": (1_000_000, "", "selfplay(n, threads=1)"),
    "batch": (10_240, "", "steps(Batch(n, threads=1), 150)"),
    "moves in a game": (10_000, "", "pickle.loads(pickle.dumps(passes(n)))"),
    "starts": (10_000, "", "selfplay(n, start=[Board()] * n, threads=1)"),
    "samples": (1000, "games = selfplay(n)", "games.samples()"),
    "save": (100_000, "import pyarrow.parquet; games = selfplay(n)", "games.save('a.parquet')"),
    "load": (100_000, "selfplay(n).save('a.parquet')", "Games.load('a.parquet')"),
    "simulations": (10_000, "", "Search(simulations=n, seed=1).choose(Game())"),
    "a network's simulations": (2000, "", "Search(simulations=n, evaluate=flat).choose(Game())"),
    "threads": (100, "", "selfplay(3000 * n, threads=n)"),
}
GROW = """
with open("/proc/self/clear_refs", "w") as file:
    file.write("5")
before, began = megabytes(), time.process_time()
{}
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 977
print(f"{{n:>12,}}:{{time.process_time() - began:6.2f}} s{{peak - before:6.0f}} MB")
"""

INTERRUPTS = {
    "selfplay": ("", "selfplay(10**7)"),
    "selfplay, judged": ("", "selfplay(10**6, max_moves=50)"),
    "selfplay, search": ("", "selfplay(100, player=Search(simulations=10**7))"),
    "selfplay, network": ("", "selfplay(9999, player=Search(evaluate=flat))"),
    "selfplay_to": ("import pyarrow.parquet", "selfplay_to('run', 10**8)"),
    "selfplay_to, search": ("import pyarrow.parquet", "selfplay_to('run', 99, player=Search())"),
    "Search": ("", "Search(seconds=99, threads=2).analyze(Game())"),
    "Batch.step": ("batch = Batch(2**20)", "steps(batch, 999)"),
    "Batch.step, judged": (
        "batch = Batch(10**5, max_moves=30); steps(batch, 29)",
        "steps(batch, 1)",
    ),
    "samples": ("games = selfplay(2000)", "while True: games.samples(symmetries=True)"),
    "ownership": ("games = Games([selfplay(10**5)] * 200)", "while True: games.ownership()"),
    "save, Parquet": ("games = Games([selfplay(10**5)] * 999)", "games.save('a.parquet')"),
    "save, SGF": ("games = selfplay(10**5)", "games.save('a.sgf')"),
    "load": ("selfplay(10**6).save('a.parquet')", "while True: Games.load('a.parquet')"),
    "read_sgf": ("selfplay(2000).save('a.sgf')", "while True: list(read_sgf('a.sgf'))"),
}
INTERRUPT = """
signal.signal(signal.SIGALRM, signal.default_int_handler)
due = time.monotonic() + 0.7
signal.setitimer(signal.ITIMER_REAL, 0.7)
try:
    {}
except KeyboardInterrupt:
    print(f"stopped after {{time.monotonic() - due:.2f}} s")
else:
    print("NOT INTERRUPTED")
"""

# Each call runs eleven times. The last ten make ten million steps, or some seconds of other work.
LEAKS = {
    "Batch.step": ("batch = Batch(100)", "steps(batch, 10_000)"),
    "Game.play": (
        "moves = [game.moves for game in selfplay(90)]",
        "[[*map(Game().play, one)] and None for one in moves * 100]",
    ),
    "selfplay": ("", "[selfplay(10).ownership().sum() and None for _ in range(900)]"),
    "Search": ("search = Search(simulations=30)", "selfplay(10, player=search, threads=1)"),
    "network": ("search = Search(evaluate=flat, simulations=8)", "selfplay(32, player=search)"),
}
LEAK = """
sizes = []
for _ in range(11):
    {}
    sizes.append(megabytes())
print(f"{{sizes[0]:.1f}} MB after the first, {{sizes[5]:.1f}} midway, {{sizes[-1]:.1f}} at the end")
"""


def run(preparation, script):
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.run(
            [sys.executable, "-c", f"{PRELUDE}\n{preparation}\n{script}"],
            cwd=folder,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3_000_000 * 1024,) * 2),
            capture_output=True,
            text=True,
            timeout=300,
        )
    failure = f"FAILED [{process.returncode}] {process.stderr[-300:]}"
    return failure if process.returncode else process.stdout.rstrip()


def grow(usual, preparation, call):
    return "".join(run(f"n = {n}\n{preparation}", GROW.format(call)) for n in (usual, 10 * usual))


def main():
    tables = {
        "refusals": (REFUSALS, lambda before, call: run(before, REFUSE.format(call))),
        "growth": (GROWTH, grow),
        "interrupts": (INTERRUPTS, lambda before, call: run(before, INTERRUPT.format(call))),
        "leaks": (LEAKS, lambda before, call: run(before, LEAK.format(call))),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(tables))
    parser.add_argument("--only", default="", help="the cases with this in their name")
    args = parser.parse_args()
    for table in args.tables:
        cases, measure = tables[table]
        for name, case in cases.items():
            if args.only in name:
                print(f"{table}: {name:<26}{measure(*case)}", flush=True)


if __name__ == "__main__":
    main()
