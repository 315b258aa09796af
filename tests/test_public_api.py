"""Holds every public name, signature and option to the listing in `public_api.txt`.

After a change that is meant, `python tests/test_public_api.py` writes the listing again. A line
that goes is a break, and needs its upgrade step in CHANGELOG.md.
"""

import argparse
import dataclasses
import enum
import functools
import importlib
import inspect
import re
from pathlib import Path

import pytest

import go9
from go9 import _cli

LISTING = Path(__file__).with_name("public_api.txt")
DOCS = Path(__file__).parent.parent / "docs"
MODULES = ["go9", "go9.gtp", "go9.envs", "go9.nn"]
# For the tests that import them: the last two need an extra.
LOADED = [*MODULES[:2], *(pytest.param(name, marks=pytest.mark.slow) for name in MODULES[2:])]
OPERATORS = ["__call__", "__contains__", "__eq__", "__getitem__", "__hash__", "__iter__", "__len__"]
# Only an instance shows the attributes that its methods set.
INSTANCES = {
    "Batch": lambda kind: kind(1),
    "Game": lambda kind: kind(),
    "Games": lambda kind: kind(),
    "IllegalMoveError": lambda kind: kind("", 0, "ko"),
    "Score": lambda _: go9.Game().score(),
    "Search": lambda kind: kind(),
    "Go9AECEnv": lambda kind: kind(),
    "Go9Env": lambda kind: kind(),
    "Go9VectorEnv": lambda kind: kind(1),
}


def load(module):
    if module == "go9.envs":
        pytest.importorskip("gymnasium")
        pytest.importorskip("pettingzoo")
    if module == "go9.nn":
        pytest.importorskip("torch")
    return importlib.import_module(module)


def public(names):
    return sorted(name for name in set(names) if not name.startswith("_"))


def signature(function, *, method=False):
    """The parameters' names, kinds and defaults. Annotations print differently in each Python."""
    parameters = list(inspect.signature(function).parameters.values())[method:]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def own_members(kind):
    """What go9's classes define. Members of a foreign base change with its releases."""
    bases = [base for base in kind.__mro__ if base.__module__.partition(".")[0] == "go9"]
    return {name: value for base in reversed(bases) for name, value in vars(base).items()}


def is_private(kind):
    return kind.__name__.startswith("_") or re.match(r"go9\b.*\._", kind.__module__)


def class_lines(kind):
    name, members = kind.__name__, own_members(kind)
    base = next(base for base in kind.__mro__[1:] if not is_private(base))
    yield f"class {name}" + ("" if base is object else f"({base.__name__})")
    if issubclass(kind, enum.Enum):
        yield from (f"  {member.name} = {member.value}" for member in kind)
        members = {key: members[key] for key in public(members) if key not in kind.__members__}
    elif issubclass(kind, BaseException):
        members.pop("__init__", None)
    elif kind is not go9.Score:  # Only `Game.score` makes one.
        yield f"  {name}{signature(kind)}"

    attributes = [*getattr(kind, "_fields", [])]
    if dataclasses.is_dataclass(kind):
        attributes += [field.name for field in dataclasses.fields(kind)]
    if name in INSTANCES:
        attributes += getattr(INSTANCES[name](kind), "__dict__", [])
    for key in public([*members, *attributes]):
        member = members.get(key)
        if isinstance(member, staticmethod | classmethod):
            yield f"  {name}.{key}{signature(getattr(kind, key))}"
        elif inspect.isroutine(member) and not isinstance(member, functools.cached_property):
            yield f"  .{key}{signature(member, method=True)}"
        else:
            yield f"  .{key}"
    yield from (f"  {key}" for key in OPERATORS if members.get(key))


def module_lines(module):
    for name in sorted(module.__all__):
        value = getattr(module, name)
        if inspect.isclass(value):
            yield from class_lines(value)
        elif callable(value):
            yield f"{name}{signature(value)}"
        else:
            yield f"{name} = {value!r}"


def command_lines(parser):
    yield parser.prog
    commands = []
    for action in sorted(parser._actions, key=lambda action: action.option_strings):
        if isinstance(action, argparse._SubParsersAction):
            commands = sorted(action.choices.items())
            continue
        words = action.option_strings[:]
        if action.nargs != 0:
            words.append("|".join(map(str, action.choices or ["VALUE"])) + (action.nargs or ""))
            words += [] if action.default is None else [f"= {action.default}"]
        yield "  " + " ".join(words)
    for _, command in commands:
        yield from command_lines(command)


def section(title):
    lines = module_lines(load(title)) if title in MODULES else command_lines(_cli._parser())
    return "\n".join(lines)


def listed(title):
    return re.search(rf"^\[{title}\]\n(.*?)\n$", LISTING.read_text("utf-8"), re.M | re.S)[1]


@pytest.mark.parametrize("title", [*LOADED, "commands"])
def test_the_interface_is_as_listed(title):
    assert section(title).splitlines() == listed(title).splitlines()


@pytest.mark.parametrize("name", LOADED)
def test_a_module_shows_only_what_it_exports(name):
    module = load(name)
    assert set(public(dir(module))) - {"envs", "gtp", "nn"} == set(module.__all__)


@pytest.mark.parametrize("name", LOADED)
def test_a_class_is_pickled_under_its_public_name(name):
    module = load(name)
    classes = filter(inspect.isclass, (getattr(module, each) for each in module.__all__))
    assert [kind for kind in classes if kind.__module__ != name] == []


@pytest.mark.parametrize("title", MODULES)
def test_the_api_page_has_every_name(title):
    names = re.findall(r"^(?:class )?(\w+)", listed(title), re.M)
    index = (DOCS / "api.md").read_text("utf-8").split("\n## ")[0]
    assert [name for name in names if not re.search(rf"`({title}\.)?{name}`", index)] == []


def test_the_manual_has_every_member():
    manual = "".join(page.read_text("utf-8") for page in sorted(DOCS.glob("*.md")))
    code = " ".join(re.findall(r"`(.*?)`", re.sub(r"```.*?```", "", manual, flags=re.S)))
    members = re.findall(r"^  \w*\.(\w+)", listed("go9"), re.M)
    assert [name for name in members if not re.search(rf"\b{name}\b", code)] == []


def test_the_terminal_page_has_each_option_under_its_command_or_among_the_shared():
    def options(text):
        return set(re.findall(r"--\w[\w-]*", text))

    page, commands = (DOCS / "terminal.md").read_text("utf-8"), section("commands")
    parts = dict(part.split("\n", 1) for part in re.split(r"(?m)^## ", page))
    shared = options(parts["Options that commands share"]) | {"--help"}
    for command, _, lines in (one.partition("\n") for one in re.split(r"\n(?=go9)", commands)):
        part = page if command == "go9" else parts[f"`{command}`"]
        assert options(lines) - shared - options(part) == set(), command
    assert options(page) - options(commands) == {"--mode"}  # GNU Go's


if __name__ == "__main__":
    sections = [f"[{title}]\n{section(title)}\n" for title in [*MODULES, "commands"]]
    LISTING.write_text("\n".join(sections), "utf-8")
