import os
import random
import re
import signal
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import go9
from go9 import _checks

pytest.register_assert_rewrite("helpers")

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    max_examples=50,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=2000)
settings.register_profile("fuzz", settings.get_profile("thorough"), derandomize=False)
settings.load_profile("fuzz" if os.getenv("GO9_FUZZ_SECONDS") else "quick")

# Likewise, the seeds that go9 draws in this process depend only on the test's name.
SEEDS = random.Random(0)
_checks.os = SimpleNamespace(urandom=SEEDS.randbytes)

# A shell starts a background job with these ignored, and the tests' children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGQUIT"):
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    # And `nohup` this one.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_addoption(parser):
    parser.addoption(
        "--fail-if-missing",
        action="store_true",
        help='fail if a test is skipped by importorskip, or for a reason that begins with "needs"',
    )


def pytest_runtest_setup(item):
    SEEDS.seed(item.name)


def pytest_sessionfinish(session):
    config = session.config
    if not config.option.fail_if_missing:
        return
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    for report in terminal.stats.get("skipped", []):
        # A file that is skipped whole holds slow tests, which a quick run would leave out anyway.
        is_wanted = report.when != "collect" or config.option.markexpr != "not slow"
        *_, reason = report.longrepr
        if is_wanted and re.match("Skipped: (needs|could not import)", reason):
            terminal.write(f"\nMISSING {report.nodeid} - {reason}", red=True)
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def _users_data(tmp_path_factory):
    """A game that a test leaves unsaved does not go among the developer's own."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def random_games():
    """Whole random games under the default rules."""
    return go9.selfplay(1000, seed=2024, threads=1)
