import os

import pytest
from hypothesis import HealthCheck, settings

import go9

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


@pytest.fixture(scope="session")
def random_games():
    """Whole random games under the default rules."""
    return go9.selfplay(1000, seed=2024, threads=1)
