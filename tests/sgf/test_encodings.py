"""Names come out right, or with a warning, and no encoding costs a move."""

import codecs

import pytest

import go9
from go9 import Game, SgfError, SgfWarning

E5, C3 = map(go9.parse_move, ["E5", "C3"])


@pytest.mark.parametrize(
    ("declared", "codec", "name"),
    [
        ("UTF-8", "utf-8", "碁 é 😀"),
        ("ISO8859_1", "latin-1", "José"),
        ("ISO-8859-1", "cp1252", "Šárka"),
        ("KOI8-R", "koi8-r", "Иван"),
        # These names end in the byte of a backslash, and hold that of a bracket.
        ("Shift_JIS", "shift_jis", "ゾ能"),
        ("x-sjis", "cp932", "ゾ能"),
        ("GB2312", "gbk", "乚乗"),
        ("Big5", "big5", "也許"),
        ("gb2312", "gbk", "毛泽东"),
        ("EUC-KR", "euc-kr", "이창호"),
        ("ISO-2022-JP", "iso2022_jp", "本因坊"),
        (None, "utf-8", "碁 é"),
        (None, "latin-1", "José Müller"),
        (None, "latin-1", "Hélène Muñoz"),
        ("ISO-8859-1", "utf-8-sig", "碁"),
        (None, "cp1252", "it\u2019s Weiß"),
        ("ISO-8859-1", "utf-8", "José"),
        ("Shift_JIS", "utf-8", "本因坊"),
        ("UTF-8", "utf-16", "碁"),
    ],
)
def test_encodings(declared, codec, name):
    text = f"(;PB[{name}]{f'CA[{declared}]' * bool(declared)}SZ[9];B[ee])"
    for data in (text.encode(codec), text):
        game = Game.from_sgf(data)
        assert (game.info, game.moves) == ({"PB": name}, (E5,))


@pytest.mark.parametrize(
    ("declared", "codec", "name"),
    [
        ("", "shift_jis", "本因坊 能"),
        ("", "iso2022_jp", "本因坊"),
        ("", "gbk", "吴清源"),
        ("", "big5", "吳清源 許"),
        ("", "euc-kr", "이창호"),
        ("", "cp1251", "Иван Петров"),
        ("CA[UTF-8]", "latin-1", "José"),
        ("CA[UTF-8]", "shift_jis", "本因坊 能"),
        *[(f"CA[{name}]", "latin-1", "José") for name in ("what", "hex", "UTF-16", "cp037")],
    ],
)
def test_a_guessed_encoding_is_reported(declared, codec, name):
    with pytest.warns(SgfWarning, match="names and comments are read as"):
        game = Game.from_sgf(f"(;SZ[9]{declared}PB[{name}];B[ee])".encode(codec))
    assert (game.info, game.moves) == ({"PB": name}, (E5,))


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_a_name_cut_inside_a_character(mark):
    data = mark + "(;SZ[9]CA[UTF-8]PB[本因坊".encode()[:-1] + b"];B[ee])"
    with pytest.warns(SgfWarning, match="read as utf-8"):
        assert Game.from_sgf(data).info == {"PB": "本因\ufffd"}


def test_polish_is_not_taken_for_big5():
    text = "(;SZ[9]PB[Stanisław]PW[Żaneta]C[Zażółć gęślą jaźń];B[ee])"
    with pytest.warns(SgfWarning, match="read as windows-1250"):
        game = Game.from_sgf(text.encode("cp1250"))
    assert (game.info, game.moves) == (Game.from_sgf(text).info, (E5,))


@pytest.mark.filterwarnings("ignore::go9.SgfWarning")
@pytest.mark.parametrize("declared", ["", "CA[UTF-8]", "CA[ISO-8859-1]", "CA[GBK]", "CA[Big5]"])
@pytest.mark.parametrize(
    ("codec", "comment"),
    [
        # A double-byte encoding would take the `]` or the backslash that follows into a character.
        ("cp1250", "jaźń"),
        ("cp1250", r"ż\\"),
        ("cp1251", "ход"),
        ("cp1252", "café"),
        ("cp1253", "Ψηφίζω"),
        # A single-byte encoding would find a backslash in these.
        ("shift_jis", "能"),
        ("gbk", "乗"),
        ("big5", "許"),
    ],
)
def test_a_wrong_encoding_swallows_no_move(declared, codec, comment):
    text = f"(;SZ[9]{declared}C[{comment}]KM[0.5]GC[{comment}];B[ee](;W[cg]C[{comment}]))"
    found = outcome(text.encode(codec))
    assert found == ((E5, C3), 0.5) or "save the file as UTF-8" in found


def outcome(data):
    try:
        game = Game.from_sgf(data)
    except SgfError as error:
        return str(error)
    return game.moves, game.rules.komi


@pytest.mark.parametrize(
    ("text", "codec", "cause"),
    [
        ("CA[GBK]C[café];B[ee]", "cp1252", "swallow"),
        ("CA[Latin1];B[ee]C[能];W[cg]", "shift_jis", "swallow"),
        ("CA[Latin1];B[ee](;W[cg])(;W[aa]C[能];B[bb])", "shift_jis", "swallow"),
        ("CA[Latin1]C[(ゾ)];B[ee]", "shift_jis", "moves or settings after"),
    ],
)
def test_a_game_that_its_encoding_would_cut_short_is_refused(text, codec, cause):
    with pytest.raises(SgfError, match=f"{cause}.*save the file as UTF-8"):
        Game.from_sgf(f"(;SZ[9]{text})".encode(codec))


def test_text_is_not_decoded_a_second_time(tmp_path):
    text = "(;SZ[9]C[\x1b$B];B[ee])"
    (tmp_path / "a.sgf").write_bytes(f"{text}\n(;SZ[9])".encode())
    for game in (Game.from_sgf(text), next(iter(go9.read_sgf(tmp_path / "a.sgf")))):
        assert Game.from_sgf(game.to_sgf()).moves == game.moves == (40,)
