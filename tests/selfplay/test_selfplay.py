"""Honest self-play: legal games, true counts, and seeds that mean something."""

from itertools import pairwise

import numpy as np
import pytest
import reference
from helpers import (
    BLACK,
    KO,
    WHITE,
    contents,
    diagram,
    played,
    position_of,
    snapshot,
)

import go9
from go9 import Game, Rules, selfplay

# A call for a few games takes a different path from one that fills the vector kernel.
FEW, MANY = 5, 60
NO_JUDGE = Rules(remove_dead=False)


def assert_honest(games, starts=None, max_moves=go9.MAX_MOVES):
    """Replays each game from its start, and counts it afresh with Game and with the reference."""
    starts, ownership = starts or [Game()], games.ownership()
    for i, stored in enumerate(games):
        game = starts[i % len(starts)].copy()
        new = stored.moves[len(game.moves) :]
        for move in new:
            game.play(move)
        assert snapshot(stored) == snapshot(game)
        assert games.lengths[i] == len(new)
        assert games.truncated[i] == (not game.is_over)
        assert len(new) <= max_moves if game.is_over else len(new) == max_moves
        score, rules = game.score(), game.rules
        count = reference.count(position_of(game.board), score.dead, rules.komi, rules.scoring)
        assert stored.score() == score
        assert games.margins[i] == score.margin == count.margin
        assert ownership[i].ravel().tolist() == count.ownership


def late_game():
    return played(selfplay(1, seed=5)[0].moves[:80])


def after(game, move, **options):
    game.play(move, **options)
    return game


def resumed(game):
    game.resume()
    return game


# Neither side has a move but to fill an eye.
NO_MOVES = ".X.XXOO.O\nXXXXXOOOO\nXXXXXOO.O\n" + "XXXXXOOOO\n" * 6
# Black can only pass, and White could still capture A9 and B9.
BLACK_MUST_PASS = "XX.OOOO.O\nOOOOOOOOO\nOOOOOOO.O\n" + "OOOOOOOOO\n" * 6
# White's only move is to retake the ko.
ONLY_THE_KO = ".XOOOOO.O\nXOOOOOOOO\nXXXXXOO.O\nX.X.XOOOO\n" + "XXXXXOOOO\n" * 5

STARTS = {
    "white to play": lambda: Game(start=go9.Board(to_play=WHITE)),
    "prisoners": lambda: Game(start=diagram("XO", prisoners=(12, 1000))),
    "ko in play": lambda: played(KO),
    "ko set up": lambda: Game(start=played(KO).board),
    "pending pass": lambda: played("E5 pass"),
    "late": late_game,
    "late pending pass": lambda: after(late_game(), "pass"),
    "out of turn": lambda: after(played("C3"), "G7", color=BLACK),
    "resumed": lambda: resumed(played("E5 pass pass")),
    "no moves": lambda: Game(start=diagram(NO_MOVES, prisoners=(3, 5))),
    "no moves and a pending pass": lambda: played("pass", start=diagram(NO_MOVES)),
    "a pass that ends it unsettled": lambda: played("pass", start=diagram(BLACK_MUST_PASS, WHITE)),
    "only the ko": lambda: Game(start=diagram(ONLY_THE_KO, WHITE, ko="A9")),
}


def test_every_game_replays_to_the_same_margin_and_ownership(random_games):
    assert_honest(random_games)


@pytest.mark.parametrize("count", [FEW, MANY])
@pytest.mark.parametrize("name", STARTS)
def test_games_from_a_start_replay_too(name, count):
    start = STARTS[name]()
    before = snapshot(start)
    assert_honest(selfplay(count, start=start, seed=1), [start])
    assert snapshot(start) == before


@pytest.mark.parametrize("count", [FEW, MANY])
def test_a_pending_pass_counts_towards_the_end(count):
    def lengths(start):
        return set(selfplay(count, start=start, seed=1).lengths.tolist())

    assert lengths(diagram(NO_MOVES)) == {2}
    assert lengths(played("pass", start=diagram(NO_MOVES))) == {1}
    assert lengths(resumed(played("pass pass", start=diagram(NO_MOVES)))) == {2}


