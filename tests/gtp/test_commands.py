"""`go9.gtp.serve`, against the specification of GTP version 2. Section numbers are its own."""

import io
import json
import re
import sys
import tracemalloc
from pathlib import Path

import pytest
from helpers import diagram, played, points, run_go9

import go9
from go9 import Color, Game, GoError, Rules, Search
from go9._players.protocol import Choice
from go9.gtp import serve

REQUIRED = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
]
OPTIONAL = [
    "fixed_handicap",
    "place_free_handicap",
    "set_free_handicap",
    "undo",
    "time_settings",
    "time_left",
    "final_score",
    "final_status_list",
    "loadsgf",
    "reg_genmove",
    "showboard",
]
EXTENSIONS = [
    *(f"{dialect}-{name}" for dialect in ("lz", "kata") for name in ("analyze", "genmove_analyze")),
    *("kgs-time_settings", "kgs-genmove_cleanup", "gogui-analyze_commands"),
    *("kgs-rules", "kata-set-rules", "kata-get-rules", "clear_cache"),
    *("go9-ownership", "go9-win_rates", "go9-line"),
]
KO = [f"play b {point}" for point in ("D5", "E6", "E4")]
KO += [f"play w {point}" for point in ("G5", "F6", "F4", "E5")] + ["play b F5"]
WALLS = [f"play {side}{row}" for side in ("b C", "w G") for row in range(1, 10)]
RECORD = "(;SZ[9]KM[0.5]RE[W+R];B[ee];W[cc];B[gg])"


def output(data, player="random", **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        patch.setattr(sys, "stdout", io.StringIO())
        serve(player, **options)
        return sys.stdout.getvalue()


def answers(*commands, **options):
    """One response for each command, without the empty line that ends it."""
    *responses, rest = output("\n".join(commands).encode(), **options).split("\n\n")
    assert (len(responses), rest) == (len(commands), "")
    return responses


def answer(*commands, **options):
    """The last response. The others must be successes."""
    *before, last = answers(*commands, **options)
    assert [response for response in before if response[0] != "="] == []
    return last


def game_after(*commands, color="b", **options):
    """The game that a player is given."""
    games = []
    answers(*commands, f"reg_genmove {color}", player=lambda g: games.append(g) or 81, **options)
    return games[-1]


def stones(game, color):
    return {point for point in range(81) if game.board[point] is color}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"name\n", "= go9\n\n"),
        (b"name", "= go9\n\n"),
        (b"7 protocol_version\n0 clear_board\nclear_board\n", "=7 2\n\n=0\n\n=\n\n"),
        (
            b"12 Name\nbogus 1\n3\n",
            "?12 unknown command\n\n? unknown command\n\n?3 unknown command\n\n",
        ),
        (b"\n \t\r\n# name\n  # 5\n", ""),
        (b" \t5\tknown_command  \tplay\t# or not \xff\r\n", "=5 true\n\n"),
        (b"\rna\x00m\r\x0b\x7fe#\n", "= go9\n\n"),
        (b"\xef\xbb\xbf1 name\n", "=1 go9\n\n"),
        (b"9 quit\nname\n", "=9\n\n"),
        (b"name #" + b"x" * 300_000 + b"\nname\n", "= go9\n\n" * 2),
        (b" " * 300_000 + b"name\n", "= go9\n\n"),
        (b"4 komi ." + b"1" * 300_000 + b"\nname\n", "=4\n\n= go9\n\n"),
    ],
    ids=range(12),
)
def test_the_syntax_of_section_3(data, expected):
    assert output(data) == expected


@pytest.mark.parametrize("filler", [b"x", b" ", b"#"])
def test_a_line_that_is_too_long_is_refused_once_and_is_never_held(filler):
    data = b"7 name " + filler * 30_000_000 + b" quit\nname\n"
    tracemalloc.start()
    try:
        assert output(data) == "?7 syntax error: a line may have 1,000,000 bytes\n\n= go9\n\n"
        assert tracemalloc.get_traced_memory()[1] < len(data) / 2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("level", range(1, 11))
def test_a_level_says_its_number(level):
    assert answer("name", player=Search.level(level)) == f"= go9 level {level}"


