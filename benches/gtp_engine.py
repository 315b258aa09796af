"""Another program, driven over the Go Text Protocol."""

import shlex
import shutil
import subprocess
from types import TracebackType

import go9


def find_gnugo() -> str | None:
    return shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")


class GtpError(Exception):
    """The engine refused a command or ended."""


class Engine:
    def __init__(self, command: str) -> None:
        self._process = subprocess.Popen(
            shlex.split(command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def ask(self, command: str) -> str:
        assert self._process.stdin
        assert self._process.stdout
        print(command, file=self._process.stdin, flush=True)
        lines: list[str] = []
        while (line := self._process.stdout.readline()) and (line.strip() or not lines):
            lines += [line.strip()] if line.strip() else []
        if not lines or not lines[0].startswith("="):
            raise GtpError(f"{command}: {' '.join(lines) or 'the engine ended'}")
        return " ".join(lines)[1:].strip()

    def play(self, color: go9.Color, move: int) -> None:
        self.ask(f"play {color.name.lower()} {go9.move_name(move)}")

    def genmove(self, color: go9.Color) -> str:
        return self.ask(f"genmove {color.name.lower()}").lower()

    def set_up(self, game: go9.Game) -> None:
        for command in ("boardsize 9", "clear_board", f"komi {game.rules.komi}"):
            self.ask(command)
        start = game.start
        for point in range(go9.PASS):
            if color := start[point]:
                self.play(color, point)
        for color, move in game.turns:
            self.play(color, move)

    def dead_stones(self) -> list[str]:
        return self.ask("final_status_list dead").split()

    def cpu_seconds(self) -> float:
        """The processor time that the engine has used so far, to 10 ms. It needs Linux."""
        with open(f"/proc/{self._process.pid}/stat") as file:
            fields = file.read().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / 100

    def __enter__(self) -> "Engine":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        self._process.kill()
        self._process.communicate()
