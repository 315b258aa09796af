"""A record is read as sgfmill reads it, and written again with all that it had."""

import copy
import pickle
import random
from pathlib import Path

import pytest
from helpers import played
from sgf.twin import grammar, properties

import go9
from go9 import Board, Game, Rules

STORED = Path(__file__).parents[1] / "stored"
LESSON = (
    "(;FF[3]AP[x:1]SZ[9]KM[5.50]RU[Korean]XY[a][b]RE[W+R];B[ee]BL[5]C[good]"
    "(;W[ai]C[oh]TR[aa:bb];N[a name];B[ia]OB[2])(;W[cc](;B[tt])(;B[aa]LB[aa:A])))"
)
WORDS = ["a", "碁", " ", "\\]", "\\\\", "\\:", "(;", ")", ";", "\n", "\r\n", "\t", "\\\n", "[b\\]"]


def random_tree(dice, free, root=""):
    """Stones go on `free` points, none beside another, so that every move is legal."""

    def text():
        return "".join(dice.choices(WORDS, k=dice.randrange(5)))

    def space():
        return dice.choice(["", "", " ", "\n", "\r\n"])

    nodes = [root and f"{root}PB[{text()}]"] if root else []
    for _ in range(dice.randint(1, 3)):
        names = dice.sample(["C", "N", "XY", "BL", "LaBel"], dice.randrange(3))
        parts = [f"{n}{space()}" + f"[{text()}]{space()}" * (1 + (n == "XY")) for n in names]
        if dice.random() < 0.8:
            move = free.pop() if free and dice.random() < 0.9 else dice.choice(["", "tt"])
            parts.insert(dice.randint(0, len(parts)), f"{dice.choice('BW')}[{move}]")
        nodes.append(space() + "".join(parts))
    children = [random_tree(dice, free.copy()) for _ in range(dice.choice([0, 0, 0, 1, 2]))]
    return f"({space()};{';'.join(nodes)}{space().join(children)})"


@pytest.mark.parametrize("seed", range(4))
def test_random_trees_agree_with_sgfmill(seed):
    dice = random.Random(seed)
    for _ in range(60):
        free = dice.sample([column + row for column in "acegi" for row in "acegi"], 25)
        data = random_tree(dice, free, root="SZ[9]").encode()
        root, *nodes = grammar.main_sequence_iter(grammar.parse_sgf_game(data))
        turns, comments = [], {}
        for node in nodes:
            for color in go9.Color:
                for value in node.get(color.name[0], ()):
                    point = 81 if value in (b"", b"tt") else 9 * (value[1] - 97) + value[0] - 97
                    turns.append((color, point))
            for value in node.get("C", ()):
                comments.setdefault(len(turns), []).append(grammar.text_value(value).decode())
        game = Game.from_sgf(data)
        assert game.turns == tuple(turns)
        assert game.comments == {n: "\n".join(filter(None, c)) for n, c in comments.items()}
        assert game.info["PB"] == grammar.simpletext_value(root["PB"][0]).decode()

        assert properties(data) <= properties(game.to_sgf().encode())
        for _ in range(dice.randint(0, len(turns))):
            game.undo()
        if dice.random() < 0.5 and not game.is_over:
            game.play("B2")
        again = Game.from_sgf(game.to_sgf())
        assert (again, again.comments) == (game, game.comments)
        assert properties(data) <= properties(game.to_sgf().encode())