def test_the_engine_says_what_it_knows():
    known = REQUIRED + OPTIONAL + EXTENSIONS
    assert answer("list_commands")[2:].split("\n")[0] == "protocol_version"
    assert sorted(answer("list_commands")[2:].split("\n")) == sorted(known)
    assert {answer(f"known_command {name}") for name in known} == {"= true"}
    assert answer("known_command PLAY") == "= false"
    assert answer("version") == f"= {go9.__version__}"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        *((f"boardsize {size}", "unacceptable size") for size in (0, 8, 19, "9" * 50)),
        *((f"play {move}", "illegal move") for move in ("w E5", "w F5", "b D5", "b K5", "b A10")),
        ("fixed_handicap 2", "board not empty"),
        ("place_free_handicap 2", "board not empty"),
        ("set_free_handicap A1 A2", "board not empty"),
        ("loadsgf missing.sgf", "cannot load file"),
        ("loadsgf .", "cannot load file"),
        ("play b I5", "syntax error: 'I5' is not a vertex .*skip I.*"),
        *(
            (f"play b {v}", "syntax error.*")
            for v in ("40", "e 5", "e0", "resign", "pa\u017fs", "e\uff15")
        ),
        ("play x e1", "syntax error: 'x' is not black.*"),
        ("play e1", "syntax error: play takes COLOR VERTEX"),
        ("undo 2", "syntax error: undo takes no argument"),
        ("genmove", "syntax error.*"),
        ("boardsize -9", "syntax error.*"),
        *((f"komi {komi}", "syntax error.*") for komi in ("nan", "6,5", "1_0", "")),
        *((f"komi {komi}", "syntax error.* -1000 to 1000") for komi in ("5000", "-inf")),
        ("time_settings 1 1", "syntax error.*"),
        *((f"kgs-time_settings {t}", "syntax error.*") for t in ("fischer 1 1", "none 1", "")),
        *((f"{name} chess", "unknown rules.*") for name in ("kgs-rules", "kata-set-rules")),
        ("kata-set-rules", "unknown rules.*"),
        ("kata-set-rules stone-scoring", "go9 has no rules with a group tax"),
        ('kata-set-rules {"scoring": "AREA"', "syntax error: the rules are not JSON.*"),
        *(
            (f'kata-set-rules {{"scoring": "AREA", {pair}}}', f"go9 has no rules with {{{pair}}}")
            for pair in ('"hasButton": true', '"tax": "ALL"', '"ko": null', '"size": "9"')
        ),
        ("time_left b soon 0", "syntax error.*"),
        ("final_status_list dame", "syntax error.*"),
    ],
)
def test_a_failed_command_changes_nothing(folder, command, message):
    assert re.fullmatch(rf"\? {message}", answer(*KO, command))
    assert game_after(*KO, command, color="w").to_sgf() == game_after(*KO, color="w").to_sgf()


def test_a_person_learns_why_from_standard_error(capsys):
    assert answer("play b a2", "play b b1", "play w a1") == "? illegal move"
    assert "suicide" in capsys.readouterr().err


def test_moves_come_in_any_order_also_after_two_passes():
    moves = ["W c3", "white D3", "BLACK pass", "w PASS", "b pass", "B j9", "w pass", "b pass"]
    commands = [f"play {move}" for move in moves]
    game = game_after(*commands, color="w")
    assert [f"{c.name[0]} {go9.move_name(m)}" for c, m in game.turns] == [
        *("W C3", "W D3", "B pass", "W pass", "B pass", "B J9", "W pass", "B pass")
    ]
    assert answer(*commands, "genmove w", player=lambda game: "a1") == "= A1"
    assert answer(*commands, *["undo"] * len(moves), "undo") == "? cannot undo"


def test_the_ko_binds_only_the_side_that_lost_the_stone():
    assert answer(*KO, "play b E5") == "="
    assert answer(*KO, "genmove b", player=lambda game: "E5") == "= E5"
    assert answer(*KO, "play b A1", "play w E5") == "="


def test_undo_brings_back_stones_prisoners_and_the_ko():
    before = game_after(*KO, color="w")
    after = game_after(*KO, "genmove w", "play b E5", "komi 6.5", "undo", "undo", color="w")
    assert (after.board, after.turns) == (before.board, before.turns)


