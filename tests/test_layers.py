"""Imports point downwards, in Python and in Rust."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# Lowest first. A module may import those on earlier lines, and its own submodules.
PYTHON = """
    _color _errors
    _core
    _system
    _checks
    _rules
    _record _score _texts
    _draw _sgf
    _game
    _players
    _data
    _selfplay
    _study nn
    _runs envs gtp
    __init__ _cli
    __main__
"""
RUST = (
    "board math\ngame random\nsgf tactics\njudge\nsim\nnetwork\nsearch\nsamples\ninvariants python"
)


def python_imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for package, module, *_ in (f"{name}.__init__".split(".") for name in names):
            if package == "go9":
                yield module


def rust_imports(path):
    return re.findall(r"\bcrate::(\w+)", path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("folder", "pattern", "layers", "imports"),
    [("python/go9", "*.py", PYTHON, python_imports), ("rust", "*.rs", RUST, rust_imports)],
    ids=["python", "rust"],
)
def test_imports_point_downwards(folder, pattern, layers, imports):
    height = {name: i for i, line in enumerate(layers.splitlines()) for name in line.split()}
    edges = {
        (Path(path.relative_to(ROOT / folder).parts[0]).stem, used)
        for path in (ROOT / folder).rglob(pattern)
        if path.stem != "tests" and "fuzz" not in path.relative_to(ROOT).parts
        for used in imports(path)
    }
    assert len(edges) > 15
    assert [(a, b) for a, b in sorted(edges) if a != b and height[a] <= height[b]] == []
