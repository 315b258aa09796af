"""The verdicts of any release of go9, and the processor time that they take it."""

import json
import os
import subprocess
import sys
import time

import go9


def judged(boards: list[go9.Board], python: str | None) -> tuple[list[frozenset[int]], float]:
    """The dead stones of each board, and the mean seconds. `None` is this go9's Python."""
    environment = {k: v for k, v in os.environ.items() if not (python and k == "PYTHONPATH")}
    task = json.dumps([board.to_numpy().tolist() for board in boards]).encode()
    answer = subprocess.check_output(
        [python or sys.executable, __file__], input=task, env=environment
    )
    verdicts, seconds = json.loads(answer)
    return list(map(frozenset, verdicts)), seconds


if __name__ == "__main__":
    games = [go9.Game(start=go9.Board(stones)) for stones in json.load(sys.stdin)]
    began = time.thread_time()
    dead = [game.score().dead for game in games]
    seconds = (time.thread_time() - began) / len(games)
    json.dump([list(map(sorted, dead)), seconds], sys.stdout)
