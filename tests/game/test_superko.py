"""Positional and situational superko, wherever a game is played or stored."""

import io
import itertools
import json
import os
import pickle
import random
import shutil
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, played, snapshot

import go9
from go9 import PASS, Batch, Game, Games, GoError, IllegalMoveError, Rules, Search
from go9._cli import main
from go9.gtp import serve

STORED = Path(__file__).parents[1] / "stored"
SUPERKOS = ["positional", "situational"]
POSITIONAL = Rules(ko="positional")
B1 = go9.parse_move("B1")
# Two stones have been sent and taken, and B1 would take one back.
SENT_TWO = "A2 B1 B2 C2 B3 D1 A3 A1 C1"
SENT_TWO_AFTER_A_PASS = "A2 B1 B2 C2 B3 D1 pass A1 C1"
BLACK_SENT_TWO = "B1 A2 C2 B2 D1 pass A1 C1"


def under(ko, moves=BLACK_SENT_TWO):
    return played(moves, rules=Rules(ko=ko, remove_dead=False))


class Twin:
    """Keeps every board, and tries each move on a copy."""

    def __init__(self, ko, board):
        self.ko, self.boards, self.seen = ko, [board], [self.name(board, ko)]

    @staticmethod
    def name(board, ko):
        return board.to_numpy().tobytes(), ko == "situational" and board.to_play

    def after(self, move):
        board = self.boards[-1].copy()
        board.play(move)
        return board

    def legal_moves(self):
        *points, _ = self.boards[-1].legal_moves()
        seen = set(self.seen)
        return [p for p in points if self.name(self.after(p), self.ko) not in seen] + [PASS]

    def play(self, move):
        self.boards.append(self.after(move))
        self.seen.append(self.name(self.boards[-1], self.ko))

    def undo(self):
        del self.boards[-1], self.seen[-1]


def late_kos():
    """Crowded boards with a ko, from random games."""
    for seed in itertools.count():
        for game in go9.selfplay(20, seed=seed, threads=1):
            board = go9.Board()
            for number, move in enumerate(game.moves):
                board.play(move)
                if board.ko is not None and number > 80:
                    yield board.copy()


@pytest.mark.parametrize("ko", SUPERKOS)
def test_a_game_and_a_batch_agree_with_the_twin(ko):
    wanted, rng = int(os.getenv("GO9_TEST_SUPERKO_MOVES") or 1200) // 2, random.Random(1)
    rules, starts, seen = Rules(ko=ko, remove_dead=False), late_kos(), Counter()
    while seen["moves"] < wanted:
        start = next(starts)
        game, twin = Game(rules=rules, start=start), Twin(ko, start)
        batch, emptied = None, {start.ko}
        for _ in range(20):
            if batch is None:
                batch = Batch(1, start=game, seed=1, threads=1)
                step = batch.reset()
            legal = twin.legal_moves()
            assert game.legal_moves() == legal == step.legal[0].nonzero()[0].tolist(), game.turns
            for point in set(game.board.legal_moves()).difference(legal):
                seen["bans"] += 1
                with pytest.raises(IllegalMoveError, match="superko"):
                    game.play(point)
            if game.moves and rng.random() < 0.03:
                game.undo()
                twin.undo()
                batch = None
                continue
            retakes = [move for move in legal if move in emptied and game.board.play(move)]
            move = rng.choice(rng.choice([legal, *[retakes or [PASS]] * 3]))
            emptied.update(game.play(move))
            twin.play(move)
            step = batch.step([move])
            seen["moves"] += 1
            if game.is_over:
                game.resume()
                batch = None
    print(f"\n{ko}: {dict(seen)}")
    assert seen["bans"] > wanted / 50


@pytest.mark.parametrize("ko", ["simple", *SUPERKOS])
@pytest.mark.parametrize(
    ("moves", "forbidding"),
    [(SENT_TWO, ["positional"]), (SENT_TWO_AFTER_A_PASS, SUPERKOS), (BLACK_SENT_TWO, SUPERKOS)],
)
def test_sending_two_and_returning_one(ko, moves, forbidding):
    game, is_legal = under(ko, moves), ko not in forbidding
    batch = Batch(1, start=game)
    masks = [game.legal_mask(), game.observe()[2], batch.reset().legal[0]]
    assert [game.is_legal(B1), *(mask[B1] for mask in masks)] == [is_legal] * 4
    if not is_legal:
        before = snapshot(game)
        for play in (game.play, lambda move: batch.step([move])):
            with pytest.raises(IllegalMoveError, match="B1 repeats a position") as caught:
                play(B1)
            assert (caught.value.move, caught.value.reason) == (B1, "superko")
        assert snapshot(game) == before


