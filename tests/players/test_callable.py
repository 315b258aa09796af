import functools
import pickle

import numpy as np
import pytest

import go9
from go9 import PASS, Board, Color, Game, Rules, Search

AREA = Rules(komi=7.5, scoring="area", remove_dead=False)


def constant(observation, lead, legal):
    return np.zeros(legal.shape, np.float32), np.zeros(len(lead), np.float32)


def opinionated(observation, lead, legal):
    """It depends on the position alone, and always has one favourite by far."""
    return np.tile(-30.0 * np.arange(82), (len(lead), 1)), np.zeros(len(lead))


def counting(observation, lead, legal):
    """No idea of the moves, but a sense of who has captured more."""
    stones = observation[:, :2].sum(axis=(2, 3), dtype=np.float32)
    return constant(observation, lead, legal)[0], np.tanh((stones[:, 0] - stones[:, 1]) / 4)


class Spy:
    def __init__(self, evaluate=constant):
        self.evaluate, self.calls = evaluate, []

    def __call__(self, *arrays):
        self.calls.append(arrays)
        return self.evaluate(*arrays)


def is_winning(game, depth):
    """Whether the mover can force a win within `depth` moves, by brute force. `None` is unknown."""
    if game.is_over:
        return game.winner is game.to_play
    if depth == 0:
        return None
    answer = False
    for move in reversed(game.legal_moves()):
        game.play(move)
        theirs = is_winning(game, depth - 1)
        game.undo()
        if theirs is False:
            return True
        answer = None if theirs is None else answer
    return answer


# Every group is safe but the two stones at E5 and F5, which Black can take at G5 and White can save
# there. D1 is a neutral point.
ENDGAME = """
    . X X X X O O O .
    X X X X X O O O O
    . X X X X O O O .
    X X X X X X O O O
    X X X X O O . O O
    X X X X X X O O O
    X X X X O O O O O
    X X X X O O O O O
    X X X . O O O O O
"""


@pytest.mark.parametrize("color", list(Color))
@pytest.mark.parametrize("drawn_as", list(Color))
@pytest.mark.parametrize("seed", range(3))
def test_it_finds_the_only_winning_move_of_a_small_endgame(color, drawn_as, seed):
    stones = Board.from_diagram(ENDGAME).to_numpy() * (color * drawn_as)
    # Whoever takes G5 wins.
    rules = Rules(komi=0.5 * color * drawn_as, remove_dead=False)
    game = Game(rules=rules, start=Board(stones, to_play=color))
    found = Search(evaluate=constant, simulations=2000, seed=seed).analyze(game)
    assert go9.move_name(found.move) == "G5"
    assert found.policy.argmax() == found.move


def test_it_agrees_with_brute_force_on_random_endgames():
    """The last moves of random games, with the komi set so that the choice of move matters."""
    solved = dict.fromkeys(Color, 0)
    for number, played in enumerate(go9.selfplay(200, seed=1)):
        margin = played.score().margin + 6.5
        for _ in range(3 + number % 2):
            played.undo()
        if len(played.legal_moves()) > 9:
            continue
        for komi in (margin - 1.5, margin - 0.5, margin + 0.5, margin + 1.5):
            game = Game(rules=Rules(komi=komi, remove_dead=False), start=played.board)
            game.play(PASS)
            wins = {}
            for move in game.legal_moves():
                game.play(move)
                wins[move] = is_winning(game, 2)
                game.undo()
            if False in wins.values() and True in wins.values():
                move = Search(evaluate=constant, simulations=400, seed=0)(game)
                game.play(move)
                assert is_winning(game, 2) is False
                solved[game.to_play] += 1
    assert min(solved.values()) >= 3


@pytest.mark.parametrize(("remove_dead", "passes"), [(True, True), (False, False)])
def test_a_game_that_ends_in_the_tree_is_counted_by_its_own_rules(remove_dead, passes):
    rows = ["...X..O.."] * 9
    rows[4] = "O..X..O.."
    start = Board.from_diagram("\n".join(rows), to_play=Color.WHITE)
    game = Game(rules=Rules(remove_dead=remove_dead), start=start)
    game.play(PASS)
    assert (Search(evaluate=constant, simulations=700, seed=0)(game) == PASS) == passes


def test_a_few_simulations_improve_a_policy():
    def margins(simulations):
        searching, plain = (
            Search(evaluate=counting, simulations=n, explore=False) for n in (simulations, 0)
        )
        options = {"rules": AREA, "seed": 0, "max_moves": 120}
        return go9.selfplay(20, player=searching, opponent=plain, **options).margins

    assert (margins(32) > 0).mean() >= 0.9
    assert (margins(0) > 0).mean() <= 0.6


