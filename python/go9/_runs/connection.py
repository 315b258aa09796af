"""Reaching a Ray cluster, or starting one on this machine."""

import logging
import os
import socket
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
_SECONDS_TO_CONNECT = 10


@contextmanager
def connected(address: str, cores: int) -> Iterator[None]:
    """`cores` are those of a `local` instance."""
    if ray.is_initialized():
        if address != "auto":
            raise GoError("this process is already connected to Ray: give ray='auto' to use that")
        yield
        return
    with privately() if address == "local" else nullcontext():
        try:
            _connect(address, cores)
            yield
        except ray.exceptions.RayError as error:
            raise GoError(f"Ray at {address} failed: {error}") from error
        finally:
            ray.shutdown()


def _connect(address: str, cores: int) -> None:
    local = {"num_cpus": cores, "include_dashboard": False, "_node_ip_address": LOOPBACK}
    options = local if address == "local" else {}
    try:
        if address not in ("local", "auto"):
            # Ray itself would try a wrong address for many minutes.
            parts = urlsplit(address if "://" in address else f"//{address}")
            if not parts.hostname or parts.port is None:
                raise ValueError("give local, auto, HOST:PORT or ray://HOST:PORT")
            socket.create_connection((parts.hostname, parts.port), _SECONDS_TO_CONNECT).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (OSError, RuntimeError, ValueError) as error:
        raise GoError(f"cannot use Ray at {address}: {error}") from error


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
