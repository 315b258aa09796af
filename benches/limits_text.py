"""The CPU time and peak memory of the commands, past each limit on text and below it.

    python benches/limits_text.py [refusals] [growth] [--only TEXT]

Each figure is that of one `go9` process, start included, under a cap of 3 GB of address space.
It runs on Linux.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from itertools import chain
from pathlib import Path

MIB = 2**20
ENDLESS = "/dev/zero"
SCORE, STDIN, GTP = "score input", "score -", "gtp --player random"
PLAY = "play --two-players --no-remove-dead"
ROOT = b"(;GM[1]SZ[9]"
GAME = ROOT + b"PB[Ann]" + b"".join(b";B[c%c];W[g%c]" % (r, r) for r in b"abcdefghi") + b")\n"


def game(start, unit, times, end=b")"):
    return [(ROOT + start, 1), (unit, times), (end, 1)]


def properties(count):
    capitals = bytes.maketrans(b"0123456789", b"ABCDEFGHIJ")
    return ((b"X%b[a]" % (b"%d" % n).translate(capitals), 1) for n in range(count))


# An input is a device, or pieces, each with the number of times that it is repeated.
REFUSALS = {
    "file": (SCORE, [(GAME, 257 * MIB // len(GAME))]),
    "file, endless": (f"score {ENDLESS}", []),
    "standard input, endless": (STDIN, ENDLESS),
    "play --load, endless": (f"play --load {ENDLESS}", []),
    "loadsgf": (GTP, [(b"loadsgf input\nquit\n", 1), (b" ", 257 * MIB)]),
    "diagram": (SCORE, [(b". . . . X . . . .\n", 10_000)]),
    "diagram of 250 MiB": (SCORE, [(b". . . . X . . .\n", 250 * MIB // 16)]),
    "game": (SCORE, game(b"C[", b"x", 8 * MIB, b"])")),
    "game of 250 MiB": (SCORE, game(b"C[", b"x", 250 * MIB, b"])")),
    "game of 250 MiB, not UTF-8": (SCORE, game(b"C[", b"\x81\xff", 125 * MIB, b"])")),
    "game of 250 MiB, variations": ("play --load input", game(b"", b"(;B[]", 50 * MIB)),
    "game of 250 MiB, UTF-16": (
        "play --load input",
        [("(;SZ[9]C[".encode("utf-16"), 1), ("碁".encode("utf-16-le"), 125 * MIB)],
    ),
    "nesting": (SCORE, game(b"", b"(;", 200_000)),
    "nesting, 8 MiB of it": (SCORE, game(b"", b"(;", 4 * MIB - 100)),
    "moves": (SCORE, game(b"", b";B[]", 100_001)),
    "moves, each a variation": (SCORE, game(b"", b"(;B[]", 100_001)),
    "nodes": (SCORE, game(b"", b";", 1_000_000)),
    "values": (SCORE, game(b"", b"C[a]", 1_000_000)),
    "values with brackets": (SCORE, game(b"", b"C[[]", 1_000_000)),
    "unescaped brackets": (SCORE, game(b"C[", b"[a] b", 1_000_000, b"])")),
    "escapes": (SCORE, game(b"C[", b"\\]", 1_000_001, b"])")),
    "GTP command": (GTP, [(b"komi ", 1), (b"1", MIB)]),
    "GTP line, endless": (GTP, ENDLESS),
    "play line, endless": (PLAY, ENDLESS),
    "komi": ("score --komi 1000.25 input", [(GAME, 1)]),
    "simulations": ("gtp --simulations 100,000,001", []),
    "seconds": ("gtp --seconds 86401", []),
    "threads": ("selfplay --threads 1025", []),
}

# The largest size is at or near the limit, where there is one.
GROWTH = {
    "games in a file": (SCORE, 20_000, lambda n: [(GAME, n)]),
    "bad games in a file": (SCORE, 100_000, lambda n: [(b"(;B[])", n)]),
    "comment": (SCORE, 8_000_000, lambda n: game(b"C[", b"x", n, b"])")),
    "comment, line breaks": (SCORE, 8_000_000, lambda n: game(b"C[", b"\n", n, b"])")),
    "comment, not UTF-8": (SCORE, 8_000_000, lambda n: game(b"C[", b"\xe9", n, b"])")),
    "comment, escapes": (SCORE, 1_000_000, lambda n: game(b"C[", b"\\]", n, b"])")),
    "comment, [": (SCORE, 8_000_000, lambda n: game(b"C[", b"[", n, b"])")),
    "comment, (;": (SCORE, 4_000_000, lambda n: game(b"C[", b"(;", n, b"])")),
    "comment, unescaped ]": (SCORE, 490_000, lambda n: game(b"C[", b"[a] b", n, b"])")),
    "comment, loaded and saved": (
        f"{PLAY} --load input --save input",
        1_000_000,
        lambda n: game(b"C[", b"x\x1b", n // 2, b"])"),
    ),
    "spaces": (SCORE, 8_000_000, lambda n: game(b"", b" ", n)),
    "text before a game": (SCORE, 30_000, lambda n: [(b"(" + b";" * 255, n), (b"-" + GAME, 1)]),
    "properties": (SCORE, 490_000, lambda n: chain([(ROOT, 1)], properties(n), [(b")", 1)])),
    "setup nodes": (SCORE, 240_000, lambda n: game(b"", b";AE[aa:ii]", n)),
    "passes": (SCORE, 100_000, lambda n: game(b"", b";B[];W[]", n // 2)),
    "nested passes": (SCORE, 100_000, lambda n: game(b"", b"(;B[]", n, b")" * (n + 1))),
    "variations": (SCORE, 120_000, lambda n: game(b"", b"(;B[aa])", n)),
    "GTP passes": (GTP, 100_000, lambda n: [(b"play b pass\nplay w pass\n", n // 2)]),
    "GTP passes, then undos": (GTP, 50_000, lambda n: [(b"play b pass\n", n), (b"undo\n", n)]),
    "GTP passes and komis": (GTP, 50_000, lambda n: [(b"play b pass\nkomi 7\n", n)]),
    "GTP passes and boards": (GTP, 20_000, lambda n: [(b"play b pass\nshowboard\n", n)]),
    "GTP random moves": (GTP, 20_000, lambda n: [(b"genmove b\ngenmove w\n", n // 2)]),
    "play, moves and undos": (PLAY, 5_000, lambda n: [(b"e5\nundo\n", n)]),
    "play, a long record": (
        f"{PLAY} --load input",
        100_000,
        lambda n: game(b"", b";B[]", n),
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (3_000_000 * 1024,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def write(path, pieces):
    with path.open("wb") as file:
        for piece, times in pieces:
            # Little is held at a time, since a child's peak memory starts from this process's.
            for done in range(0, times, 2**14):
                file.write(piece * min(times - done, 2**14))


def measure(command, source):
    """CPU seconds, megabytes, and the exit status with the first complaint."""
    with tempfile.TemporaryDirectory() as folder:
        path, log = Path(folder, "input"), Path(folder, "log")
        if source == ENDLESS:
            path = ENDLESS
        else:
            write(path, source)
        with open(os.devnull if "input" in command else path) as stdin, log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "go9", *command.split()],
                stdin=stdin,
                stdout=output,
                stderr=output,
                cwd=folder,
                env={**os.environ, "TMPDIR": folder, "OPENBLAS_NUM_THREADS": "1"},
                preexec_fn=cap,
            )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        with log.open() as lines:
            said = next((line for line in lines if line.startswith(("go9:", "?"))), "").strip()
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, f"[{process.returncode}] {said}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["refusals", "growth"])
    parser.add_argument("--only", default="", help="the cases with this in their name")
    args = parser.parse_args()
    if "refusals" in args.tables:
        for name, (command, source) in REFUSALS.items():
            if args.only in name:
                seconds, megabytes, said = measure(command, source)
                print(f"{name:<30}{seconds:6.2f} s{megabytes:6.0f} MB  {said}", flush=True)
    if "growth" in args.tables:
        for name, (command, most, source) in GROWTH.items():
            if args.only in name:
                print(f"{name:<26}", end="")
                for size in (most // 100, most // 10, most):
                    seconds, megabytes, said = measure(command, source(size))
                    print(f"{size:>11,}:{seconds:6.2f} s{megabytes:5.0f} MB", end="")
                print(f"  {said[:40]}", flush=True)


if __name__ == "__main__":
    main()
