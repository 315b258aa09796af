"""The built-in network's design in PyTorch: train it, and then let the core play it in integers."""

from go9.nn._model import Model

__all__ = ["Model"]
