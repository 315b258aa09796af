"""Text from a file, a name or an option stays text, wherever go9 shows or writes it."""

import io
import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import played
from sgf.twin import grammar

import go9
from go9 import Game, SgfError, SgfWarning
from go9._cli import main

# Escape codes of C0 and C1, bidi controls, and a byte that is not UTF-8.
CONTROLS = ["\x1b[2J", "\x07\r\x08", "\n\x7f", "\x9b2J\x85", "\u202e\u2066\u2028", "\udcff"]
MARKUP = ["[/red]:smile:", '</svg>&"', "\\];B[aa])(;"]
HOSTILE = pytest.mark.parametrize("text", CONTROLS + MARKUP, ids=ascii)
any_name = pytest.mark.skipif(sys.platform != "linux", reason="needs any bytes in a file's name")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs `go9`, checks that it wrote only lines of printable text, and returns its output."""

    def run(*arguments, lines=""):
        data = lines.encode(errors="surrogateescape")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        try:
            main(arguments)
        except SystemExit as usage:
            assert usage.code == 2  # noqa: PT017
        out, err = capsys.readouterr()
        assert (out + err).replace("\n", "").isprintable()
        assert all(line.startswith("go9: ") for line in err.splitlines())
        return out, err

    return run


def record(text):
    """A game with `text` in every value that is ever shown."""
    game = played("E5 pass pass")
    game.info.update(dict.fromkeys(["PB", "PW", "C", "RE", "HA", "GONINEPLAY"], text))
    value = re.sub(r"([\\\]])", r"\\\1", text)
    sgf = game.to_sgf().replace("KM[6.5]RU[Japanese]", f"KM[?{value}]RU[?{value}]")
    return sgf.encode(errors="surrogateescape")


def file_name(text):
    return "g" + text.replace("/", "") + ".sgf"


@HOSTILE
def test_a_records_text(run, text):
    Path("g").write_bytes(record(text))
    assert "against" in run("score", "g")[0]
    assert "the record says" in run("score", "g", "g")[0]
    assert "The record itself says" in run("play", "--load", "g")[0]
    assert "KM[?" in run("gtp", "--player", "random", lines="loadsgf g")[1]


@any_name
@HOSTILE
@pytest.mark.parametrize("content", [b"(;SZ[9]KM[?])(;SZ[19])", b"(;SZ[9];B[ee];W[ee])", None])
def test_a_files_name(run, text, content):
    name = file_name(text)
    if content:
        Path(name).write_bytes(content)
    assert run("score", name)[1]
    assert run("score", ".")[1]
    assert run("play", "--two-players", "--load", name)[1]
    assert run("gtp", "--player", "random", lines=f"loadsgf {name}")[0]
    assert any(run("play", "--two-players", "--save", name, lines=f"e5\nsave x/{name}"))
    assert run("selfplay", "--games", "1", "--out", f"missing/{name}")[1]


@any_name
@HOSTILE
def test_the_librarys_errors_and_warnings(text):
    path, errors = Path(file_name(text)), []
    raw = text.encode(errors="surrogateescape")
    path.write_bytes(record(text) + b"(;SZ[9];B[x%b])(;SZ[9]?%b)" % (raw, raw))
    with pytest.warns(SgfWarning) as caught:
        list(go9.read_sgf(path, on_error=errors.append))
    assert len(errors) >= 2
    assert all(str(message).isprintable() for message in [*errors, *(w.message for w in caught)])

    game = Game()
    game.info[text] = ""
    with pytest.raises(SgfError) as refused:
        game.to_sgf()
    assert str(refused.value).isprintable()


@HOSTILE
@pytest.mark.parametrize(
    "command",
    [
        "{}",
        "play --{}",
        "play --color {}",
        "score g --komi {}",
        "gtp --player {}",
        "gtp --player {}:a",
        "selfplay --games {}",
    ],
)
def test_an_option(run, text, command):
    assert run(*(word.format(text) for word in command.split()))[1].count("\n") == 1


@HOSTILE
def test_a_typed_line(run, text):
    output, _ = run("play", "--two-players", lines=f"{text}\n5{text}\nsave ~\0{text}\ne5")
    assert "null character" in output
    assert "Black played E5" in output


@any_name
@HOSTILE
def test_json_is_valid_for_a_strict_reader(run, text):
    name = file_name(text)
    Path(name).write_bytes(record(text) + b"(;SZ[19])")
    counted, failed = map(json.loads, run("score", "--json", name)[0].splitlines())
    assert counted["recorded"] == text.encode(errors="backslashreplace").decode()
    assert counted["file"] == failed["file"] == name.encode(errors="backslashreplace").decode()
    assert failed["error"].isprintable()


@HOSTILE
def test_sgf_and_svg_keep_their_structure(text):
    game = played("E5 C3")
    picture = game._repr_svg_()
    game.info.update(PB=text, C=text)
    sgf = game.to_sgf()
    [tree] = grammar.parse_sgf_collection(sgf.encode())
    assert tree.sequence[1:] == [{"B": [b"ee"]}, {"W": [b"cg"]}]
    assert not re.search("[\0-\x09\x0b-\x1f\x7f-\x9f]", sgf)
    assert Game.from_sgf(sgf).info == game.info
    assert game._repr_svg_() == picture
    assert ElementTree.fromstring(picture).tag.endswith("svg")


def test_markup_beside_a_progress_bar_is_shown_as_it_is(monkeypatch, capsys):
    Path("chatty.py").write_text(
        "def player(game):\n    print('[/red]:smile:', end='', flush=True)\n    return 'pass'\n"
    )
    monkeypatch.setenv("TERM", "xterm")
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert main(["selfplay", "--games", "1", "--player", "chatty:player"]) == 0
    assert "[/red]:smile:" in capsys.readouterr().err


def test_a_wide_space_in_a_name_is_a_space(run):
    Path("g").write_text("(;SZ[9]PB[本因坊\u3000秀策])", encoding="utf-8")
    assert "本因坊 秀策 (Black)" in run("score", "g")[0]
