import copy
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, diagram, played, points

import go9
from go9 import Board


class Index:
    def __index__(self):
        return 40


def test_constants():
    assert (go9.PASS, go9.MAX_MOVES) == (81, 400)
    assert (int(BLACK), int(WHITE)) == (1, -1)
    assert (BLACK.opponent, WHITE.opponent) == (WHITE, BLACK)


@pytest.mark.parametrize(
    ("name", "move"), [("A9", 0), ("H9", 7), ("J9", 8), ("E5", 40), ("J1", 80), ("pass", 81)]
)
def test_names(name, move):
    assert (go9.parse_move(name), go9.move_name(move)) == (move, name)


def test_every_move_is_read_back_from_its_name():
    assert [go9.parse_move(go9.move_name(move)) for move in range(82)] == list(range(82))


def test_i_means_the_ninth_column():
    assert go9.parse_move("I9") == go9.parse_move("i9") == 8
    assert go9.move_name("I9") == "J9"


def test_pass_in_any_case():
    assert go9.parse_move(" PASS\n") == go9.parse_move("Pass") == go9.PASS


@pytest.mark.parametrize("move", [40, "E5", " e5 ", np.uint8(40), np.array(40), Index()], ids=type)
def test_a_move_is_a_name_or_anything_with_an_index(move):
    board = Board()
    assert type(go9.parse_move(move)) is int
    assert board.is_legal(move)
    board.play(move)
    assert (board[40], board[move]) == (BLACK, BLACK)
    assert board.group(move) == {40}
    assert board.liberties(move) == {31, 39, 41, 49}
    assert go9.transform_move(move, 3) == 40
    assert played([move]).moves == (40,)
    assert played([move]).score(dead=[move]).dead == {40}


def test_a_new_board():
    board = Board()
    assert board.to_play is BLACK
    assert (board.ko, board.prisoners(BLACK), board.prisoners(WHITE)) == (None, 0, 0)
    assert [board[point] for point in range(81)] == [None] * 81


def test_a_board_knows_nothing_of_the_end_of_a_game():
    board = Board()
    assert [board.play(move) for move in ["pass", "pass", "pass", "E5"]] == [()] * 4
    assert board["E5"] is WHITE


def test_groups_and_liberties():
    board = diagram("""
        X X . O
        O X . .
        . . X .
    """)
    assert board.group("A9") == points("A9 B9 B8")
    assert board.liberties("A9") == points("C9 C8 B7")
    assert board.liberties("A8") == points("A7")
    assert board.group("C9") == board.liberties("C9") == frozenset()
    assert type(board.group("A9")) is type(board.liberties("A9")) is frozenset


def test_the_legal_moves_in_all_three_forms():
    board = played(KO).board
    expected = sorted(set(range(82)) - points("E6 F6 D5 E5 F5 G5 E4 F4"))
    assert board.legal_moves() == expected
    assert [move for move in range(82) if board.is_legal(move)] == expected
    mask = board.legal_mask()
    assert (mask.dtype, mask.shape) == (np.bool_, (82,))
    assert np.flatnonzero(mask).tolist() == expected


def test_to_numpy_has_row_nine_first_and_is_a_copy():
    board = played("B9 J2").board
    stones = board.to_numpy()
    assert (stones.dtype, stones.shape) == (np.int8, (9, 9))
    assert (stones[0, 1], stones[7, 8], np.count_nonzero(stones)) == (1, -1, 2)
    stones[:] = 0
    assert board["B9"] is BLACK


@pytest.mark.parametrize(
    "form",
    [np.copy, np.ndarray.tolist, np.asfortranarray, np.float32, lambda a: a.astype(">i8")],
    ids=["array", "lists", "fortran", "float", "big-endian"],
)
def test_a_board_is_rebuilt_from_its_four_parts(form):
    board = played(KO).board
    assert Board(form(board.to_numpy()), to_play=WHITE, ko="E5", prisoners=(1, 0)) == board


def test_equality_compares_all_four_parts():
    board = played(KO).board
    stones, more = board.to_numpy(), board.to_numpy()
    more[0, 0] = 1
    assert board != Board(more, to_play=WHITE, ko="E5", prisoners=(1, 0))
    assert board != Board(stones, to_play=WHITE, prisoners=(1, 0))
    assert board != Board(stones, to_play=WHITE, ko="E5", prisoners=(2, 1))
    assert Board() != Board(to_play=WHITE)
    assert board != str(board)


def test_a_board_is_neither_hashable_nor_iterable():
    with pytest.raises(TypeError, match="unhashable"):
        hash(Board())
    with pytest.raises(TypeError, match="iterable"):
        iter(Board())