@pytest.mark.parametrize("ko", SUPERKOS)
def test_a_ko_is_still_called_a_ko_and_passes_do_not_lift_it(ko):
    game = under(ko, KO)
    with pytest.raises(IllegalMoveError, match="retakes the ko"):
        game.play("E5")
    game.play("pass")
    with pytest.raises(IllegalMoveError, match="superko"):
        game.play("E5", color=WHITE)
    game.play("A1", color=BLACK)
    assert game.is_legal("E5")


def test_the_option():
    assert repr(POSITIONAL) == repr(Rules()).replace("simple", "positional")
    with pytest.raises(GoError, match="'situational', not 'super'"):
        Rules(ko="super")
    with pytest.raises(TypeError, match="ko"):
        Rules(ko=True)


def test_a_start_takes_another_rule_unless_it_has_broken_it():
    assert not Batch(1, start=played(SENT_TWO), rules=POSITIONAL).reset().legal[0, B1]
    assert Batch(1, start=under("positional"), rules=Rules()).reset().legal[0, B1]
    with pytest.raises(IllegalMoveError, match=r"move 10 \(White\): B1 repeats"):
        go9.selfplay(1, start=played(f"{SENT_TWO} B1"), rules=POSITIONAL)


def test_a_slot_forgets_its_last_game():
    batch = Batch(1, rules=under("positional").rules, max_moves=10)
    for _ in range(2):
        steps = [batch.step([move]) for move in f"{SENT_TWO} pass".split()]
        assert not steps[-2].legal[0, B1]


@pytest.mark.slow
@pytest.mark.parametrize("ko", SUPERKOS)
def test_the_random_player_keeps_it(ko):
    start = under(ko)
    assert B1 not in Batch(2000, start=start, seed=1).random_moves()
    for opponent in (None, lambda _: PASS):
        starts = [start, under("simple")]
        games = go9.selfplay(800, start=starts, opponent=opponent, max_moves=1, seed=1)
        assert {game.rules.ko for game in games if game.moves[-1] == B1} == {"simple"}
    # Each game is replayed under its rules here.
    assert all(game.is_over for game in go9.selfplay(300, start=start, seed=1))


def cycling(observation, lead, legal):
    """An evaluator that loves the moves of the cycle."""
    logits = np.zeros((len(lead), 82), np.float32)
    logits[:, [go9.parse_move(name) for name in ("A1", "B1", "C1")]] = 20
    return logits, np.zeros(len(lead), np.float32)


@pytest.mark.parametrize("ko", SUPERKOS)
@pytest.mark.parametrize("evaluate", [None, cycling], ids=["built-in", "callable"])
def test_a_search_gives_it_neither_a_visit_nor_policy(ko, evaluate):
    search, game = Search(evaluate=evaluate, simulations=40, seed=1, threads=1), under(ko)
    # The tree of the same position under simple ko must not be taken over.
    search.analyze(under("simple", BLACK_SENT_TWO.removesuffix(" C1")))
    found = search.analyze(game)
    assert (found.policy[B1], found.visits[B1]) == (0, 0)
    with pytest.raises(IllegalMoveError, match="superko"):
        search.analyze(game, moves=[B1])


@pytest.mark.parametrize("ko", ["simple", *SUPERKOS])
def test_the_network_search_keeps_it_inside_its_tree(ko):
    masks = {}

    def evaluate(observation, lead, legal):
        masks.update(zip(map(np.ndarray.tobytes, observation), legal.copy(), strict=True))
        return cycling(observation, lead, legal)

    game = under(ko, "B1 A2 C2 B2 D1 pass")
    Search(evaluate=evaluate, simulations=60, seed=1, threads=1).analyze(game, moves=["A1"])
    assert masks[under(ko).observe()[0].tobytes()][B1] == (ko == "simple")


