"""A review's words, and its list of mistakes."""

import random
import re

import pytest
from helpers import BLACK, WHITE, played

import go9
from go9 import PASS, Board, MoveReview, Search, parse_move
from go9._study.reasons import reason
from go9._study.review import MISTAKE, verdict, worst

STONES = r"(?:the (\d+) stones at )?([A-J]\d)"


def after(board, *moves):
    board = board.copy()
    for move in moves:
        board.play(move)
    return board


def check_claims(board, best, move, text):
    """Holds each clause to the board, and returns their verbs."""
    us, good, bad, verbs = board.to_play, after(board, best), after(board, move), []

    def named(on, size, point, color):
        assert (on[point], len(on.group(point))) == (color, int(size or 1))
        return point

    merits, _, fault = text.removesuffix(".").partition(", while ")
    if best == PASS:
        merits, fault = "", merits.removesuffix(", so a pass is better")
    else:
        assert merits.startswith(go9.move_name(best))
    for clause in merits[3:].split(" and ") if merits else []:
        if found := re.fullmatch(f"captures {STONES}", clause):
            point = named(board, *found.groups(), -us)
            assert (good[point], bad[point]) == (None, -us)
        elif found := re.fullmatch(f"saves {STONES}", clause):
            point = named(board, *found.groups(), us)
            assert len(board.liberties(point)) == len(bad.liberties(point)) == 1
            assert len(good.liberties(point)) > 1
        elif found := re.fullmatch(f"puts {STONES} in atari", clause):
            point = named(board, *found.groups(), -us)
            assert len(board.liberties(point)) > len(good.liberties(point)) == 1
        elif found := re.fullmatch(r"connects (..) to (..)", clause):
            assert board.group(found[1]) != board.group(found[2])
            assert good.group(found[1]) == good.group(found[2])
        elif found := re.fullmatch(
            f"should (?:keep|kill|strengthen|weaken) {STONES}(?: alive)?", clause
        ):
            named(board, *found.groups(), us if re.search("keep|strengthen", clause) else -us)
        else:
            assert clause.startswith("should gain more ground")
        verbs.append(clause.split()[0])
    if found := re.search(rf"lets \w+ (capture|put) {STONES}(?: in atari)? with (..)$", fault):
        verb, size, point, reply = found.groups()
        answered = after(bad, reply)
        named(bad, size, point, us)
        assert answered[point] is None if verb == "capture" else len(answered.liberties(point)) == 1
        verbs.append(verb)
    elif fault.endswith("is in atari at once"):
        assert len(bad.liberties(move)) == 1
        verbs.append("is")
    else:
        assert not fault or fault.endswith(("gains nothing", "should end up as a prisoner"))
    return verbs


def test_every_claim_holds_for_any_moves_and_any_ownership(random_games):
    dice, verbs = random.Random(1), set()
    for game in random_games[:300]:
        board = after(Board(), *game.moves[: dice.randrange(20, 60)])
        best, move = dice.sample(board.legal_moves(), 2)
        reply = dice.choice(after(board, move).legal_moves())
        owners = tuple([dice.uniform(-1, 1) for _ in range(81)] for _ in range(2))
        verbs.update(check_claims(board, best, move, reason(board, best, move, reply, owners)))
    assert verbs == {"captures", "saves", "puts", "connects", "should", "capture", "put", "is"}


def test_a_sentence():
    board = played("C7 B7 B8 C8 B6 C6 J1 pass").board
    owners = [1.0] * 81, [1.0] * 81
    assert reason(board, *map(parse_move, ["A7", "J9", "D7"]), owners) == (
        "A7 captures B7 and saves C7, while J9 lets White capture C7 with D7."
    )


@pytest.mark.slow
def test_the_reasons_of_a_beginners_game():
    game = go9.selfplay(1, player=Search.level(1), seed=1)[0]
    found = go9.review(game, search=Search(simulations=24, seed=1))
    assert sum(one.loss >= MISTAKE for one in found) > 5
    for before, one in zip(game.positions(), found, strict=True):
        assert bool(one.reason) == (one.loss > 0)
        if one.loss >= MISTAKE and "ends the game" not in one.reason:
            check_claims(before.board, one.best, one.move, one.reason)


def mistake(number, best, loss, margin=0.0):
    color, best = BLACK if number % 2 else WHITE, parse_move(best)
    fields = {"move": 0, "win_rate": 0.5, "margin": margin, "line": (best,)}
    return MoveReview(number=number, color=color, best=best, loss=loss, **fields)


def test_one_fight_is_one_mistake():
    misses = [(1, "E5", 20), (2, "E5", 19), (3, "E6", 21), (4, "B2", 2), (5, "H8", 3)]
    found = [mistake(*one) for one in [*misses, (31, "E6", 9), (33, "E4", 4), (35, "A1", 2)]]
    assert [one.number for one in worst(found, [BLACK])] == [3, 33, 5]
    assert [one.number for one in worst(found[:2], [BLACK, WHITE])] == [1]


def test_an_even_game_has_no_leader():
    assert verdict(mistake(1, "E5", 0, margin=-0.04)) == "The game is even."
