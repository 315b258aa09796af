"""Hashes of fixed work, so that a speed-up or a clean-up proves that it changed no result.

A change that is meant to alter one also raises that part's version: see CONTRIBUTING.md.
The random player's never changes: half-finished runs depend on it.
"""

import hashlib

import numpy as np

import go9
from go9 import Rules, Search


def signature(*arrays):
    """Of the values alone, whatever their types and byte order."""
    data = b"".join(np.asarray(array, "<f8").tobytes() for array in arrays)
    return hashlib.sha256(data).hexdigest()[:16]


def of_games(games):
    moves = [move for game in games for move in game.moves]
    return signature(moves, games.lengths, games.margins, games.ownership())


def of_a_search(search, opening):
    game, found = go9.Game(), []
    for move in opening:
        game.play(move)
        if len(game.moves) % 10 == 0:
            analysis = search.analyze(game)
            found += [analysis.move, analysis.visits, analysis.win_rate, analysis.line]
    return signature(*found)


def opening():
    return go9.selfplay(1, seed=7)[0].moves[:80]


def evaluate(observation, lead, legal):
    """A network of whole numbers and halves, which no machine rounds differently."""
    stones = (observation[:, 0].astype(int) - observation[:, 1]).reshape(-1, 81)
    logits = (stones @ (np.arange(81 * 82).reshape(81, 82) ** 2 % 7 - 3)) % 9 / 4
    logits[:, go9.PASS] = np.count_nonzero(stones, axis=1) / 8 - 4
    return logits, np.clip((stones.sum(axis=1) + lead) / 16, -1, 1)


def test_random_self_play():
    assert of_games(go9.selfplay(2000, seed=1)) == "ecbd2cfc7cac277f"


def test_the_search():
    games = go9.selfplay(2, player=Search(simulations=60), seed=2)
    assert of_games(games) == "53d3dea9b12895bb"
    assert of_a_search(Search(simulations=500, seed=3), opening()) == "deb784c7c2634b54"


def test_the_search_with_a_callable():
    player = Search(evaluate=evaluate, simulations=24, history=2)
    games = go9.selfplay(6, player=player, seed=4, rules=Rules(komi=0.5), max_moves=100)
    assert of_games(games) == "98713fd37b5737c0"
    search = Search(evaluate=evaluate, simulations=200, seed=5)
    assert of_a_search(search, opening()) == "2c7e098f8ba2263a"


def test_the_judge():
    cut_off = [go9.selfplay(25, seed=6, max_moves=moves) for moves in range(20, 120, 10)]
    assert of_games(go9.Games(cut_off)) == "7bbabeef9bba6b97"
