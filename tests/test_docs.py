"""Runs the examples of each page and of the docstrings, and follows the pages' links."""

import doctest
import importlib.util
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import page_runner
import pytest
from helpers import run_python
from page_runner import BLOCK

import go9
from go9 import _cli

ROOT = Path(__file__).parent.parent
README, MANUAL = ROOT / "README.md", sorted(ROOT.glob("docs/*.md"))
PAGES = [README, *MANUAL, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
PAGES += [ROOT / "benches/README.md", ROOT / "training/README.md"]
OPTIONAL = ["gymnasium", "pettingzoo", "pyarrow", "torch"]
# go9 at the start of a line, after a pipe, or as the README's first command calls it.
COMMAND = re.compile(r"(?:.*\.venv/bin/)?((?:.*\| )?go9(?: .*)?)")
MAX_RANDOM_GAMES, MAX_SEARCHED_GAMES = 100_000, 2


def text_of(page):
    return page.read_text(encoding="utf-8")


def each_page(pages=PAGES, having=text_of, quick=None):
    """With `quick`, every page that it does not name is marked as slow."""
    cases = [
        pytest.param(page, marks=[pytest.mark.slow] if quick and page.name not in quick else [])
        for page in pages
        if having(page)
    ]
    return pytest.mark.parametrize("page", cases, ids=lambda page: os.path.relpath(page, ROOT))


def commands_of(text):
    """A page's go9 commands, each with the output that is shown under it."""
    commands = []
    for language, block in BLOCK.findall(text):
        if language == "console":
            commands += [part.partition("\n")[::2] for part in re.split(r"(?m)^\$ ", block)]
        elif language == "sh":
            commands += [(line, "") for line in block.splitlines()]
    found = [(COMMAND.fullmatch(line), shown.strip()) for line, shown in commands]
    return [(command[1], shown) for command, shown in found if command]


def anchors_of(text):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def assert_succeeded(process):
    if process.returncode and re.search(r"(Import|ModuleNotFound)Error|\" extra", process.stderr):
        for name in OPTIONAL:
            if re.search(rf"\b{name}\b", process.stderr) and not importlib.util.find_spec(name):
                pytest.skip(f"needs {name}")
    assert process.returncode == 0, f"{process.args[-1]}\n{process.stdout}{process.stderr}"


@pytest.mark.parametrize(("shown", "failures"), [("2", 0), ("3", 1)])
def test_the_blocks_of_a_page_share_their_names_and_must_print_what_is_shown(shown, failures):
    page = f"```python\na = 1\n```\n```sh\nls\n```\n```pycon\n>>> a + 1\n{shown}\n```\n"
    assert page_runner.failures(page, "page.md") == failures


def test_the_commands_of_a_page_are_found():
    page = "```console\n$ go9 x\ngo9 1\n$ ls\n```\n```sh\nls | go9 y\nls && .venv/bin/go9\n```\n"
    assert commands_of(page) == [("go9 x", "go9 1"), ("ls | go9 y", ""), ("go9", "")]


@each_page()
def test_no_example_escapes_under_another_label(page):
    for language, block in BLOCK.findall(text_of(page)):
        assert language in ("python", "pycon", "sh", "console", "text")
        assert block.startswith(">>> ") == (language == "pycon")
        assert block.startswith("$ ") == (language == "console")
        assert language.startswith("py") or not re.search(r"(?m)^import |go9\.\w+\(", block)


@each_page(having=lambda page: "```py" in text_of(page), quick=["tour.md", "api.md", "rules.md"])
def test_the_python_examples_run(page, tmp_path):
    assert_succeeded(run_python(page_runner.__file__, page, cwd=tmp_path, input=""))


def test_the_examples_in_docstrings_run():
    finder, runner = doctest.DocTestFinder(), page_runner.new_runner()
    for name in go9.__all__:
        if callable(public := getattr(go9, name)):
            for test in finder.find(public, name, module=False, globs={"go9": go9}):
                runner.run(test)
    assert runner.failures == 0
    assert runner.tries > 20


# CI runs the quick tests before it installs any extra, so the README's commands can need none.
@pytest.mark.skipif(os.name != "posix", reason="uses a POSIX shell")
@each_page([README, *MANUAL], lambda page: commands_of(text_of(page)), quick=["README.md"])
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
    table = text_of(README).partition("## The manual")[2]
    assert sorted(re.findall(r"\(docs/(\w+\.md)\)", table)) == [page.name for page in MANUAL]


@each_page()
def test_the_source_files_that_a_page_names_exist(page):
    paths = re.findall(
        r"(?<![\w/])(?:benches|docs|examples|python|rust|tests|training)/[\w/]+\.\w+", text_of(page)
    )
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_pages_that_the_source_names_exist():
    folders = ["benches/*.py", "python/**/*.py", "rust/**/*.rs", "tests/**/*.py"]
    files = [file for folder in folders for file in ROOT.glob(folder)]
    named = {page for file in files for page in re.findall(r"docs/\w+\.md", text_of(file))}
    assert named
    assert [page for page in sorted(named) if not (ROOT / page).exists()] == []