@pytest.mark.parametrize(
    "duplicate", [Game.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_keeps_the_record(duplicate):
    text = duplicate(Game.from_sgf(LESSON)).to_sgf()
    assert properties(LESSON.encode()) <= properties(text.encode())
    assert Game.from_sgf(text).to_sgf() == text


def moves_of(game):
    return "".join(game.to_sgf().split()).partition(";B[ee]")[2]


def test_moves_that_are_taken_back_become_a_variation():
    old, other = "(;W[ai]C[oh]TR[aa:bb];N[aname];B[ia]OB[2])", "(;W[cc](;B[tt])(;B[aa]LB[aa:A]))"
    game = Game.from_sgf(LESSON)
    for _ in range(3):
        game.undo()
    assert moves_of(game) == f"BL[5]C[good](;){old}{other})"
    for same in [
        game.copy(),
        Game.from_sgf(game.to_sgf()),
        [*Game.from_sgf(LESSON).positions()][1],
    ]:
        same.play("G7")
        assert moves_of(same) == f"BL[5]C[good](;W[gc]){old}{other})"
    game.play("A1")
    game.play("J9")
    assert moves_of(game) == f"BL[5]C[good]{old}{other})"


def test_only_what_was_changed_is_written_anew():
    game = Game.from_sgf(LESSON)
    game.comments[1] = "bad"
    game.info["PB"] = "Ann"
    del game.comments[2], game.info["XY"]
    lost = properties(LESSON.encode()) - properties(game.to_sgf().encode())
    assert sorted(value for *_, value in lost) == [b"a", b"b", b"good", b"oh"]
    again = Game.from_sgf(game.to_sgf())
    assert (again.info, again.comments) == ({"RE": "W+R", "PB": "Ann"}, {1: "bad"})


@pytest.mark.filterwarnings("ignore::go9.SgfWarning")
@pytest.mark.parametrize(
    "text",
    [
        "(;SZ[9]AB[cg]W[ee]C[first])",
        "(;GM[1];SZ[9]AB[cg]PL[W]W[ee]PB[Ann]KM[2]RU[Chinese]HA[0])",
        "(;SZ[9];B[ee]W[cc]C[both])",
        "(;SZ[9];B[ee];AW[aa]C[an edit])",
        "(;SZ[9];B[ee](;W[cg])()(;[aa]);B[aa])",
    ],
)
@pytest.mark.parametrize("back", [0, 1])
def test_unusual_nodes_come_back_after_a_change(text, back):
    game = Game.from_sgf(text)
    for _ in range(back):
        game.undo()
    game.play("J1")
    game.comments[1] = "new"
    again = Game.from_sgf(game.to_sgf())
    assert (again, again.info, again.comments) == (game, game.info, game.comments)


def test_a_records_marks_go_with_its_result():
    game = Game.from_sgf("(;SZ[9]RE[W+1];B[ee];W[cg];B[];W[]TW[aa])")
    assert "TW[aa])" in game.to_sgf()
    game.settle(["C3"])
    assert "TW" not in game.to_sgf()
    assert "TB[aa]" in game.to_sgf()


def test_a_handicap_without_ha_has_one_count_everywhere():
    game = Game(start=Board.handicap(3), rules=Rules(scoring="area", komi=0.5))
    assert "KM[0.5]RU[NZ]" in game.to_sgf()


@pytest.mark.parametrize("start", [Game(), played("E5", start=Board.handicap(2))])
@pytest.mark.parametrize("max_moves", [40, 400])
def test_a_collection_has_the_text_of_each_game(start, max_moves, tmp_path):
    start.info.update(PB="a\tb", C="first")
    games = go9.selfplay(5, start=[start, played("C3")], seed=1, max_moves=max_moves)
    games.save(path := tmp_path / "games.sgf")
    assert path.read_bytes().decode() == "".join(game.to_sgf() for game in games)


def test_a_stored_record_is_whole():
    pickled = pickle.loads((STORED / "game-record-2.pickle").read_bytes())
    for game in [pickled, *go9.read_sgf(STORED / "game-record-2.sgf")]:
        assert game == Game.from_sgf(LESSON)
        assert properties(LESSON.encode()) <= properties(game.to_sgf().encode())


def test_a_variation_that_is_played_becomes_the_main_line():
    game = Game.from_sgf("(;SZ[9];B[ee](;W[cg])(;W[gc]TR[gc](;B[aa])(;B[bb]C[deep])))")
    game.undo()
    game.play("G7")
    game.play("B8")
    tree = "".join(game.to_sgf().split()).partition(";B[ee]")[2]
    assert tree == "(;W[gc]TR[gc](;B[bb]C[deep])(;B[aa]))(;W[cg]))"
