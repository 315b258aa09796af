"""Games with their numbers and policies, in slices, pickles and files."""

import importlib.util
import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import KO, WHITE, contents, diagram, output_of, played, snapshot
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import Games, GoError, Rules
from go9._data.columns import Columns

STORED = Path(__file__).parents[1] / "stored" / "games-1.parquet"
needs_pyarrow = pytest.mark.skipif(not importlib.util.find_spec("pyarrow"), reason="needs pyarrow")


def searched(first=40):
    """Four games, of which the middle two have policies, and the rows that each should keep."""
    games = [played(moves) for moves in ["E5", "C3 G7 pass", "A1 B2", "pass pass"]]
    random = np.random.default_rng(0)
    rows = [None, *(random.dirichlet(np.ones(82), n).astype(np.float16) for n in (3, 2)), None]
    part = Columns.from_games(zip([go9.Game()] * 4, games, rows, strict=True), first)
    expected = [np.zeros((1, 82)), rows[1], rows[2], np.zeros((2, 82))]
    return Games._from([part], None), [each.tolist() for each in expected]


def policies(games):
    """Each game's rows, with zeros where there was no search."""
    found = []
    for part in games._parts:
        rows = np.zeros((len(part.moves), 82)) if part.policies is None else part.policies
        found += [each.tolist() for each in np.split(rows, np.cumsum(part.lengths)[:-1])]
    return found


@given(st.slices(4))
def test_slices_and_pickles_keep_numbers_and_policies(rows):
    games, expected = searched()
    for part in [games[rows], pickle.loads(pickle.dumps(games[rows]))]:
        assert part.numbers.tolist() == [40, 41, 42, 43][rows]
        assert policies(part) == expected[rows]


def test_games_are_numbered_from_first_and_a_lone_game_by_its_place():
    last = 2**63 - 2
    runs = [go9.selfplay(2, first=last - 1), go9.selfplay(1, first=7, player=lambda _: "pass")]
    games = Games([*runs, go9.Game()])
    assert (games.numbers.dtype, games.numbers.tolist()) == (np.int64, [last - 1, last, 7, 3])


def unusual():
    """Games of each kind that selfplay never makes."""
    settled = played("A1 pass pass", start=played(KO).board, rules=Rules(komi=0.5))
    settled.resume()
    for move, color in [("J9", WHITE), ("J8", WHITE), ("pass", None), ("pass", None)]:
        settled.play(move, color=color)
    settled.settle(dead=["G5"])
    settled.info.update(PB="黒", C='"two\nlines" \ud800\x00')
    resigned = played("E5 pass", rules=Rules(komi=-2.25, scoring="area", remove_dead=False))
    resigned.resign()
    on_time = go9.Game.from_sgf("(;SZ[9]KM[6.5]RE[B+T];W[aa];B[bb])")
    rich = diagram("OX", prisoners=(1_000_000, 3))
    rich.play("A8")
    return [settled, resigned, on_time, go9.Game(start=rich), go9.Game()]


def everything():
    resumed = played("E5 pass pass")
    resumed.resume()
    starts = [played(KO, rules=Rules(seki_territory=False)), resumed, played("C3 pass")]
    return Games(
        [
            go9.selfplay(7, start=starts, first=5, seed=1),
            *unusual(),
            searched()[0],
            go9.selfplay(4, seed=2, max_moves=90)[::-1],
        ]
    )


def whole(games):
    return [snapshot(game) for game in games], contents(games), games.numbers.tolist()


def reloaded(games, folder):
    games.save(folder / "games.parquet")
    return Games.load(folder / "games.parquet")


@needs_pyarrow
@pytest.mark.parametrize("rows", [slice(None), slice(1, 7), slice(None, None, -3), slice(0)])
def test_everything_comes_back(rows, tmp_path):
    games = everything()[rows]
    loaded = reloaded(games, tmp_path)
    for copy in [loaded, reloaded(loaded, tmp_path), pickle.loads(pickle.dumps(loaded))]:
        assert (whole(copy), policies(copy), copy.seed) == (whole(games), policies(games), None)