@pytest.mark.parametrize("before", [[], ["play w e5"], ["play w e5", "play w pass"]])
def test_a_move_out_of_turn_records_no_pass_and_cannot_end_the_game(before):
    game = game_after(*before, color="w")
    assert game.to_play is Color.WHITE
    game.play("pass")
    assert not game.is_over
    assert answer(*before, "genmove w", *["undo"] * len(before), "undo", "undo") == "? cannot undo"


def test_a_player_sees_that_its_pass_would_end_the_game():
    game = game_after("play b e5", "play w pass")
    game.play("pass")
    assert game.is_over


@pytest.mark.parametrize("command", ["clear_board", "boardsize 9"])
def test_a_new_game_keeps_the_komi(command):
    game = game_after("komi 2", *KO, command)
    assert (game.board, game.moves, game.rules.komi) == (go9.Board(), (), 2)


@pytest.mark.parametrize(
    ("komi", "score"),
    [
        *[("7.5", "W+7.5"), ("7", "W+7"), ("0", "0"), ("-3.", "B+3"), ("65E-1", "W+6.5")],
        *[("6.4", "W+6.5"), ("6.01", "W+6.25"), ("-6.99", "B+6.75"), (".001", "W+0.25")],
        *[("1e3", "W+1000"), ("-1000", "B+1000")],
    ],
)
def test_the_rounding_of_a_komi_changes_no_winner(komi, score):
    assert answer(*WALLS, f"komi {komi}", "final_score") == f"= {score}"


@pytest.mark.parametrize(
    "vertices",
    [
        "C3 G7",
        "C3 G7 C7",
        "C3 G7 C7 G3",
        "C3 G7 C7 G3 E5",
        "C3 G7 C7 G3 C5 G5",
        "C3 G7 C7 G3 C5 G5 E5",
        "C3 G7 C7 G3 C5 G5 E3 E7",
        "C3 G7 C7 G3 C5 G5 E3 E7 E5",
    ],
)
def test_fixed_handicap_follows_section_4_1_1(vertices):
    command = f"fixed_handicap {len(vertices.split())}"
    assert answer(command) == f"= {vertices}"
    assert stones(game_after(command, color="w"), Color.BLACK) == points(vertices)
    assert answer(command, "undo") == "? cannot undo"


@pytest.mark.parametrize("asked", [2, 7, 10, 20, 41, 80])
def test_free_handicap_is_cut_short_only_where_white_cannot_play(asked):
    placed = answer(f"place_free_handicap {asked}")[2:]
    game = game_after(f"place_free_handicap {asked}", color="w")
    assert stones(game, Color.BLACK) == points(placed)
    assert len(placed.split()) == len(points(placed)) == min(asked, 41)
    assert (game.legal_moves() == [go9.PASS]) == (asked >= 41)


ALL_POINTS = [go9.move_name(point) for point in range(81)]


def test_the_controller_may_place_up_to_80_stones():
    command = f"set_free_handicap {' '.join(ALL_POINTS[1:])}"
    assert answer(command, "undo") == "? cannot undo"
    assert game_after(command, "play w A9").board.prisoners(Color.WHITE) == 80


@pytest.mark.parametrize(
    ("command", "message"),
    [
        *((f"fixed_handicap {n}", "invalid number of stones") for n in (0, 1, 10)),
        *((f"place_free_handicap {n}", "invalid number of stones") for n in (1, 81)),
        *(
            (f"set_free_handicap {vertices}", "bad vertex list")
            for vertices in ("", "A1", "A1 B1 a1", "A1 B1 pass", "A1 B1 K1", " ".join(ALL_POINTS))
        ),
    ],
)
def test_a_bad_handicap(command, message):
    assert answer(command) == f"? {message}"
    assert game_after(command).board == go9.Board()


