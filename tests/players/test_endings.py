"""The search throws no game away, whatever the network makes of the board."""

from pathlib import Path

import pytest
from helpers import BLACK, WHITE, played

import go9
from go9 import PASS, Board, Game, Network, Rules, Search, move_name
from go9._players.kinds import as_player

# It has hardly been trained, so only the rules and the judge can be right.
POOR = Network(Path(__file__).parents[1] / "stored" / "network-1.bin")
budgets = pytest.mark.parametrize("simulations", [8, 300])
both_colors = pytest.mark.parametrize("color", [BLACK, WHITE])

SEND_TWO = "O.O.XO.../OOXXXO.../X.XOOO.../XXXO...../OOOOOOOOO/XXXXXXXXX" + "/........." * 3
SEKI = ".OOO.XO../XXXXXXO../OOOOOOO../........./OOOOOOOO./XXXXXXXOO/......XXX" + "/........." * 2
RING = "OOOOOO.OX/OXXXXXOOX/OX.X.XOXX/OXXXXXOX./OXOOOOOXX/OXOXXXXXX/.OOXXXXXX/OOXXXXX../XXXXXX..."
LAST_KO = (
    ".O.OX.X.X/OOOOXXXXX/O.OOXX.XX/OOOOXXXXX/OO.OX.XXX/OOOOXXXXX/O.OOXXXXX/OOOOXXOOO/OO.OX.XO."
)
# Each side's group has an eye of two points, and they share J7.
EYES = "....OXXXX/....OX..X/OOOOOXXX./XXXXXOOOO/.XX..XXO./.XX.X.XO./X..XXXXOO/X..X..XXX/X.X.XX..."


def position(rows, first, moves="", color=BLACK, komi=6.5, **rules):
    """As it is drawn, or for White with the colours swapped."""
    stones = Board.from_diagram(rows.replace("/", "\n")).to_numpy() * int(color)
    start = Board(stones, to_play=first * color)
    return played(moves, start=start, rules=Rules(komi=komi * color, **rules))


def finish(game, simulations):
    player = as_player(Search(simulations=simulations, seed=0))
    while not game.is_over:
        game.play(player.choose(game).move)
        assert len(game.moves) < 200
    return game


@budgets
@both_colors
def test_it_retakes_in_a_cycle_that_costs_the_opponent(simulations, color):
    game, search = position(SEND_TWO, WHITE, color=color), Search(simulations=simulations, seed=0)
    for _ in range(3):
        game.play("D9")
        assert move_name(search(game)) == "B9"
        game.play("B9")
        assert move_name(search(game)) == "C9"
        game.play("C9")
        game.play(PASS)
        assert search.analyze(game).policy[go9.parse_move("D9")] == 0


@pytest.mark.parametrize("scoring", ["territory", "area"])
def test_self_play_does_not_go_round_that_cycle(scoring):
    start = position(SEND_TWO, WHITE, "D9", scoring=scoring)
    games = go9.selfplay(3, player=Search(simulations=16), start=start, seed=0, max_moves=80)
    assert not games.truncated.any()


@budgets
@both_colors
@pytest.mark.parametrize(("rows", "winner", "komi"), [(SEKI, BLACK, 7.5), (RING, WHITE, 6.5)])
def test_it_wins_by_a_seki_or_a_ring_and_says_so(simulations, color, rows, winner, komi):
    game = position(rows, winner, color=color, komi=komi)
    margin, search = 0.5 * winner * color, Search(simulations=simulations, seed=0)
    found = search.analyze(game)
    assert (found.move, found.win_rate, found.margin) == (PASS, 1, margin)
    assert (found.ownership * game.board.to_numpy()).min() >= 0
    assert finish(game, simulations).score().margin / margin >= 1
    assert go9.review(game, search=search)[0].margin == margin


@pytest.mark.parametrize("network", [None, POOR], ids=["built-in", "poor"])
@pytest.mark.parametrize(("rows", "winner", "komi"), [(SEKI, BLACK, 7.5), (RING, WHITE, 6.5)])
def test_it_never_resigns_what_it_wins_by_the_count(network, rows, winner, komi):
    game = position(rows, winner, komi=komi)
    search = Search(evaluate=network, simulations=250, resign=1, seed=0)
    assert not as_player(search).in_game(0, 1, "selfplay").choose(game, concedes=True).resigns


@budgets
@both_colors
def test_it_answers_a_threat_to_its_seki(simulations, color):
    game = finish(position(EYES, WHITE, "H8", color), simulations)
    assert game.board["F9"] is color
    assert go9.parse_move("F9") not in game.score().dead


@budgets
@both_colors
def test_it_fills_a_spare_eye_to_take_a_ko_later(simulations, color):
    rules = {"scoring": "area", "remove_dead": False, "ko": "positional", "komi": 7.5}
    game = finish(position(LAST_KO, WHITE, "F1", color, **rules), simulations)
    assert game.score().margin == 1.5 * color


@pytest.mark.parametrize("simulations", [1, 8, 300])
def test_it_takes_no_certain_loss_on_an_open_board(simulations):
    game = played("E5 pass", start=Board.handicap(3), rules=Rules(komi=-2.5))
    assert Search(simulations=simulations, seed=0)(game) != PASS


@pytest.mark.parametrize("stones", [7, 9])
def test_it_plays_a_handicap_game_out(stones):
    start = Game(start=Board.handicap(stones), rules=Rules(komi=0.5))
    player = Search(simulations=8, resign=0.05)
    games = go9.selfplay(4, player=player, start=start, seed=0, first=1)
    assert games.lengths.min() > 20
    assert all(game.moves[-2:] == (PASS, PASS) for game in games)


@pytest.mark.parametrize(("handicap", "resigns"), [(True, False), (False, True)])
def test_whoever_gives_a_handicap_does_not_resign(handicap, resigns):
    start = Game(start=Board.handicap(5) if handicap else None, rules=Rules(komi=-80))
    moves = 24 if handicap else 25
    [game] = go9.selfplay(1, player=Search(simulations=4), start=start, seed=0, max_moves=moves)
    player = as_player(Search(simulations=250, seed=0))
    assert player.choose(game, concedes=True).resigns is resigns


def test_two_passes_from_the_root_are_counted_by_the_judge():
    moves = "G3 E4 C4 D5 C7 D7 E7 E5 F5 C5 B5 C6 F7 D8 B9 D9 D3 E3 F3 F4 G4 G5 F6 G7 G6 G8 E8 E6"
    game = played(f"{moves} B6 B4 B3 D4 C3 C2 D2 E2 F2 F1 H2 J4")
    for network in (None, POOR):
        found = Search(evaluate=network, simulations=64, seed=0).analyze(game, moves=[PASS])
        [passing] = [one for one in found.candidates if one.move == PASS]
        assert passing.line != (PASS, PASS) or passing.margin > 40


@pytest.mark.slow
@pytest.mark.parametrize("ko", ["simple", "positional"])
def test_a_short_search_captures_the_dead_stones_that_would_count(ko):
    rules = Rules(scoring="area", remove_dead=False, ko=ko)
    games = go9.selfplay(100, player=Search(simulations=8), rules=rules, seed=0)
    assert sum(bool(Game(start=game.board).score().dead) for game in games) <= 1
