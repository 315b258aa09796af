"""`go9 play` loses no game, and replaces no other file."""

import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import played
from playing import ALIVE, CLOSED_WALLS, moves, resume_arguments, saved
from sgf.twin import properties

from go9 import Game, Rules
from go9._cli.play.saving import Saver


def test_an_unsaved_game_is_kept_out_of_the_way(play, person, temporary):
    first, second = (resume_arguments(play(lines)) for lines in (["e5"], ["c3", "g7", "quit"]))
    assert os.listdir() == []
    assert len(list(temporary.iterdir())) == 2
    assert "last move: E5" in play([], *first)
    assert "last move: G7" in play([], *second)
    assert len(list(temporary.iterdir())) == 2


def test_a_pipe_writes_only_where_it_is_told_to(play, temporary):
    assert "come back" not in play(["e5", "new", "d4"])
    play(["e5"], "--save", "g.sgf")
    assert (os.listdir(), os.listdir(temporary)) == (["g.sgf"], [])


def test_a_game_gets_its_file_with_its_first_change(run, play, person, temporary):
    Path("f.sgf").write_text("(;SZ[9];B[ee])")
    play([])
    run(["back"], "--load", "f.sgf")
    assert os.listdir(temporary) == []
    play(["resign", "quit"], "--load", "f.sgf", "--save", "g.sgf")
    assert [saved(path).result for path in [*temporary.iterdir(), "g.sgf"]] == ["B+R"] * 2


def test_a_plain_go9_offers_the_last_game_while_it_is_unfinished(run, person, answers, temporary):
    answers += ["C3", "G3", "A1"]
    run(["e5"], "--level", "3")
    (temporary / "notes.sgf").write_text("no game")
    assert "Resume" not in run([], "--handicap", "1")
    assert re.search("Resume it.*at level 1", run(["what", "n"]), re.S)
    assert re.search("Resume it.*at level 3", run(["", "g7", "resign"]), re.S)
    assert "Resume" not in run(["d4"])
    kept = sorted(temporary.glob("2*"))
    assert [*map(moves, kept)] == [["E5", "C3", "G7", "G3"], ["D4", "A1"]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs any bytes in a file's name")
def test_a_shell_reads_any_name_back(play):
    name = "a\x1b'\udcff\n.sgf"
    quoted = play(["e5"], "--save", name).splitlines()[-1].split()[-1]
    assert quoted.isprintable()
    assert subprocess.check_output(["bash", "-c", f"printf %s {quoted}"]) == os.fsencode(name)


def test_a_copy_that_is_behind_is_not_offered(play, person, temporary):
    *_, path = resume_arguments(play(["e5", "save copy.sgf", "d4"]))
    assert Path(path).parent == temporary
    assert (moves("copy.sgf"), moves(path)) == (["E5"], ["E5", "D4"])


@pytest.mark.parametrize("name", ["my game.sgf", "-x.sgf", "対局\u3000一.sgf"])
def test_the_printed_command_resumes_and_goes_on_saving(play, name):
    play(["d4"], *resume_arguments(play(["e5"], f"--save={name}", "--komi", "0.5")))
    assert moves(name) == ["E5", "D4"]
    assert saved(name).rules == Rules(komi=0.5)
    assert os.listdir() == [name]


def test_save_makes_copies_and_replaces_only_its_own(play):
    Path("go9-game-1.sgf").write_text("notes")
    output = play(["e5", "save", "d4", "save", "save go9-game-1.sgf", "c3", 'save "a b.sgf"'])
    assert "go9-game-1.sgf exists" in output
    assert Path("go9-game-1.sgf").read_text() == "notes"
    assert moves("go9-game-2.sgf") == ["E5", "D4"]
    assert moves("a b.sgf") == ["E5", "D4", "C3"]


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("notes", ["--save", "f"], "f exists"),
        ("(;SZ[9];B[aa])(;SZ[9];B[bb])", ["--load", "f", "--save", "f"], "f exists"),
        ("(;SZ[9];B[aa])(;SZ[19])", ["--load", "f", "--save", "f"], "f exists"),
        ("notes", ["--load", "f", "--save", "new"], "go9: f"),
        ("", ["--load", "f"], "go9: f"),
        ("(;SZ[19])", ["--load", "f"], "19×19"),
        ("(;SZ[9];B[aa];W[aa])", ["--load", "f"], "go9: f: move 2 (White): A9 is occupied"),
        ("", ["--save", "new", "--seed", "-1"], "seed"),
        ("(;SZ[9];B[aa])", ["--load", "f", "--save", "f", "--move", "0"], "f exists"),
        ("(;SZ[9];B[aa])", ["--load", "f", "--save", "new", "--move", "2"], "--move"),
        ("", ["--save", "new", "--handicap", "10"], "1 to 9"),
        ("", ["--load", "missing"], "missing: No such file"),
        ("", ["--save", "missing/new"], "missing/new: No such file"),
        ("", ["--save", "."], "directory"),
        ("", ["--save", "new", "--komi", "0.1"], "komi"),
    ],
)
def test_a_bad_start_names_the_cause_and_changes_no_file(play, content, arguments, cause):
    Path("f").write_text(content)
    assert cause in play(["e5"], *arguments, status=1).splitlines()[-1]
    assert os.listdir() == ["f"]
    assert Path("f").read_text() == content