def test_under_area_scoring_white_gets_a_point_for_each_handicap_stone():
    area = Rules(scoring="area")
    assert answer("komi 0.5", "fixed_handicap 3", "final_score") == "= B+77.5"
    assert answer("komi 0.5", "fixed_handicap 3", "final_score", rules=area) == "= B+77.5"
    assert answer("fixed_handicap 3", "komi 0.5", "final_score", rules=area) == "= B+77.5"
    assert answer("fixed_handicap 3", "clear_board", "final_score", rules=area) == "= W+6.5"
    assert answer("komi 1000", "fixed_handicap 3", "final_score", rules=area) == "= W+919"


@pytest.mark.parametrize(
    ("naming", "score"),
    [
        ("name", "B+1.5"),
        ("kgs-rules chinese", "W+7.5"),
        ("kgs-rules aga", "W+6.5"),
        ("kgs-rules new_zealand", "B+1.5"),
        ("kata-set-rules tromp-taylor", "B+1.5"),
        ('kata-set-rules {"whiteHandicapBonus": "N-1"}', "W+6.5"),
    ],
)
def test_stones_that_the_controller_places_earn_points_only_under_named_rules(naming, score):
    black = "set_free_handicap " + " ".join(f"E{row}" for row in range(1, 10))
    commands = ["komi 7.5", black, *(f"play w F{row}" for row in range(1, 10))]
    for order in ([naming, *commands], [*commands, naming]):
        assert answer(*order, "final_score", rules=Rules(scoring="area")) == f"= {score}"


@pytest.mark.parametrize(
    ("name", "counting"),
    [
        ("japanese", {"komi": 7}),
        ("Chinese", {"komi": 9, "scoring": "area"}),
        ("tromp-taylor", {"komi": 7, "scoring": "area", "remove_dead": False}),
        ("ing", {"komi": 8.5, "scoring": "area"}),
    ],
)
def test_a_name_sets_how_this_game_and_the_next_are_counted(name, counting):
    commands = ["komi 7", "fixed_handicap 2", "play w e5", f"kata-set-rules {name}"]
    game = game_after(*commands)
    assert game.moves == (40,)
    for rules in (game.rules, game_after(*commands, "clear_board", "fixed_handicap 2").rules):
        found = {key: getattr(rules, key) for key in ("komi", "scoring", "remove_dead")}
        assert found == {"scoring": "territory", "remove_dead": True} | counting


@pytest.mark.parametrize(
    "before", ["name", "kata-set-rules chinese", 'kata-set-rules {"tax":"NONE"}']
)
@pytest.mark.parametrize("command", ["kata-set-rules", "kgs-rules"])
def test_japanese_rules_give_the_eyes_of_a_seki_to_nobody(before, command):
    assert game_after(before, f"{command} japanese").rules == Rules(seki_territory=False)


def test_the_rules_as_json():
    assert json.loads(answer("kata-get-rules")[2:]) == {
        **{"ko": "SIMPLE", "scoring": "TERRITORY", "tax": "NONE", "whiteHandicapBonus": "0"},
        **{"suicide": False, "hasButton": False, "friendlyPassOk": True},
    }
    japanese = '{"scoring": "TERRITORY", "tax": "SEKI", "friendlyPassOk": false}'
    game = game_after(f"kata-set-rules {japanese}", rules=Rules(scoring="area", remove_dead=False))
    assert game.rules == Rules(seki_territory=False)
    game = game_after('kata-set-rules {"scoring": "AREA", "friendlyPassOk": 1}')
    assert game.rules == Rules(scoring="area")


@pytest.mark.parametrize("name", ["japanese", "chinese", "aga", "new-zealand", "tromp-taylor"])
def test_the_json_of_some_rules_sets_them_again(name):
    text = answer(f"kata-set-rules {name}", "kata-get-rules")[2:]
    by_name, by_json = (game_after(f"kata-set-rules {x}", "fixed_handicap 3") for x in (name, text))
    assert by_json.rules == by_name.rules


def test_the_count_and_its_dead_stones():
    commands = [*WALLS, "play w A5", "final_score", "final_status_list dead"]
    *_, score, dead, seki, alive = answers(
        *commands, *(f"final_status_list {s}" for s in ("seki", "alive"))
    )
    assert (score, dead, seki) == ("= W+5.5", "= A5", "=")
    assert alive == "= C9 C8 C7 C6 C5 C4 C3 C2 C1\nG9 G8 G7 G6 G5 G4 G3 G2 G1"
    assert answer(*commands, rules=Rules(remove_dead=False)) == "="