def test_samples_have_it_in_their_masks():
    game = under("positional", f"{SENT_TWO} pass")
    games = Games([game])
    masks = [before.legal_mask().tolist() for before in game.positions()]
    assert games.samples().legal.tolist() == masks
    drawn = games.sample(200, seed=1)
    assert {int(mask.sum()) for mask in drawn.legal} == set(map(sum, masks))


@pytest.mark.slow
def test_an_environment_calls_it_superko():
    pytest.importorskip("pettingzoo")
    from go9.envs import pettingzoo_env

    env = pettingzoo_env(rules=POSITIONAL)
    env.reset()
    for move in f"{SENT_TWO} B1".split():
        env.step(go9.parse_move(move))
    assert env.infos["white_0"]["illegal"] == 4


@pytest.mark.parametrize(
    ("command", "ko"),
    [
        ("kgs-rules chinese", "POSITIONAL"),
        ("kgs-rules aga", "SITUATIONAL"),
        ("kata-set-rules chinese", "SIMPLE"),
        ('kata-set-rules {"ko": "POSITIONAL"}', "POSITIONAL"),
        ("kata-set-rules koSPIGHTscoreAREA", "SITUATIONAL"),
    ],
)
def test_gtp_changes_it_during_a_game(command, ko, monkeypatch, capsys):
    plays = [f"play {'bw'[i % 2]} {move}" for i, move in enumerate(SENT_TWO.split())]
    lines = [*plays, command, "kata-get-rules", "play w B1"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
    serve("random", rules=Rules(ko="situational"))
    *_, rules, last = capsys.readouterr().out.strip().split("\n\n")
    assert json.loads(rules[2:])["ko"] == ko
    assert last == ("? illegal move" if ko == "POSITIONAL" else "=")


def test_the_command_line_holds_a_record_to_it(tmp_path, capsys):
    (path := tmp_path / "game.sgf").write_text(played(f"{SENT_TWO} B1").to_sgf())
    assert main(["score", str(path), "--no-remove-dead", "--ko", "situational"]) == 0
    assert main(["score", str(path), "--ko", "positional"]) != 0
    assert "B1 repeats a position" in capsys.readouterr().err


def test_another_programs_record_has_that_of_its_rules():
    assert Game.from_sgf("(;SZ[9]RU[Tromp-Taylor])").rules.ko == "positional"


def stored_game():
    """Its start has a ko point, which SGF must keep apart from the ko rule."""
    return played(SENT_TWO, start=played(KO).board, rules=POSITIONAL)


def test_sgf_and_pickles_keep_it():
    game = stored_game()
    assert not game.is_legal(B1)
    assert "GONINE[2 " in game.to_sgf()
    for other in [
        Game.from_sgf(game.to_sgf()),
        Game.from_sgf((STORED / "game-2.sgf").read_bytes()),
        pickle.loads(pickle.dumps(game)),
        pickle.loads((STORED / "game-superko-1.pickle").read_bytes()),
    ]:
        assert snapshot(other) == snapshot(game)
    batch = Batch(1, rules=POSITIONAL)
    for move in SENT_TWO.split():
        batch.step([move])
    with pytest.raises(IllegalMoveError, match="superko"):
        pickle.loads(pickle.dumps(batch)).step([B1])


@pytest.mark.slow
def test_parquet_keeps_it_in_format_2(tmp_path):
    pq = pytest.importorskip("pyarrow.parquet")
    games = [played("E5"), stored_game()]
    Games(games).save(path := tmp_path / "games.parquet")
    assert json.loads(pq.read_metadata(path).metadata[b"go9"])["format"] == 2
    for file in (path, STORED / "games-superko-2.parquet"):
        assert list(map(snapshot, Games.load(file))) == list(map(snapshot, games))


@pytest.mark.slow
def test_a_stored_run_resumes_only_under_its_own_rule(tmp_path):
    pytest.importorskip("pyarrow")
    run = shutil.copytree(STORED / "run-superko-1", tmp_path / "run")
    with pytest.raises(GoError, match='ko is "situational" there and "simple" here'):
        go9.selfplay_to(run, 2)
    go9.selfplay_to(run, 2, rules=Rules(ko="situational"))
    assert [game.rules.ko for game in Games.load(run)] == ["situational"] * 2
