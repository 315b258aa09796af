"""A search of another release of go9, in a process of its own."""

import json
import os
import subprocess
import sys
import time
from typing import Any

import go9


class OtherRelease:
    """The search that an expression such as `go9.Search.level(2)` gives under another `python`.

    It plays games from the empty board, under the default rules.
    """

    def __init__(self, python: str, expression: str) -> None:
        self.name, self.seconds = "the other release", 0.0
        environment = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
        self._process = subprocess.Popen(
            [python, __file__, expression],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )

    def analyze(self, game: go9.Game) -> Any:
        """The `move` and the `policy`, by name."""
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(json.dumps(game.moves).encode() + b"\n")
        self._process.stdin.flush()
        answer = json.loads(self._process.stdout.readline())
        self.seconds += answer["seconds"]
        return answer

    def __call__(self, game: go9.Game) -> int:
        return int(self.analyze(game)["move"])


def serve(search: go9.Search) -> None:
    for line in sys.stdin:
        game = go9.Game()
        for move in json.loads(line):
            game.play(move)
        began = time.process_time()
        found = search.analyze(game)
        answer = {"move": found.move, "seconds": time.process_time() - began}
        print(json.dumps(answer | {"policy": found.policy.tolist()}), flush=True)


if __name__ == "__main__":
    serve(eval(sys.argv[1]))
