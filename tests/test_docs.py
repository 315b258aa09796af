"""Runs the examples of each page in order, in an empty folder, and follows its links."""

import importlib.util
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from helpers import run_python

from go9 import _cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONAL = ["gymnasium", "jax", "pettingzoo", "pgx", "pyarrow", "pygame", "pyspiel", "ray", "torch"]
BLOCK = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```", re.MULTILINE)
# go9 at the start of a line or after a pipe. With brackets it is a synopsis.
COMMAND = re.compile(r"(\w+=\w+ |.*\| )?go9 (?!.*\[-)")
MAX_RANDOM_GAMES, MAX_SEARCHED_GAMES = 100_000, 2
# The examples of the other pages take long, or need an optional package.
QUICK = ["README.md", "api.md", "judge.md", "rules.md", "sgf.md"]


def text_of(page):
    return page.read_text(encoding="utf-8")


def each_page(having=text_of, quick=None):
    """With `quick`, every page that it does not name is marked as slow."""
    cases = [
        pytest.param(page, marks=[pytest.mark.slow] if quick and page.name not in quick else [])
        for page in PAGES
        if having(page)
    ]
    return pytest.mark.parametrize("page", cases, ids=lambda page: page.name)


def script_of(text):
    """A page's Python, with each line on the number that it has in the page."""
    script = ""
    for block in BLOCK.finditer(text):
        if block[1] == "python":
            script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n"))
            script += textwrap.dedent(block[2])
    return script


def commands_of(text):
    """A page's go9 commands, each with the output that is shown under it, if it follows a `$`."""
    commands = []
    for language, block in BLOCK.findall(text):
        if block.startswith("$ "):
            commands += [part.partition("\n")[::2] for part in re.split(r"(?m)^\$ ", block)]
        elif language != "python":
            commands += [(line, "") for line in block.splitlines()]
    return [(line, shown.strip()) for line, shown in commands if COMMAND.match(line)]


def anchors_of(text):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def assert_succeeded(process):
    if process.returncode and re.search(r"(Import|ModuleNotFound)Error|\" extra", process.stderr):
        for name in OPTIONAL:
            if re.search(rf"\b{name}\b", process.stderr) and not importlib.util.find_spec(name):
                pytest.skip(f"needs {name}")
    assert process.returncode == 0, f"{process.args[-1]}\n{process.stderr}"


def test_the_blocks_of_a_page_are_found():
    page = "# Title\n```python\na = 1\n```\n```sh\nls\n```\n- item\n  ```python\n  b = 2\n  ```\n"
    assert script_of(page) == "\n\na = 1\n\n\n\n\n\n\nb = 2\n"


def test_the_commands_of_a_page_are_found():
    page = "```\n$ A=b go9 x\ngo9 0.1\n$ ls\n```\n```sh\nls | go9 y\ngo9 z [--json]\n```\n"
    assert commands_of(page) == [("A=b go9 x", "go9 0.1"), ("ls | go9 y", "")]


@each_page()
def test_no_python_escapes_under_another_label(page):
    for language, block in BLOCK.findall(text_of(page)):
        assert language in ("python", "sh", "console", "text", "")
        assert language == "python" or not re.search(r"(?m)^(import|assert|>>>) |go9\.\w+\(", block)


@each_page(having=lambda page: script_of(text_of(page)), quick=QUICK)
def test_the_python_examples_run(page, tmp_path):
    script, folder = tmp_path / f"{page.stem}_md.py", tmp_path / "empty"
    script.write_text(script_of(text_of(page)), encoding="utf-8")
    folder.mkdir()
    assert_succeeded(run_python(script, cwd=folder))


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@each_page(having=lambda page: commands_of(text_of(page)))
def test_the_commands_run_and_print_what_is_shown(page, tmp_path):
    program, folder = tmp_path / "go9", tmp_path / "empty"
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m go9 "$@"\n')
    program.chmod(0o755)
    folder.mkdir()
    for line, shown in commands_of(text_of(page)):
        if "--ray" in line:  # It names the reader's cluster.
            assert _cli._parser().parse_args(shlex.split(line)[1:]).ray
            continue
        games = re.search(r"(?<=--games )[\d,_]+", line)
        limit = MAX_SEARCHED_GAMES if "--player" in line else MAX_RANDOM_GAMES
        if games and int(games[0].replace(",", "")) > limit:
            line, shown = line.replace(games[0], str(limit)), ""
        process = subprocess.run(
            ["sh", "-c", line],
            cwd=folder,
            env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "PYTHONUTF8": "1"},
            input="",
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert_succeeded(process)
        printed = re.sub(r" +\n", "\n", process.stdout).strip()
        pattern = ".*".join(map(re.escape, (shown or "...").split("...")))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{line}\n{printed}"


@each_page()
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"`.*?`", "", BLOCK.sub("", text_of(page)))
    broken = []
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(text_of(target))):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    table = text_of(ROOT / "README.md").partition("## The manual")[2]
    assert sorted(re.findall(r"\(docs/(\w+\.md)\)", table)) == [page.name for page in PAGES[1:]]


@each_page()
def test_the_source_files_that_a_page_names_exist(page):
    paths = re.findall(
        r"(?<![\w/])(?:benches|examples|python|rust|tests)/[\w/]+\.\w+", text_of(page)
    )
    assert [path for path in paths if not (ROOT / path).exists()] == []