def test_without_simulations_it_plays_the_networks_own_choice():
    logits = np.random.default_rng(0).normal(size=82)
    spy = Spy(lambda *_: (logits[None], np.array([0.5])))
    game = Game()
    game.play(int(logits.argmax()))
    found = Search(evaluate=spy, simulations=0).analyze(game)
    odds = np.exp(logits) * game.legal_mask()
    assert (found.move, found.win_rate, len(spy.calls)) == (odds.argmax(), 0.75, 1)
    assert found.policy == pytest.approx(odds / odds.sum(), rel=1e-4)


@pytest.mark.parametrize("simulations", [1, 2, 5, 16, 33, 200, None])
def test_it_spends_its_budget(simulations):
    found = Search(evaluate=constant, simulations=simulations, seed=0).analyze(Game(rules=AREA))
    assert found.visits.sum() == (simulations or 64)
    assert found.visits[found.move] >= found.visits.max() - 1
    assert found.policy.sum() == pytest.approx(1)
    assert found.line[0] == found.move


def test_a_budget_in_seconds_ends():
    assert Game().is_legal(Search(evaluate=constant, seconds=0.02)(Game(rules=AREA)))


def test_the_network_sees_what_observe_gives():
    game, spy = Game(), Spy(opinionated)
    for move in ("E5", "pass", "C3"):
        game.play(move)
    line = Search(evaluate=spy, simulations=100, history=4).analyze(game).line
    assert len(line) > 4
    seen = {(o.tobytes(), lead[0], legal.tobytes()) for o, lead, legal in spy.calls}
    assert [array.dtype for array in spy.calls[0]] == [np.uint8, np.float32, np.bool_]
    for move in line:
        observation, lead, legal = game.observe(history=4)
        assert (observation.tobytes(), lead, legal.tobytes()) in seen
        game.play(move)


def test_all_games_share_each_call_also_in_a_match():
    black, white = Spy(opinionated), Spy(opinionated)
    player, opponent = (
        Search(evaluate=spy, simulations=4, explore=False) for spy in (black, white)
    )
    go9.selfplay(50, player=player, opponent=opponent, max_moves=6, rules=AREA)
    for spy in (black, white):
        assert [len(lead) for _, lead, _ in spy.calls] == [50] * 15


def test_the_batch_size_changes_no_game():
    def play(size):
        spy = Spy(counting)
        player = Search(evaluate=spy, simulations=8, batch_size=size)
        games = go9.selfplay(9, player=player, rules=AREA, seed=3, max_moves=40)
        assert max(len(lead) for _, lead, _ in spy.calls) == size
        return [game.moves for game in games]

    assert play(9) == play(4) == play(1)


@pytest.mark.parametrize("simulations", [0, 16])
def test_exploring_varies_the_openings_of_a_network_that_is_sure(simulations):
    def openings(explore):
        player = Search(evaluate=opinionated, simulations=simulations, explore=explore)
        games = go9.selfplay(40, player=player, rules=AREA, seed=0, max_moves=8)
        return len({game.moves for game in games})

    assert openings(False) == 1
    assert openings(None) == openings(True) >= 30


@pytest.mark.parametrize("opponent", ["random", Search(simulations=5), lambda game: PASS])
def test_it_plays_any_opponent(opponent):
    player = Search(evaluate=opinionated, simulations=2, explore=False)
    games = go9.selfplay(3, player=player, opponent=opponent, rules=AREA, max_moves=6)
    assert [game.moves[0] for game in games] == [0] * 3


def test_it_repeats_no_position():
    game = Game()
    for move in ["D5", "G5", "E6", "F6", "E4", "F4", "pass", "E5", "F5", "pass", "pass"]:
        game.play(move)
    game.resume()
    search = Search(evaluate=lambda *_: (50 * np.eye(82)[[40]], np.zeros(1)), simulations=0)
    assert search(Game(start=game.board)) == 40
    assert search(game) != 40


def test_illegal_moves_may_be_masked_in_any_way():
    def masked(fill, observation, lead, legal):
        return np.where(legal, 0, fill), np.zeros(len(lead))

    game = Game(rules=AREA)
    game.play("E5")
    evaluators = [functools.partial(masked, fill) for fill in (0, -np.inf, np.nan, 1e9)]
    assert len({Search(evaluate=evaluate, seed=0)(game) for evaluate in evaluators}) == 1


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (None, TypeError, "pair"),
        ((np.zeros((1, 81)), np.zeros(1)), go9.GoError, r"logits of shape \(1, 81\)"),
        ((np.zeros((1, 82)), np.zeros((1, 1))), go9.GoError, r"value of shape \(1, 1\)"),
        ((np.full((1, 82), np.nan), np.zeros(1)), go9.GoError, "NaN"),
        ((np.full((1, 82), np.inf), np.zeros(1)), go9.GoError, "infinity"),
        ((np.zeros((1, 82)), np.full(1, np.nan)), go9.GoError, "NaN"),
        ((np.zeros((1, 82)), np.full(1, 7)), go9.GoError, "-1 to 1"),
        ((np.zeros((1, 82)), np.zeros(1), np.zeros(2)), go9.GoError, r"margin of shape \(2,\)"),
        ((np.zeros((1, 82)), np.zeros(1), np.full(1, np.inf)), go9.GoError, "inf as a margin"),
        (("logits", "value"), TypeError, "arrays of numbers"),
    ],
)
def test_a_bad_answer(answer, error, message):
    with pytest.raises(error, match=message):
        Search(evaluate=lambda *_: answer)(Game())