@pytest.mark.parametrize("duplicate", [Board.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(duplicate):
    board = played(KO).board
    other = duplicate(board)
    assert other == board
    other.play("A1")
    assert board == played(KO).board != other


TEXT = """\
  A B C D E F G H J
9 X . . . . . . . .
8 . . . . . . . . O
7 . . . . . . . . .
6 . . . . . . . . .
5 . . . . . . . . .
4 . . . . . . . . .
3 . . . . . . . . .
2 . . . . . . . . .
1 . . . . . . . . ."""
BARE = "\n".join(line[1:].replace(" ", "") for line in TEXT.splitlines()[1:])


def test_str_is_a_diagram():
    assert str(played("A9 J8").board) == str(played("A9 J8")) == TEXT


@pytest.mark.parametrize(
    "text",
    [TEXT, BARE, BARE.lower(), TEXT.replace("\n", "\r\n"), f"\n\n{TEXT}\n  A B C D E F G H J\n"],
    ids=["full", "bare", "lower", "windows", "two-headings"],
)
def test_spaces_and_coordinates_are_optional_in_a_diagram(text):
    assert Board.from_diagram(text) == played("A9 J8").board
    assert Board.from_diagram(text, to_play=WHITE) == played("A9 J8 pass").board


def test_a_diagram_reads_back_any_board(random_games):
    for game in random_games[:50]:
        assert np.array_equal(Board.from_diagram(str(game.board)).to_numpy(), game.board.to_numpy())


def test_a_notebook_shows_each_stone_as_svg():
    def shapes(shown):
        picture = ElementTree.fromstring(shown._repr_svg_())
        assert picture.tag == "{http://www.w3.org/2000/svg}svg"
        return len(list(picture.iter()))

    assert shapes(played("A9 J8 C2").board) == shapes(Board()) + 3


@pytest.mark.parametrize(
    ("stones", "names"),
    [
        (2, "C3 G7"),
        (3, "C3 G7 C7"),
        (4, "C3 G7 C7 G3"),
        (5, "C3 G7 C7 G3 E5"),
        (6, "C3 G7 C7 G3 C5 G5"),
        (7, "C3 G7 C7 G3 C5 G5 E5"),
        (8, "C3 G7 C7 G3 C5 G5 E3 E7"),
        (9, "C3 G7 C7 G3 C5 G5 E3 E7 E5"),
    ],
)
def test_handicap_stones_stand_on_the_usual_points(stones, names):
    assert Board.handicap(stones) == played(names.replace(" ", " pass ")).board


@pytest.mark.parametrize("stones", [-2, 0, 1, 10, 2**70, 2.0, True, "2"])
def test_a_bad_handicap(stones):
    with pytest.raises(go9.GoError if type(stones) is int else TypeError, match="handicap"):
        Board.handicap(stones)


def test_all_eight_symmetries_have_one_canonical_board(random_games):
    for board in [Board(), played(KO).board, *(game.board for game in random_games[:20])]:
        for turned in map(board.transformed, range(8)):
            canonical, k = turned.canonical()
            assert canonical == turned.transformed(k) == board.canonical()[0]
    assert Board().canonical() == (Board(), 0)


def test_the_ko_point_decides_between_symmetries_with_the_same_stones():
    stones = Board.from_diagram(".OX...XO.\nOX.....XO\n" + ".........\n" * 7).to_numpy()
    left, right = (Board(stones, ko=point) for point in ("A9", "J9"))
    assert left.canonical()[0] == right.canonical()[0]


@pytest.mark.parametrize("k", range(8))
def test_a_symmetry_is_numpys(k, random_games):
    for game in [played(KO), *random_games[:5]]:
        turned = np.rot90(game.board.to_numpy(), k % 4)
        board = game.board.transformed(k)
        assert np.array_equal(board.to_numpy(), np.fliplr(turned) if k >= 4 else turned)
        assert board == played([go9.transform_move(move, k) for move in game.moves]).board


def test_the_key_is_the_same_in_every_process_and_release():
    assert Board().key == 0x6184919906DF27BD
    assert played("J1").board.key == 0x49754F9EB8272D67
    assert played(KO).board.key == 0x5E215D0301BA046A


def test_the_key_depends_on_the_stones_the_side_to_move_and_the_ko_alone():
    board = played(KO).board
    assert Board(board.to_numpy(), to_play=WHITE, ko="E5", prisoners=(7, 3)).key == board.key
    assert Board(board.to_numpy(), to_play=WHITE).key != board.key
    assert Board(to_play=WHITE).key != Board().key
    assert played("A1 B2 C3").board.key == played("C3 B2 A1").board.key


def test_different_positions_have_different_keys(random_games):
    positions = {}
    for game in random_games[:100]:
        board = Board()
        for move in game.moves:
            board.play(move)
            positions[board.to_numpy().tobytes(), board.to_play, board.ko] = board.key
    assert len(set(positions.values())) == len(positions) > 10_000
    assert all(0 <= key < 2**64 for key in positions.values())
