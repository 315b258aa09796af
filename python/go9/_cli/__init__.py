"""The `go9` command. Each subcommand's module has `add_options` and `run`."""

import argparse
import glob
import os
import re
import sys
from collections.abc import Container, Sequence
from importlib import import_module
from typing import Any, NoReturn

from go9 import _core
from go9._cli import options
from go9._errors import GoError, describe
from go9._system.streams import discard, naming_broken_pipes, remark

_COMMANDS = {
    "play": "Play a game in the terminal, against the computer or a friend.",
    "learn": "Learn the rules and the first ideas, in short lessons on the board.",
    "score": "Count games from SGF files or diagrams.",
    "review": "Show where a game was won and lost.",
    "selfplay": "Play many games, sum them up, and store them if asked.",
    "match": "Play two players against each other, and give the difference in Elo.",
    "gtp": "Be an engine for a program that speaks the Go Text Protocol.",
}
# These end a command with one line. A missing module is an extra, and its error names that.
_BAD_INPUT = (GoError, OSError, ModuleNotFoundError)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        remark(f"{message} (see {self.prog} --help)")
        sys.exit(2)


class _Command(_Parser):
    def parse_known_args(self, *arguments: Any, **options: Any) -> Any:
        """It refuses an unknown option itself, so that the error names the command's own help."""
        known, unknown = super().parse_known_args(*arguments, **options)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return known, unknown


def _parser(named: Container[str] = _COMMANDS) -> argparse.ArgumentParser:
    """Only the `named` commands are loaded, so that none waits for another's libraries."""
    # An abbreviated option would stop working as soon as a later release adds a similar one.
    parser = _Parser(
        prog="go9",
        description="9×9 Go with Japanese counting. Without a command, it plays a game.",
        epilog="go9 play --help has a game's options, such as --level.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="name the version and the kernel")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", parser_class=_Command)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Else the value in `--komi -6,5` would be taken for an option.
        command._negative_number_matcher = re.compile(r"-[\d.,]")
        if name in named:
            module = import_module(f"go9._cli.{name}")
            module.add_options(command)
            if name != "learn":
                options.add_rules(command)
            command.set_defaults(run=module.run)
    return parser


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave `*` and `?` to the program, and its names may have brackets."""
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]


def _run(arguments: list[str]) -> int:
    first = arguments[0] if arguments else "-"
    if first.startswith("-") and first not in ("-h", "--help", "--version"):
        arguments = ["play", *arguments]
    try:
        args = _parser(arguments).parse_args(arguments)
    except SystemExit:
        sys.stdout.flush()
        raise
    if args.version:
        print(f"go9 {_core.VERSION} ({_core.kernel()} kernel)")
        return 0
    if sys.platform == "win32" and "files" in args:
        args.files = [name for pattern in args.files for name in _expanded(pattern)]
    try:
        return int(args.run(args))
    except _BAD_INPUT:
        raise
    except Exception as error:
        # A user's `Search` runs their code from deep inside go9, where nothing wraps it.
        players = {vars(args).get(side) or "" for side in ("player", "opponent")}
        if names := sorted(name for name in players if ":" in name):
            raise options.failure(" or ".join(names), error) from error
        raise


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0 done, 1 bad input, 2 wrong usage, 130 interrupted."""
    if sys.stdout is None:
        remark("standard output is closed")
        return 1
    for name in ("stdin", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115 - it lasts to the end
    # Windows would write to a pipe or a file in a code page, which has few of the world's letters.
    encoding = "utf-8" if sys.platform == "win32" and not os.getenv("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with naming_broken_pipes():
            status = _run(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
    except KeyboardInterrupt:
        remark("interrupted")
        # Python's last flush could wait for a reader that has stalled.
        if not sys.stdout.seekable():
            discard(sys.stdout)
        return 130
    except _BAD_INPUT as error:
        try:
            sys.stdout.flush()
        except OSError:
            discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            # The reader has what it wanted.
            return 0
        remark(describe(error))
        return 1
    return status
