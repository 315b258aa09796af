"""KataGo's analysis engine, asked for its network's opinion without search."""

import json
import subprocess
from collections.abc import Sequence
from typing import Any

Query = dict[str, Any]

_SETTINGS = {
    "numAnalysisThreads": 8,
    "numSearchThreads": 1,
    "numEigenThreadsPerModel": 1,
    "nnMaxBatchSize": 8,
    "nnCacheSizePowerOfTwo": 18,
    "nnMutexPoolSizePowerOfTwo": 12,
    "maxBoardXSizeForNNBuffer": 9,
    "maxBoardYSizeForNNBuffer": 9,
    "requireMaxBoardSize": "true",
    "reportAnalysisWinratesAs": "BLACK",
    "ignorePreRootHistory": "false",
    "logToStderr": "false",
}
_EVERY_QUERY = {
    "rules": {"ko": "SIMPLE", "scoring": "TERRITORY", "tax": "NONE", "suicide": False},
    "boardXSize": 9,
    "boardYSize": 9,
    "maxVisits": 1,
    "includePolicy": True,
    "includeOwnership": True,
}


class KataGo:
    """One engine process on one core."""

    def __init__(self, program: str, model: str) -> None:
        settings = ",".join(f"{name}={value}" for name, value in _SETTINGS.items())
        command = [program, "analysis", "-model", model, "-config", "/dev/null"]
        self._process = subprocess.Popen(
            [*command, "-override-config", settings],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, queries: Sequence[Query]) -> list[Query]:
        """The answers to a few dozen queries, in their order."""
        assert self._process.stdin
        assert self._process.stdout
        for number, query in enumerate(queries):
            self._process.stdin.write(
                json.dumps({"id": str(number), **_EVERY_QUERY, **query}) + "\n"
            )
        self._process.stdin.flush()
        answers = [json.loads(self._process.stdout.readline()) for _ in queries]
        for answer in answers:
            if "ownership" not in answer:
                raise RuntimeError(f"KataGo refused a query: {answer}")
        return sorted(answers, key=lambda answer: int(answer["id"]))
