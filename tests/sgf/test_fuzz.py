"""Any bytes give an `SgfError`, or games that are written and read back unchanged."""

import json
import re
import warnings
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import pytest
from helpers import KO, fuzz_target, played, snapshot
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import Game, Rules, SgfError, SgfWarning
from go9._cli import main


def among(words):
    return st.sampled_from(words.split("|"))


ODD = among(
    "\x1b[2J|\0|\x7f|\x9b|\x85|\u202e|\ufeff|\ud800|\t|\v|\r|\n|\r\n|\n\r|\\|\\\\|\\\n|\\]|]|[|:| "
    "|(;|)|(;SZ[9\\]|;B[aa|CA[sjis|%|%41|=|能|é|😀|Иван|\x1b$B"
)
TEXT = st.lists(ODD | st.text(max_size=3), max_size=4).map("".join)
POINT = st.builds("{}{}".format, *[st.sampled_from("abcdefghi")] * 2)
MOVE = POINT | among("|tt|aa|ab|ba|bb| c\nc")
NUMBER = st.one_of(
    among("0|1|2|3|9|81|82|6.5|6,5|6½|-0|650|375|999.75|-1000|1000|1e3|nan|\u0665|²|1,000|.|+"),
    st.integers(-1100, 1100).map(str),
    st.floats(-1100, 1100).map(str),
    st.just("9" * 400),
)
VALUES = {
    "SZ": among("9|9:9|9x9| 9 |\u0669|19|9:13"),
    "GM": among("1|go|"),
    "CA": among("UTF-8|latin1|Shift_JIS|gbk|big5|euc-kr|iso-2022-jp|iso2022_jp_2|idna|utf-7|."),
    "KM": NUMBER,
    "HA": NUMBER,
    "RU": among(
        "Japanese|Chinese|AGA|NZ|中国|koSIMPLEscoreAREAtaxALLwhbN-1|koXscoreTERRITORYtaxSEKI"
    ),
    "RE": among("B+R|W+Time|B+F|0|Draw|?|Void|B+|黑中盘胜|") | NUMBER.map("W+{}".format),
    "PL": among("B|W|1|2|white"),
    **dict.fromkeys(["AB", "AW", "AE", "AddBlack", "TB"], POINT | among("aa:cc|ii:aa|cg][gc|")),
    **dict.fromkeys(["PB", "PW", "C", "GC", "DT", "XY", "GONINEPLAY", "GONINE", "X" * 64], TEXT),
}
PROPERTIES = st.sampled_from(list(VALUES)).flatmap(
    lambda name: st.one_of(VALUES[name], VALUES[name].map(" {}".format), TEXT).map(
        lambda value: f"{name}[{value}]"
    )
)
TURN = st.builds("{}{}[{}]".format, among(";|;|;|(;|\n;"), among("B|W"), MOVE)


@st.composite
def records(draw):
    """As another program might write them."""
    names = draw(st.lists(st.sampled_from(list(VALUES)), max_size=6))
    root = "".join(f"{name}[{draw(VALUES[name])}]" for name in names)
    nodes = draw(st.lists(st.one_of(TURN, TURN.map(" {}".format), PROPERTIES), max_size=10))
    open_variations = sum(node.lstrip().startswith("(") for node in nodes)
    return f"(;SZ[9]{root}{''.join(nodes)}" + draw(among("|(;B[zz])")) + ")" * (1 + open_variations)


def own_games():
    """Games that between them have every field of the private property."""
    settled = played("E5 C3 pass pass", rules=Rules(komi=-0.25, seki_territory=False))
    settled.settle(["C3"])
    resigned = played("A1", start=played(KO).board, rules=Rules(scoring="area", remove_dead=False))
    resigned.resign()
    resumed = played("E5 pass pass")
    resumed.resume()
    handicap = Game.from_sgf("(;SZ[9]RU[Chinese]KM[0.5]HA[2]AB[cg][gc]RE[W+3];W[ee])")
    return [settled, resigned, resumed, handicap, go9.selfplay(1, seed=1, threads=1)[0]]


