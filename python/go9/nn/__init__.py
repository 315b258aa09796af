"""The built-in network's design in PyTorch: train it, and then let the core play it in integers."""

try:
    from go9.nn._model import Model
except ModuleNotFoundError as _error:
    if _error.name != "torch":
        raise
    from go9._errors import missing_extra

    raise missing_extra("go9.nn needs torch", "nn", _error) from None

__all__ = ["Model"]
