"""Reaching a Ray cluster, or starting one on this machine."""

import logging
import os
import socket
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from unittest.mock import patch
from urllib.parse import urlsplit

from go9._errors import GoError, missing_extra

try:
    import ray
except ModuleNotFoundError as error:
    raise missing_extra("a cluster needs Ray", "cluster", error) from error

LOOPBACK = "127.0.0.1"
_SECONDS_TO_CONNECT = 20
# Where no cluster answers, Ray tries for many minutes and heeds no signal. So another process
# tries first. It prints any error, and ends in time even if this one is killed.
_TRIAL = """
import faulthandler, sys
faulthandler.dump_traceback_later(float(sys.argv[2]), exit=True)
try:
    import ray
    ray.init(sys.argv[1], logging_level="ERROR", log_to_driver=False)
    print("<connected>", flush=True)
except Exception as error:
    print("<failed>", error, flush=True)
"""


@contextmanager
def connected(address: str, cores: int, gpus: float) -> Iterator[None]:
    """`cores` are those of a `local` instance, and `gpus` those that a task needs."""
    if ray.is_initialized():
        if address != "auto":
            raise GoError("this process is already connected to Ray: give ray='auto' to use that")
        _check_gpus(address, gpus)
        yield
        return
    with privately() if address == "local" else nullcontext():
        try:
            _connect(address, cores)
            _check_gpus(address, gpus)
            yield
        except (ray.exceptions.RayError, ConnectionError) as error:
            raise GoError(f"Ray at {address} failed: {error}") from error
        finally:
            ray.shutdown()


def _connect(address: str, cores: int) -> None:
    local = {"num_cpus": cores, "include_dashboard": False, "_node_ip_address": LOOPBACK}
    options = local if address == "local" else {}
    # Under `uv run`, Ray would upload the working folder and build it on each node.
    uv = "RAY_ENABLE_UV_RUN_RUNTIME_ENV"
    try:
        if address != "local":
            _try(address, {**os.environ, uv: "0"})
        with patch(f"ray._private.ray_constants.{uv}", False, create=True):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (OSError, RuntimeError, ValueError) as error:
        raise GoError(f"cannot use Ray at {address}: {error}") from error


def _try(address: str, environment: dict[str, str]) -> None:
    if address != "auto":
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or parts.port is None:
            raise ValueError("give local, auto, HOST:PORT or ray://HOST:PORT")
        socket.create_connection((parts.hostname, parts.port), _SECONDS_TO_CONNECT).close()
    command = [sys.executable, "-P", "-c", _TRIAL, address, str(_SECONDS_TO_CONNECT)]
    trial = subprocess.run(command, env=environment, capture_output=True, errors="replace")
    if "<connected>" not in trial.stdout:
        cause = trial.stdout.partition("<failed>")[2].strip()
        raise ConnectionError(cause or f"no cluster answered in {_SECONDS_TO_CONNECT} seconds")


def _check_gpus(address: str, gpus: float) -> None:
    if gpus > max(node["Resources"].get("GPU", 0) for node in ray.nodes() if node["Alive"]):
        problem = f"gpus is {gpus:g}, and no node of Ray at {address} has as many"
        if address == "local":
            raise GoError(problem)
        warnings.warn(f"{problem}: the run waits for one to join", stacklevel=1)


@contextmanager
def privately() -> Iterator[None]:
    """The nodes that start in this block listen on loopback alone, and call nobody."""
    with (
        patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        # Ray reads the second variable on import. Without it, loopback means the outer address.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With the dashboard and the statistics off, Ray still starts the dashboard's process,
        # which asks the cloud providers' metadata addresses where it is. No option stops that.
        patch("ray._private.node.Node.start_api_server", lambda *_, **__: None),
    ):
        yield
