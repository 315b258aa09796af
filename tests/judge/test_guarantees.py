"""What the judge promises of every position, finished or not."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, diagram, output_of, played, points, position_of
from reference import EMPTY, NEIGHBORS, POINTS, breathes, connected, liberties, without

import go9
from go9 import Board, Game, Rules


def dead_of(board):
    return Game(start=board).score().dead


def board_of(stones):
    return Board(np.reshape(stones, (9, 9)))


def made_legal(stones):
    """Takes off every group without a liberty at once, which keeps any symmetry."""
    stones = tuple(np.ravel(stones).tolist())
    return board_of(without(stones, [p for p in POINTS if stones[p] and not breathes(stones, p)]))


def parts(values, wanted):
    """The connected sets of points whose value is among `wanted`."""
    return {frozenset(connected(values, point)) for point in POINTS if values[point] in wanted}


def unconditionally_alive(stones, color):
    """Benson's algorithm: the stones that cannot be captured even if `color` always passes."""
    is_own = [stone == color for stone in stones]
    groups, regions = parts(is_own, [True]), parts(is_own, [False])

    def is_vital(region, group):
        return {point for point in region if stones[point] == EMPTY} <= liberties(stones, group)

    while True:
        lost = {g for g in groups if sum(is_vital(region, g) for region in regions) < 2}
        if not lost:
            return set().union(*groups)
        groups -= lost
        beside = {neighbor for group in lost for point in group for neighbor in NEIGHBORS[point]}
        regions = {region for region in regions if region.isdisjoint(beside)}


@pytest.fixture(scope="module")
def boards(random_games):
    """Random games cut off at any move and near their end, and stones strewn at any density."""
    rng = np.random.default_rng(3)
    found = []
    for game in random_games[:40]:
        length = len(game.moves)
        for cut in (rng.integers(length), length - rng.integers(3, 30)):
            found.append(played(game.moves[:cut]).board)
    for density in np.linspace(0.1, 0.95, 40):
        black = density * rng.uniform(0.2, 0.8)
        found.append(
            made_legal(rng.choice([0, 1, -1], 81, p=[1 - density, black, density - black]))
        )
    return found


@pytest.fixture(scope="module")
def verdicts(boards):
    found = [dead_of(board) for board in boards]
    # A judge that removed nothing would keep every promise.
    assert sum(map(bool, found)) > len(found) // 4
    return found


@pytest.mark.parametrize("sign", [1, -1], ids=["same colours", "colours swapped"])
@pytest.mark.parametrize("k", range(8))
def test_the_verdict_turns_with_the_board(boards, verdicts, k, sign):
    for board, dead in list(zip(boards, verdicts, strict=True))[k % 4 :: 4]:
        turned = Board(sign * board.transformed(k).to_numpy())
        assert dead_of(turned) == {go9.transform_move(point, k) for point in dead}, str(board)


@pytest.mark.parametrize("sign", [1, -1], ids=["same colours", "colours swapped"])
@pytest.mark.parametrize("k", range(1, 8))
def test_a_symmetric_board_gets_a_symmetric_verdict(boards, k, sign):
    image = [go9.transform_move(point, k) for point in POINTS]
    removed = 0
    for source in boards[k::5]:
        stones = source.to_numpy().ravel().tolist()
        for point in POINTS:
            if image[point] == point and sign == -1:
                stones[point] = EMPTY
            at, stone = image[point], stones[point]
            while at != point:
                stones[at] = stone = sign * stone
                at = image[at]
        board = made_legal(stones)
        assert np.array_equal(sign * board.transformed(k).to_numpy(), board.to_numpy())
        dead = dead_of(board)
        assert dead == {image[point] for point in dead}, str(board)
        removed += bool(dead)
    assert removed


def test_the_side_to_move_and_the_prisoners_change_no_verdict(boards, verdicts):
    rng = random.Random(3)
    for board, dead in zip(boards, verdicts, strict=True):
        prisoners = (rng.randrange(100), rng.randrange(100))
        other = Board(board.to_numpy(), to_play=board.to_play.opponent, prisoners=prisoners)
        assert dead_of(other) == dead, str(board)


def test_a_ko_ban_changes_no_verdict(random_games):
    banned = [played(KO).board]
    for game in random_games[:50]:
        board = Board()
        for move in game.moves:
            board.play(move)
            if board.ko is not None:
                banned.append(board.copy())
    assert len(banned) > 30
    for board in banned[:60]:
        assert dead_of(board) == dead_of(Board(board.to_numpy())), str(board)


def test_the_komi_and_the_way_of_counting_change_no_verdict(boards, verdicts):
    options = [Rules(komi=-80), Rules(komi=80, scoring="area"), Rules(seki_territory=False)]
    for i, (board, dead) in enumerate(zip(boards, verdicts, strict=True)):
        assert Game(start=board, rules=options[i % 3]).score().dead == dead, str(board)


