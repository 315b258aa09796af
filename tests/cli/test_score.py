"""`go9 score`. The dead stones here are settled, so that no test depends on the judge."""

import io
import json
import sys
from pathlib import Path

import pytest
from helpers import complaint, run_go9

import go9
from go9._cli import main

ONE_STONE = "(;SZ[9]KM[6.5]{};B[ee];W[];B[])"
WALLS = "..X...O..\n" * 9


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, after writing the given files there."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, files=None):
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["score", *arguments])
        return status, *capsys.readouterr()

    return run


def fields(score, content, *options):
    status, out, err = score("g", "--json", *options, files={"g": content})
    assert (status, err) == (0, "")
    return json.loads(out)


def settled():
    game = go9.Game.from_sgf("(;SZ[9]PB[Ann]PW[Bo];B[ee];W[cg];B[];W[])")
    game.settle(["C3"])
    return game.to_sgf()


def test_one_game_is_drawn_with_its_sum(score):
    status, out, err = score("g.sgf", files={"g.sgf": settled()})
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert (status, err) == (0, "")
    assert rows[0] == "g.sgf: Ann (Black) against Bo (White)"
    for start in ("3 b b o b b b b b b 3", "Territory 80 0", "Dead stones 1 0", "Komi 6.5"):
        assert any(row.startswith(start) for row in rows)
    assert rows[-1] == "Black wins by 74.5 points (B+74.5)."


def test_json(score):
    assert fields(score, settled()) == {
        "file": "g",
        "result": "B+74.5",
        "margin": 74.5,
        "black": 81,
        "white": 6.5,
        "dead": ["C3"],
        "moves": 4,
        "board": ["." * 9] * 4 + ["....X....", "." * 9, "..O......"] + ["." * 9] * 2,
        "recorded": "B+74.5",
    }


@pytest.mark.parametrize(
    ("content", "last_line"),
    [
        (ONE_STONE.format("RE[B+73.50]"), "Black wins by 73.5 points (B+73.5)."),
        (ONE_STONE.format("RE[?]"), "Black wins by 73.5 points (B+73.5)."),
        (ONE_STONE.format("RE[W+73.5]"), "The record says W+73.5."),
        (ONE_STONE.format("RE[W+Time]"), "White won on time (W+T): this is the count as the"),
        ("(;SZ[9];B[ee])", "The game is not over"),
    ],
)
def test_how_the_game_ended(score, content, last_line):
    assert score("g", files={"g": content})[1].splitlines()[-1].startswith(last_line)


def test_a_resignation_is_the_result_beside_the_count(score):
    found = fields(score, ONE_STONE.format("RE[W+Resign]"))
    assert (found["result"], found["margin"], found["recorded"]) == ("W+R", 73.5, "W+Resign")


@pytest.mark.parametrize(
    ("options", "black", "white"),
    [
        ([], 81, 2.5),
        (["--komi", "-1,5"], 81, -1.5),
        (["--scoring", "area"], 81, 2.5),
        (["--scoring", "territory"], 79, 0.5),
    ],
)
def test_options_override_the_record(score, options, black, white):
    found = fields(score, "(;SZ[9]RU[Chinese]KM[0.5]HA[2]AB[cg][gc];W[];B[])", *options)
    assert (found["black"], found["white"]) == (black, white)


@pytest.mark.parametrize(
    ("rules", "komi"), [("", 2.5), ("RU[Japanese]", 2.5), ("RU[AGA]", 1.5), ("RU[NZ]", 0.5)]
)
def test_area_scoring_adds_the_handicap_points_as_gtp_does(score, monkeypatch, capsys, rules, komi):
    found = fields(score, f"(;SZ[9]{rules}KM[0.5]HA[2]AB[cg][gc];W[];B[])", "--scoring", "area")
    monkeypatch.setattr(sys, "stdin", io.StringIO("loadsgf g\nfinal_score"))
    main(["gtp", "--player", "random", "--scoring", "area"])
    assert (found["white"], found["result"]) == (komi, capsys.readouterr().out.split()[-1])


def test_no_remove_dead_overrides_a_stored_verdict(score):
    assert fields(score, settled(), "--no-remove-dead")["dead"] == []


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_diagram(score, codec):
    found = fields(score, WALLS.replace("\n", "\xa0\r\n").encode(codec))
    assert (found["result"], found["black"], found["moves"]) == ("W+6.5", 18, 0)
    assert (found["board"], found["recorded"]) == (WALLS.split(), None)


@pytest.mark.parametrize(
    ("content", "result"), [(WALLS, "W+6.5"), (ONE_STONE.format(""), "B+73.5")]
)
def test_standard_input(score, monkeypatch, content, result):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    found = json.loads(score("-", "--json")[1])
    assert (found["file"], found["result"]) == ("-", result)