def test_a_new_game_leaves_the_last_in_its_file(play):
    lines = ["new", "e5", "new", "d4", "new", "e3"]
    output = play(lines, "--save", "g.sgf", "--handicap", "2")
    assert "The last game is in g.sgf. This one is saved to g-2.sgf." in output
    assert [moves(name) for name in ("g.sgf", "g-2.sgf", "g-3.sgf")] == [["E5"], ["D4"], ["E3"]]
    assert (saved("g-3.sgf").info["HA"], saved("g-3.sgf").rules.komi) == ("2", 0.5)


def test_a_new_game_neither_loses_the_last_nor_replaces_its_copy(play, person, temporary):
    play(["e5", "save", "d4", "resign", "new", "c3", "save"])
    assert [*map(moves, sorted(temporary.iterdir()))] == [["E5", "D4"], ["C3"]]
    assert (moves("go9-game-1.sgf"), moves("go9-game-2.sgf")) == (["E5"], ["C3"])


@pytest.mark.parametrize("number", [0, 2, 3])
def test_a_game_goes_on_from_any_move(play, number):
    Path("f.sgf").write_text("(;SZ[9];B[ee];W[cc];B[gg])")
    play(["a1"], "--load", "f.sgf", "--move", str(number), "--save", "g.sgf")
    assert moves("g.sgf") == [*["E5", "C7", "G3"][:number], "A1"]


def test_load_alone_never_writes_to_its_file(play):
    Path("f.sgf").write_text(record := "(;SZ[9]KM[6.5]C[a comment];B[ee])")
    play(["d4", "save f.sgf"], "--load", "f.sgf")
    assert Path("f.sgf").read_text() == record


def test_rule_options_override_those_of_the_file(play):
    play([*CLOSED_WALLS, "pass", "pass"], "--save", "g.sgf", "--scoring", "area", ALIVE)
    output = play([], "--load", "g.sgf", "--save", "g.sgf", "--komi", "-2")
    assert "Black wins by 2 points" in output
    assert saved("g.sgf").rules == Rules(komi=-2, scoring="area", remove_dead=False)
    assert saved("g.sgf").info["RE"] == "B+2"


@pytest.mark.parametrize(
    ("options", "komi"),
    [([], 2.5), (["--scoring", "territory"], 0.5), (["--scoring", "territory", "--komi", "3"], 3)],
)
def test_whites_points_for_a_handicap_go_with_area_scoring(play, options, komi):
    Path("g.sgf").write_text("(;SZ[9]RU[Chinese]KM[0.5]HA[2]AB[cg][gc])")
    play([], "--load", "g.sgf", "--save", "new.sgf", *options)
    assert saved("new.sgf").rules.komi == komi


