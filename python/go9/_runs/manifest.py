"""The settings of a run, as its folder records them."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from typing import Any

from go9 import _checks
from go9._data import starts
from go9._data.folders import MANIFEST, parquet_names, read_manifest
from go9._data.origin import VERSIONS, comparable
from go9._errors import GoError
from go9._game import Game
from go9._rules import DEFAULT_RULES, FIELDS
from go9._runs.plan import Plan
from go9._system import atomic
from go9._system.text import printable

Manifest = dict[str, Any]
# The manifest's own. Each shard states the format of its games.
_FORMAT = 2


def read(folder: str) -> Manifest:
    """The settings of the run in a folder, or none if a run may begin there."""
    # The manifest comes before any shard, so it is looked for second: a run may be starting.
    names = parquet_names(folder) if os.path.lexists(folder) else []
    if (manifest := read_manifest(folder)) is None:
        if names:
            problem = f"{folder} holds {names[0]} but no {MANIFEST}"
            raise GoError(f"{problem}, so it is not a run's folder: name another")
        return {}
    if not all(type(manifest.get(name)) is int for name in ("seed", "shard_size")):
        path = os.path.join(folder, MANIFEST)
        raise GoError(f"{path} is damaged, or is not the manifest of a go9 run")
    return manifest


def seed(folder: str, given: int | None) -> int:
    """The seed that was given, or else the folder's, or else a fresh one."""
    return _checks.seed(read(folder).get("seed") if given is None else given)


def agree(folder: str, plan: Plan, draft: str) -> None:
    """Records the plan in a folder, or else makes sure that it is the recorded one."""
    text = json.dumps(_of(plan), indent=2)
    if not (there := read(folder)):
        with atomic.creating(os.path.join(folder, MANIFEST), draft) as file:
            file.write(f"{text}\n".encode())
    elif found := differences(_migrated(there, plan.setup.starts), json.loads(text)):
        error = GoError(f"{folder} holds a run with other settings: {found}")
        if not parquet_names(folder):
            error.add_note(f"it has no games yet: remove its {MANIFEST} to start anew")
        raise error


def _of(plan: Plan) -> Manifest:
    games = plan.setup.starts
    return {
        "format": _FORMAT,
        **plan.setup.origin(),
        "games": len(plan.numbers),
        "first": plan.numbers.start,
        "shard_size": plan.shard_size,
        "max_moves": plan.setup.max_moves,
        "rules": "each start's" if _have_own_rules(games) else vars(games[0].rules),
        "start": _digest(games),
    }


def _have_own_rules(games: list[Game]) -> bool:
    return len({start.rules for start in games}) > 1


def _digest(games: list[Game], to_row: Callable[[dict[str, Any]], object] = dict) -> str:
    shared = () if _have_own_rules(games) else FIELDS

    def row(game: Game) -> object:
        return to_row({name: x for name, x in starts.to_fields(game).items() if name not in shared})

    if (rows := list(map(row, games))) == [row(Game())]:
        return "the empty board"
    return hashlib.blake2b(json.dumps(rows, default=bytes.hex).encode(), digest_size=16).hexdigest()


def _migrated(there: Manifest, games: list[Game]) -> Manifest:
    """A missing option is its default. Format 1's digest left out comments and simple ko."""

    def first_row(fields: dict[str, Any]) -> list[object]:
        kept = [(name, x) for name, x in fields.items() if (name, x) != ("ko", "simple")]
        return [{name: x} if name == "ko" else x for name, x in kept if name != "comments"]

    if isinstance(there.get("rules"), dict):
        there = there | {"rules": vars(DEFAULT_RULES) | there["rules"]}
    if there.get("format") != 1:
        return there
    is_same = there.get("start") == _digest(games, first_row)
    return there | {"format": _FORMAT} | ({"start": _digest(games)} if is_same else {})


def differences(there: Manifest, here: Manifest) -> str:
    """What would make two manifests, or two origins, give other games."""
    return printable("; ".join(_differences(comparable(there, here), here, "")))


def _differences(there: Manifest, here: Manifest, prefix: str) -> Iterator[str]:
    for name in here | there:
        old, new = there.get(name), here.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _differences(old, new, f"{prefix}{name}.")
        elif old != new:
            old, new = (json.dumps(value, ensure_ascii=False) for value in (old, new))
            old, new = (text if len(text) <= 160 else f"{text[:157]}..." for text in (old, new))
            part = "random player" if name == "stream" else name
            cause = f", as this go9 has another {part}" if prefix + name in VERSIONS else ""
            yield f"{prefix}{name} is {old} there and {new} here{cause}"
