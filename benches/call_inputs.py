"""The names that the statements of calls.txt use. It writes files into the working folder."""

import copy
import os
import pickle
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

import go9


def command(words: str, typed: str = "") -> None:
    arguments = [sys.executable, "-m", "go9", *words.split()]
    done = subprocess.run(arguments, input=typed.encode(), capture_output=True)
    if done.returncode:
        raise TypeError(done.stderr)


def fresh(name: str) -> str:
    """A name that nothing has."""
    shutil.rmtree(name, ignore_errors=True)
    Path(name).unlink(missing_ok=True)
    return name


def drain(items: Any) -> None:
    for _ in items:
        pass


def replay(state: Any, moves: Any) -> Any:
    for move in moves:
        state.play(move)
    return state


def random_games(new: Any, legal_moves: Any, play: Any) -> None:
    """1,000 moves of a Python loop, in games that start again after 60."""
    random.seed(0)
    state, choice = new(), random.choice
    for number in range(1000):
        if number % 60 == 0 or not (legal := legal_moves(state)):
            legal = legal_moves(state := new())
        play(state, choice(legal))


def sgfmill_replay(folder: str) -> None:
    from sgfmill import sgf, sgf_moves

    for name in sorted(os.listdir(folder)):
        record = sgf.Sgf_game.from_bytes(Path(folder, name).read_bytes())
        board, plays = sgf_moves.get_setup_and_moves(record)
        for color, point in plays:
            if point:
                board.play(*point, color)


def episode(env: Any) -> None:
    """60 steps of PettingZoo's."""
    env.reset(seed=1)
    for _ in range(60):
        env.step(int(env.last()[0]["action_mask"].argmax()))


def make(records: str) -> dict[str, Any]:
    texts = re.split(rb"(?=\(;(?:FF|GM))", Path(records).read_bytes())[1:1001]
    os.mkdir("folder")
    for number, text in enumerate(texts):
        Path(f"folder/{number:04}.sgf").write_bytes(text)
    Path("real.sgf").write_bytes(b"".join(texts))
    Path("one.sgf").write_bytes(text := texts[0])
    real = list(go9.read_sgf("real.sgf"))
    few, many = go9.selfplay(10, seed=1), go9.selfplay(100_000, seed=2)
    done, some = few[0], many[:2000]
    game = replay(go9.Game(), moves := done.moves[:60])
    board, ends = game.board, [go9.Game(start=one.board) for one in real[:200]]
    long = go9.Game()
    for _ in range(10_000):
        long.play("pass", color=go9.Color.BLACK)
    for games, name in [(few, "few"), (many, "many")]:
        games.save(f"{name}.parquet")
    some.save("random.sgf")
    search = go9.Search(evaluate=go9.Network(), simulations=32, seed=1)
    public = {name: getattr(go9, name) for name in go9.__all__}
    return {**public, **globals(), **locals(), "copy": copy, "np": np, "pickle": pickle}