def test_a_folder_gives_a_line_for_each_game(score):
    files = {
        "d/b.SGF": ONE_STONE.format("RE[W+1]") + ONE_STONE.format("RE[W+R]"),
        "d/a.sgf": ONE_STONE.format(""),
        "d/below/c.sgf": "(;SZ[9];B[ee])",
        "d/._a.sgf": "\0\5",
        "d/notes.txt": "hello",
    }
    status, out, err = score("d", files=files)
    assert (status, err) == (0, "")
    assert out.replace("\\", "/").splitlines() == [
        "d/a.sgf: B+73.5 (Black 80, White 6.5)",
        "d/b.SGF, game 1: B+73.5 (Black 80, White 6.5); the record says W+1",
        "d/b.SGF, game 2: W+R; B+73.5 as it stands (Black 80, White 6.5)",
        "d/below/c.sgf: not over; B+73.5 as it stands (Black 80, White 6.5)",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("(;SZ[19];B[pd])", "the game is 19×19: go9 plays 9×9 only"),
        ("(;SZ[9];B[ee];W[ee])", "move 2 (White): E5"),
        ("(;SZ[9];B[ee];W[c", "the game is cut off after move 1"),
        ("Dear Ann,\nsee you.", "this is not SGF"),
        (bytes(range(256)), "this is not SGF"),
        ("", "this is not SGF: it is empty"),
        (WALLS[10:], "the diagram has 8 rows"),
        (WALLS.replace("O", "Q", 1), "line 1 of the diagram has 'Q'"),
    ],
    ids=range(8),
)
def test_a_bad_file_gives_one_line(score, content, cause):
    status, out, err = score("g", files={"g": content})
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(f"go9: g: {cause}")


def test_the_others_are_counted_after_a_failure(score):
    Path("empty").mkdir()
    files = {"g": "(;SZ[13])" + ONE_STONE.format("")}
    status, out, err = score("missing", "empty", "g", "--json", files=files)
    missing, empty, first, second = map(json.loads, out.splitlines())
    assert (status, err.count("\n")) == (1, 3)
    assert missing == {"file": "missing", "error": "missing: No such file or directory"}
    assert empty == {"file": "empty", "error": "empty: the folder has no .sgf file"}
    assert first == {"file": "g", "error": "g, game 1: the game is 13×13: go9 plays 9×9 only"}
    assert second["result"] == "B+73.5"


def test_the_games_after_a_bad_first_one_get_a_line_each(score):
    _, out, _ = score("g", files={"g": "(;SZ[13])" + ONE_STONE.format("") * 2})
    assert out.splitlines() == [f"g, game {n}: B+73.5 (Black 80, White 6.5)" for n in (2, 3)]


def test_a_bad_option_is_reported_once(score):
    status, out, err = score("g", "g", "--komi", "0.1", files={"g": WALLS})
    assert (status, out, err.count("\n")) == (1, "", 1)


def test_a_warning_is_no_failure(score):
    status, _, err = score("g", files={"g": "(;SZ[9]KM[650])"})
    assert status == 0
    assert err == "go9: warning: g: KM[650] seems to be in hundredths: it is read as 6.5\n"


@pytest.mark.parametrize("arguments", [["g"], ["g", "g"], ["g", "--json"], ["\x1b[2J"]])
def test_a_files_text_cannot_steer_the_terminal(score, arguments):
    content = ONE_STONE.format("PB[\x1b[2J\x9b]RE[\x1b[2J]RU[\x1b[2J]")
    _, out, err = score(*arguments, files={"g": content})
    assert "[2J" in out + err
    assert (out + err).replace("\n", "").isprintable()


def test_a_collection_shows_progress_on_a_terminal(score, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    status, _, shown = score("[red]g", files={"[red]g": ONE_STONE.format("") * 3})
    assert status == 0
    assert "3 of 3 games" in shown
    assert "[red]g, game 3: B+73.5" in shown


def test_a_gap_in_a_border_is_pointed_at(score):
    rows = ["...XO...."] * 9
    rows[4] = "....O...."
    page = score("g", "--no-remove-dead", files={"g": "A title\n" + "\n".join(rows)})[1]
    assert page.splitlines()[-1] == "An open border makes no territory: Black's at D5."
    assert " 5  . . . * O" in page
    assert score("g", "g", "--no-remove-dead")[1].endswith("; open border: Black's at D5\n")


def test_a_win_of_an_unknown_kind(score):
    assert "White won (W+)" in score("g", files={"g": ONE_STONE.format("RE[W+]")})[1]


@pytest.mark.parametrize(
    "note",
    [
        "WHITE (O) has captured 1 stones\nBLACK (X) has captured 3 stones",
        "X  Black has taken 3 prisoners\nO  White has taken 1 prisoner",
        "Black (X) Prisoners: 3\nWhite (O) Prisoners: 1",
    ],
)
def test_a_diagrams_prisoners_are_counted(score, note):
    found = fields(score, WALLS + note)
    assert (found["black"], found["white"]) == (18 + 3, 18 + 6.5 + 1)


def test_prisoners_in_other_words_are_reported(score):
    assert "prisoners" in score("g", files={"g": WALLS + "B stones captured: 2"})[2]
    assert fields(score, WALLS + "B stones captured: 0")["black"] == 18


@pytest.mark.parametrize(
    ("options", "white"),
    [
        ("", 2.5),
        ("--rules japanese", 0.5),
        ("--rules AGA", 1.5),
        ("--rules nz", 0.5),
        ("--rules aga --scoring territory", 0.5),
        ("--rules aga --komi 7", 7),
        ("--rules ing --komi 8", 7.5),
    ],
)
def test_rules_by_name_have_their_own_handicap_points(score, options, white):
    record = "(;SZ[9]RU[Chinese]KM[0.5]HA[2]AB[cg][gc])"
    assert fields(score, record, *options.split())["white"] == white


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mine", "stone-scoring"])
def test_other_rules_are_wrong_usage(name):
    assert "rules" in complaint(run_go9("score", "-", "--rules", name), 2)