def test_stones_in_seki_are_neither_alive_nor_dead(folder):
    board = diagram("""
        . X . O . O X . X
        X X X O O O X X X
        O O O X X X X . X
        O O O O X X X X X
        . O . O X X X X X
        O O O O X X X X X
        O O O O X X X X X
        O O O O X X X X X
        O O O O X X X X X
    """)
    Path("seki.sgf").write_text(Game(start=board).to_sgf())
    statuses = [f"final_status_list {status}" for status in ("seki", "dead", "alive")]
    _, seki, dead, alive = answers("loadsgf seki.sgf", *statuses)
    assert (seki, dead) == ("= B9 A8 B8 C8\nD9 F9 D8 E8 F8", "=")
    assert [points(line) for line in alive[2:].split("\n")] == [
        board.group("G9"),
        board.group("A7"),
    ]


@pytest.mark.parametrize(("number", "kept"), [("", 3), (0, 0), (1, 0), (3, 2), (4, 3), (999, 3)])
def test_loadsgf_stops_before_the_move_number(folder, number, kept):
    Path("碁.sgf").write_text(RECORD)
    commands = ["play b a1", f"loadsgf 碁.sgf {number}"]
    game = game_after(*commands, color="bw"[kept % 2])
    assert (game.moves, game.rules.komi) == (played("E5 C7 G3").moves[:kept], 0.5)
    assert answer(*commands, *["undo"] * kept, "undo") == "? cannot undo"


@pytest.mark.parametrize("name", ["Japanese", "Chinese"])
@pytest.mark.parametrize(("scoring", "komi"), [("territory", 0.5), ("area", 2.5)])
def test_loadsgf_sets_the_komi_and_leaves_the_rules_that_were_named(folder, name, scoring, komi):
    Path("g").write_text(f"(;SZ[9]RU[{name}]KM[0.5]HA[2]AB[cg][gc])")
    game = game_after("loadsgf g", rules=Rules(scoring=scoring))
    assert game.rules == Rules(scoring=scoring, komi=komi)


def test_a_records_rules_hold_for_its_game(folder):
    Path("g").write_text("(;SZ[9]RU[AGA]KM[0.5]HA[2]AB[cg][gc])")
    assert game_after("loadsgf g").rules == Rules(komi=1.5, scoring="area", ko="situational")
    assert game_after("loadsgf g", "clear_board").rules == Rules(komi=0.5)
    assert game_after("kgs-rules japanese", "loadsgf g").rules.scoring == "territory"


@pytest.mark.slow
def test_the_command_line_names_rules(folder):
    Path("g").write_text("(;SZ[9]RU[AGA]KM[0.5]HA[2]AB[cg][gc])")
    for options, commands, result in [
        ("--rules chinese", "komi 0.5\nset_free_handicap C3 G7", "B+78.5"),
        ("--rules nz", "loadsgf g", "B+80.5"),
        ("--ko simple", "loadsgf g", "B+79.5"),
    ]:
        process = run_go9("gtp", *options.split(), input=f"{commands}\nfinal_score\n")
        assert process.stdout.split()[-1] == result


@pytest.mark.parametrize(("name", "komi"), [("chinese", 2.5), ("aga", 1.5), ("new_zealand", 0.5)])
def test_named_rules_decide_the_points_for_a_loaded_handicap_in_either_order(folder, name, komi):
    Path("g").write_text("(;SZ[9]KM[0.5]HA[2]AB[cg][gc])")
    commands = ["loadsgf g", f"kgs-rules {name}"]
    assert game_after(*commands).rules.komi == game_after(*commands[::-1]).rules.komi == komi


def test_a_stored_verdict_holds_for_its_own_position(folder):
    game = played("C3 G7 pass pass")
    game.settle(["G7"])
    Path("g").write_text(game.to_sgf())
    assert answer("loadsgf g", "komi 0", "final_score") == "= B+81"
    assert answer("loadsgf g 3", "final_status_list dead") == "="
    assert answer("loadsgf g", "play w pass", "final_status_list dead") == "="