OWN_GAMES = st.sampled_from(own_games())
FIELDS = {
    "komi": NUMBER,
    "scoring": among("area|territory|"),
    "remove_dead": among("0|1|2"),
    "ending": among("count|B+R|W+T|B+3|None|"),
    "ko": among("E5|A1|pass|Z9|"),
    "prisoners": among(f"0,0|1,2|-1,0|1|65535,0|4294967295,0|{2**64},1|1_0,\u0665"),
    "dead": among("|E5|C3,E5|A9|pass|,,|E5,E5|40"),
    "re": among("e3b0c44298fc|"),
    **dict.fromkeys(["PB", "RE", "HA", "C", "B"], among("|%09|%ED%A0%80|%FF|%|a%0Ab|2%09")),
}


@st.composite
def own_records(
    draw,
):
    """As go9 writes them, then edited in ways that leave the private property in force."""
    game = draw(OWN_GAMES).copy()
    game.info.update(draw(st.dictionaries(among("PB|C|RE|HA"), TEXT | NUMBER, max_size=2)))
    text = game.to_sgf()
    again, _ = quietly(Game.from_sgf, text)
    assert state(again) == state(game)
    head, private, tail = re.split(r"(?<=GONINE\[)([^\]]*)", text)
    for name in draw(st.lists(st.sampled_from(list(FIELDS)), max_size=3)):
        private += f" {name}={draw(FIELDS[name])}"
    for name in draw(st.lists(among("KM|RU|RE|HA"), max_size=2)):
        head = re.sub(rf"\b{name}\[[^\]]*\]", "", head)
        tail = f"]{name}[{draw(VALUES[name])}{tail}"
    return head + private + tail


@st.composite
def files(draw):
    text = draw(among("|\n|Dear Ann (;|)")).join(
        draw(st.lists(records() | own_records(), min_size=1, max_size=2))
    )
    codec = draw(st.just("utf-8") | among("utf-8-sig|utf-16|utf-32-be|latin-1|sjis|gbk|iso2022_jp"))
    data = text.encode(codec, "replace")
    noise = st.binary(max_size=3) | ODD.map(lambda odd: odd.encode(errors="surrogatepass"))
    for _ in range(draw(st.sampled_from([0, 0, 0, 1, 1, 3]))):
        place, length = draw(st.integers(0, len(data))), draw(st.sampled_from([0, 1, 4, 10**6]))
        data = data[:place] + draw(noise) + data[place + length :]
    return data


def quietly(function, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SgfWarning)
        return function(*arguments), [str(warning.message) for warning in caught]


def state(game):
    """What must come back, with the `RE` that writing adds."""
    seen = snapshot(game)
    if game.is_over:
        seen["info"].setdefault("RE", game.result)
    # A record keeps the passes, but not which of them a resumed game had set aside.
    return {name: value for name, value in seen.items() if name != "key"}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("sgf") / "games.sgf"


@pytest.mark.slow
@fuzz_target
@given(data=files())
def test_any_file_gives_errors_or_games_that_come_back(path, data):
    path.write_bytes(data)
    errors = []
    games, doubts = quietly(list, go9.read_sgf(path, on_error=errors.append))
    assert games or errors
    assert all(type(error) is SgfError for error in errors)
    assert all(message.isprintable() for message in [*doubts, *map(str, errors)])

    for game in games:
        text = game.to_sgf()
        assert not re.search("[\0-\x08\x0e-\x1f\x7f-\x9f]", text)
        for form in (text, text.encode(), text.replace("\n", "\r\n")):
            again, _ = quietly(Game.from_sgf, form)
            assert state(again) == state(game)
        assert quietly(Game.from_sgf, again.to_sgf())[0].to_sgf() == again.to_sgf()

    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        status = main(["score", "--json", str(path)])
    assert status == bool(errors)
    assert (out.getvalue() + err.getvalue()).replace("\n", "").isprintable()
    lines = [json.loads(line) for line in out.getvalue().splitlines()]
    assert [line["margin"] for line in lines if "error" not in line] == [
        game.score().margin for game in games
    ]
