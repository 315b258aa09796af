"""`go9 review` in a pipe."""

import json
from pathlib import Path

import pytest
from sgf.twin import properties

import go9
from go9._cli import main

BLUNDERS = "(;SZ[9]PB[Ann];B[ee];W[ai];B[ia])"


@pytest.fixture
def review(tmp_path, monkeypatch, capsys):
    """Runs the command on a file `g` with this content."""
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        Path("g").write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["review", "g", "--simulations", "24", *options]), *capsys.readouterr()

    return run


def test_the_report(review):
    status, out, err = review(BLUNDERS)
    assert (status, err) == (0, "")
    assert out.startswith(
        "g: Ann (Black) against ? (White)\n\nThe margin over 3 moves (not over):\n"
    )
    assert "\n     0 ---\n" in out
    assert "Black's worst moves:\n  Move 3, J9, loses " in out
    # Both may have missed one point.
    assert "White's worst moves:\n  Move 2, A1, loses " in out or "White made no other" in out
    assert out.isascii()


def test_a_person_is_shown_only_their_own_mistakes(review):
    out = review(BLUNDERS.replace("PB", "GONINEPLAY[computer=B level=1]PB"))[1]
    assert "White's worst moves" in out
    assert "Black's" not in out


def test_json(review):
    objects = list(map(json.loads, review(BLUNDERS, "--json")[1].splitlines()))
    assert [(one["number"], one["color"], one["move"]) for one in objects] == [
        (1, 1, "E5"),
        (2, -1, "A1"),
        (3, 1, "J9"),
    ]
    assert list(objects[1])[3:] == ["best", "loss", "win_rate", "margin", "line", "reason"]
    assert objects[1]["line"][0] == objects[1]["best"] != "A1"


def test_a_game_without_moves(review):
    assert review("(;SZ[9])", "--out", "o")[1].endswith("The game has no move to review.\n")
    assert list(go9.read_sgf("o")) == [go9.Game()]


def test_out_adds_comments_and_lines_and_keeps_the_rest(review):
    game = r"(;SZ[9]AP[x:1]XY[a][b];B[ee]BL[5](;W[ai]C[oh\]]TR[aa];B[ia])(;W[cc](;B[])(;B[aa])))"
    other = b"\n---\n(;SZ[19]CA[ISO-8859-1]PB[Ren\xe9])\n"
    _, out, _ = review(b"Mail:\n" + game.encode() + other, "--json", "--out", "g")
    found, data = list(map(json.loads, out.splitlines())), Path("g").read_bytes()
    assert data.startswith(b"Mail:\n(;")
    assert data.endswith(b")" + other)

    old, new = properties(game.encode()), properties(data)
    assert [value for *_, value in old - new] == [b"oh]"]
    again = go9.Game.from_sgf(data)
    assert again.turns == go9.Game.from_sgf(game).turns
    assert again.comments[2].startswith("oh]\ngo9: White's A1 loses ")
    assert sorted(again.comments) == [1, 2, 3]
    line = [go9.parse_move(name) for name in ["E5", *found[1]["line"]]]
    names = [b"" if p == go9.PASS else bytes([97 + p % 9, 97 + p // 9]) for p in line]
    assert names in [[point for _, point in moves] for moves, *_ in new]


def test_a_second_review_replaces_the_notes_of_the_first(review):
    review(BLUNDERS, "--simulations", "8", "--out", "fresh")
    review(BLUNDERS, "--out", "g")
    first = Path("g").read_bytes()
    review(first, "--simulations", "8", "--out", "g")
    assert Path("g").read_bytes() == Path("fresh").read_bytes() != first


def test_a_line_that_a_person_has_added_to_stays(review):
    review(BLUNDERS, "--out", "g")
    review(Path("g").read_text().replace("GONINELINE", "C[mine]GONINELINE", 1), "--out", "g")
    assert "C[mine]" in Path("g").read_text()


def test_out_replaces_an_earlier_review_and_no_other_file(review):
    assert review(BLUNDERS, "--out", "o")[0] == review(BLUNDERS, "--out", "o")[0] == 0
    for content in ["notes", BLUNDERS, Path("o").read_text().replace("B[ee]", "B[dd]")]:
        Path("o").write_text(content)
        status, _, err = review(BLUNDERS, "--out", "o")
        assert (status, Path("o").read_text()) == (1, content)
        assert "o exists, and is no review of this" in err


def test_an_archive(review, capsys):
    Path("d").mkdir()
    Path("d/a.sgf").write_text("(;SZ[9];B[aa])(;SZ[19])(;SZ[9];B[ee];W[ai])")
    Path("d/b.sgf").write_text(BLUNDERS)
    for _ in range(2):
        assert main(["review", "d", "--simulations", "8", "--json", "--out", "d/all.sgf"]) == 1
        out, err = capsys.readouterr()
        found = [(Path(o["file"]).name, o["game"]) for o in map(json.loads, out.splitlines())]
        assert found == [("a.sgf", 1), *[("a.sgf", 3)] * 2, *[("b.sgf", 1)] * 3]
        assert err.endswith("a.sgf, game 2: the game is 19×19: go9 plays 9×9 only\n")
    games = go9.read_sgf("d/all.sgf", on_error=print)
    assert [len(game.comments) for game in games] == [1, 2, 3]


@pytest.mark.parametrize("codec", ["shift_jis", "utf-16", "utf-8-sig"])
def test_out_keeps_the_text_of_any_encoding(review, codec):
    review("(;SZ[9]CA[Shift_JIS]PB[能];B[ai]C[表 [1] :)])".encode(codec), "--out", "o")
    game = go9.Game.from_sgf(Path("o").read_bytes())
    assert game.info["PB"] == "能"
    assert game.comments[1].startswith("表 [1] :)\ngo9: ")


def test_out_keeps_what_go9_saved(review):
    game = go9.Game.from_sgf("(;SZ[9];B[ee];W[cg];B[];W[])")
    game.settle(["C3"])
    review(game.to_sgf(), "--out", "o")
    assert next(go9.read_sgf("o")).score() == game.score()


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("(;SZ[19])", [], "g: the game is 19×19"),
        (BLUNDERS, ["--out", "no/o"], "no/o: No such file"),
        (BLUNDERS, ["--simulations", "-1"], "simulations must be"),
    ],
)
def test_bad_input_gives_one_line_and_changes_nothing(review, content, options, cause):
    status, out, err = review(content, *options)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(f"go9: {cause}")
    assert [path.read_text() for path in Path().iterdir()] == [content]


def test_names_stay_text(review):
    out = review("(;SZ[9]PB[\x1b[2J\x9b];B[ee])")[1]
    assert r"\x1b[2J\x9b (Black)" in out
