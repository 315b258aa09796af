"""Any session of GTP: each command gets one well-formed response, and a failure changes nothing."""

import contextlib
import io
import re
import sys

import pytest
from helpers import KO, fuzz_target, played
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import Rules
from go9.gtp._extensions import ExtendedCommands
from go9.gtp._session import converse


def among(words):
    return st.sampled_from(words.split())


def settled():
    game = played("E5 C3 pass pass")
    game.settle(["C3"])
    return game


FILES = {
    "ko": played(KO).to_sgf(),
    "settled": settled().to_sgf(),
    "handicap": "(;SZ[9]RU[Chinese]KM[650]HA[2]AB[cg][gc]RE[W+R];W[ee])",
    "komi": "(;SZ[9]RU[AGA]KM[-1000]HA[81]AB[aa]AW[ii])",
    "illegal": "(;SZ[9]KM[1];B[ee];W[ee])",
    "damaged": "(;SZ[9]\x1b[2J\n\n",
}
COLOR = among("b w b w B White black")
VERTEX = st.integers(0, 81).map(go9.move_name) | among("a1 a2 b1 b2 e5 PASS pass I5 K1 A10 Z25")
COUNT = among("0 1 2 3 5 9 10 41 80 81 007 2147483648") | st.just("9" * 5000)
NUMBER = COUNT | among("6.5 -0 .1 -999.9 1e999 -inf 1e-999 nan") | st.floats().map(str)
ARGUMENTS = {
    **dict.fromkeys(["protocol_version", "name", "version", "list_commands", "clear_board"], ()),
    **dict.fromkeys(["undo", "final_score", "showboard"], ()),
    "known_command": (among("play quit Play"),),
    "boardsize": (COUNT,),
    "komi": (NUMBER,),
    "fixed_handicap": (COUNT,),
    "place_free_handicap": (COUNT,),
    "set_free_handicap": (st.lists(VERTEX, max_size=4).map(" ".join),),
    "play": (COLOR, VERTEX),
    "genmove": (COLOR,),
    "reg_genmove": (COLOR,),
    "time_settings": (NUMBER, NUMBER, COUNT),
    "time_left": (COLOR, NUMBER, COUNT),
    "kgs-time_settings": (among("absolute canadian byoyomi"), NUMBER, NUMBER, COUNT),
    "kgs-rules": (among("japanese chinese aga ing tromp-taylor none"),),
    "kata-set-rules": (among('aga {} {"scoring":"AREA"} {"tax":[]} {'),),
    "kata-get-rules": (),
    "final_status_list": (among("alive seki dead"),),
    "loadsgf": (st.sampled_from([*FILES, ".", "missing", "x" * 5000]), st.just("") | COUNT),
}
COMMANDS = (among("play play genmove undo") | st.sampled_from(list(ARGUMENTS))).flatmap(
    lambda name: st.tuples(among("0 1 99") | st.just(""), st.just(name), *ARGUMENTS[name])
)
NOISE = st.binary(max_size=3) | st.sampled_from(
    [
        b"#",
        b" ",
        b"\t",
        b"\r",
        b"\0",
        b"\x1b[2J",
        b"\xef\xbb\xbf",
        b"\xc2\x9b",
        b" b",
        b"1" * 700,
    ]
)


@st.composite
def lines(draw):
    line = " ".join(draw(COMMANDS)).encode()
    if draw(st.sampled_from([False] * 3 + [True])):
        place = draw(st.integers(0, len(line)))
        line = line[:place] + draw(NOISE) + line[place + draw(st.integers(0, 5)) :]
    return line.replace(b"\n", b"") + b"\n"


def careless(game):
    """A user's player, which changes its game, and now and then fails."""
    moves = len(game.moves)
    game.play(game.legal_moves()[0])
    if moves % 4 == 3:
        raise RuntimeError("\x1b[2J\n\n= A1\u202e")
    return ["E5", game.moves[-1], None][moves % 4]


PLAYERS = {
    "random": lambda: "random",
    "careless": lambda: careless,
    "search": lambda: go9.Search(simulations=8, seed=0),
}
RULES = st.builds(Rules, scoring=among("territory area"), remove_dead=st.booleans())


def state(engine):
    clocks = [vars(clock).copy() for clock in engine._clocks.values()]
    return (
        engine._game._record(),
        engine._game.key,
        {**vars(engine), "_game": None, "_seat": None, "_clocks": clocks},
    )


def responses(engine, line):
    sent = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(line)))
        patch.setattr(sys, "stderr", io.StringIO())
        converse(engine, sent.append)
        assert re.fullmatch(r"(go9: [ -~]+\n)*", sys.stderr.getvalue())
    return sent


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("gtp")
    for name, text in FILES.items():
        (path / name).write_text(text, encoding="utf-8")
    with contextlib.chdir(path):
        yield


@pytest.mark.slow
@pytest.mark.usefixtures("folder")
@fuzz_target
@given(st.sampled_from(list(PLAYERS)), RULES, st.lists(lines(), min_size=10, max_size=40))
def test_any_session(player, rules, session):
    engine = ExtendedCommands(PLAYERS[player](), rules, seed=0)
    for line in session:
        before, turns = state(engine), engine._game.turns
        sent = responses(engine, line)
        plain = re.sub(rb"[\0-\x08\n-\x1f\x7f]|#.*", b"", line.removeprefix(b"\xef\xbb\xbf"))
        words = plain.split()
        assert len(sent) == bool(words)
        if not words:
            assert state(engine) == before
            continue

        response = re.fullmatch(r"([=?])(\d*)(?: ([ -~]*(?:\n[ -~]+)*))?\n\n", sent[0])
        sign, number, text = response.groups()
        assert number.encode() == (words.pop(0) if words[0].isdigit() else b"")
        name = words[0].decode() if sign == "=" else None
        assert not engine._game.is_over
        if sign == "?":
            assert text
            assert state(engine) == before
        elif name == "undo":
            assert engine._game.turns == turns[:-1] != turns
        elif name == "play" or (name == "genmove" and text != "resign"):
            assert engine._game.turns[:-1] == turns
            assert engine._game.moves[-1] == go9.parse_move(text or words[2].decode())
        elif re.fullmatch("komi|(kgs-)?time_.*|genmove|(kgs|kata-set)-rules", name):
            assert engine._game.turns == turns
        elif not re.search("board(size)?$|handicap|loadsgf", name) or name == "showboard":
            assert state(engine) == before

    listed = [responses(engine, b"final_status_list " + s) for s in (b"alive", b"seki", b"dead")]
    named = sorted(go9.parse_move(name) for [response] in listed for name in response.split()[1:])
    assert named == [point for point in range(81) if engine._game.board[point]]
