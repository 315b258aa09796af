"""Runs on Ray. Each test starts its own cluster on loopback, in a process of its own."""

import importlib.util
import json
import socket
import sys

import pytest
from helpers import complaint, output_of, run_go9

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not all(map(importlib.util.find_spec, ["pyarrow", "ray"])), reason="needs the cluster extra"
    ),
]

# The first worker to get a game dies. The module then goes, so a worker cannot import it.
PLAYERS = """
import os
import numpy as np
import go9

WEIGHTS = np.linspace(0, 1, 82, dtype=np.float32)
DRIVER, FILE = os.getpid(), os.path.abspath(__file__)

def evaluate(observation, lead, legal):
    if os.getpid() != DRIVER and os.path.exists(FILE):
        os.remove(FILE)
        os._exit(1)
    return np.tile(WEIGHTS, (len(lead), 1)), np.zeros(len(lead), np.float32)

network = go9.Search(evaluate=evaluate, simulations=2)
"""


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_users_network_on_a_local_instance_that_loses_a_worker(tmp_path):
    (tmp_path / "mine.py").write_text(PLAYERS)
    options = "selfplay --games 5 --shard-size 2 --seed 1 --threads 1 --json --player mine:network"
    totals = []
    for more in ["--out here", "--out there --ray local"]:
        process = run_go9(*options.split(), *more.split(), cwd=tmp_path)
        assert process.returncode == 0, process.stderr
        totals.append({**json.loads(process.stdout), "seconds": 0})
    assert not (tmp_path / "mine.py").exists(), "no worker died"
    assert (files(tmp_path / "there"), totals[1]) == (files(tmp_path / "here"), totals[0])


def test_an_address_without_a_cluster_gives_one_line(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        for address in [f"127.0.0.1:{unanswered.getsockname()[1]}", "127.0.0.1", "127.0.0.1:x"]:
            process = run_go9("selfplay", "--out", tmp_path, "--ray", address)
            assert f"cannot use Ray at {address}" in complaint(process, 1)


TWO_NODES = """
    import os, threading, time, go9, ray
    from ray.cluster_utils import Cluster
    from go9._runs.connection import LOOPBACK, privately

    def kill_midway():
        while not os.path.isdir("there") or len(os.listdir("there")) < 12:
            time.sleep(0.01)
        cluster.remove_node(worker, allow_graceful=False)
        print("midway", len(os.listdir("there")) - 2 < 60)

    def broken(game):
        raise RuntimeError("no idea")

    options = {"games": 60 * 20_000, "shard_size": 20_000, "seed": 1}
    node = {"num_cpus": 1, "node_ip_address": LOOPBACK, "include_dashboard": False}
    with privately():
        cluster = Cluster(initialize_head=True, head_node_args=node)
        try:
            worker = cluster.add_node(**node)
            killer = threading.Thread(target=kill_midway, daemon=True)
            killer.start()
            go9.selfplay_to("there", ray=cluster.address, **options)
            killer.join()
            ray.init(cluster.address, log_to_driver=False)
            print("alive", sorted(node["Alive"] for node in ray.nodes()))
            try:
                go9.selfplay_to("broken", 1, ray="auto", player=broken)
            except go9.GoError as error:
                print("error", error, ray.is_initialized())
        finally:
            ray.shutdown()
            cluster.shutdown()
    go9.selfplay_to("here", **options)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Ray runs several nodes only on Linux")
def test_two_nodes_of_which_one_is_killed_midway(tmp_path):
    lines = output_of(TWO_NODES, cwd=tmp_path).splitlines()
    # Ray has lines of its own.
    assert [line for line in lines if line.startswith(("midway", "alive", "error"))] == [
        "midway True",
        "alive [False, True]",
        "error shard 0 failed on a Ray worker: RuntimeError: no idea True",
    ]
    assert files(tmp_path / "there") == files(tmp_path / "here")
