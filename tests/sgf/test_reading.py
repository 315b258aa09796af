"""Records as servers and editors write them."""

import subprocess
import sys

import pytest

import go9
from go9 import PASS, Board, Color, Game, Rules, SgfError, SgfWarning

B, W = Color.BLACK, Color.WHITE
E5, C3, G7 = map(go9.parse_move, ["E5", "C3", "G7"])
ALL_ALIVE = Rules(scoring="area", remove_dead=False, ko="positional")


def read(body):
    return Game.from_sgf(f"(;GM[1]SZ[9]{body})")


def doubtful(body, match):
    with pytest.warns(SgfWarning, match=match):
        return read(body)


def stones(board, color):
    return {go9.move_name(point) for point in range(PASS) if board[point] is color}


def test_a_point_is_its_column_then_its_row_from_the_top():
    assert list(map(go9.move_name, read(";B[aa];W[ia];B[ci]").moves)) == ["A9", "J9", "C1"]


def test_both_spellings_of_a_pass():
    game = read(";B[ee];W[tt];B[]")
    assert game.moves == (E5, PASS, PASS)
    assert game.is_over


def test_white_moves_first():
    game = read(";W[ee];B[cg]")
    assert (game.start.to_play, game.turns) == (W, ((W, E5), (B, C3)))


def test_two_moves_of_one_colour():
    game = read(";B[ee];B[cg];W[];W[]")
    assert game.turns == ((B, E5), (B, C3), (W, PASS), (W, PASS))
    assert not game.is_over


def test_play_resumes_after_two_passes():
    game = read(";B[ee];W[];B[];W[cg]")
    assert (len(game.moves), game.is_over) == (4, False)


def test_a_third_pass_leaves_the_game_over():
    assert read(";B[ee];W[];B[];W[]").is_over


def test_a_records_result_is_believed():
    game = read("KM[6.5]RE[B+2.50];B[ee];W[cc];B[gc];W[cg]")
    for same in [game, game.copy(), Game.from_sgf(game.to_sgf()), go9.Games([game])[0]]:
        assert (same.result, same.winner, str(same.score())) == ("B+2.5", B, "W+6.5")
    assert game.info["RE"] == "B+2.50"
    game.settle([])
    assert game.result == "W+6.5"


def test_territory_marks_do_not_replace_the_count():
    assert read(";B[ee];W[];B[]TW[aa:ii]").result == "B+73.5"


@pytest.mark.parametrize(
    "body",
    [
        "AB[cg][gc];W[ee]",
        ";AB[cg][gc];W[ee]",
        "AB[cg];AB[gc]C[placed freely];W[ee]",
        "AB[cg]AB[gc]W[ee]",
        "AB[cg][gc][aa]AW[bb];AE[aa:bb];W[ee]",
        "AddBlack[cg][gc];White[ee]",
    ],
)
def test_setup_stones(body):
    game = read(body)
    assert (stones(game.start, B), stones(game.start, W)) == ({"C3", "G7"}, set())
    assert (game.start.to_play, game.turns, game.rules.komi) == (W, ((W, E5),), 0)


def test_a_rectangle_of_setup_stones():
    assert stones(read("AW[ba:cb]").start, W) == {"B9", "C9", "B8", "C8"}


@pytest.mark.parametrize(
    ("body", "color"), [("", B), ("PL[W]", W), ("PL[2]", W), ("HA[2]AB[cg][gc]", W), ("AB[cg]", B)]
)
def test_the_side_to_move_without_moves(body, color):
    assert read(body).to_play is color


def test_stones_edited_after_the_last_move_are_ignored():
    assert doubtful(";B[ee];AE[ee]", "after move 1").board["E5"] is B


def test_the_main_line_is_the_first_variation():
    assert read(";B[ee](;W[cg](;B[gc])(;B[aa]))(;W[ee];B[zz])").moves == (E5, C3, G7)


def test_a_fault_in_another_variation_costs_no_game():
    assert read(";B[ee](;W[cg])()(;[aa])").moves == (E5, C3)


