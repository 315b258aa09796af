"""The flow of a game: turns, the end, undo, resume and the verdict."""

import copy

import pytest
from helpers import BLACK, KO, WHITE, played, points, snapshot

import go9
from go9 import Board, Game, Rules


def test_a_new_game():
    game = Game()
    assert (game.moves, game.turns, game.info) == ((), (), {})
    assert (game.rules, game.start, game.board) == (Rules(), Board(), Board())
    assert (game.to_play, game.is_over, game.winner, game.result) == (BLACK, False, None, None)


def test_a_game_goes_on_from_its_start():
    start = played(KO).board
    game = Game(start=start)
    assert game.to_play is WHITE
    assert not game.is_legal("E5")
    game.play("A1")
    assert game.turns == ((WHITE, 72),)
    assert (game.start, game.board) == (start, played(f"{KO} A1").board)


def test_no_board_from_outside_can_corrupt_a_game():
    start = Board()
    game = Game(start=start)
    for board in [start, game.start, game.board]:
        board.play("E5")
    assert snapshot(game) == snapshot(Game())


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(duplicate):
    game = played("E5 pass", rules=Rules(komi=0))
    game.info["PB"] = "Black"
    before, other = snapshot(game), duplicate(game)
    assert snapshot(other) == before
    other.play("pass")
    other.info["PW"] = "White"
    assert other.result == "B+80"
    assert snapshot(game) == before


def test_after_a_move_out_of_turn_the_other_colour_is_next():
    game = played("C3")
    game.play("G7", color=BLACK)
    assert game.to_play is WHITE
    assert game.turns == ((BLACK, 56), (BLACK, 24))
    game.undo()
    assert snapshot(game) == snapshot(played("C3"))


def test_undo_of_a_move_out_of_turn_brings_back_the_ko_ban():
    game = played(KO)
    game.play("E5", color=BLACK)
    game.undo()
    assert snapshot(game) == snapshot(played(KO))


def test_only_a_pass_by_each_colour_ends_the_game():
    game = Game()
    for _ in range(3):
        game.play("pass", color=BLACK)
        assert not game.is_over
    game.play("pass", color=WHITE)
    assert game.is_over


def finished_games():
    resigned = played("E5")
    resigned.resign()
    return [played("E5 pass pass"), resigned]


@pytest.mark.parametrize("game", finished_games(), ids=["counted", "resigned"])
def test_nothing_is_legal_once_the_game_is_over(game):
    before = snapshot(game)
    assert game.legal_moves() == []
    assert game.legal_mask().tolist() == [False] * 82
    assert not any(map(game.is_legal, range(82)))
    for call in [lambda: game.play("A1"), lambda: game.play("pass", color=BLACK), game.resign]:
        with pytest.raises(go9.GameOverError, match="over"):
            call()
    assert snapshot(game) == before


def test_the_result_of_a_count():
    game = played("E5 pass pass")
    assert (game.is_over, game.winner, game.result) == (True, BLACK, "B+73.5")


def test_a_draw_has_no_winner():
    game = played("pass pass", rules=Rules(komi=0))
    assert (game.is_over, game.winner, game.result) == (True, None, "0")


@pytest.mark.parametrize(
    ("color", "winner", "result"),
    [(None, BLACK, "B+R"), (WHITE, BLACK, "B+R"), (BLACK, WHITE, "W+R")],
)
def test_the_player_to_move_resigns_unless_one_is_named(color, winner, result):
    game = played("E5")
    game.resign(color=color)
    assert (game.is_over, game.winner, game.result) == (True, winner, result)
    assert game.moves == (40,)
    assert str(game.score()) == "B+73.5"


@pytest.mark.parametrize("moves", ["", "E5", "E5 pass"])
@pytest.mark.parametrize("reopen", [Game.undo, Game.resume])
def test_taking_back_a_resignation_keeps_the_moves(moves, reopen):
    game = played(moves)
    game.resign()
    reopen(game)
    assert snapshot(game) == snapshot(played(moves))