@needs_pyarrow
def test_a_large_set_is_written_in_row_groups(tmp_path, monkeypatch):
    import pyarrow.parquet as pq

    monkeypatch.setattr("go9._data.parquet._GROUP_BYTES", 600)
    games = everything()
    loaded = reloaded(games, tmp_path)
    assert (whole(loaded), policies(loaded)) == (whole(games), policies(games))
    assert pq.read_metadata(tmp_path / "games.parquet").num_row_groups > 5


@needs_pyarrow
def test_a_stored_file_keeps_its_games():
    games = Games.load(STORED)
    assert [snapshot(game) for game in games[7:12]] == [snapshot(game) for game in unusual()]
    assert policies(games[12:16]) == searched()[1]
    assert games.numbers.tolist() == [*range(5, 12), *range(7, 12), 40, 41, 42, 43, 3, 2, 1, 0]
    assert games.margins.tolist() == [game.score().margin for game in games]
    assert games[1].moves[:9] == played(KO).moves


@needs_pyarrow
def test_loading_never_asks_the_judge(tmp_path, monkeypatch):
    games, count = everything(), go9._core.count
    expected = whole(games)

    def without_a_judge(board, rules, dead):
        assert dead is not None
        return count(board, rules, dead)

    monkeypatch.setattr(go9._core, "count", without_a_judge)
    assert whole(reloaded(games, tmp_path)) == expected


@needs_pyarrow
@pytest.mark.parametrize("max_moves", [1, 85, 400])
def test_the_dead_column_is_each_games_verdict(max_moves, tmp_path, random_games):
    import pyarrow.parquet as pq

    # Black has only its eyes left, White has passed, and White's stone is dead.
    pending = diagram("\n".join([".X.XXXX.O", "XXXXXXXX.", *["X" * 9] * 7]), to_play=WHITE)
    late = played(random_games[0].moves[:70])
    starts = [go9.Game(), late, played("pass", start=pending)]
    games = go9.selfplay(60, start=starts, seed=3, max_moves=max_moves)
    games.save(tmp_path / "games.parquet")
    dead = pq.read_table(tmp_path / "games.parquet")["dead"].to_pylist()
    assert dead == [bytes(sorted(game.score().dead)) for game in games]
    assert any(dead) or max_moves == 400


@needs_pyarrow
def test_the_metadata_tells_the_run(tmp_path):
    import pyarrow.parquet as pq

    assert reloaded(go9.selfplay(3, seed=2**64 - 1)[1:], tmp_path).seed == 2**64 - 1
    metadata = json.loads(pq.read_metadata(tmp_path / "games.parquet").metadata[b"go9"])
    assert metadata.items() >= {"format": 1, "seed": 2**64 - 1, "stream": 1}.items()


@needs_pyarrow
@pytest.mark.parametrize("reader", ["pandas", "polars", "duckdb"])
def test_other_programs_read_the_file(reader):
    library, games = pytest.importorskip(reader), Games.load(STORED)
    if reader == "duckdb":
        with library.connect() as database:
            cursor = database.execute("select * from read_parquet(?)", [str(STORED)])
            names = [column[0] for column in cursor.description]
            rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    else:
        frame = library.read_parquet(STORED)
        rows = frame.to_dicts() if reader == "polars" else frame.to_dict("records")
    for row, game, owners in zip(rows, games, games.ownership(), strict=True):
        assert tuple(row["start_moves"] + row["moves"]) == game.moves
        assert row["start_colors"] + row["colors"] == "".join(c.name[0] for c, _ in game.turns)
        assert (row["margin"], row["komi"]) == (game.score().margin, game.rules.komi)
        assert (set(row["dead"]), json.loads(row["info"])) == (game.score().dead, game.info)
        black = int.from_bytes(row["black_area"], "little")
        assert [black >> point & 1 for point in range(81)] == (owners.ravel() == 1).tolist()
    assert [row["ending"] for row in rows[7:11]] == ["count", "W+R", "B+T", "truncated"]
    assert np.frombuffer(rows[13]["policies"], "<f2").reshape(-1, 82).tolist() == searched()[1][1]