def test_a_variation_at_every_move_is_ordinary():
    assert len(read("(;B[](;W[]" * 2500 + "))" * 2500).moves) == 5000


def test_a_comment_may_quote_a_game():
    game = read(r"C[try (;GM[1\]SZ[19\];B[aa\]) :) \\];B[ee]")
    assert (game.info["C"], game.moves) == ("try (;GM[1]SZ[19];B[aa]) :) \\", (E5,))


@pytest.mark.parametrize("text", ["ann [3k]: hi :)", "see [a]", "ann [3k] (black) and [b] too"])
def test_an_unescaped_bracket_is_text(text):
    game = doubtful(f"C[{text}];B[ee]", "no backslash")
    assert (game.info["C"], game.moves) == (text, (E5,))


def test_a_backslash_that_may_hide_a_move_is_reported():
    assert doubtful(r";B[ee]C[\o/\];W[cg]", "backslash").moves == (E5,)


def test_moves_after_the_end_are_reported():
    assert doubtful(";B[ee]);W[cg]", "moves or settings after").moves == (E5,)


def test_a_missing_semicolon_between_moves():
    assert doubtful(";W[ee]B[cg]", "both colours").turns == ((W, E5), (B, C3))


@pytest.mark.parametrize(
    "text",
    [
        "Here is the game (; enjoy\n\n(;SZ[9];B[ee];W[cg])\n-- \nAnn :)",
        "\ufeff(;SZ[9]\r\n;B[ee]\r\n;W[cg])\r\n\x1a",
        "( ;\rSZ [9]\r; B [ee]\t;W[c\ng] ;)",
        "(\xa0;\xa0SZ[9]\u200b;B[ee]\xa0;W[cg])",
        "(;;SZ[9:9];B[ee];W[cg])",
        "(;SZ[9];B[ee];W[cg])(;SZ[19];B[pd])",
    ],
)
def test_layout_and_surrounding_text(text):
    assert Game.from_sgf(text).moves == Game.from_sgf(text.encode()).moves == (E5, C3)


def test_info_holds_the_games_properties_and_not_the_boards():
    game = read("KM[5.5]RU[Japanese]AP[x:1]PB[Ann\nLee]XY[a]LB[aa:1]C[a\r\nb];B[ee]C[c]DT[2020]")
    assert game.info == {"PB": "Ann Lee", "XY": "a", "C": "a\nb", "DT": "2020"}


@pytest.mark.parametrize(
    ("text", "komi"),
    [
        *[(text, 6.5) for text in ("", "6.50", " +6.5 ", "6,5", "6½", "6目半", "\uff16.\uff15")],
        ("0", 0),
        (".5", 0.5),
        ("-2.5", -2.5),
        ("\u22122,5", -2.5),
        ("0.25", 0.25),
    ],
)
def test_komi(text, komi):
    assert read(f"KM[{text}]").rules.komi == komi


@pytest.mark.parametrize(
    ("text", "komi"),
    [
        ("550", 5.5),
        ("375", 7.5),
        ("3.75", 3.75),
        ("65", 65),
        ("7.4", 7.5),
        ("6.1", 6.25),
        ("5.5 points", 5.5),
        *[(text, 6.5) for text in ("none", "nan", "1e3", "1,000", "5 or 6", "9" * 5000)],
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_doubtful_komi_is_reported(text, komi):
    assert doubtful(f"KM[{text}]", f"KM.*read as {komi}$").rules.komi == komi


def test_the_first_of_two_values_counts():
    assert read("KM[5.5]KM[5.5]").rules.komi == 5.5
    assert doubtful("KM[5.5];KM[7.5]", "differ").rules.komi == 5.5


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        *[(name, Rules()) for name in ("", "Japanese", "korean", "JP", "ko", "日本")],
        *[(name, Rules(scoring="area")) for name in ("chinese", "cn")],
        *[(name, Rules(scoring="area", ko="situational")) for name in ("AGA", "NZ")],
        *[(name, ALL_ALIVE) for name in ("Tromp-Taylor", "Tromp/Taylor", "tromp_taylor", "TT--")],
        ("koSIMPLEscoreAREAtaxNONEsui1", Rules(scoring="area")),
        ("koSIMPLEscoreTERRITORYtaxNONEsui1", Rules()),
        ("koSIMPLEscoreTERRITORYtaxSEKIsui0", Rules(seki_territory=False)),
    ],
)
def test_rules(name, rules):
    assert read(f"RU[{name}]").rules == rules


