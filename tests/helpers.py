"""Ways to write positions and games in a test, and to run go9 in another process."""

import functools
import os
import subprocess
import sys
import textwrap
import time

import reference

import go9
from go9 import Color

BLACK, WHITE = Color.BLACK, Color.WHITE

# These moves leave White to move, with E5 banned.
KO = "D5 G5 E6 F6 E4 F4 pass E5 F5"


def diagram(text, to_play=BLACK, **options):
    """A board whose top left corner is `text`, with the rest empty. `options` are `Board`'s."""
    rows = ["".join(line.split()) for line in text.strip().splitlines()]
    full = "\n".join(row.ljust(9, ".") for row in rows + [""] * (9 - len(rows)))
    return go9.Board(go9.Board.from_diagram(full).to_numpy(), to_play=to_play, **options)


def points(names):
    """`"A9 E5"` as `{0, 40}`."""
    return frozenset(map(go9.parse_move, names.split()))


def played(moves, **options):
    """A game after `moves`, such as `"E5 pass"`. `options` are `Game`'s."""
    game = go9.Game(**options)
    for move in moves.split() if isinstance(moves, str) else moves:
        game.play(move)
    return game


def snapshot(game):
    """All that a user can see of a game, as a value to compare."""
    return {
        "board": game.board,
        "start": game.start,
        "turns": game.turns,
        "rules": game.rules,
        "legal": game.legal_moves(),
        "is_over": game.is_over,
        "result": game.result,
        "score": game.score() if game.is_over else None,
        "key": game.key,
        "info": dict(game.info),
    }


def contents(games):
    """The moves and the columns of some games, as a value to compare."""
    columns = [games.lengths, games.margins, games.truncated, games.ownership()]
    return [game.turns for game in games], *(column.tolist() for column in columns)


def position_of(board):
    """A board as the reference takes it."""
    stones = tuple(board.to_numpy().ravel().tolist())
    earlier = None if board.ko is None else reference.place(stones, board.ko, board.to_play)[0]
    prisoners = (board.prisoners(BLACK), board.prisoners(WHITE))
    return reference.Position(stones, board.to_play, prisoners, earlier)


def run_python(*arguments, env=None, **options):
    """Runs Python to its end. `env` adds variables, and `options` are `subprocess.run`'s."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )


def output_of(script, **options):
    """What a script prints in a fresh interpreter. It must succeed."""
    process = run_python("-c", textwrap.dedent(script), **options)
    assert process.returncode == 0, process.stderr
    return process.stdout.strip()


def run_go9(*arguments, **options):
    return run_python("-m", "go9", *arguments, **options)


def complaint(process, status):
    """The one line of a command that failed with this exit status, and printed nothing else."""
    assert (process.returncode, process.stdout) == (status, ""), process.stderr
    (line,) = process.stderr.splitlines()
    assert line.startswith("go9: ")
    assert line.isprintable()
    return line


def fuzz_target(test):
    """Goes above `@given`. With `GO9_FUZZ_SECONDS`, the test repeats on new examples for that
    long, and prints their number, which `pytest -s` shows."""
    seconds = float(os.getenv("GO9_FUZZ_SECONDS") or 0)
    if not seconds:
        return test
    inner, examples = test.hypothesis.inner_test, 0

    @functools.wraps(inner)
    def counted(*arguments, **options):
        nonlocal examples
        examples += 1
        return inner(*arguments, **options)

    @functools.wraps(test)
    def repeated(*arguments, **options):
        began = time.monotonic()
        while time.monotonic() - began < seconds:
            test(*arguments, **options)
        print(f"\n{test.__name__}: {examples:,} examples in {time.monotonic() - began:.0f} s")

    test.hypothesis.inner_test = counted
    return repeated
