"""Random enclosed fights on otherwise finished boards, with the solver's verdict on each group.

Each kind is first drawn roughly, as Black's stones, White's stones and the room that they fight
over. Living walls and their territories then fill the rest of the board.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from go9 import Board, GoError, _core
from training.judge.sets import (
    ALL,
    CORNERS,
    EDGE,
    blob,
    board_of,
    connected,
    neighbors,
    parts,
    points,
    ring,
    some,
)

MAX_EMPTY_POINTS = 12
# A territory of one region makes two eyes from this size on.
ROOMY = 8


class Sketch(NamedTuple):
    black: int
    white: int
    room: int
    # Where White's wall and territory go, if that matters.
    whites_side: int = 0


class Fight(NamedTuple):
    board: Board
    dead: int
    # The stones whose fate depends on who moves, or on a border that is not closed.
    unsettled: int


def _anywhere(rng: Random) -> int:
    return some(rng, rng.choices([CORNERS, EDGE, ALL], [3, 3, 2])[0], 1)


def _around_an_eye(rng: Random, eye: int) -> int:
    corners = ring(eye) & ~neighbors(eye)
    stones = ring(eye) & ~some(rng, corners, rng.choice([0, 0, 0, 1, 2]))
    return blob(rng, stones, ALL & ~eye, stones.bit_count() + rng.choice([0, 0, 1, 3]))


def _with_outside_liberties(rng: Random, sketch: Sketch, count: int) -> Sketch:
    outside = neighbors(sketch.black | sketch.white) & ~sketch.room
    return sketch._replace(room=sketch.room | some(rng, outside, count))


def _disturbed(rng: Random, sketch: Sketch, count: int) -> Sketch:
    black, white, room, side = sketch
    for _ in range(count):
        point, color = some(rng, room, 1), rng.randrange(3)
        black, white = black & ~point | point * (color == 1), white & ~point | point * (color == 2)
    return Sketch(black, white, room, side)


def invader(rng: Random) -> Sketch:
    room = blob(rng, some(rng, EDGE, 1), ALL, rng.randint(7, 14))
    return Sketch(0, some(rng, room, rng.choice([1, 1, 2, 3])), room)


def huge_group(rng: Random) -> Sketch:
    room = ALL & ~blob(rng, some(rng, CORNERS, 1), ALL, rng.randint(8, 24))
    empty = some(rng, room & neighbors(ALL & ~room), rng.choice([0, 0, 1, 3]))
    for _ in range(rng.choice([1, 1, 1, 2])):
        empty |= blob(rng, some(rng, room, 1), room, rng.choice([1, 1, 2, 2, 3, 4, 5]))
    return _disturbed(rng, Sketch(0, room & ~empty, room), rng.choice([0, 0, 1, 2]))


def big_eye(rng: Random) -> Sketch:
    """One group around an eye space, most often with opposing stones in it."""
    eye = blob(rng, _anywhere(rng), ALL, rng.randint(3, 8))
    size = eye.bit_count() - rng.choice([1, 2, 2, 2, 2, 3, 8])
    inside = blob(rng, some(rng, eye, 1), eye, size) if size > 0 else 0
    white = _around_an_eye(rng, eye)
    sketch = Sketch(inside, white, eye | white)
    sketch = _with_outside_liberties(rng, sketch, rng.choice([0, 1, 1, 2, 3, 5]))
    return _disturbed(rng, sketch, rng.choice([0, 0, 0, 1, 2]))


def small_group(rng: Random) -> Sketch:
    if rng.random() < 0.3:
        return big_eye(rng)
    room = blob(rng, _anywhere(rng), ALL, rng.randint(6, 22))
    white = some(rng, room, round(room.bit_count() * rng.uniform(0.3, 0.7)))
    black = some(rng, room & ~white, rng.choice([0, 0, 1, 1, 2, 3, 4]))
    return Sketch(black, white, room)


def race(rng: Random, eye_sizes: tuple[int, ...] = (0, 0, 0, 1, 1, 2, 3, 4)) -> Sketch:
    """Two groups that cross the border between the two sides, and cut each other off."""
    seeds = some(rng, EDGE, 2)
    halves = zones(rng, seeds & -seeds, seeds & seeds - 1, ALL)
    border = neighbors(halves[0]) & halves[1]
    room = blob(rng, some(rng, border & rng.choice([EDGE, EDGE, ALL]), 1), ALL, rng.randint(4, 12))
    empty = 0
    for half, size in zip(halves, rng.choices(eye_sizes, k=2), strict=True):
        inner = half & ~neighbors(ALL & ~half)
        near = inner & (room | ring(room))
        if size:
            eye = blob(rng, some(rng, near & EDGE or near, 1), inner, size)
            room, empty = room | eye | ring(eye), empty | eye
    # Neither may touch its own wall.
    while (
        contacts := (
            neighbors(room & halves[0]) & halves[1] | neighbors(room & halves[1]) & halves[0]
        )
        & ~room
    ):
        room |= contacts
    front = room & (border | neighbors(halves[1]) & halves[0]) & ~neighbors(empty)
    empty |= some(rng, front & ~ring(ALL & ~room) or front, rng.choice([0, 1, 1, 2, 2, 3]))
    sketch = Sketch(room & halves[0] & ~empty, room & halves[1] & ~empty, room, halves[0])
    sketch = _with_outside_liberties(rng, sketch, rng.choice([0, 0, 1, 2, 4, 6]))
    return _disturbed(rng, sketch, rng.choice([0, 0, 0, 1, 2]))


def _standoff(draw: Callable[[], Sketch], shared: int) -> Sketch:
    """Draws until each side has one group, and they share some liberties. Many such are sekis."""
    while True:
        black, white, room, _ = sketch = draw()
        liberties = neighbors(black) & neighbors(white) & room & ~black & ~white
        is_one_each = all(len(list(parts(stones))) == 1 for stones in (black, white))
        if is_one_each and liberties.bit_count() >= shared and black.bit_count() > 2:
            return sketch


def standoff_with_eyes(rng: Random) -> Sketch:
    return _standoff(lambda: race(rng, rng.choice([(2,), (2,), (1, 2, 3)])), 1)


def standoff_without_eyes(rng: Random) -> Sketch:
    return _standoff(lambda: big_eye(rng) if rng.randrange(3) else race(rng, (0,)), 2)


def zones(rng: Random, black: int, white: int, free: int) -> tuple[int, int]:
    """Two sets that grow until they share the `free` points, along a straight or ragged line."""
    raggedness = rng.choice([0, 0.2, 0.5])
    free &= ~black & ~white
    while front := free & neighbors(black | white):
        front &= ~some(rng, front, int(raggedness * front.bit_count()))
        black, white = black | front & neighbors(black), white | front & ~neighbors(black)
        free &= ~front
    return black, white


def fenced(rng: Random, zone: int) -> int:
    """The stones that enclose a zone, with a few more inside it."""
    rest = ALL & ~zone
    stones = zone & ring(rest)
    stones &= ~some(rng, stones & ~neighbors(rest), rng.choice([0, 0, 0, 1, 2]))
    inner = zone & ~stones
    return stones | some(rng, inner, int(inner.bit_count() * rng.choice([0, 0, 0.1, 0.2, 0.5])))


def _lives(stones: int, territory: int) -> bool:
    is_solid = len(list(parts(stones))) == 1
    return territory.bit_count() >= ROOMY or (is_solid and len(list(parts(territory))) > 1)


def _surrounded(rng: Random, sketch: Sketch) -> tuple[int, int, int]:
    """Black's stones, White's stones, and those of them that are walls."""
    black, white, room, side = sketch
    if not side and rng.random() < 0.9:
        near = room | ring(room)
        side = zones(rng, near, some(rng, EDGE & ~near & ~ring(near), 1), ALL)[1]
    walls, stones = 0, [black, white]
    for color, zone in enumerate([ALL & ~side & ~room, side & ~room]):
        fence = fenced(rng, zone)
        stones[color] |= fence
        for part in parts(zone):
            eyes = part & ~fence & ~ring(ALL & ~zone)
            if _lives(part & fence, eyes):
                walls |= connected(stones[color], neighbors(eyes))
    return stones[0], stones[1], walls


def solved(rng: Random, kind: Callable[[Random], Sketch], budget: int) -> Iterator[Fight]:
    """Fights without end, less those that take the solver more positions than the `budget`."""
    while True:
        sketch = kind(rng)
        black, white, walls = _surrounded(rng, sketch)
        area = connected(ALL & ~walls, sketch.room)
        fighters = (black | white) & ~walls
        is_small = (area & ~black & ~white).bit_count() <= MAX_EMPTY_POINTS
        if not (is_small and walls and fighters & white and fighters & ~area == 0):
            continue
        try:
            board = board_of(black, white)
        except GoError:
            continue
        found: dict[str | None, int] = dict.fromkeys(["dead", "unsettled", "alive"], 0)
        for group in (*parts(fighters & white), *parts(fighters & black)):
            status = _core.solve(board, points(group)[0], points(walls), budget)
            if status is None:
                break
            opponents = black if group & white else white
            # Stones on an open border are nobody's prisoners, though they could be captured.
            is_open = status == "dead" and connected(ALL & ~opponents, group) & walls
            found["unsettled" if is_open else status] |= group
        else:
            yield Fight(board, found["dead"], found["unsettled"])


def _is_seki(fight: Fight) -> bool:
    return bool(_core.seki_stones(fight.board, points(fight.dead)))


# Each kind of shape: how it is drawn, and which of those fights are of that kind.
KINDS: dict[str, tuple[Callable[[Random], Sketch], Callable[[Fight], bool]]] = {
    "hopeless invaders": (invader, lambda fight: bool(fight.dead)),
    "huge groups": (huge_group, lambda fight: True),
    "sekis with eyes": (standoff_with_eyes, _is_seki),
    "sekis with outside liberties": (standoff_without_eyes, _is_seki),
    "capturing races": (race, lambda fight: bool(fight.dead)),
    "small enclosed groups": (small_group, lambda fight: True),
}


def cases(name: str, seed: int, budget: int) -> Iterator[Fight]:
    """Fights of one kind in which no group's fate depends on who moves."""
    kind, is_of_the_kind = KINDS[name]
    found = solved(Random(seed), kind, budget)
    return (fight for fight in found if not fight.unsettled and is_of_the_kind(fight))
