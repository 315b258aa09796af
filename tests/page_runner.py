"""Runs the Python of a page, in order: `python` blocks as they are, and `pycon` ones as doctests.

It is a program, so that a page's imports and files stay out of the tests' own process.
"""

import doctest
import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```", re.MULTILINE)


def new_runner():
    return doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)


def failures(text, path):
    parser, runner, names = doctest.DocTestParser(), new_runner(), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2))
        if block[1] == "python":
            exec(compile("\n" * line + block[2], path, "exec"), names)
        elif block[1] == "pycon":
            test = parser.get_doctest(block[2], {}, "the page", path, line)
            test.globs = names
            runner.run(test, clear_globs=False)
    return runner.failures


if __name__ == "__main__":
    sys.exit(failures(Path(sys.argv[1]).read_text(encoding="utf-8"), sys.argv[1]) > 0)