def test_the_games_take_several_starts_in_turn():
    starts = [make() for make in STARTS.values()]
    starts.append(Game(rules=Rules(komi=-3.25, scoring="area")))
    assert_honest(selfplay(10 * len(starts) + 3, start=starts, seed=2), starts)


def test_the_start_goes_by_the_number_of_the_game():
    starts = [played(name) for name in ["A9", "B9", "C9"]]
    games = selfplay(4, start=starts, first=5, seed=2)
    assert [game.moves[0] for game in games] == [2, 0, 1, 2]


def test_a_start_may_be_a_board_or_games():
    board = played(KO).board
    assert_honest(
        selfplay(MANY, start=(board, played("E5")), seed=2), [Game(start=board), played("E5")]
    )
    openings = selfplay(3, max_moves=10, seed=2)
    assert_honest(selfplay(MANY, start=openings, seed=2), list(openings))


def test_changing_a_start_afterwards_changes_no_game():
    starts = [played("E5"), played("C3").board]
    games = selfplay(FEW, start=starts, seed=2)
    before = contents(games)
    for start in starts:
        start.play("A1")
    assert contents(games) == before


@pytest.mark.parametrize(
    "rules",
    [Rules(komi=0), Rules(komi=-999.75), Rules(komi=7.5, scoring="area", remove_dead=False)],
)
def test_the_rules_change_the_count_and_not_the_moves(rules, random_games):
    games = selfplay(MANY, rules=rules, seed=random_games.seed)
    assert_honest(games, [Game(rules=rules)])
    assert [game.moves for game in games] == [game.moves for game in random_games[:MANY]]


def test_a_whole_random_game_leaves_no_seki(random_games):
    games = selfplay(200, rules=Rules(seki_territory=False), seed=random_games.seed)
    assert games.margins.tolist() == [
        Game(start=g.board, rules=g.rules).score().margin for g in games
    ]
    assert np.array_equal(games.margins, random_games.margins[:200])


def test_rules_are_the_starts_unless_given():
    start = played("E5", rules=Rules(komi=0.5))
    assert selfplay(1, start=start)[0].rules == Rules(komi=0.5)
    assert_honest(selfplay(FEW, start=start, rules=Rules(), seed=3), [played("E5")])


@pytest.mark.parametrize("count", [FEW, 25])
@pytest.mark.parametrize("cap", [1, 8, 61, 111])
def test_a_game_at_the_cap_is_counted_as_it_stands(cap, count, random_games):
    games = selfplay(count, max_moves=cap, seed=random_games.seed)
    assert_honest(games, max_moves=cap)
    assert [game.moves for game in games] == [game.moves[:cap] for game in random_games[:count]]


def test_the_cap_counts_only_the_new_moves():
    start = late_game()
    assert_honest(selfplay(25, start=start, max_moves=5, seed=3), [start], max_moves=5)


@pytest.mark.parametrize("count", [FEW, MANY])
def test_a_second_pass_at_the_cap_finishes_the_game(count):
    assert selfplay(count, start=diagram(NO_MOVES), max_moves=1).truncated.all()
    assert not selfplay(count, start=diagram(NO_MOVES), max_moves=2).truncated.any()


def test_one_seeds_games_are_known():
    games = selfplay(1000, seed=0)
    assert " ".join(map(go9.move_name, games[0].moves[:8])) == "D8 E7 C4 E2 J8 J4 H3 G9"
    assert games.lengths[:5].tolist() == [131, 95, 94, 137, 98]
    assert games.margins[:5].tolist() == [71.5, -2.5, -21.5, 71.5, -7.5]
    assert (games.lengths.sum(), games.margins.sum()) == (110297, -5121.0)


def test_the_threads_change_no_game(random_games):
    expected = contents(random_games)
    for threads in [2, 3, 16]:
        assert contents(selfplay(1000, seed=random_games.seed, threads=threads)) == expected


def test_the_threads_change_no_game_of_a_long_run():
    one, three = (selfplay(70_001, seed=7, threads=threads) for threads in [1, 3])
    assert np.array_equal(one.lengths, three.lengths)
    assert np.array_equal(one.margins, three.margins)
    assert contents(one[::499]) == contents(three[::499])