def test_undo_of_the_last_pass_leaves_the_first_one_pending():
    game = played("E5 pass pass")
    game.undo()
    assert snapshot(game) == snapshot(played("E5 pass"))
    game.play("pass")
    assert game.is_over


def test_undo_brings_back_stones_prisoners_and_the_ko():
    game = played(f"{KO} A1 A9 E5")
    for _ in range(3):
        game.undo()
    assert snapshot(game) == snapshot(played(KO))


def test_a_resumed_game_keeps_its_passes_and_needs_two_new_ones():
    game = played("E5 pass pass")
    game.resume()
    assert (game.moves, game.to_play) == ((40, 81, 81), WHITE)
    assert (game.is_over, game.winner, game.result) == (False, None, None)
    game.play("pass")
    assert not game.is_over
    game.play("pass")
    assert game.result == "B+73.5"


def test_undo_returns_to_a_resumed_game_without_ending_it():
    game = played("E5 pass pass")
    game.resume()
    resumed = snapshot(game)
    game.play("C3")
    game.undo()
    assert snapshot(game) == resumed


def test_settle_makes_the_players_verdict_that_of_the_game():
    game = played("C3 G7 pass pass")
    game.settle(dead=["G7"])
    assert (game.result, game.winner, game.score().dead) == ("B+74.5", BLACK, points("G7"))
    assert game.copy().result == "B+74.5"
    game.settle(dead=[])
    assert game.result == "W+6.5"


def test_a_verdict_given_to_score_is_not_kept():
    game = played("C3 G7 pass pass")
    assert str(game.score(dead=["G7"])) == "B+74.5"
    assert game.result == "W+6.5"


def test_a_verdict_does_not_overturn_a_resignation():
    game = played("C3 G7")
    game.resign()
    game.settle(dead=["G7"])
    assert (game.result, str(game.score())) == ("W+R", "B+74.5")


@pytest.mark.parametrize("reopen", [Game.undo, Game.resume])
def test_reopening_drops_the_verdict(reopen):
    game = played("C3 G7 pass pass")
    game.settle(dead=["G7"])
    reopen(game)
    assert game.score().dead == frozenset()


@pytest.mark.parametrize("change", [Game.undo, Game.resume, lambda game: game.settle(dead=[])])
def test_undo_resume_and_settle_drop_the_recorded_result(change):
    game = played("E5 pass pass")
    game.info.update(RE="B+70", PB="Black")
    change(game)
    assert game.info == {"PB": "Black"}


def test_the_key_is_the_same_in_every_process_and_release():
    assert Game().key == 0x53AA26C9A904A893
    assert played("pass").key == 0x195EEAFE97CED917
    assert played(KO).key == 0xBACE8035BC05C9E6


def test_the_key_tells_the_prisoner_lead():
    def key(*prisoners):
        return Game(start=Board(prisoners=prisoners)).key

    assert key(5, 3) == key(2, 0)
    assert len({key(0, 0), key(1, 0), key(0, 1), key(2, 0)}) == 4


def test_the_key_tells_a_pending_pass_and_the_end():
    pending = played("C3 G7 pass")
    fresh = Game(start=pending.board)
    assert pending.key != fresh.key
    assert played("C3 G7 pass pass").key != played("C3 G7").key


def test_transposed_games_share_a_key():
    assert played("A1 B2 C3").key == played("C3 B2 A1").key != played("B2 A1 C3").key


def test_games_are_equal_by_their_rules_start_turns_and_result():
    game, named, resigned, out_of_turn = played("E5"), played("E5"), played("E5"), Game()
    named.info["PB"] = "Ann"
    resigned.resign()
    out_of_turn.play("E5", color=go9.Color.WHITE)
    assert game == named
    assert game != played("E5", rules=go9.Rules(komi=0))
    assert game != played("E5", start=go9.Board(prisoners=(1, 0)))
    assert game not in [resigned, out_of_turn, played("C3"), game.board]
    with pytest.raises(TypeError, match="unhashable"):
        hash(game)