@pytest.mark.parametrize(
    ("name", "scoring"),
    [
        ("W resigned", "territory"),
        ("Chinese or Japanese", "territory"),
        ("koSIMPLEscoreAREAtaxALLsui0", "area"),
        ("stone-scoring", "area"),
        ("aga-button", "area"),
        ("koSIMPLEscoreAREAtaxNONEsui0button1", "area"),
    ],
)
def test_doubtful_rules_are_reported(name, scoring):
    assert doubtful(f"RU[{name}]", f"scoring is {scoring}").rules.scoring == scoring


@pytest.mark.parametrize(
    ("body", "komi"),
    [
        ("RU[Chinese]HA[2]AB[cg][gc];W[ee]", 2.5),
        ("RU[Chinese]HA[2];B[cg];B[gc];W[ee]", 2.5),
        ("RU[Chinese]HA[2];B[cg];W[];B[gc];W[ee]", 2.5),
        ("RU[Chinese]HA[1];B[ee]", 0.5),
        ("RU[Chinese]AB[cg]AW[gc];W[ee]", 0.5),
        ("RU[AGA]HA[2]AB[cg][gc];W[ee]", 1.5),
        ("RU[NZ]HA[2]AB[cg][gc];W[ee]", 0.5),
        ("RU[Japanese]HA[2]AB[cg][gc];W[ee]", 0.5),
    ],
)
def test_white_gets_points_for_a_handicap_once(body, komi):
    game = read(f"KM[0.5]{body}")
    assert game.rules.komi == Game.from_sgf(game.to_sgf()).rules.komi == komi


@pytest.mark.parametrize(
    ("body", "komi"),
    [("AB[cg][gc]", 2.5), ("HA[3]AB[cg][gc]", 2.5), ("HA[2]", 0.5), ("HA[two]", 0.5)],
)
def test_a_doubtful_handicap_is_reported(body, komi):
    game = doubtful(f"RU[Chinese]KM[0.5]{body};W[ee]", "HA")
    assert game.rules.komi == Game.from_sgf(game.to_sgf()).rules.komi == komi


@pytest.mark.parametrize(
    ("text", "result"),
    [
        *[(text, "W+R") for text in ("W+R", "w + Resign", "White wins by resignation", "白中盘胜")],
        ("B+Time", "B+T"),
        ("W+Forfeit", "W+F"),
        *[(text, "W+3.5") for text in ("W+3.50", "W+3,5", "W+3.5 (time 5:00)")],
        *[(text, "0") for text in ("Draw", "0", "Jigo")],
        *[(text, None) for text in ("", "?", "Void")],
    ],
)
def test_results(text, result):
    game = read(f"RE[{text}];B[ee]")
    assert (game.result, game.info["RE"]) == (result, text)