@pytest.mark.parametrize("starts", [1, 7])
def test_any_split_by_first_gives_the_same_games(starts):
    options = {"seed": 8, "start": [played([point]) for point in range(starts)]}
    edges = [0, 1, 1, 4, 23, 43, 107, 620, 700]
    parts = [selfplay(end - first, first=first, **options) for first, end in pairwise(edges)]
    assert contents(go9.Games(parts)) == contents(selfplay(700, **options))


def test_the_largest_seed_and_numbers():
    options = {"seed": 2**64 - 1, "start": [played("A9"), played("B9"), played("C9")]}
    games = selfplay(MANY, first=2**63 - 1 - MANY, **options)
    assert contents(games[-1:]) == contents(selfplay(1, first=2**63 - 2, **options))


def test_neighbouring_seeds_and_distant_numbers_share_no_game():
    runs = [selfplay(200, seed=seed) for seed in [0, 1, 2, 3, 2**32, 2**63]]
    runs.append(selfplay(200, seed=0, first=2**32))
    assert len({game.moves[:10] for games in runs for game in games}) == 1400


def test_a_drawn_seed_is_told_and_repeats_the_run():
    games = selfplay(FEW)
    assert contents(selfplay(FEW, seed=games.seed)) == contents(games)
    assert selfplay(FEW).seed != games.seed


def lowest(game):
    return game.legal_moves()[0]


def passer(game):
    return "pass"


def test_a_users_player_takes_both_colours():
    games = selfplay(2, player=lowest, max_moves=30)
    assert_honest(games, max_moves=30)
    assert games[0].moves[:4] == games[1].moves[:4] == (0, 1, 2, 3)


@pytest.mark.parametrize(
    ("players", "color"),
    [({"player": passer, "opponent": "random"}, BLACK), ({"opponent": passer}, WHITE)],
)
def test_the_player_takes_black_and_the_opponent_white(players, color):
    starts = [Game(), played(KO), played("pass")]
    games = selfplay(6, start=starts, seed=9, **players)
    assert_honest(games, starts)
    for game, length in zip(games, games.lengths, strict=True):
        assert {move for mover, move in game.turns[-length:] if mover is color} <= {go9.PASS}
    assert any(move != go9.PASS for move in games[0].moves)


def test_a_random_opponent_of_a_users_player_follows_the_seed():
    def run(count, **options):
        return selfplay(count, opponent=passer, max_moves=20, rules=NO_JUDGE, **options)

    assert contents(run(4, seed=9)[2:]) == contents(run(2, seed=9, first=2, threads=2))
    assert len({game.moves for seed in [9, 10] for game in run(4, seed=seed)}) == 8


def test_a_player_sees_the_whole_game_and_cannot_corrupt_it():
    seen = []

    def meddler(game):
        seen.append((game.moves, game.rules.komi))
        move = lowest(game)
        game.play(move)
        game.resign()
        return move

    games = selfplay(1, player=meddler, start=played("E5"), rules=Rules(komi=1), max_moves=2)
    assert seen == [((40,), 1), ((40, 0), 1)]
    assert (games[0].moves, games[0].is_over) == ((40, 0, 1), False)


def test_a_players_illegal_move_names_the_game_and_the_turn():
    with pytest.raises(go9.IllegalMoveError, match="White chose this as move 2 of game 7"):
        selfplay(1, player=lambda game: "E5", first=7)


def test_a_players_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        selfplay(1, player=lambda game: 1 // 0)


def test_any_player_may_resign():
    def gives_up(game):
        return "resign" if len(game.moves) >= 3 else game.legal_moves()[0]

    games = selfplay(2, opponent=gives_up, seed=1)
    assert [(game.result, len(game.moves)) for game in games] == [("B+R", 3)] * 2
    assert games.samples().outcome.tolist() == [1, -1, 1] * 2
    [unplayed] = selfplay(1, player=lambda game: "resign")
    assert (unplayed.result, unplayed.moves) == ("W+R", ())
