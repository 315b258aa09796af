"""`selfplay_to`: shards, resuming, and what a folder refuses."""

import json
import os
import random
import subprocess
import sys
import time

import pytest
from helpers import KO, complaint, contents, output_of, played, run_go9

import go9
from go9 import Games, GoError, Rules, Search, selfplay, selfplay_to

pytestmark = pytest.mark.slow
pytest.importorskip("pyarrow")


def passer(game):
    return "pass"


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def shards(folder):
    return sorted(folder.glob("*.parquet"))


@pytest.fixture
def run(tmp_path):
    """A small run in `tmp_path`, with any options changed."""
    options = {"games": 50, "seed": 1, "shard_size": 20}
    return lambda **changes: selfplay_to(tmp_path, **{**options, **changes})


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"start": [played(KO), played("E5", rules=Rules(komi=0)), go9.Board()], "first": 2**62},
        {"opponent": passer, "max_moves": 9, "rules": Rules(scoring="area")},
        {"player": Search(simulations=2), "max_moves": 3},
    ],
)
def test_a_folder_holds_the_games_of_selfplay(options, tmp_path):
    totals = selfplay_to(tmp_path / "a" / "b", 11, shard_size=4, **options)
    games = selfplay(11, seed=totals["seed"], **options)
    loaded = Games.load(tmp_path / "a" / "b")
    assert (contents(loaded), loaded.seed) == (contents(games), games.seed)
    assert loaded.numbers.tolist() == games.numbers.tolist()
    assert [game.rules for game in loaded] == [game.rules for game in games]
    assert (loaded.samples().policy == games.samples().policy).all()
    assert totals == {
        "games": 11,
        "moves": games.lengths.sum(),
        "black_wins": (games.margins > 0).sum(),
        "white_wins": (games.margins < 0).sum(),
        "truncated": games.truncated.sum(),
        "seed": games.seed,
    }


def test_the_files_do_not_depend_on_the_threads(tmp_path):
    for threads in (1, 3):
        selfplay_to(tmp_path / str(threads), 2500, seed=1, shard_size=700, threads=threads)
    assert files(tmp_path / "1") == files(tmp_path / "3")
    assert len(shards(tmp_path / "1")) == 4


def test_the_manifest_and_each_shard_tell_the_run(run, tmp_path):
    import pyarrow.parquet as pq

    run(games=1, player=passer, opponent=Search(simulations=3), max_moves=2, shard_size=None)
    manifest = json.loads((tmp_path / "_run.json").read_text())
    metadata = json.loads(pq.read_metadata(shards(tmp_path)[0]).metadata[b"go9"])
    assert metadata.keys() == {"format", "seed", "stream", "search", "judge", "player", "opponent"}
    assert metadata.items() <= manifest.items()
    assert (metadata["player"], metadata["opponent"]["simulations"]) == (f"{__name__}:passer", 3)
    assert manifest["shard_size"] == 256


def test_a_resumed_run_plays_only_what_is_missing_with_the_folders_seed(run, tmp_path):
    asked = []

    def counter(game):
        asked.append(game)
        return "pass"

    totals = run(player=counter, seed=None, shard_size=5)
    before = files(tmp_path)
    for index in (0, 4, 5, 9):
        (tmp_path / f"games-{index:06}.parquet").unlink()
    asked.clear()
    assert run(player=counter, seed=None, shard_size=None, threads=3) == totals
    assert (files(tmp_path), len(asked)) == (before, 4 * 5 * 2)


def test_a_players_error_keeps_the_finished_shards(run, tmp_path):
    moves = iter(["pass"] * 2 * 45)
    with pytest.raises(TypeError):
        run(player=lambda _: next(moves, None), threads=1)
    with pytest.warns(UserWarning, match="lacks 10 of its run's 50 games"):
        assert len(Games.load(tmp_path)) == 40


def test_a_run_that_lacks_a_shard_loads_and_says_so(run, tmp_path):
    run(games=100, shard_size=25)
    shards(tmp_path)[1].unlink()
    with pytest.warns(UserWarning, match="lacks 25 of its run's 100 games") as caught:
        assert Games.load(tmp_path).numbers.tolist() == [*range(25), *range(50, 100)]
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"games": 60}, "games is 50 there and 60 here"),
        ({"seed": 2}, "seed is 1 there and 2 here"),
        ({"first": 1}, "first is 0"),
        ({"shard_size": 10}, "shard_size is 20"),
        ({"max_moves": 10}, "max_moves is 400"),
        ({"rules": Rules(komi=7.5)}, "rules.komi is 6.5 there and 7.5 here"),
        ({"start": played("E5")}, 'start is "the empty board"'),
        ({"player": passer}, f'player is "random" there and "{__name__}:passer" here'),
        ({"opponent": Search()}, "opponent is null"),
    ],
)
def test_other_settings_are_refused_and_named(change, difference, run, tmp_path):
    run()
    shards(tmp_path)[1].unlink()
    before = files(tmp_path)
    with pytest.raises(GoError, match=f"other settings: {difference}[^;]*$"):
        run(**change)
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    "change",
    [
        {"games": -1},
        {"seed": -1},
        {"threads": 0},
        {"shard_size": 0},
        {"player": "best"},
        {"start": []},
        {"max_moves": 0},
        {"ray": 1},
    ],
)
def test_a_bad_option_creates_nothing(change, tmp_path):
    with pytest.raises((GoError, TypeError), match=next(iter(change))):
        selfplay_to(tmp_path / "run", **{"games": 1, **change})
    assert files(tmp_path) == {}