@pytest.mark.parametrize(
    "text",
    [
        "B+-3.5",
        "Black resigned, White wins",
        "黑超时白胜",
        "W resigned",
        "White lost on time",
        "3.5",
    ],
)
def test_an_unclear_result_leaves_the_ending_to_the_moves(text):
    assert doubtful(f"RE[{text}];B[ee]", "not over").result is None
    assert doubtful(f"RE[{text}];B[ee];W[];B[]", "counted").result == "B+73.5"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not SGF: it is empty"),
        ("Dear Ann (; see you", "not SGF"),
        ("(;SZ[19];B[pd])", "^the game is 19×19: go9 plays 9×9 only$"),
        ("(;SZ[9:13])", "9×13"),
        ("(;GM[1];B[ee])", "no SZ, which means 19×19"),
        ("(;SZ[big])", "not a board size"),
        ("(;GM[11]SZ[9])", "not Go"),
        ("(;SZ[9];B[ee];W[ee])", r"^move 2 \(White\): E5"),
        ("(;SZ[9];B[ah];W[];B[bi];W[ai])", r"^move 4 \(White\): A1.*suicide"),
        ("(;SZ[9];B[de];W[ge];B[ed];W[fd];B[ef];W[ff];B[];W[ee];B[fe];W[ee])", "move 10.*ko"),
        ("(;SZ[9];B[ee];W[jj])", r"move 2 \(White\): W\[jj\] is not a point"),
        ("(;SZ[9];B[aa][bb])", "move 1.*several values"),
        ("(;SZ[9];B[ee];w[cg])", "after move 1: a property must be in capitals"),
        ("(;SZ[9];B[ee] ? ;W[cg])", 'damaged after move 1: "\\? ;W'),
        ("(;SZ[9];[ee])", "damaged before the first move: unexpected value"),
        ("(;SZ[9]AB[tt])", r"AB\[tt\] is not a point"),
        ("(;SZ[9]AB[aa]AW[aa])", "a black and a white stone on A9"),
        ("(;SZ[9]AB[aa]AW[ab][ba])", "the setup is impossible.*A9"),
        ("(;SZ[9];B[ee];AW[aa];W[cg])", "added or removed after move 1"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(text, message):
    with pytest.raises(SgfError, match=message):
        Game.from_sgf(text)


def test_every_truncation_is_refused():
    text = r"(;SZ[9]C[a [b\] :)];B[ee](;W[cg])(;W[gc]))"
    for length in range(len("(;SZ["), len(text)):
        with pytest.raises(SgfError, match="cut off"):
            Game.from_sgf(text[:length])


def test_a_message_cannot_steer_a_terminal():
    with pytest.raises(SgfError) as caught:
        read(";B[\x1b[2J\n" + "x" * 1000 + "]")
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 120


def test_a_path_is_not_data(tmp_path):
    with pytest.raises(TypeError, match="read_sgf takes a path"):
        Game.from_sgf(tmp_path)


def test_a_warning_points_at_the_caller():
    with pytest.warns(SgfWarning) as caught:
        Game.from_sgf("(;SZ[9]KM[?])")
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.slow
def test_reading_needs_no_numpy_and_is_quiet_without_bytecode(tmp_path):
    code = "import go9, sys; go9.Game.from_sgf('(;SZ[9]AB[aa])'); assert 'numpy' not in sys.modules"
    options = ["-B", "-W", "error", "-X", f"pycache_prefix={tmp_path}"]
    subprocess.run([sys.executable, *options, "-c", code], check=True)


def test_cyberoro_has_its_komi_in_ko():
    assert [read(body).rules.komi for body in ("KO[0]", "KO[]", "KO[5]KM[7.5]")] == [0, 6.5, 7.5]


def test_a_records_ko_rule_binds_new_moves():
    sent_two = ";B[bi];W[ah];B[ch];W[bh];B[di];W[];B[ai];W[ci]"
    assert read(f"RU[Japanese]{sent_two}").is_legal("B1")
    assert not read(f"RU[Tromp-Taylor]{sent_two}").is_legal("B1")
    assert doubtful(f"RU[Tromp-Taylor]{sent_two};B[bi]", "ko rule is simple").rules.ko == "simple"


def test_katagos_margin_under_japanese_rules_is_believed():
    """Its captures after two passes cost nothing."""
    walls = "".join(f";B[e{row}];W[f{row}]" for row in "abcdefghi")
    ending = ";B[];W[be];B[];W[];B[];W[];B[ae];W[];B[ce];W[];B[bd];W[];B[bf];W[];B[]"
    game = read(f"RU[koSIMPLEscoreTERRITORYtaxSEKIsui0]KM[7.5]RE[B+2.5]{walls}{ending}")
    assert (game.result, str(game.score())) == ("B+2.5", "W+1.5")


def test_the_empty_record():
    game = read("")
    assert (game.start, game.rules, game.moves, game.info) == (Board(), Rules(), (), {})