def test_an_error_of_the_network_comes_through():
    with pytest.raises(ZeroDivisionError) as caught:
        go9.selfplay(3, player=Search(evaluate=lambda *_: 1 / 0))
    assert caught.value.__notes__ == ["raised by evaluate, on 3 positions"]


def test_it_pickles_with_its_network():
    search = Search(evaluate=counting, simulations=20, explore=True)
    assert pickle.loads(pickle.dumps(search))(Game(rules=AREA)) == search(Game(rules=AREA))


def test_it_takes_the_win_that_a_pass_offers():
    game = Game()
    game.play(PASS)
    assert {Search(evaluate=constant, seed=seed)(game) for seed in range(5)} == {PASS}


def test_without_simulations_the_networks_own_policy_and_value_are_stored():
    player = Search(evaluate=constant, simulations=0)
    samples = go9.selfplay(2, player=player, rules=AREA, max_moves=5).samples()
    assert np.allclose(samples.policy, samples.legal / samples.legal.sum(1)[:, None], atol=1e-4)
    assert (samples.value == 0).all()


def sloping(observation, lead, legal):
    """Each position has its own few likely moves, and its own value."""
    stones = (observation[:, 0].astype(int) - observation[:, 1]).reshape(-1, 81)
    mixed = stones @ (np.arange(81 * 82).reshape(81, 82) ** 2 % 101) + np.arange(82) ** 2
    return (mixed % 64 / 16) ** 2 / 2, (mixed[:, 1] % 17 - 8) / 16


@pytest.mark.parametrize("explore", [False, True])
@pytest.mark.parametrize("evaluate", [constant, sloping, opinionated])
def test_leaves_share_the_calls_of_one_search(evaluate, explore):
    spy = Spy(evaluate)
    search = Search(evaluate=spy, simulations=800, leaves=16, explore=explore, history=3, seed=1)
    assert search.analyze(Game()).visits.sum() == 800
    assert len(spy.calls) <= 80
    assert max(len(lead) for _, lead, _ in spy.calls) == 16


def test_a_small_budget_shares_its_calls_too():
    spy = Spy(opinionated)
    Search(evaluate=spy, simulations=64, leaves=8, seed=1)(Game())
    assert len(spy.calls) <= 16


def test_with_leaves_it_still_finds_the_winning_move():
    game = Game(rules=Rules(komi=0.5, remove_dead=False), start=Board.from_diagram(ENDGAME))
    search = Search(evaluate=constant, simulations=2000, leaves=16, seed=0)
    assert go9.move_name(search(game)) == "G5"


@pytest.mark.parametrize("options", [{}, {"explore": True}, {"leaves": 16, "random_openings": 1}])
def test_a_move_with_a_logit_of_minus_infinity_is_never_searched_or_played(options):
    allowed = [0, 40, 80]

    def three_moves(observation, lead, legal):
        logits = np.where(np.isin(np.arange(82), allowed), 0, -np.inf)
        # Each of them looks lost, and anything else might be better.
        value = np.where(observation[:, 3, 0, 0], -0.9, 0.9)
        return np.tile(logits, (len(lead), 1)), value

    search = Search(evaluate=three_moves, simulations=8000, **{"leaves": 64} | options)
    found = search.analyze(Game())
    assert found.move in allowed
    assert found.visits.nonzero()[0].tolist() == found.policy.nonzero()[0].tolist() == allowed
    quick = Search(evaluate=three_moves, simulations=2, **options)
    assert {game.moves[0] for game in go9.selfplay(40, player=quick, max_moves=1)} <= {*allowed}


def test_its_margin_is_the_networks_own_if_that_gives_one():
    def sure(observation, lead, legal):
        return *constant(observation, lead, legal), np.where(observation[:, 3, 0, 0], 25, -25)

    found = Search(evaluate=sure, simulations=8, seed=0).analyze(Game())
    assert {found.margin, *(one.margin for one in found.candidates)} == {25}


def test_without_a_margin_the_built_in_network_gives_each_required_move_its_own():
    found = Search(evaluate=constant, simulations=8, seed=0).analyze(Game(), moves=["A1", "E5"])
    margins = {go9.move_name(one.move): one.margin for one in found.candidates}
    assert margins["A1"] < margins["E5"]
