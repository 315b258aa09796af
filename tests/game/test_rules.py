"""The rules of play, each with its position. A partial diagram is the board's top left corner."""

import pytest
from helpers import BLACK, KO, WHITE, diagram, played, points, snapshot

import go9


def refusal(game, move, **options):
    """The rule that a move breaks. The attempt must change nothing."""
    before = snapshot(game)
    with pytest.raises(go9.IllegalMoveError) as caught:
        game.play(move, **options)
    assert snapshot(game) == before
    assert caught.value.move == go9.parse_move(move)
    assert go9.move_name(move) in str(caught.value)
    if not options:
        assert not game.is_legal(move)
        assert caught.value.move not in game.legal_moves()
    return caught.value.reason


def from_diagram(text, to_play=BLACK):
    return go9.Game(start=diagram(text, to_play))


def captures(game, move, **options):
    return " ".join(map(go9.move_name, game.play(move, **options)))


def test_the_board_starts_empty_and_the_players_alternate_from_black():
    game = go9.Game()
    assert not game.board.to_numpy().any()
    assert game.legal_moves() == list(range(82))
    assert played("E5 pass C3 G7").turns == ((BLACK, 40), (WHITE, 81), (BLACK, 56), (WHITE, 24))


@pytest.mark.parametrize("point", ["E5", "D5"])
def test_a_stone_needs_an_empty_point(point):
    assert refusal(played("E5 D5"), point) == "occupied"


def test_worked_case_capture():
    game = played("D5 E5 F5 pass E6 pass")
    assert captures(game, "E4") == "E5"
    after = """
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . X . . . .
        . . . X . X . . .
        . . . . X . . . .
    """
    assert game.board == diagram(after, WHITE, prisoners=(1, 0))


def test_a_diagonal_is_no_liberty_and_joins_no_group():
    game = from_diagram("""
        O X
        . O
    """)
    assert captures(game, "A8") == "A9"
    assert game.board["B8"] is WHITE


def test_the_sides_of_the_board_do_not_touch():
    game = from_diagram("""
        . . . . . . . X O
        O . . . . . . . .
    """)
    assert game.board.group("J9") == points("J9")
    assert captures(game, "J8") == "J9"


def test_one_move_captures_every_group_that_loses_its_last_liberty():
    game = from_diagram("""
        O O X X .
        X O . O X
        . X O X .
        . . X . .
    """)
    assert captures(game, "C8") == "A9 B9 B8 D8 C7"
    assert game.board.prisoners(BLACK) == 5


def test_a_group_that_touches_the_stone_twice_is_captured_once():
    game = from_diagram("""
        . O X
        O O X
        X X .
    """)
    assert captures(game, "A9") == "B9 A8 B8"
    assert game.board.prisoners(BLACK) == 3


def test_one_stone_captures_the_other_eighty():
    game = from_diagram("OOOOOOOOO\n" * 4 + "OOOO.OOOO\n" + "OOOOOOOOO\n" * 4)
    assert refusal(game, "E5", color=WHITE) == "suicide"
    assert len(game.play("E5")) == game.board.prisoners(BLACK) == 80


def test_worked_case_suicide():
    game = played("A2 pass B1")
    position = """
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        X . . . . . . . .
        . X . . . . . . .
    """
    assert game.board == diagram(position, WHITE)
    assert refusal(game, "A1") == "suicide"


def test_suicide_of_several_stones_is_illegal():
    game = from_diagram("""
        X . X O
        O O O .
    """)
    assert refusal(game, "B9") == "suicide"


def test_a_stone_may_breathe_through_its_group():
    game = from_diagram("""
        . X .
        O O .
    """)
    assert captures(game, "A9") == ""
    assert game.board.liberties("A9") == points("C9")


def test_captures_come_before_the_test_for_suicide():
    game = from_diagram("""
        . O O X
        O X X .
    """)
    assert captures(game, "A9") == "B9 C9"


def test_a_pass_is_legal_when_nothing_else_is():
    game = from_diagram(".O.OOOOOO\n" + "OOOOOOOOO\n" * 8)
    assert game.legal_moves() == [go9.PASS]
    assert game.play("pass") == ()


