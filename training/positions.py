"""Positions, what the student sees of them, and the shards that hold them with their labels."""

import os
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from go9 import PASS, Board, Color, Rules

# A shard holds no input planes, so those can change without new labels.
LABEL = np.dtype(
    [
        ("stones", "i1", (9, 9)),
        ("to_play", "i1"),
        ("ko", "u1"),
        ("prisoners", "u2", 2),
        ("recent", "u1", 2),
        ("passed", "?"),
        ("area", "?"),
        ("komi", "f4"),
        # The teacher's answers, for the mover.
        ("policy", "f2", 82),
        ("value", "f2"),
        ("margin", "f2"),
        ("ownership", "f2", 81),
    ]
)
Labels = NDArray[np.void]


def rules_of(komi: float, area: bool) -> Rules:
    """The rules that the teacher knows: under area scoring, two passes leave all stones alive."""
    return Rules(komi=komi, scoring="area" if area else "territory", remove_dead=not area)


class Position(NamedTuple):
    board: Board
    # The last two moves, newest first.
    recent: tuple[int, int]
    passed: bool
    rules: Rules

    @classmethod
    def of(cls, label: np.void) -> Self:
        fields: Any = label.item()
        stones, to_play, ko, prisoners, recent, passed, area, komi, *_ = fields
        ko = None if ko == PASS else ko
        board = Board(stones, to_play=Color(to_play), ko=ko, prisoners=prisoners.tolist())
        return cls(board, tuple(recent.tolist()), passed, rules_of(komi, area))

    def fields(self) -> tuple[Any, ...]:
        """The first fields of a `LABEL`."""
        board = self.board
        ko = PASS if board.ko is None else board.ko
        prisoners = board.prisoners(Color.BLACK), board.prisoners(Color.WHITE)
        rules = self.rules.scoring == "area", self.rules.komi
        return board.to_numpy(), board.to_play, ko, prisoners, self.recent, self.passed, *rules


def planes_of(features: NDArray[np.int32]) -> NDArray[np.int32]:
    """The student's planes, as `[position, plane, point]`."""
    return features[:, None, :PASS] >> np.arange(32, dtype=np.int32)[:, None] & 1


def shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.npy"))


def write_shard(path: Path, labels: Labels) -> None:
    """A trainer that watches the folder never sees half a shard."""
    with path.with_suffix(".partial").open("wb") as file:
        np.save(file, labels)
    os.replace(file.name, path)
