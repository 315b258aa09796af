"""What a later release resumes: runs of other versions, and under rules with more options."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import KO, played

from go9 import Games, GoError, Rules, Search, selfplay_to
from go9._data import origin

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.* of its run")]
pq = pytest.importorskip("pyarrow.parquet")

STORED = Path(__file__).parents[1] / "stored"
SEARCHED = {"games": 2, "shard_size": 1, "opponent": Search(simulations=2), "max_moves": 2}


@pytest.fixture
def upgrade(monkeypatch):
    """Raises one version, as a later release would."""
    return lambda name: monkeypatch.setitem(origin.VERSIONS, name, origin.VERSIONS[name] + 1)


@pytest.fixture
def stored_run(tmp_path):
    return shutil.copytree(STORED / "run-1", tmp_path / "run")


def metadata(path):
    return json.loads(pq.read_metadata(path).metadata[b"go9"])


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "_run.json").read_text())
    edit(manifest)
    (folder / "_run.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("changed", [[], ["search"], ["judge"], ["search", "judge"]])
def test_a_stored_random_run_resumes_across_a_change(changed, stored_run, upgrade):
    before = {path: path.read_bytes() for path in stored_run.iterdir()}
    assert Games.load(stored_run).lengths.tolist() == [101, 107, 154]
    for name in changed:
        upgrade(name)
    for _ in range(2):
        assert selfplay_to(stored_run, 5, rules=Rules(komi=7))["games"] == 5
    games = Games.load(stored_run)
    assert (games.lengths.tolist(), games.seed) == ([101, 107, 154, 95, 124], 1)
    assert {path: path.read_bytes() for path in before} == before
    assert metadata(stored_run / "games-000001.parquet").items() >= origin.VERSIONS.items()


def test_games_of_two_judges_name_neither(tmp_path, upgrade):
    selfplay_to(tmp_path / "run", 2, seed=5, shard_size=1)
    (tmp_path / "run" / "games-000001.parquet").unlink()
    upgrade("judge")
    selfplay_to(tmp_path / "run", 2)
    Games.load(tmp_path / "run").save(tmp_path / "all.parquet")
    expected = {**origin.VERSIONS, "judge": None, "seed": 5}
    assert metadata(tmp_path / "all.parquet").items() >= expected.items()


def test_a_random_run_does_not_resume_with_another_random_player(stored_run, upgrade):
    upgrade("stream")
    with pytest.raises(GoError, match=r"stream is 1 there and 2 here.*another random player"):
        selfplay_to(stored_run, 5, rules=Rules(komi=7))


@pytest.mark.parametrize("name", ["search", "judge"])
def test_a_run_with_a_search_does_not_resume_across_a_change(name, tmp_path, upgrade):
    selfplay_to(tmp_path, **SEARCHED)
    (tmp_path / "games-000001.parquet").unlink()
    upgrade(name)
    with pytest.raises(GoError, match=rf"{name} is \d+ there.*this go9 has another {name}"):
        selfplay_to(tmp_path, **SEARCHED)
    assert len(Games.load(tmp_path)) == 1


def test_a_missing_version_is_the_first(tmp_path, monkeypatch, upgrade):
    for name in origin.VERSIONS:
        monkeypatch.setitem(origin.VERSIONS, name, 1)
    totals = selfplay_to(tmp_path, **SEARCHED)
    edit_manifest(tmp_path, lambda manifest: [manifest.pop(name) for name in origin.VERSIONS])
    assert selfplay_to(tmp_path, **SEARCHED) == totals
    upgrade("search")
    with pytest.raises(GoError, match="search is 1 there and 2 here"):
        selfplay_to(tmp_path, **SEARCHED)


def test_a_missing_option_of_the_rules_is_its_default(stored_run):
    edit_manifest(stored_run, lambda manifest: manifest["rules"].pop("scoring"))
    assert selfplay_to(stored_run, 5, rules=Rules(komi=7))["games"] == 5


@pytest.mark.parametrize(
    ("rules", "digest"),
    [
        (Rules(), "aadbf5df10e97233aa1925f829290fe4"),
        (Rules(komi=0), "7d27f52a78420100421d9bc29e821975"),
        (Rules(ko="positional"), "0dd68bd21a5fd2a655d5f48c46c0e10a"),
    ],
    ids=["same", "mixed", "superko"],
)
def test_a_run_of_format_1_resumes_from_its_own_starts_alone(rules, digest, tmp_path):
    starts = [played(KO), played("E5", rules=rules)]
    totals = selfplay_to(tmp_path, 1, start=starts)
    edit_manifest(tmp_path, lambda manifest: manifest.update(format=1, start=digest))
    assert selfplay_to(tmp_path, 1, start=starts) == totals
    with pytest.raises(GoError, match="start is"):
        selfplay_to(tmp_path, 1, start=starts[::-1])


def test_a_stored_run_of_format_2_resumes(tmp_path):
    folder = shutil.copytree(STORED / "run-2", tmp_path / "run")
    starts = [played(KO), played("E5", rules=Rules(komi=0))]
    starts[1].comments[1] = "the centre"
    selfplay_to(folder, 2, start=starts)
    assert [game.comments for game in Games.load(folder)] == [{}, {1: "the centre"}]
