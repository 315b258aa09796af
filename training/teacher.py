"""Asks a KataGo network about positions in go9's games."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from go9 import PASS, Board, Color, Rules, _core
from training.katago import POINTS_PER_UNIT, KataGo
from training.positions import LABEL, Labels, Position, planes_of

HISTORY = 5
MAX_KOMI = 50
# The student's planes of the same names.
OWN, THEIRS, LADDERED, LADDER_STARTS = 1, 2, 12, 13
# The student's scalars.
KOMI, AREA, PASSED, PARITY = range(4)


class Line:
    """A game so far: its moves, and the boards before and after each."""

    def __init__(self, start: Board, rules: Rules) -> None:
        self.rules = rules
        self.boards = [start]
        self.moves: list[int] = []

    def play(self, move: int) -> None:
        self.boards.append(self.boards[-1].copy())
        self.boards[-1].play(move)
        self.moves.append(move)

    @property
    def is_over(self) -> bool:
        return self.moves[-2:] == [PASS, PASS]

    def position(self) -> Position:
        before_last, last = [PASS, PASS, *self.moves][-2:]
        return Position(self.boards[-1], (last, before_last), self.moves[-1:] == [PASS], self.rules)


class Teacher:
    def __init__(self, model: Path) -> None:
        self._network = KataGo(model)

    def label(self, lines: Sequence[Line]) -> Labels:
        """The last position of each line, with the network's answers."""
        inputs = map(np.stack, zip(*map(_inputs, lines), strict=True))
        logits, values, margins, ownership = self._network(*map(torch.from_numpy, inputs))
        legal = torch.from_numpy(np.stack([line.boards[-1].legal_mask() for line in lines]))
        policies = logits.masked_fill(~legal, -torch.inf).softmax(1)
        answers = [answer.numpy() for answer in (policies, values, margins, ownership)]
        rows = zip(lines, *answers, strict=True)
        return np.array([(*line.position().fields(), *answer) for line, *answer in rows], LABEL)


def _inputs(line: Line) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Version 7 of KataGo's inputs, for simple ko, no suicide and no tax on seki."""
    position = line.position()
    earlier = [line.boards[max(0, len(line.moves) - age)] for age in (1, 2)]
    past = [Position(board, (PASS, PASS), False, line.rules) for board in earlier]
    features = _core.network_inputs([position, *past])
    seen, student = planes_of(features), features[0, PASS:] / 4
    now = seen[0]

    planes, scalars = np.zeros((22, 81), np.float32), np.zeros(19, np.float32)
    planes[:3] = now[:3]
    planes[3:6] = now[3:6] | now[6:9]
    planes[6] = now[9]
    for age, move in enumerate(reversed(line.moves[-HISTORY:])):
        if move == PASS:
            scalars[age] = 1
        else:
            planes[9 + age, move] = 1
    planes[14:17] = seen[:, LADDERED]
    planes[17] = now[LADDER_STARTS]
    if student[AREA]:
        areas = _core.strict_areas(position.board)
        planes[18:20] = areas if position.board.to_play is Color.BLACK else areas[::-1]
    komi = np.clip(student[KOMI], -MAX_KOMI, MAX_KOMI) / POINTS_PER_UNIT
    scalars[[5, 9, 14, 18]] = komi, 1 - student[AREA], position.passed, student[PARITY]
    return planes.reshape(22, 9, 9), scalars
