"""A damaged, foreign or oversized Parquet file is refused with its name."""

import pytest
from data.examples import policies, searched, unusual, whole
from helpers import output_of, played

import go9
from go9 import Games, GoError

pytestmark = pytest.mark.slow
pq = pytest.importorskip("pyarrow.parquet")
pa = pytest.importorskip("pyarrow")


def edited(path, column, value):
    """Saves the game E5 C3 pass pass, with one value changed as another program would."""
    Games([played("E5 C3 pass pass")]).save(path)
    table = pq.read_table(path)
    metadata = pq.read_metadata(path).metadata
    if column == "metadata":
        metadata = value
    elif value is ...:
        table = table.drop_columns([column])
    elif column not in table.column_names:
        table = table.append_column(column, pa.array([value]))
    else:
        table = table.set_column(table.column_names.index(column), column, pa.array([value]))
    pq.write_table(table.replace_schema_metadata(metadata), path)
    return path


def test_a_file_that_another_program_has_rewritten_loads(tmp_path):
    games = Games.load(edited(tmp_path / "a.parquet", "info", '{"PB": "me"}'))
    assert (games[0].info, games[0].moves) == ({"PB": "me"}, played("E5 C3 pass pass").moves)


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("metadata", {"go9": "["}, "metadata is damaged"),
        ("metadata", {"go9": '{"format": 3}'}, "format 3"),
        ("metadata", {"go9": '{"format": 1, "seed": "x"}'}, "metadata is damaged"),
        ("moves", ..., "column named moves"),
        ("komi", ..., "column named komi"),
        ("moves", None, "nulls"),
        ("moves", [40, 56, 81, 81], "wrong type"),
        ("moves", bytes([40, 200, 81, 81]), "not from 0 to 81"),
        ("moves", bytes([40, 40, 81, 81]), "game 0 is damaged: move 2 .*E5 is occupied"),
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
        ("black_area", b"\x01" + bytes(10), "areas do not fit"),
        ("black_area", b"", "wrong type"),
        ("info", '{"PB": 1}', "info"),
        ("policies", bytes(164), "policies"),
        ("comments", '{"x": "a"}', "comments"),
        ("comments", '{"1": 1}', "comments"),
        ("search_values", bytes(4), "values"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_value_is_an_error_that_names_the_file(column, value, cause, tmp_path):
    with pytest.raises(GoError, match=rf"bad\.parquet: .*{cause}"):
        list(Games.load(edited(tmp_path / "bad.parquet", column, value)))


@pytest.mark.parametrize("rows", [Games.samples, lambda games: games.sample(999, seed=1)])
def test_samples_name_the_file_with_an_illegal_move(rows, tmp_path):
    bad = Games.load(edited(tmp_path / "bad.parquet", "moves", bytes([40, 40, 81, 81])))
    with pytest.raises(GoError, match=r"bad\.parquet: game 0 is damaged: move 2 .*E5 is occupied"):
        rows(Games([go9.selfplay(2, seed=1), bad]))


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


def test_what_cannot_be_loaded(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        Games.load(tmp_path / "absent.parquet")
    with pytest.raises(GoError, match=r"no \.parquet file"):
        Games.load(tmp_path)
    with pytest.raises(GoError, match="read_sgf"):
        Games.load(tmp_path / "games.sgf")


def test_a_table_of_something_else_is_refused(tmp_path):
    pq.write_table(pa.table({"price": [1.5]}), tmp_path / "a.parquet")
    with pytest.raises(GoError, match=r"a\.parquet: it is not a go9 data set"):
        Games.load(tmp_path / "a.parquet")


@pytest.mark.parametrize("name", ["a.parquet", ""], ids=["file", "folder"])
def test_games_that_cannot_fit_are_refused_before_they_are_read(name, tmp_path, monkeypatch):
    go9.selfplay(1000, seed=1).save(tmp_path / "a.parquet")
    monkeypatch.setattr("go9._system.memory.SMALL", 0)
    monkeypatch.setattr("go9._system.memory.left", lambda: 100_000)
    monkeypatch.delattr("go9._data.parquet.schema.from_batch")
    with pytest.raises(GoError, match=f"{name}: its games would take"):
        Games.load(tmp_path / name)


@pytest.mark.parametrize(
    ("column", "value"), [("komi", 0.5), ("start_black_prisoners", 9), ("margin", 3.5)]
)
def test_an_edit_that_would_leave_a_stale_margin_is_refused_at_once(column, value, tmp_path):
    with pytest.raises(GoError, match=r"a\.parquet: game 0 has a margin of .* but its rules"):
        Games.load(edited(tmp_path / "a.parquet", column, value))


def test_a_komi_may_be_edited_with_its_margin(tmp_path):
    pandas, games = pytest.importorskip("pandas"), go9.selfplay(9, seed=1)
    games.save(path := tmp_path / "a.parquet")
    frame = pandas.read_parquet(path)
    frame.assign(komi=0.5, margin=frame["margin"] + 6).to_parquet(path)
    assert whole(Games.load(path)) == whole(go9.selfplay(9, seed=1, rules=go9.Rules(komi=0.5)))
    frame.assign(scoring="area").to_parquet(path)
    with pytest.raises(GoError, match="has a margin"):
        Games.load(path)


@pytest.mark.parametrize(
    "encoding", [{}, {"use_dictionary": False, "column_encoding": {"moves": "DELTA_BYTE_ARRAY"}}]
)
def test_a_small_file_of_repeated_moves_is_refused_if_they_cannot_fit(
    encoding, tmp_path, monkeypatch
):
    game, path = go9.Game(), tmp_path / "a.parquet"
    for _ in range(5000):
        game.play("pass", color=go9.Color.BLACK)
    Games([game]).save(path)
    pq.write_table(pq.read_table(path).take([0] * 1000), path, compression="zstd", **encoding)
    assert path.stat().st_size < 20_000
    assert Games.load(path).lengths.tolist() == [5000] * 1000
    stated = pq.read_metadata(path).row_group(0).total_byte_size
    monkeypatch.setattr("go9._system.memory.SMALL", 0)
    monkeypatch.setattr("go9._system.memory.left", lambda: stated + 1_000_000)
    with pytest.raises(GoError, match=r"a\.parquet: its games would take"):
        Games.load(path)
