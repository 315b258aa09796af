"""An analysis agrees with itself about the move that it plays, whoever made it."""

import numpy as np
import pytest

import go9
from go9 import PASS, Board, Game, Search


def even(observation, lead, legal):
    return np.zeros(legal.shape), np.zeros(len(lead))


def test_a_pass_that_ends_the_game_has_the_count():
    game = go9.selfplay(1, seed=3)[0]
    margin = game.score().margin
    game.undo()
    found = Search(simulations=20, seed=1).analyze(game)
    assert (found.move, found.margin, found.candidates[0].margin) == (PASS, margin, margin)
    assert found.candidates[0].win_rate == found.win_rate


def test_a_random_opening_that_was_not_searched_has_the_figures_of_the_position():
    searches = (Search(simulations=30, seed=seed, random_openings=1) for seed in range(8))
    analyses = [search.analyze(Game()) for search in searches]
    unsearched = [found for found in analyses if not found.candidates[0].visits]
    assert unsearched
    for found in unsearched:
        assert (found.candidates[0].win_rate, found.candidates[0].margin) == (
            found.win_rate,
            found.margin,
        )


def test_it_opens_at_random_after_nine_stones_too():
    game = Game(start=Board.handicap(9))
    usual, varied = (
        [Search(simulations=30, seed=seed, random_openings=share)(game) for seed in range(6)]
        for share in (0, 1)
    )
    assert usual != varied


@pytest.mark.parametrize("seed", range(6))
def test_a_level_lists_its_own_move_first(seed):
    found = Search.level(1, seed=seed).analyze(Game())
    first = found.candidates[0]
    assert (first.move, first.line, first.visits) == (
        found.move,
        found.line,
        found.visits[found.move],
    )
    assert len({one.move for one in found.candidates}) == len(found.candidates)


def test_a_margin_of_zero_is_a_margin():
    def level(observation, lead, legal):
        return *even(observation, lead, legal), np.zeros(len(lead))

    assert Search(evaluate=level, simulations=8, seed=1).analyze(Game()).margin == 0
    assert Search(evaluate=even, simulations=8, seed=1).analyze(Game()).margin != 0


def test_a_network_search_that_overrides_only_analyze_keeps_its_batches():
    class Logged(Search):
        def analyze(self, game, **options):
            return super().analyze(game, **options)

    def evaluate(observation, lead, legal):
        rows.append(len(lead))
        return even(observation, lead, legal)

    rows = []
    go9.selfplay(16, player=Logged(evaluate=evaluate, simulations=2), seed=1, max_moves=2)
    assert max(rows) == 16