@pytest.mark.parametrize("content", ["", "notes", "(;SZ[19])", "(;SZ[9]KM[3];B[aa];W[aa])"])
def test_a_broken_file_changes_nothing(folder, capsys, content):
    Path("g").write_text(content)
    assert answer("loadsgf g") == "? cannot load file"
    assert capsys.readouterr().err.startswith("go9: cannot load file: ")
    assert game_after("play w e5", "loadsgf g").to_sgf() == game_after("play w e5").to_sgf()
    assert answers("loadsgf g", "clear_board", "final_score")[-1] == "= W+6.5"


def test_showboard_has_the_coordinates_and_starts_on_its_own_line():
    lines = answer("play b e5", "play w j1", "showboard").split("\n")
    assert lines[:2] == ["= ", "    A B C D E F G H J"]
    assert lines[6].startswith(" 5  . . . . X . . . .  5")
    assert lines[10].startswith(" 1  . . . . . . . .(O) 1")


def broken(game):
    game.play("A1")
    raise RuntimeError("out of\n\nideas \x1b[2J")


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        (broken, r"RuntimeError: out of\n\nideas \x1b[2J"),
        (lambda game: "E5", "E5 is occupied"),
        (lambda game: 99, "99"),
        (lambda game: None, "NoneType"),
    ],
)
def test_a_player_that_fails_gives_a_failure_and_changes_nothing(player, cause):
    commands = ["play b e5", "showboard", "genmove w", "reg_genmove w", "showboard"]
    _, before, failure, again, after = answers(*commands, player=player)
    assert failure.startswith("? no move: ")
    assert cause in failure
    assert (again, after) == (failure, before)


def test_what_a_player_prints_goes_to_standard_error(capsys):
    assert answer("genmove b", player=lambda game: print("thinking") or 40) == "= E5"
    assert capsys.readouterr().err == "thinking\n"


def test_a_resignation_is_no_move():
    search = Search(simulations=2000, seed=1)
    walls = [f"play {side}{row}" for side in ("b G", "w H") for row in range(1, 10)]
    walls += ["play b A1", "play b A9"]
    commands = [*walls, "komi -200", "showboard", "genmove w", "showboard", "undo", "play b A9"]
    *_, before, move, after, _, again = answers(*commands, player=search)
    assert (move, after, again) == ("= resign", before, "=")


@pytest.fixture
def allowed(monkeypatch):
    """The seconds that a search is given for each move."""
    seconds = []
    monkeypatch.setattr(
        "go9._players.core.choose",
        lambda roots: seconds.append(roots[0].options.seconds) or [Choice(go9.PASS)],
    )
    return seconds


def test_a_search_is_told_what_the_clock_allows(allowed):
    commands = ["genmove b", "time_settings 0 20 2", "time_left w 3 2", "genmove w", "genmove b"]
    commands += ["clear_board", "reg_genmove w", "time_settings 0 1 0", "genmove b"]
    answer(*commands, player=Search())
    assert allowed == pytest.approx([None, 1.025, 9.4, 9.4, None])


@pytest.mark.parametrize(
    ("settings", "left", "seconds"),
    [
        ("none", "1 0", None),
        ("absolute 82", "82 0", 1.9),
        ("canadian 0 21 5", "21 5", 3.9),
        ("byoyomi 0 10 5", "10 5", 8.9),
        ("byoyomi 82 10 5", "82 0", 10.9),
        ("byoyomi 82 10 0", "82 0", 1.9),
    ],
)
def test_the_clocks_of_kgs(allowed, settings, left, seconds):
    answer(f"kgs-time_settings {settings}", f"time_left b {left}", "genmove b", player=Search())
    assert allowed == [pytest.approx(seconds)]


@pytest.mark.parametrize(
    ("player", "rules", "error"),
    [("best", None, GoError), (5, None, TypeError), ("random", "area", TypeError)],
)
def test_bad_arguments(player, rules, error):
    with pytest.raises(error, match="must be"):
        serve(player, rules=rules)


def test_another_name_and_version():
    assert answers("name", "version", name="Mine", version="2 b") == ["= Mine", "= 2 b"]
    with pytest.raises(TypeError, match="version must be a str"):
        serve("random", version=2)