def test_no_remove_dead_overrides_a_stored_verdict(play):
    game = Game()
    for move in ["C3", "G7", "pass", "pass"]:
        game.play(move)
    game.settle(["G7"])
    Path("g.sgf").write_text(game.to_sgf(), encoding="utf-8")
    assert "(B+74.5)" in play([], "--load", "g.sgf")
    assert "(W+6.5)" in play([], "--load", "g.sgf", ALIVE)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("B+T", "White ran out of time: Black wins"),
        ("B+", "White lost: Black wins"),
        ("W+2.5", "The record itself says W+2.5"),
    ],
)
def test_the_ending_of_another_programs_record(play, result, words):
    Path("g.sgf").write_text(f"(;SZ[9]KM[6.5]RE[{result}];B[ee])")
    assert words in play([], "--load", "g.sgf")


def test_a_full_disk_is_reported_and_loses_no_move(play, monkeypatch):
    def full(path):
        raise OSError(errno.ENOSPC, "No space left on device", path)

    play(["e5"], "--save", "g.sgf")
    monkeypatch.setattr("go9._system.atomic.replacing", full)
    output = play(["d4", "resign"], "--load", "g.sgf", "--save", "g.sgf")
    assert "White played D4. Not saved: g.sgf: No space left on device." in output
    assert os.listdir() == ["g.sgf"]
    assert moves("g.sgf") == ["E5"]
    assert output.endswith("E5 D4\n")


def test_with_nowhere_to_write_the_moves_are_printed(play, person, temporary):
    temporary.rmdir()
    temporary.touch()
    assert play(["e5", "c3"]).endswith("were:\nE5 C3\n")


def test_a_teachers_record_stays_whole_in_its_file(play):
    lesson = b"(;SZ[9];B[ee]BL[5](;W[ai]C[oh]TR[aa])(;W[cc]XY[1]))"
    Path("g.sgf").write_bytes(b"Dear Ann\n" + lesson + b"\nBye")
    for lines in [["quit"], ["undo", "quit"], ["g7", "quit"]]:
        play(lines, "--load", "g.sgf", "--save", "g.sgf")
        data = Path("g.sgf").read_bytes()
        assert properties(lesson) <= properties(data)
        assert (data[:10], data[-5:]) == (b"Dear Ann\n(", b")\nBye")
    assert moves("g.sgf") == ["E5", "G7"]


def test_a_file_that_another_game_has_written_is_left_to_it():
    Path("g.sgf").write_text(played("E5").to_sgf())
    first, second = Saver(keeps=False), Saver(keeps=False)
    for saver in (first, second):
        saver.follow(played("E5"), "g.sgf", own=True)
    first.update(played("E5 C3"))
    second.update(played("E5 G7"))
    assert (moves("g.sgf"), moves("g-2.sgf")) == (["E5", "C3"], ["E5", "G7"])
    assert second.holder(played("E5 G7")) == "g-2.sgf"


def test_rules_by_name_are_saved_with_their_handicap_points(play):
    play([], "--rules", "aga", "--handicap", "3", "--save", "g.sgf")
    assert saved("g.sgf").rules == Rules(komi=2.5, scoring="area", ko="situational")
    assert "KM[0.5]RU[AGA]" in Path("g.sgf").read_text()


def test_a_records_superko_holds_unless_another_is_named(play):
    Path("g").write_text("(;SZ[9]RU[Tromp-Taylor];B[bi];W[ah];B[ch];W[bh];B[di];W[];B[ai];W[ci])")
    assert "superko" in play(["b1"], "--load", "g")
    assert "Black played B1" in play(["b1"], "--load", "g", "--ko", "simple")
