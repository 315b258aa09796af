"""A run tells one network from another behind the same callable."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import output_of

from go9 import Games, GoError, Search, selfplay_to

pytestmark = pytest.mark.slow
pytest.importorskip("pyarrow")


class Linear:
    """It has weights as small as a new network's, and may drop some of its inputs."""

    def __init__(self, seed, kind=np.float32, dropout=0.0):
        self.weights = np.random.default_rng(seed).normal(0, 0.005, (405, 83)).astype(kind)
        self.dropout, self.random = dropout, np.random.default_rng(seed)

    def __call__(self, observation, lead, legal):
        inputs = observation.reshape(len(lead), -1)
        kept = self.random.random(inputs.shape) >= self.dropout
        outputs = (inputs * kept).astype(self.weights.dtype) @ self.weights
        return np.where(legal, outputs[:, :82], -np.inf), np.tanh(outputs[:, 82])


def run(folder, network, side="player"):
    search = {side: Search(evaluate=network, simulations=2)}
    return selfplay_to(folder, 2, seed=1, shard_size=1, max_moves=4, **search)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("side", ["player", "opponent"])
@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize("changed", [slice(82), 82], ids=["policy", "value"])
def test_other_weights_are_refused(side, is_finished, changed, tmp_path):
    network = Linear(1)
    run(tmp_path, network, side)
    if not is_finished:
        (tmp_path / "games-000001.parquet").unlink()
    before = files(tmp_path)
    network.weights[:, changed] += 0.2 * Linear(2).weights[:, changed]
    with pytest.raises(GoError, match=f"the {side}'s network has other weights"):
        run(tmp_path, network, side)
    assert files(tmp_path) == before


def test_the_same_weights_resume_in_half_precision(tmp_path):
    run(tmp_path, Linear(1))
    (tmp_path / "games-000001.parquet").unlink()
    run(tmp_path, Linear(1, np.float16))
    assert len(Games.load(tmp_path)) == 2


def test_a_networks_own_noise_is_no_other_weights(tmp_path):
    network = Linear(1, dropout=0.05)
    totals = run(tmp_path, network)
    assert [run(tmp_path, network) for _ in range(20)] == [totals] * 20
    with pytest.raises(GoError, match="other weights"):
        run(tmp_path, Linear(2, dropout=0.05))


def test_a_folder_without_games_takes_any_weights(tmp_path):
    run(tmp_path, Linear(1))
    for shard in tmp_path.glob("*.parquet"):
        shard.unlink()
    assert run(tmp_path, Linear(2)) == run(tmp_path, Linear(2))


def by_stones(observation, lead, legal):
    stones = observation[:, 0].reshape(-1, 81) - 2.0 * observation[:, 1].reshape(-1, 81)
    return np.pad(stones, [(0, 0), (1, 0)]), np.tanh(lead / 20)


def test_the_answers_that_a_run_stored_still_fit_its_network(tmp_path):
    run(tmp_path, by_stones)
    shutil.copy(Path(__file__).parents[1] / "stored" / "answers-1.json", tmp_path / "_answers.json")
    assert run(tmp_path, by_stones)["games"] == 2


# In the place of a cluster, whose workers alone can run the network.
ON_RAY = """
    import os, go9, numpy as np, ray
    from unittest.mock import Mock, patch
    from go9._runs import cluster

    def evaluate(observation, lead, legal):
        return np.tile(np.arange(82) * float(os.environ["WEIGHT"]), (len(lead), 1)), 0 * lead

    def get(task):
        with patch.dict(os.environ, WEIGHT=weight):
            try:
                return cluster._play_shard(*task, (cluster.FORMAT, cluster.VERSIONS))
            except go9.GoError as error:
                raise ray.exceptions.RayTaskError("task", "", error) from None

    search = go9.Search(evaluate=evaluate, simulations=1)
    with patch.multiple(
        ray, remote=lambda **_: lambda _: Mock(remote=lambda *task: task[:2]), get=get, put=bytes,
        wait=lambda tasks, **_: (tasks[:1], []), is_initialized=Mock(), cluster_resources=dict,
        nodes=lambda: [{"Alive": True, "Resources": {}}],
    ):
        for weight in "112":
            try:
                print(go9.selfplay_to("run", 1, ray="auto", player=search, max_moves=3)["moves"])
            except go9.GoError as error:
                print(str(error)[:38])
"""


def test_on_ray_the_workers_answer_even_if_no_game_is_missing(tmp_path):
    pytest.importorskip("ray")
    lines = output_of(ON_RAY, cwd=tmp_path).splitlines()
    assert lines == ["3", "3", "the player's network has other weights"]
