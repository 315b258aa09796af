"""What the benchmarks ask of another program, beyond its moves."""

import shlex
import shutil

import psutil

import go9.gtp


def find_gnugo() -> str | None:
    return shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")


class Engine(go9.gtp.Engine):
    def __init__(self, command: str) -> None:
        super().__init__(shlex.split(command), timeout=3600)

    def dead_stones(self) -> list[str]:
        return self.ask("final_status_list dead").split()

    def cpu_seconds(self) -> float:
        """The processor time that the program has used so far."""
        return float(sum(psutil.Process(self._process.pid).cpu_times()[:2]))