def test_worked_case_ko():
    game = played(KO)
    position = """
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . X O . . .
        . . . X . X O . .
        . . . . X O . . .
    """
    assert game.board == diagram(position, WHITE, ko="E5", prisoners=(1, 0))
    assert refusal(game, "E5") == "ko"
    game.play("A1")
    game.play("A9")
    assert captures(game, "E5") == "F5"
    assert refusal(game, "F5") == "ko"


def test_a_ko_in_the_corner():
    game = from_diagram("""
        O . O
        X O .
    """)
    assert captures(game, "B9") == "A9"
    assert refusal(game, "A9") == "ko"


def test_a_pass_lifts_the_ko_ban():
    game = played(f"{KO} pass")
    assert game.board.ko is None
    game.play("A9")
    assert captures(game, "E5") == "F5"


def test_the_ko_may_be_retaken_when_play_resumes_after_two_passes():
    game = played(f"{KO} pass pass")
    game.resume()
    assert captures(game, "E5") == "F5"


def test_the_capturer_may_fill_the_ko():
    game = played(f"{KO} A1 E5")
    assert game.board.group("E5") == points("E6 D5 E5 F5 E4")


def test_the_ko_ban_binds_the_opponent_alone():
    game = played(KO)
    assert refusal(game, "E5", color=WHITE) == "ko"
    assert captures(game, "E5", color=BLACK) == ""


@pytest.mark.parametrize("move", ["A9", "pass"])
def test_another_move_by_the_capturer_lifts_the_ko_ban(move):
    game = played(KO)
    game.play(move, color=BLACK)
    assert captures(game, "E5") == "F5"


def test_snapback_is_not_ko():
    game = from_diagram("""
        . O X O
        X X X O
        O O O O
    """)
    assert captures(game, "A9") == "B9"
    assert game.board.ko is None
    assert captures(game, "B9") == "A9 C9 A8 B8 C8"


def test_taking_one_stone_back_after_losing_two_is_not_ko():
    game = from_diagram("""
        . O O X
        O X X .
    """)
    assert captures(game, "A9") == "B9 C9"
    assert game.board.ko is None
    assert captures(game, "B9") == "A9"


def test_capturing_two_lone_stones_starts_no_ko():
    game = from_diagram("""
        X O . O X
        . X O X .
    """)
    assert captures(game, "C9") == "B9 D9"
    assert game.board.ko is None
    assert refusal(game, "B9") == "suicide"


def test_a_suicide_on_the_point_of_a_captured_stone_is_not_ko():
    game = from_diagram("""
        O . .
        X . .
    """)
    assert captures(game, "B9") == "A9"
    assert game.board.ko is None
    assert refusal(game, "A9") == "suicide"


def test_triple_ko_may_go_round_for_ever():
    game = from_diagram("""
        . X O .
        X O . O
        . X O .
        . X O .
        X . X O
        . X O .
        . X O .
        X O . O
        . X O .
    """)
    cycle = {"C8": "B8", "B5": "C5", "C2": "B2", "B8": "C8", "C5": "B5", "B2": "C2"}
    for _ in range(70):
        for move, taken in cycle.items():
            assert captures(game, move) == taken
            assert go9.move_name(game.board.ko) == taken
        assert str(game.board) == str(game.start)
    assert len(game.moves) > go9.MAX_MOVES
    assert not game.is_over
    assert (game.board.prisoners(BLACK), game.board.prisoners(WHITE)) == (210, 210)


def test_sending_two_and_returning_one_is_legal():
    game = from_diagram("""
        . X . X
        O O X .
    """)
    for _ in range(2):
        assert captures(game, "A9") == ""
        assert captures(game, "C9") == "A9 B9"
        assert captures(game, "B9") == "C9"
        game.play("pass")
        assert game.board.key == game.start.key
    assert (game.board.prisoners(BLACK), game.board.prisoners(WHITE)) == (2, 4)


def test_two_passes_in_a_row_end_the_game():
    assert not played("pass E5 pass").is_over
    assert played("pass E5 pass pass").is_over
