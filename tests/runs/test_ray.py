"""Runs on Ray. Each test starts its own cluster on loopback, in a process of its own."""

import importlib.util
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import complaint, output_of, run_go9, run_python

import go9

# Those of a network that is still learning.
WEIGHTS = Path(__file__).parents[1] / "stored" / "network-2.bin"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not all(map(importlib.util.find_spec, ["pyarrow", "ray"])), reason="needs the cluster extra"
    ),
]


@pytest.fixture(autouse=True)
def private_ray(monkeypatch):
    """A token of the test's own, and 127.0.0.1 taken as it is."""
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", os.urandom(16).hex())
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.delenv("RAY_ADDRESS", raising=False)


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


def test_a_weights_file_plays_the_same_games_on_a_local_instance(tmp_path):
    options = ["selfplay", "--games", 3, "--shard-size", 2, "--seed", 1, "--player", f"{WEIGHTS}@4"]
    for more in ["--out here", "--out there --ray local"]:
        process = run_go9(*options, *more.split(), cwd=tmp_path)
        assert process.returncode == 0, process.stderr
    assert files(tmp_path / "there") == files(tmp_path / "here")


def test_an_address_without_a_cluster_gives_one_line(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        for address in [f"127.0.0.1:{unanswered.getsockname()[1]}", "127.0.0.1", "127.0.0.1:x"]:
            process = run_go9("selfplay", "--out", tmp_path, "--ray", address)
            assert f"cannot use Ray at {address}" in complaint(process, 1)


def command(seconds, address):
    script = (
        "import sys, go9._cli, go9._runs.connection as connection;"
        f"connection._SECONDS_TO_CONNECT = {seconds}; sys.exit(go9._cli.main())"
    )
    return "-c", script, "selfplay", "--out", "run", "--ray", address


@pytest.fixture
def silent():
    """A port that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        yield server, f"127.0.0.1:{server.getsockname()[1]}"


def test_a_port_that_is_not_rays_is_an_error_in_time(silent, tmp_path):
    process = run_python(*command(2, silent[1]), cwd=tmp_path)
    assert "no cluster answered in 2 seconds" in complaint(process, 1)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM to obey")
def test_the_wait_for_a_cluster_that_has_gone_obeys_sigterm(silent, tmp_path, monkeypatch):
    psutil = pytest.importorskip("psutil")
    server, address = silent
    monkeypatch.setenv("RAY_ADDRESS", address)
    process = subprocess.Popen([sys.executable, *command(100, "auto")], cwd=tmp_path)
    with process, server.accept()[0]:
        [trial] = psutil.Process(process.pid).children()
        process.terminate()
        status = process.wait(30)
        trial.kill()
    assert status == -signal.SIGTERM


@pytest.mark.parametrize(
    ("gpus", "cause"), [(-1, "whole"), (1.5, "whole"), (float("nan"), "whole"), ("1", "number")]
)
def test_a_bad_number_of_gpus_is_refused(gpus, cause, tmp_path):
    with pytest.raises((go9.GoError, TypeError), match=cause):
        go9.selfplay_to(tmp_path / "run", 1, ray="local", gpus=gpus)
    with pytest.raises(go9.GoError, match="give ray"):
        go9.selfplay_to(tmp_path / "run", 1, gpus=0.5)
    assert list(tmp_path.iterdir()) == []


# In the place of a cluster: shard 1 always runs out of memory, and shard 0 does so twice.
OUT_OF_MEMORY = """
    import collections, go9, ray
    from unittest.mock import Mock, patch
    from go9._runs import cluster

    tries = collections.Counter()

    def start(plan, shard, versions):
        tries[shard] += 1
        return plan, shard, tries[shard]

    def get(task):
        plan, shard, attempt = task
        if shard == 1 or attempt < 3:
            raise ray.exceptions.OutOfMemoryError("killed")
        return cluster._play_shard(plan, shard, (cluster.FORMAT, cluster.VERSIONS))

    remote = Mock(return_value=lambda _: Mock(remote=start))
    with patch.multiple(
        ray, remote=remote, get=get, put=bytes, wait=lambda tasks, **_: (tasks[:1], []),
        is_initialized=Mock(), nodes=lambda: [{"Alive": True, "Resources": {"GPU": 1}}],
    ):
        try:
            go9.selfplay_to("run", 2, ray="auto", shard_size=1, threads=2, gpus=0.25)
        except go9.GoError as error:
            print(error, dict(tries), remote.call_args.kwargs, len(go9.Games.load("run")), sep="|")
"""


def test_a_shard_that_runs_out_of_memory_stops_after_ten_tries(tmp_path):
    assert output_of(OUT_OF_MEMORY, cwd=tmp_path).split("|") == [
        "shard 1 failed 10 times on a Ray worker: OutOfMemoryError: killed",
        "{0: 3, 1: 10}",
        "{'num_cpus': 1, 'num_gpus': 0.25, 'max_retries': 0}",
        "1",
    ]


# Ray takes its word for the GPU. Its hook for `uv run` would be called before any upload.
CLIENT = """
    import os, socket, go9, ray
    from unittest.mock import patch
    from ray.cluster_utils import Cluster
    from go9._runs import cluster, connection

    def on_a_gpu(game):
        assert ray.get_runtime_context().get_assigned_resources()["GPU"] == 0.5
        return "pass"

    def fatal(game):
        os._exit(1)

    with socket.create_server((connection.LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    node = {"num_cpus": 1, "num_gpus": 1, "include_dashboard": False}
    node |= {"node_ip_address": connection.LOOPBACK, "ray_client_server_port": port}
    cluster._TRIES, connection._SECONDS_TO_CONNECT = 2, 200
    # gRPC's handlers for a fork can kill the server that Ray forks for a client: Ray's issue 63202.
    os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
    hook = "ray._private.runtime_env.uv_runtime_env_hook._get_uv_run_cmdline"
    with connection.privately(), patch(hook) as looks_for_uv:
        nodes = Cluster(initialize_head=True, head_node_args=node)
        try:
            try:
                go9.selfplay_to("fatal", 1, ray=nodes.address, player=fatal)
            except go9.GoError as error:
                print("error", str(error)[:58])
            address = f"ray://{connection.LOOPBACK}:{port}"
            # Ray words that server's death in several ways, and all begin alike.
            for tries_left in reversed(range(4)):
                try:
                    totals = go9.selfplay_to("run", 3, ray=address, player=on_a_gpu, gpus=0.5)
                    break
                except go9.GoError as error:
                    if not tries_left or "Initialization failure from server" not in str(error):
                        raise
            print("moves", totals["moves"])
            print("uv", looks_for_uv.called)
        finally:
            nodes.shutdown()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Ray's test cluster needs Linux")
def test_a_fatal_shard_and_then_a_gpu_through_rays_client(tmp_path):
    pytest.importorskip("grpc")
    lines = output_of(CLIENT, cwd=tmp_path).splitlines()
    assert [line for line in lines if line.startswith(("error", "moves", "uv"))] == [
        "error shard 0 failed 2 times on a Ray worker: WorkerCrashedError",
        "moves 6",
        "uv False",
    ]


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
            # The run may be over before Ray has noticed the loss.
            for _ in range(120):
                if all(node["Alive"] for node in ray.nodes()):
                    time.sleep(0.5)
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
