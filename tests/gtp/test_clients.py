"""The exchanges of boards and servers, as their sources have them, with `serve` on a thread."""

import queue
import re
import sys
import threading
import time
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import points

import go9
from go9 import Search
from go9.gtp import Engine, serve

MOVE = r"(?:[A-HJ][1-9]|pass)"
SHARE, POINTS = r"[01]\.\d{4}", r"-?\d+\.\d\d"
LEELAS = rf"info move {MOVE} visits \d+ winrate \d+ prior \d+ lcb \d+ order \d+ pv(?: {MOVE})+"
KATAGOS = (
    rf"info move {MOVE} visits \d+ winrate {SHARE} scoreMean {POINTS} scoreStdev {POINTS} "
    rf"scoreLead {POINTS} prior {SHARE} lcb {SHARE} order \d+ pv(?: {MOVE})+"
)
# Black has the five columns on the left and White the four on the right, with two eyes each.
SETTLED = [
    f"play {color} {column}{row}"
    for color, columns, eyes in [("b", "BCDE", "C"), ("w", "FGH", "G")]
    for column in columns
    for row in range(1, 10)
    if column not in eyes or row % 2
] + ["komi -8.5"]


class Client:
    def __init__(self, patch, player, **options):
        self.input, self.output = queue.SimpleQueue(), queue.SimpleQueue()
        patch.setattr(sys, "stdin", SimpleNamespace(readline=self.read))
        patch.setattr(sys, "stdout", SimpleNamespace(write=self.receive, flush=lambda: None))
        self.thread = threading.Thread(target=serve, args=[player], kwargs=options)
        self.thread.start()

    def read(self, _):
        line = self.input.get()
        return "" if line is None else f"{line}\n"

    def receive(self, text):
        for line in text.splitlines():
            self.output.put(line)

    def line(self):
        return self.output.get(timeout=60)

    def rest(self):
        """The lines up to the end of a response."""
        return list(iter(self.line, ""))

    def ask(self, *commands):
        """The lines of the last response. The others must be successes."""
        for command in commands:
            self.input.put(command)
            response = self.rest()
            assert command is commands[-1] or response[0][0] == "="
        return response

    def analyze(self, command, head="=", interruption="protocol_version"):
        """The first report, and the response to the line that ends the analysis."""
        self.input.put(command)
        assert self.line() == head
        report = self.line()
        self.input.put(interruption)
        assert all(line.startswith("info move ") for line in [report, *self.rest()])
        return report, self.rest() if interruption else None


@pytest.fixture
def connect(monkeypatch):
    monkeypatch.setattr("go9.gtp._extensions._SIMULATIONS_OF_A_GLANCE", 32)
    clients = []

    def connect(player=None, **options):
        player = player or Search(evaluate=go9.Network(), simulations=32, seed=0)
        clients.append(Client(monkeypatch, player, **options))
        return clients[-1]

    yield connect
    for client in clients:
        client.input.put(None)
        client.thread.join()


def candidates(report):
    """Each candidate's fields, as text. `pv` must be the last."""
    found = []
    for part in re.split(" rootInfo | ownership ", report)[0].split("info ")[1:]:
        pairs, line = (words.split(" ") for words in part.strip().split(" pv "))
        found.append(dict(zip(pairs[::2], pairs[1::2], strict=True), pv=line))
    assert [one["order"] for one in found] == list(map(str, range(len(found))))
    assert all(one["pv"][0] == one["move"] for one in found)
    return found


def moves_of(report):
    return [one["move"] for one in candidates(report)]


def consists_of(pattern, report):
    return re.fullmatch(f"{pattern}( {pattern})*", report)


def ownership_in(report):
    return np.array(report.partition(" ownership ")[2].split(" "), float).reshape(9, 9)


def test_sabaki(connect):
    client = connect()
    known = client.ask("list_commands")
    assert {"kata-analyze", "kata-genmove_analyze"} <= {*known}
    assert not {"analyze", "genmove_analyze"} & {*known}
    client.ask("boardsize 9", "clear_board", "komi 0", "set_free_handicap C3 G7", "play W E5")
    report, response = client.analyze("kata-analyze B 50")
    assert consists_of(KATAGOS, report)
    assert response == ["= 2"]

    head, *reports, play = client.ask("kata-genmove_analyze B 50")
    assert head == "="
    assert all(consists_of(KATAGOS, report) for report in reports)
    assert play == f"play {moves_of(reports[-1])[0]}"
    assert client.ask("undo", "undo", "undo") == ["? cannot undo"]