def test_the_moves_that_led_to_a_position_change_no_verdict(random_games):
    for game in random_games[:20]:
        moves = game.moves[:60]
        finished = played([*moves, "pass", "pass"])
        assert finished.score().dead == dead_of(Board(played(moves).board.to_numpy()))


def test_threads_that_judge_at_once_and_in_another_order_agree(boards, verdicts):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(dead_of, boards[::-1])) == verdicts[::-1]


@pytest.mark.parametrize("threads", [1, 3])
def test_selfplay_gives_the_same_verdicts_on_any_number_of_threads(threads):
    games = go9.selfplay(60, seed=3, threads=threads, max_moves=80)
    scores = [Game(start=game.board).score() for game in games]
    assert any(score.dead for score in scores)
    assert [game.score().dead for game in games] == [score.dead for score in scores]
    assert games.margins.tolist() == [score.margin for score in scores]


def judged_elsewhere(boards, folder, **options):
    """The verdicts of another process, which is stopped if it does not end."""
    (folder / "boards").write_bytes(pickle.dumps(boards))
    script = """
        import go9, pathlib, pickle
        for board in pickle.loads(pathlib.Path("boards").read_bytes()):
            print("dead", *go9.Game(start=board).score().dead)
    """
    lines = output_of(script, cwd=folder, **options).splitlines()
    return [set(map(int, line.split()[1:])) for line in lines]


@pytest.mark.slow
def test_another_process_with_the_portable_kernel_agrees(boards, verdicts, tmp_path):
    assert judged_elsewhere(boards, tmp_path, env={"GO9_KERNEL": "portable"}) == verdicts


def assert_whole_groups(board, dead):
    stones = position_of(board).stones
    assert dead == set().union(*(g for g in parts(stones, [BLACK, WHITE]) if g & dead)), str(board)


def test_a_group_is_dead_or_alive_whole(boards, verdicts):
    for board, dead in zip(boards, verdicts, strict=True):
        assert_whole_groups(board, dead)


@pytest.mark.parametrize(
    ("text", "alive"),
    [
        (". X . X \n X X X X", "B9 D9 A8 B8 C8 D8"),
        (". X . O X \n X X X X X", "B9 E9 A8 B8 C8 D8 E8"),
        (". X . X \n X . X X \n X X X", "B9 D9 A8 C8 D8 A7 B7 C7"),
        (". . . . X \n X X X X X", ""),
        (". X . X \n X X X O", ""),
    ],
    ids=["two eyes", "a stone in an eye", "shared eyes", "one big eye", "a false eye"],
)
def test_the_twin_knows_unconditional_life(text, alive):
    assert unconditionally_alive(position_of(diagram(text)).stones, BLACK) == points(alive)


def test_an_unconditionally_alive_group_is_never_dead(boards, verdicts):
    beside_the_dead = 0
    for board, dead in zip(boards, verdicts, strict=True):
        stones = position_of(board).stones
        alive = unconditionally_alive(stones, BLACK) | unconditionally_alive(stones, WHITE)
        assert dead.isdisjoint(alive), str(board)
        beside_the_dead += bool(alive and dead)
    assert beside_the_dead >= 20


@pytest.mark.parametrize("width", [4, 9], ids=["crowded", "anywhere"])
def test_two_early_passes_remove_nothing(width):
    rng = random.Random(3)
    for _ in range(500):
        top, left = rng.randrange(10 - width), rng.randrange(10 - width)
        free = {9 * (top + r) + left + c for r in range(width) for c in range(width)}
        game = Game()
        for _ in range(rng.randint(1, 4)):
            point = rng.choice(sorted(free))
            game.play(point, color=rng.choice([BLACK, WHITE]))
            free -= {point, *NEIGHBORS[point]}
        game.play("pass")
        game.play("pass")
        assert game.score().dead == frozenset(), str(game.board)


# Two eyeless groups share three kos. If White moves first, they can be retaken for ever.
TRIPLE_KO = """
    X X X X X X X X X
    X . X X O X X . X
    O X O O . O O X O
    O O O O O O O O O
    X X X X X X X X X
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
"""


def test_it_ends_on_positions_that_invite_endless_play(tmp_path):
    rows, columns = np.indices((9, 9))
    # Patterns that repeat along a slant fill the board with kos, ataris and ladders.
    tiles = [[1, 0], [1, 0, -1], [1, 0, -1, 0], [1, -1, 0, 1, -1], [1, 1, -1, -1, 0]]
    boards = [
        made_legal(np.take(tile, rows * slant + columns, mode="wrap"))
        for tile in tiles
        for slant in range(len(tile))
    ]
    boards += [diagram(TRIPLE_KO), Board()]
    boards += [board_of([int(point != gap) for point in POINTS]) for gap in (0, 40)]
    for board, dead in zip(boards, judged_elsewhere(boards, tmp_path), strict=True):
        assert_whole_groups(board, dead)
