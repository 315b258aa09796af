"""The rules of docs/rules.md in plain, slow Python. It shares no code with go9.

Stones are a tuple of 81 values: BLACK, WHITE or EMPTY.
"""

from typing import NamedTuple

BLACK, WHITE, EMPTY = 1, -1, 0
POINTS = range(81)
PASS = 81


def _around(point, steps):
    row, column = divmod(point, 9)
    places = [(row + down, column + right) for down, right in steps]
    return [r * 9 + c for r, c in places if 0 <= r < 9 and 0 <= c < 9]


NEIGHBORS = [_around(point, [(-1, 0), (1, 0), (0, -1), (0, 1)]) for point in POINTS]
DIAGONALS = [_around(point, [(-1, -1), (-1, 1), (1, -1), (1, 1)]) for point in POINTS]


def connected(stones, point):
    """The group or the empty region on `point`."""
    found, waiting = {point}, [point]
    while waiting:
        for neighbor in NEIGHBORS[waiting.pop()]:
            if neighbor not in found and stones[neighbor] == stones[point]:
                found.add(neighbor)
                waiting.append(neighbor)
    return found


def liberties(stones, group):
    return {n for point in group for n in NEIGHBORS[point] if stones[n] == EMPTY}


def breathes(stones, point):
    beside = (stones[neighbor] for neighbor in NEIGHBORS[point])
    return EMPTY in beside or bool(liberties(stones, connected(stones, point)))


def without(stones, points):
    left = list(stones)
    for point in points:
        left[point] = EMPTY
    return tuple(left)


def place(stones, point, color):
    """The stones after a move and its captures, and the captured points."""
    placed = (*stones[:point], color, *stones[point + 1 :])
    captured = set()
    for neighbor in NEIGHBORS[point]:
        if placed[neighbor] == -color and not breathes(placed, neighbor):
            captured |= connected(placed, neighbor)
    return without(placed, captured), captured


def is_eye(stones, point, color):
    if any(stones[neighbor] != color for neighbor in NEIGHBORS[point]):
        return False
    opposing = [stones[diagonal] for diagonal in DIAGONALS[point]].count(-color)
    return opposing < (2 if len(DIAGONALS[point]) == 4 else 1)


class Position(NamedTuple):
    stones: tuple = (EMPTY,) * 81
    to_play: int = BLACK
    # The stones taken by Black and by White.
    prisoners: tuple = (0, 0)
    # The stones before the last move. The ko rule is that no move may bring them back.
    earlier: tuple | None = None

    def refusal(self, move):
        """The rule that forbids a move, or None."""
        if move == PASS:
            return None
        if self.stones[move] != EMPTY:
            return "occupied"
        stones, _ = place(self.stones, move, self.to_play)
        if not breathes(stones, move):
            return "suicide"
        return "ko" if stones == self.earlier else None

    def refusals(self):
        return [self.refusal(move) for move in range(PASS + 1)]

    def play(self, move):
        """The position after a legal move, and the captured points."""
        stones, captured = self.stones, set()
        if move != PASS:
            stones, captured = place(self.stones, move, self.to_play)
        black, white = self.prisoners
        if self.to_play == BLACK:
            black += len(captured)
        else:
            white += len(captured)
        return Position(stones, -self.to_play, (black, white), self.stones), captured

    def random_choices(self):
        """The moves that the random player picks from."""
        legal = [point for point in POINTS if self.refusal(point) is None]
        return [point for point in legal if not is_eye(self.stones, point, self.to_play)] or [PASS]


class Count(NamedTuple):
    """`territory`, `prisoners` and `totals` hold Black's and then White's."""

    dead: set
    territory: tuple
    prisoners: tuple
    totals: tuple
    ownership: list

    @property
    def margin(self):
        return self.totals[0] - self.totals[1]


def count(position, dead=(), komi=6.5, scoring="territory"):
    """Counts with the groups of the stones in `dead` removed. Eyes in seki are territory."""
    dead = {stone for point in dead for stone in connected(position.stones, point)}
    living = without(position.stones, dead)
    owners, open_points = list(living), {point for point in POINTS if living[point] == EMPTY}
    while open_points:
        region = connected(living, min(open_points))
        open_points -= region
        border = {living[n] for point in region for n in NEIGHBORS[point]} - {EMPTY}
        for point in region:
            owners[point] = min(border) if len(border) == 1 else EMPTY
    territory, prisoners, totals = [], [], []
    for color, taken in zip([BLACK, WHITE], position.prisoners, strict=True):
        territory.append({p for p in POINTS if owners[p] == color and living[p] == EMPTY})
        prisoners.append(taken + sum(position.stones[point] == -color for point in dead))
        rest = living.count(color) if scoring == "area" else prisoners[-1]
        totals.append(len(territory[-1]) + rest + (komi if color == WHITE else 0))
    return Count(dead, tuple(territory), tuple(prisoners), tuple(totals), owners)