def test_a_certain_win_has_a_decimal_point(connect):
    client = connect()
    client.ask(*SETTLED, "play w pass")
    report, _ = client.analyze("kata-analyze B 50 allow B pass 1")
    assert [one["winrate"] for one in candidates(report)] == ["1.0000"]


def test_lizzie_with_leela_zeros_version(connect, capsys):
    client = connect(version="0.17")
    assert (client.ask("1 name"), client.ask("2 version")) == (["=1 go9"], ["=2 0.17"])
    assert client.ask("3 boardsize 9", "4 komi 7.5", "5 play B E5") == ["=5"]
    report, response = client.analyze("6 lz-analyze 10", "=6", "7 name")
    assert consists_of(LEELAS, report)
    assert response == ["=7 go9"]
    shares = [int(one[key]) for one in candidates(report) for key in ("winrate", "prior", "lcb")]
    assert 100 < max(shares) <= 10_000

    best = ",".join(moves_of(report)[:2])
    command = f"8 lz-analyze 10 avoid b {best} 30 avoid w {best} 30"
    report, response = client.analyze(command, "=8", "9 play W E5")
    assert not points(best.replace(",", " ")) & points(" ".join(moves_of(report)))
    assert response == ["?9 illegal move"]
    # It reads standard error as if it were responses.
    assert re.fullmatch("(go9: .*\n)+", capsys.readouterr().err)


@pytest.mark.parametrize(("color", "sign"), [("B", 1), ("W", -1)])
def test_lizzie_with_katagos_name_gets_figures_for_the_side_to_move(connect, color, sign):
    client = connect(name="KataGo")
    assert client.ask(*SETTLED, f"play {'BW'[sign > 0]} pass", "1 name") == ["=1 KataGo"]
    report, _ = client.analyze("2 kata-analyze 10 ownership true", "=2", "3 name")
    best, ownership = candidates(report)[0], sign * ownership_in(report)
    assert sign * float(best["scoreMean"]) > 3
    assert sign * (float(best["winrate"]) - 0.5) > 0
    assert ownership[:, :5].mean() > 0.5 > -0.5 > ownership[:, 5:].mean()


def test_gogui(connect):
    client = connect()
    menu = "\n".join(client.ask(*SETTLED, "gogui-analyze_commands"))[2:]
    shown = {}
    for kind, _, command in (line.split("/") for line in menu.split("\n")):
        response = "\n".join(client.ask(command.replace("%m", "W")))
        assert response[0] == "="
        shown[kind] = response[2:]
    ownership = np.array([row.split() for row in shown["dboard"].split("\n")], float)
    assert ownership.shape == (9, 9)
    assert ownership[:, :5].mean() > 0.5 > -0.5 > ownership[:, 5:].mean()
    assert re.fullmatch(rf"LABEL( {MOVE} \d+)+\nTEXT {MOVE}, B\+[\d.]+", shown["gfx"])
    assert re.fullmatch(f"{MOVE}( {MOVE})*", shown["var"])


class Corner(Search):
    def choose(self, game):
        return "A1"


def uniform(observations, leads, legal):
    return np.zeros(legal.shape, np.float32), np.zeros(len(legal), np.float32)


