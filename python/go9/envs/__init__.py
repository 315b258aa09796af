"""PettingZoo and Gymnasium environments. Importing this registers `go9/Go9-v0` with Gymnasium."""

import typing as _typing
from importlib import import_module as _import_module

from go9._errors import missing_extra as _missing_extra

try:
    import gymnasium as _gym
except ModuleNotFoundError as _error:
    raise _missing_extra(f"go9.envs needs {_error.name}", "rl", _error) from None

from go9.envs._single import Go9Env
from go9.envs._vector import Go9VectorEnv

__all__ = ["Go9AECEnv", "Go9Env", "Go9VectorEnv", "pettingzoo_env"]

if _typing.TYPE_CHECKING:
    from go9.envs._aec import Go9AECEnv, pettingzoo_env
else:

    def __getattr__(name: str) -> object:
        """Only PettingZoo's two names need that package."""
        if name not in __all__:
            raise AttributeError(f"module 'go9.envs' has no attribute {name!r}")
        try:
            return getattr(_import_module("go9.envs._aec"), name)
        except ModuleNotFoundError as error:
            raise _missing_extra(f"{name} needs {error.name}", "rl", error) from None

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


# The environment checks its own use. A wrapper for that would hide `action_masks`.
_gym.register(
    "go9/Go9-v0",
    entry_point="go9.envs:Go9Env",
    vector_entry_point="go9.envs:Go9VectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
