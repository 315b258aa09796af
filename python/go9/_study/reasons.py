"""Why one move is better than another, in words.

What a sentence states follows from the rules. What follows only from a search's ownership "should"
happen.
"""

from collections.abc import Iterator, Sequence

from go9._core import Board, move_name
from go9._rules import PASS, POINTS
from go9._study.shapes import in_atari, neighbors, stones

# A group with this much ownership lives two times in three.
_LIKELY = 1 / 3
# A smaller change in a group's ownership is no reason for anything.
_SHIFT = 0.15
_AREAS = (
    "in the upper left", "at the top", "in the upper right",
    "on the left", "in the centre", "on the right",
    "in the lower left", "at the bottom", "in the lower right",
)  # fmt: skip


def reason(
    board: Board, best: int, move: int, reply: int, owners: tuple[Sequence[float], Sequence[float]]
) -> str:
    """`reply` answers `move`. `owners` are the mover's shares after `best`, and after `move`."""
    faults = next(_faults(board, move, reply, owners[1]), None)
    if best == PASS:
        return f"{move_name(move)} {faults or 'gains nothing'}, so a pass is better."
    merits = [*_merits(board, best, move, owners)][:2] or [_gain(board, best, *owners)]
    fault = f", while {'a pass' if move == PASS else move_name(move)} {faults}" if faults else ""
    return f"{move_name(best)} {' and '.join(merits)}{fault}."


def _after(board: Board, move: int) -> tuple[Board, set[int]]:
    after = board.copy()
    return after, set(after.play(move))


def _named(board: Board, points: set[int]) -> str:
    """The largest group among the points."""
    group = max(map(board.group, sorted(points)), key=len)
    name = move_name(min(group))
    return name if len(group) == 1 else f"the {len(group)} stones at {name}"


def _merits(
    board: Board, best: int, move: int, owners: tuple[Sequence[float], Sequence[float]]
) -> Iterator[str]:
    """What `best` does and `move` does not, the plainest first."""
    us, them = board.to_play, board.to_play.opponent
    (after, captured), (other, also_captured) = _after(board, best), _after(board, move)

    def share(point: int, which: int) -> float:
        group = board.group(point)
        return sum(owners[which][member] for member in group) / len(group)

    def turned(points: set[int]) -> set[int]:
        return {p for p in points if share(p, 0) > _LIKELY and share(p, 1) < -_LIKELY}

    if captured - also_captured:
        yield f"captures {_named(board, captured - also_captured)}"
    freed = (in_atari(board, us) & in_atari(other, us)) - in_atari(after, us)
    if saved := {point for point in freed if share(point, 0) > 0}:
        yield f"saves {_named(board, saved)}"
    if living := turned(stones(board, us)) - saved:
        yield f"should keep {_named(board, living)} alive"
    if dying := turned(stones(after, them)):
        yield f"should kill {_named(board, dying)}"
    if ataris := in_atari(after, them) - in_atari(board, them) - in_atari(other, them) - dying:
        yield f"puts {_named(board, ataris)} in atari"
    friends = sorted(point for point in neighbors(best) if board[point] is us)
    if apart := [point for point in friends if point not in other.group(friends[0])]:
        yield f"connects {move_name(friends[0])} to {move_name(apart[0])}"


def _gain(board: Board, best: int, with_best: Sequence[float], with_move: Sequence[float]) -> str:
    """The group whose prospects change most, or else the part of the board."""
    shifts = [good - bad for good, bad in zip(with_best, with_move, strict=True)]
    after, _ = _after(board, best)
    groups = [board.group(point) for point in range(POINTS) if board[point] and after[point]]
    sums = {group: sum(shifts[point] for point in group) for group in groups}
    if moved := [group for group in sums if sums[group] > _SHIFT * len(group)]:
        group = max(moved, key=sums.__getitem__)
        verb = "strengthen" if board[min(group)] is board.to_play else "weaken"
        return f"should {verb} {_named(board, set(group))}"
    gains = dict.fromkeys(_AREAS, 0.0)
    for point in range(POINTS):
        gains[_AREAS[point // 27 * 3 + point % 9 // 3]] += shifts[point]
    return f"should gain more ground {max(gains, key=gains.__getitem__)}"


def _faults(board: Board, move: int, reply: int, owners: Sequence[float]) -> Iterator[str]:
    us = board.to_play
    lets, how = f"lets {us.opponent.name.title()}", f"with {move_name(reply)}"
    after, captured = _after(board, move)
    answered, lost = _after(after, reply)
    if lost:
        yield f"{lets} capture {_named(after, lost)} {how}"
    if move == PASS or captured:
        return
    if move in in_atari(after, us):
        yield "is in atari at once"
    if owners[move] < -_LIKELY:
        yield "should end up as a prisoner"
    if threatened := in_atari(answered, us) - in_atari(after, us):
        yield f"{lets} put {_named(after, threatened)} in atari {how}"
