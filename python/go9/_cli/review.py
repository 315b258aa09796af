"""`go9 review`: the games of some files, as reports, as JSON, in a window or annotated."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from itertools import cycle
from typing import BinaryIO, NamedTuple

from go9._cli import options, play, wording
from go9._cli.play.console import console_for
from go9._cli.play.texts import review_page
from go9._cli.progress import progress, stopping_once
from go9._core import SgfEntry, move_name
from go9._data import sgf_files
from go9._data.sgf_files import Loaded
from go9._draw.terminal import is_fancy
from go9._errors import GoError, SgfError
from go9._game import Game
from go9._study.archive import reviews_of_many
from go9._study.review import MISTAKE, MoveReview, reviewer, verdict
from go9._system import atomic
from go9._system.streams import remark

_NOTE = re.compile(r"\n?^go9: .*", re.MULTILINE)


class _Item(NamedTuple):
    file: str
    # In its file, from 1.
    number: int
    entry: SgfEntry | OSError
    loaded: Loaded | SgfError


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="an SGF file, or a folder of them")
    parser.add_argument("--out", metavar="FILE", help="write it with comments and the better lines")
    options.add_number(parser, "--simulations", "the network's, for each search (default 400)")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each move")
    parser.add_argument("--plain", action="store_true", help="print a report in place of a screen")


def run(args: argparse.Namespace) -> int:
    options.rules(args)  # A bad option is one error, not one for each game.
    search, items = reviewer(args.simulations), list(_items(args))
    readable = [item.loaded for item in items if isinstance(item.loaded, Loaded)]
    for item in items:
        if isinstance(item.loaded, SgfError):
            remark(str(item.loaded))
        for doubt in item.loaded.doubts() if isinstance(item.loaded, Loaded) else ():
            remark(f"warning: {doubt}")
    if not readable:
        return 1
    games, is_alone = [loaded.game for loaded in readable], len(items) == 1
    with (
        stopping_once(),
        nullcontext() if args.out is None else _output(args.out, items) as out,
        progress(sum(len(game._history) for game in games), "moves") as advance,
        closing(reviews_of_many(games, search, advance)) as reviewed,
    ):
        for item in items:
            found = next(reviewed) if isinstance(item.loaded, Loaded) else []
            if out:
                out.write(_annotated(item, found))
            if isinstance(item.loaded, Loaded) and not is_alone:
                _report(item.loaded, found, args.json, {"file": item.file, "game": item.number})
    if not is_alone:
        return int(len(readable) < len(items))
    if found and (console := console_for(args.plain or args.json or bool(args.out))).is_window:
        return play.show_review(items[0].file, readable[0], found, console)
    _report(readable[0], found, args.json, {})
    return 0


def _items(args: argparse.Namespace) -> Iterator[_Item]:
    for path in args.files:
        for file in sgf_files.files(path):
            # An earlier review in the folder is not reviewed again.
            if file == path or not _is_same(file, args.out):
                for number, (label, entry) in enumerate(sgf_files.entries_or_error(file), 1):
                    loaded = sgf_files.load(label, entry, partial(options.record, args))
                    yield _Item(file, number, entry, loaded)


def _is_same(file: str, other: str | None) -> bool:
    return other is not None and os.path.realpath(file) == os.path.realpath(other)


def _output(path: str, items: list[_Item]) -> AbstractContextManager[BinaryIO]:
    """Replaces only the reviewed file, or an earlier review of the same games."""
    if not os.path.isfile(path):
        return atomic.creating(os.path.realpath(path) if os.path.islink(path) else path)
    if all(_is_same(item.file, path) for item in items):
        if len({item.number for item in items}) < len(items) or not all(map(_as_it_was, items)):
            raise GoError(f"{path} could not be written again as it is: name another file")
    elif os.path.getsize(path) and not _is_a_review_of(items, path):
        raise GoError(f"{path} exists, and is no review of this: remove it, or name another file")
    return atomic.replacing(path)


def _is_a_review_of(items: list[_Item], path: str) -> bool:
    def summary(item: Loaded | SgfError, entry: SgfEntry | OSError) -> object:
        if isinstance(item, Loaded):
            return item.game.start, item.game.turns
        return isinstance(entry, SgfEntry) and entry.texts and entry.texts[1]

    there = [(sgf_files.load(label, entry), entry) for label, entry in sgf_files.entries(path)]
    games = [loaded.game for loaded, _ in there if isinstance(loaded, Loaded)]
    here = [summary(item.loaded, item.entry) for item in items if _as_it_was(item)]
    has_notes = all(_NOTE.search(game.comments.get(1, "")) for game in games if game.moves)
    return has_notes and [*filter(None, here)] == [summary(*one) for one in there]


def _as_it_was(item: _Item) -> bytes | None:
    """What can be written of an item, even if it is no game that go9 reads."""
    if isinstance(item.entry, OSError):
        return None
    is_read = isinstance(item.loaded, Loaded) and item.entry.texts
    return b"".join(is_read) if is_read else item.entry.undecoded()


def _annotated(item: _Item, found: list[MoveReview]) -> bytes:
    """A comment on each move, and the better line beside a mistake, replace earlier ones."""
    if not isinstance(item.loaded, Loaded):
        return _as_it_was(item) or b""
    # The command line's rules are the review's, and not the record's.
    game, lines = Game._from_record(item.loaded.reading.record), {}
    for one in found:
        others = _NOTE.sub("", game.comments.get(one.number, "")).lstrip("\n")
        game.comments[one.number] = "\n".join(filter(None, [others, f"go9: {verdict(one)}"]))
        if one.loss >= MISTAKE and one.line:
            lines[one.number] = [*zip(cycle([one.color, one.color.opponent]), one.line)]
    return item.loaded.in_place(game._sgf(lines))


def _report(
    loaded: Loaded, found: list[MoveReview], as_json: bool, place: dict[str, object]
) -> None:
    """A game among others has a `place`."""
    if as_json:
        sys.stdout.writelines(_json_line(place, one) for one in found)
    else:
        print(wording.heading(loaded.label, loaded.game), end="\n\n")
        print(review_page(loaded.game, found, is_fancy(sys.stdout)), end="\n\n" if place else "\n")
    sys.stdout.flush()


def _json_line(place: dict[str, object], one: MoveReview) -> str:
    names = {"move": move_name(one.move), "best": move_name(one.best)}
    return json.dumps(place | vars(one) | names | {"line": [*map(move_name, one.line)]}) + "\n"