@needs_pyarrow
def test_a_folder_loads_in_the_order_of_the_numbers(tmp_path, random_games):
    for name, rows in [("a", slice(30, 40)), ("b", slice(1, 30, 2)), ("c", slice(28, None, -2))]:
        random_games[rows].save(tmp_path / f"{name}.parquet")
    (tmp_path / "notes.txt").write_text("mine")
    games = Games.load(tmp_path)
    assert (whole(games), games.seed) == (whole(random_games[:40]), random_games.seed)
    go9.selfplay(1, seed=1).save(tmp_path / "d.parquet")
    assert Games.load(tmp_path).seed is None


def edited(path, column, value):
    """Saves the game E5 C3 pass pass, with one value changed as another program would."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    Games([played("E5 C3 pass pass")]).save(path)
    table = pq.read_table(path)
    metadata = pq.read_metadata(path).metadata
    if column == "metadata":
        metadata = value
    elif value is ...:
        table = table.drop_columns([column])
    else:
        table = table.set_column(table.column_names.index(column), column, pa.array([value]))
    pq.write_table(table.replace_schema_metadata(metadata), path)
    return path


@needs_pyarrow
def test_a_file_that_another_program_has_rewritten_loads(tmp_path):
    games = Games.load(edited(tmp_path / "a.parquet", "info", '{"PB": "me"}'))
    assert (games[0].info, games[0].moves) == ({"PB": "me"}, played("E5 C3 pass pass").moves)


@needs_pyarrow
@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("metadata", None, "not a go9 data set"),
        ("metadata", {"go9": "["}, "metadata is damaged"),
        ("metadata", {"go9": '{"format": 2}'}, "format 2"),
        ("metadata", {"go9": '{"format": 1, "seed": "x"}'}, "metadata is damaged"),
        ("moves", ..., "column named moves"),
        ("moves", None, "nulls"),
        ("moves", [40, 56, 81, 81], "wrong type"),
        ("moves", bytes([40, 200, 81, 81]), "not from 0 to 81"),
        ("moves", bytes([40, 40, 81, 81]), "game 0 is damaged: E5 is occupied"),
        ("number", -1, "negative"),
        ("komi", 0.1, "komi"),
        ("scoring", "chinese", "chinese"),
        ("start_stones", "X", "81"),
        ("start_stones", "X" * 81, "libert"),
        ("start_to_play", "", "B or W"),
        ("start_ko", 3, "ko"),
        ("start_ko", -7, "-7"),
        ("start_black_prisoners", -1, "prisoners"),
        ("start_moves", b"\0", "start_colors"),
        ("colors", "BWB", "colors"),
        ("colors", "B?BW", "colors"),
        ("ending", "B+X", "ending"),
        ("margin", float("nan"), "margin"),
        ("margin", 3.5, "margin"),
        ("dead", bytes([90]), "dead stone"),
        ("dead", bytes([40]), "dead stones"),
        ("black_area", b"\xff" * 11, "areas"),
        ("black_area", bytes(11), "dead stones"),
        ("black_area", b"", "wrong type"),
        ("info", '{"PB": 1}', "info"),
        ("policies", bytes(164), "policies"),
        ("policies", np.full((4, 82), np.nan, "<f2").tobytes(), "policy"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_value_is_an_error_that_names_the_file(column, value, cause, tmp_path):
    with pytest.raises(GoError, match=rf"bad\.parquet: .*{cause}"):
        list(Games.load(edited(tmp_path / "bad.parquet", column, value)))


@needs_pyarrow
def test_samples_name_the_file_with_an_illegal_move(tmp_path):
    bad = Games.load(edited(tmp_path / "bad.parquet", "moves", bytes([40, 40, 81, 81])))
    with pytest.raises(GoError, match=r"bad\.parquet: game 0 is damaged: E5 is occupied"):
        Games([go9.selfplay(2), bad]).samples()


@needs_pyarrow
def test_a_damaged_byte_is_found_or_changes_no_game(tmp_path):
    path, games = tmp_path / "bad.parquet", Games([*unusual()[:2], searched()[0]])
    games.save(path)
    data, expected, errors = path.read_bytes(), (whole(games), policies(games)), []
    flips = [data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :] for at in range(0, len(data), 29)]
    for damaged in [b"", data[:-1], data[: len(data) // 2], *flips]:
        path.write_bytes(damaged)
        try:
            loaded = Games.load(path)
            assert (whole(loaded), policies(loaded)) == expected
        except GoError as error:
            errors.append(str(error))
    assert len(errors) > len(flips) / 3
    assert all(error.startswith(str(path)) for error in errors)


@needs_pyarrow
def test_what_cannot_be_loaded(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        Games.load(tmp_path / "absent.parquet")
    with pytest.raises(GoError, match=r"no \.parquet file"):
        Games.load(tmp_path)
    with pytest.raises(GoError, match="read_sgf"):
        Games.load(tmp_path / "games.sgf")


def test_sgf_holds_a_collection(tmp_path):
    games = Games([go9.selfplay(3, seed=1, start=played(KO)), *unusual()[1:3]])
    games.save(tmp_path / "games.SGF")
    found = [{**snapshot(game), "info": 0} for game in go9.read_sgf(tmp_path / "games.SGF")]
    assert found == [{**snapshot(game), "info": 0} for game in games]


def with_info(**info):
    game = go9.Game()
    game.info.update(info)
    return Games([played("E5"), game])


@pytest.mark.parametrize(
    ("name", "games", "error", "cause"),
    [
        ("a.csv", Games(), GoError, r"\.parquet or \.sgf"),
        ("a.sgf", Games(), GoError, "at least one game"),
        ("a.sgf", go9.selfplay(9, seed=1), GoError, "limit"),
        ("a.sgf", with_info(lower="x"), GoError, "no SGF property"),
        pytest.param("a.parquet", with_info(PB=1), TypeError, "info", marks=needs_pyarrow),
    ],
)
def test_a_save_that_fails_changes_nothing(name, games, error, cause, tmp_path, monkeypatch):
    monkeypatch.setattr("go9._sgf.limits.MAX_FILE_BYTES", 3000)
    (tmp_path / name).write_text("mine")
    with pytest.raises(error, match=cause):
        games.save(tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


@needs_pyarrow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on a file's size")
def test_a_full_disk_names_the_file(tmp_path):
    script = """
        import go9, os, resource
        games = go9.selfplay(1000)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        try:
            games.save("a.parquet")
        except OSError as error:
            print(error.filename, os.listdir())
    """
    assert output_of(script, cwd=tmp_path) == "a.parquet []"


def test_only_parquet_needs_the_extra(tmp_path):
    script = """
        import go9, os, sys
        sys.modules["pyarrow"] = None
        go9.selfplay(1).save("a.sgf")
        try:
            go9.selfplay(1).save("a.parquet")
        except ImportError as error:
            print(error, os.listdir())
    """
    assert output_of(script, cwd=tmp_path).endswith(
        """(in its folder: pip install ".[data]") ['a.sgf']"""
    )


@needs_pyarrow
def test_a_dead_stone_in_its_own_colours_territory_comes_back(tmp_path):
    settled = played("C3 pass G7 pass pass")
    settled.settle(["G7"])
    judged = go9.selfplay(40, first=290, seed=1, max_moves=70)
    games = go9.Games([settled, judged])
    games.save(tmp_path / "games.parquet")
    expected = [settled.score(), *(go9.Game(start=game.board).score() for game in judged)]
    for found in (games, go9.Games.load(tmp_path / "games.parquet")):
        assert [game.score() for game in found] == expected
        assert found.margins.tolist() == [score.margin for score in expected]


@needs_pyarrow
def test_a_footer_that_contradicts_itself_does_not_end_the_process(tmp_path):
    # In the footer, these two bytes say that a column holds binary values. Zero means booleans.
    script = r"""
        import pathlib, re, go9
        path, refused = pathlib.Path("a.parquet"), 0
        go9.selfplay(3, seed=1).save(path)
        data = path.read_bytes()
        for found in re.finditer(b"\x15\x0c", data):
            path.write_bytes(data[: found.end() - 1] + b"\0" + data[found.end() :])
            try:
                go9.Games.load(path)
            except go9.GoError:
                refused += 1
        print(refused)
    """
    assert int(output_of(script, cwd=tmp_path)) >= 3