PLAYERS = {
    "random": lambda: "random",
    "callable": lambda: lambda game: game.legal_moves()[0],
    "engine": lambda: Engine([sys.executable, "-m", "go9", "gtp", "--player", "random"]),
    "subclass": lambda: Corner(simulations=4),
    "evaluate": lambda: Search(evaluate=uniform, simulations=4),
    "no search": lambda: Search(simulations=0),
    "one simulation": lambda: Search(simulations=1),
    "effort": lambda: Search(effort=8),
    "seconds": lambda: Search(seconds=0.001),
    "temperature": lambda: Search(simulations=8, temperature=1),
    "threads": lambda: Search(simulations=8, threads=2),
    **{f"level{level}": partial(Search.level, level) for level in range(1, 11)},
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", PLAYERS)
def test_every_field_of_every_report_is_a_number(connect, kind):
    client = connect(PLAYERS[kind]())
    root = rf" rootInfo visits \d+ winrate {SHARE}( score(Mean|Stdev|Lead) {POINTS}){{3}}"
    forms = [
        ("lz", "maxmoves 1", LEELAS),
        ("lz", "minmoves 82", f"{LEELAS}( {LEELAS})*"),
        ("kata", "maxmoves 1", KATAGOS),
        ("kata", "minmoves 82 rootInfo true", f"{KATAGOS}( {KATAGOS})*{root}"),
        ("kata", "maxmoves 1 ownership true", rf"{KATAGOS} ownership( -?[01]\.\d{{3}}){{81}}"),
    ]
    # The clock shortens level 10. After the pass, one side has won and the other has lost.
    client.ask("time_settings 0 1 6")
    for color, position in [("b", []), *((c, [*SETTLED, "play w pass"]) for c in "bw")]:
        for dialect, options, pattern in forms:
            client.ask("clear_board", *position)
            endless, _ = client.analyze(f"{dialect}-analyze {color} 1 {options}")
            head, *reports, play = client.ask(f"{dialect}-genmove_analyze {color} 1 {options}")
            assert (head, play[:5], bool(reports)) == ("=", "play ", True)
            for report in [endless, *reports]:
                assert re.fullmatch(pattern, report)
                found, whole = candidates(report), 10_000 if dialect == "lz" else 1
                # Clients divide by the best move's visits.
                assert int(found[0]["visits"]) > 0
                shares = [float(one[key]) for one in found for key in ("winrate", "prior", "lcb")]
                assert max(shares) <= whole


@pytest.mark.parametrize(
    "command", ["kata-genmove_analyze b ownership true", "lz-genmove_analyze b 100000"]
)
@pytest.mark.parametrize("player", [None, Search.level(1), "random"])
def test_cgos_gets_a_report_before_the_move_of_any_player(connect, command, player):
    client = connect(player)
    client.ask("boardsize 9", "clear_board", "komi 7", "time_settings 300 0 0", "time_left b 299 0")
    head, *_, report, play = client.ask(command)
    assert head == "="
    assert candidates(report)
    assert command.startswith("lz") or abs(ownership_in(report)).max() <= 1
    assert client.ask(f"play w {play.removeprefix('play ')}") == ["? illegal move"]


def test_the_report_on_another_players_move_is_charged_to_the_clock(connect, monkeypatch):
    spent = []
    monkeypatch.setattr("go9.gtp._clock.Clock.spend", lambda _, seconds: spent.append(seconds))
    monkeypatch.setattr("go9.gtp._analysis.Query.report", lambda *_: time.sleep(0.05) or "info")
    connect("random").ask("lz-genmove_analyze b")
    assert spent[0] > 0.04


@pytest.mark.parametrize("options", [{}, {"threads": 2}], ids=["one thread", "two"])
def test_an_analysed_move_has_the_budget_of_any_other(connect, options):
    client = connect(Search(simulations=40, **options))
    *_, report, _ = client.ask("kata-genmove_analyze rootInfo true")
    assert re.search(rf" rootInfo visits 40 winrate {SHARE} scoreMean", report)


@pytest.mark.parametrize("player", [None, Search(), Search.level(1), "random"])
def test_an_analysis_deepens_until_even_an_empty_line_and_plays_nothing(connect, player):
    client = connect(player)
    client.input.put("lz-analyze interval 1")
    assert client.line() == "="
    visits = [sum(int(one["visits"]) for one in candidates(client.line())) for _ in range(4)]
    assert visits[0] < visits[-1]
    client.input.put("")
    client.rest()
    assert client.ask("undo") == ["? cannot undo"]


def test_without_an_interval_nothing_is_streamed(connect):
    client = connect()
    client.input.put("lz-analyze")
    assert client.ask("name") == ["="]
    assert client.rest() == ["= go9"]


def test_the_candidates_can_be_chosen_and_counted(connect):
    client = connect()

    def listed(options):
        return moves_of(client.analyze(f"lz-analyze b 1 {options}")[0])

    assert set(listed("allow b A1,J9 1 minmoves 5")) == {"A1", "J9"}
    assert set(listed("allow b C3 1 allow b G7 1 minmoves 5")) == {"C3", "G7"}
    assert set(listed("allow b b3:a2 1 avoid b A2 1 minmoves 5")) == {"A3", "B2", "B3"}
    assert len(set(listed("avoid b pass,resign 1 minmoves 99")) - {"pass"}) == 81
    assert "pass" not in listed("avoid b pass,resign 1 minmoves 99")
    assert len(listed("allow w A1 1 minmoves 99")) == 82
    assert len(listed("minmoves 9 maxmoves 2")) == 2
    assert client.ask("lz-genmove_analyze b allow b A1 1")[-1] == "play A1"


@pytest.mark.parametrize("kind", ["random", "callable", "subclass", "evaluate", "level1"])
def test_the_move_of_any_player_is_an_allowed_one(connect, kind):
    client = connect(PLAYERS[kind]())
    *_, report, play = client.ask("lz-genmove_analyze b allow b J5 1")
    assert (moves_of(report), play) == (["J5"], "play J5")
    assert client.ask("lz-genmove_analyze w avoid w a1:j9 1")[-1] == "play pass"


@pytest.mark.parametrize(("own", "other"), [("A1", "A2"), ("pass", "A1"), ("resign", "pass")])
def test_a_callables_answer_stands_unless_it_is_avoided(connect, own, other):
    client = connect(lambda game: own)
    assert client.ask(f"lz-genmove_analyze b avoid b {other} 1")[-1] == f"play {own}"
    assert client.ask("clear_board", f"lz-genmove_analyze b avoid b {own} 1")[-1] != f"play {own}"


@pytest.mark.slow
def test_a_resignation_can_be_avoided(connect):
    client = connect(Search(simulations=2000, seed=1))
    walls = [f"play {side}{row}" for side in ("b G", "w H") for row in range(1, 10)]
    client.ask(*walls, "play b A1", "play b A9", "komi -200")
    assert client.ask("lz-genmove_analyze w")[-1] == "play resign"
    assert client.ask("lz-genmove_analyze w avoid w resign 1")[-1] != "play resign"


def test_what_clients_ask_of_katago_and_do_without_is_accepted(connect):
    switches = "movesOwnership true movesOwnershipStdev false pvVisits true"
    report, _ = connect().analyze(f"kata-analyze b 1 {switches}")
    assert consists_of(KATAGOS, report)


def test_clear_cache_forgets_the_tree(connect):
    client = connect(search := Search(simulations=8))
    tree = search._tree
    assert client.ask("genmove b", "clear_cache") == ["="]
    assert search._tree is not tree


@pytest.mark.parametrize(
    "command",
    [
        "lz-analyze avoid b a1:pass 1",
        "lz-analyze x 10",
        "lz-analyze b -1",
        "lz-analyze 10 ownership true",
        "lz-analyze interval",
        "lz-analyze avoid b E5",
        "lz-analyze avoid b I5 1",
        "lz-analyze allow b T19 1",
        "kata-analyze 10 ownership yes",
        "kata-genmove_analyze b depth 3",
    ],
)
def test_bad_arguments_get_an_ordinary_failure(connect, command):
    [response] = connect().ask(f"5 {command}")
    assert response.startswith("?5 ")


def test_a_network_that_fails_leaves_the_engine_in_step(connect, capsys):
    client = connect(Search(evaluate=lambda *_: 1 / 0))
    assert client.ask("lz-genmove_analyze b") == ["="]
    client.input.put("lz-analyze 10")
    assert (client.ask("name"), client.rest()) == (["="], ["= go9"])
    assert client.ask("go9-line b")[0].startswith("? no analysis: the player failed")
    assert capsys.readouterr().err.count("ZeroDivisionError") == 2


def test_kgs_has_every_dead_stone_captured_before_a_pass(connect):
    client = connect(lambda game: "pass")
    assert client.ask(*SETTLED, "play w A5", "play b J5", "final_status_list dead") == [
        "= A5",
        "J5",
    ]
    moves = [client.ask("kgs-genmove_cleanup b", "kgs-genmove_cleanup b")[0] for _ in range(2)]
    assert moves[0] in ("= A4", "= A6")
    assert moves[1] == "= pass"
    assert client.ask("final_status_list dead") == ["= J5"]


def test_a_level_plays_no_better_for_being_watched(connect, monkeypatch):
    # Each slice draws the level's move anew, and a busy machine could make two of one.
    monkeypatch.setattr("go9.gtp._analysis._SLICE", 60)
    client, game = connect(Search.level(1, seed=0)), go9.Game()
    level = Search.level(1, seed=0)
    for _ in range(8):
        game.play(level(game))
        assert client.ask("lz-genmove_analyze")[-1] == f"play {go9.move_name(game.moves[-1])}"
