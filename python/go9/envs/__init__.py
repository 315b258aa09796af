"""PettingZoo and Gymnasium environments. Importing this registers `go9/Go9-v0` with Gymnasium."""

try:
    import gymnasium as _gym

    from go9.envs._aec import Go9AECEnv, pettingzoo_env
except ModuleNotFoundError as _error:
    if _error.name not in ("gymnasium", "pettingzoo"):
        raise
    from go9._errors import missing_extra

    raise missing_extra(f"go9.envs needs {_error.name}", "rl", _error) from None

from go9.envs._single import Go9Env
from go9.envs._vector import Go9VectorEnv

__all__ = ["Go9AECEnv", "Go9Env", "Go9VectorEnv", "pettingzoo_env"]

# The environment checks its own use. A wrapper for that would hide `action_masks`.
_gym.register(
    "go9/Go9-v0",
    entry_point="go9.envs:Go9Env",
    vector_entry_point="go9.envs:Go9VectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
