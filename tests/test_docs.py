"""Runs the Python blocks of each page in order, in one process and an empty folder."""

import importlib.util
import re
import textwrap
from pathlib import Path

import pytest
from helpers import run_python

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONAL = ["gymnasium", "matplotlib", "pettingzoo", "pyarrow", "ray", "sb3_contrib", "torch"]
BLOCK = re.compile(r"^ *```python *\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def script_of(text):
    """A page's Python, with each line on the number that it has in the page."""
    script = ""
    for block in BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(1)) - script.count("\n"))
        script += textwrap.dedent(block[1])
    return script


def test_the_blocks_of_a_page_are_found():
    page = "# Title\n```python\na = 1\n```\n```sh\nls\n```\n- item\n  ```python\n  b = 2\n  ```\n"
    assert script_of(page) == "\n\na = 1\n\n\n\n\n\n\nb = 2\n"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if script_of(text_of(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    script, folder = tmp_path / f"{page.stem}_md.py", tmp_path / "empty"
    script.write_text(script_of(text_of(page)), encoding="utf-8")
    folder.mkdir()
    process = run_python(script, cwd=folder)
    if process.returncode and re.search(r"^(Import|ModuleNotFound)Error", process.stderr, re.M):
        for name in OPTIONAL:
            if re.search(rf"\b{name}\b", process.stderr) and not importlib.util.find_spec(name):
                pytest.skip(f"needs {name}")
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_the_projects_files_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", text_of(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