def test_the_users_files_stay_and_only_the_runs_drafts_go(run, tmp_path):
    mine = dict.fromkeys(["notes.txt", f".go9-{'0' * 16}.tmp", ".go9-run-mine.tmp"], b"mine")
    for name, data in {**mine, f".go9-run-{'0' * 16}.tmp": b"half"}.items():
        (tmp_path / name).write_bytes(data)
    run()
    (tmp_path / "copy.parquet").write_bytes(b"mine")
    assert run()["games"] == len(Games.load(tmp_path)) == 50
    assert files(tmp_path).items() >= mine.items()
    assert len(files(tmp_path)) == len(mine) + 6


@pytest.mark.parametrize("name", ["games-000000.parquet", "mine.parquet", "_run.json"])
def test_a_folder_that_is_not_a_runs_is_left_alone(name, run, tmp_path):
    (tmp_path / name).write_bytes(b"{}")
    with pytest.raises(GoError, match=name):
        run()
    assert files(tmp_path) == {name: b"{}"}


@pytest.mark.parametrize("damage", ["cut", "flipped", "misplaced", "foreign"])
def test_a_damaged_shard_is_named_and_left_to_the_user(damage, run, tmp_path):
    run()
    whole, (first, shard, _) = files(tmp_path), shards(tmp_path)
    data = shard.read_bytes()
    if damage == "foreign":
        selfplay(20, first=20, seed=2).save(shard)
    else:
        flipped = data[:2000] + bytes([data[2000] ^ 1]) + data[2001:]
        shard.write_bytes({"cut": data[:-9], "flipped": flipped}.get(damage, first.read_bytes()))
    before = files(tmp_path)
    with pytest.raises(GoError, match=shard.name):
        run()
    assert files(tmp_path) == before
    shard.unlink()
    run()
    assert files(tmp_path) == whole


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on a file's size")
def test_a_full_disk_names_the_shard_and_spoils_none(run, tmp_path):
    import resource

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    run()
    whole = files(tmp_path)
    shards(tmp_path)[1].unlink()
    before = files(tmp_path)
    process = run_go9("selfplay", "--games", 50, "--out", tmp_path, preexec_fn=fill)
    assert "games-000001.parquet: File too large" in complaint(process, 1)
    assert files(tmp_path) == before
    run()
    assert files(tmp_path) == whole


def test_a_second_run_on_a_folder_is_refused(run, tmp_path):
    complaints = []

    def intruder(game):
        if not complaints:
            with pytest.raises(GoError, match="in use by another run"):
                run()
            complaints.append(complaint(run_go9("selfplay", "--out", tmp_path), 1))
        return "pass"

    assert run(player=intruder)["games"] == len(Games.load(tmp_path)) == 50
    assert complaints == [f"go9: {tmp_path} is in use by another run"]


@pytest.mark.filterwarnings("ignore:.* of its run")
def test_a_run_that_is_killed_and_resumed_gives_the_same_files(tmp_path):
    """GO9_TEST_KILLS sets how often."""
    kills, chance = int(os.environ.get("GO9_TEST_KILLS", 3)), random.Random(1)
    folder, games = tmp_path / "killed", 15_000 * kills
    options = ["selfplay", "--games", str(games), "--shard-size", "250", "--out", str(folder)]
    stamps = {}
    for _ in range(kills):
        with subprocess.Popen([sys.executable, "-m", "go9", *options]) as process:
            try:
                wanted = len(stamps) + chance.randint(1, 10)
                while process.poll() is None and len(shards(folder)) < wanted:
                    time.sleep(0.001)
                time.sleep(chance.uniform(0, 0.005))
            finally:
                process.kill()
        assert len(Games.load(folder)) == 250 * len(shards(folder)) > 0
        stamps = {path: path.stat().st_mtime_ns for path in shards(folder)} | stamps
    assert len(stamps) < games / 250, "the run ended before its last kill"
    seed = json.loads(run_go9(*options, "--json").stdout)["seed"]
    selfplay_to(tmp_path / "unbroken", games, seed=seed, shard_size=250)
    assert files(folder) == files(tmp_path / "unbroken")
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps


@pytest.mark.parametrize(
    ("module", "options", "extra"),
    [("pyarrow", [], "data"), ("ray", ["--ray", "local"], "cluster")],
)
def test_a_missing_extra_is_named(module, options, extra, tmp_path):
    script = f"""
        import os, sys
        sys.modules[{module!r}], sys.stderr = None, sys.stdout
        from go9 import *
        from go9._cli import main
        print(main(["selfplay", "--out", "run", *{options}]), os.listdir())
    """
    assert output_of(script, cwd=tmp_path).endswith(
        f'(in its folder: pip install ".[{extra}]")\n1 []'
    )


@pytest.mark.parametrize(
    ("reader", "source"),
    [("pandas", ""), ("polars", "*.parquet"), ("duckdb", "*.parquet")],
)
def test_other_programs_read_the_folder(reader, source, run, tmp_path):
    run()
    table = pytest.importorskip(reader).read_parquet(str(tmp_path / source))
    assert table.shape[0] == 50


def test_a_start_with_another_comment_is_refused(run):
    start = played("E5")
    start.comments[1] = "one"
    run(start=start)
    start.comments[1] = "another"
    with pytest.raises(GoError, match="other settings: start is"):
        run(start=start)
