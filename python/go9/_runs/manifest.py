"""The settings of a run, as its folder records them."""

import hashlib
import json
import os
from collections.abc import Iterator
from typing import Any

from go9 import _checks
from go9._data import starts
from go9._data.folders import MANIFEST, parquet_names
from go9._data.origin import VERSIONS, comparable
from go9._errors import GoError
from go9._game import Game
from go9._rules import DEFAULT_RULES, to_fields
from go9._runs.plan import Plan
from go9._system import atomic
from go9._system.text import printable

Manifest = dict[str, Any]
_USUAL_RULES = to_fields(DEFAULT_RULES)


def read(folder: str) -> Manifest:
    """The settings of the run in a folder, or none if a run may begin there."""
    # The manifest comes before any shard, so it is looked for second: a run may be starting.
    names = parquet_names(folder) if os.path.lexists(folder) else []
    if not os.path.exists(path := os.path.join(folder, MANIFEST)):
        if names:
            problem = f"{folder} holds {names[0]} but no {MANIFEST}"
            raise GoError(f"{problem}, so it is not a run's folder: name another")
        return {}
    with open(path, "rb") as file:
        manifest = starts.json_object(file.read()) or {}
    if not all(type(manifest.get(name)) is int for name in ("seed", "shard_size")):
        raise GoError(f"{path} is damaged, or is not the manifest of a go9 run")
    return _with_every_option(manifest)


def _with_every_option(manifest: Manifest) -> Manifest:
    if isinstance(manifest.get("rules"), dict):
        manifest["rules"] = vars(DEFAULT_RULES) | manifest["rules"]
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
    elif found := differences(there, _with_every_option(json.loads(text))):
        error = GoError(f"{folder} holds a run with other settings: {found}")
        if not parquet_names(folder):
            error.add_note(f"it has no games yet: remove its {MANIFEST} to start anew")
        raise error


def _of(plan: Plan) -> Manifest:
    games = plan.setup.starts
    are_mixed = len({start.rules for start in games}) > 1
    return {
        # The manifest's own. Each shard states the format of its games.
        "format": 1,
        **plan.setup.origin(),
        "games": len(plan.numbers),
        "first": plan.numbers.start,
        "shard_size": plan.shard_size,
        "max_moves": plan.setup.max_moves,
        "rules": "each start's" if are_mixed else to_fields(games[0].rules),
        "start": _digest(games, with_rules=are_mixed),
    }


def _digest(games: list[Game], with_rules: bool) -> str:
    def row(game: Game) -> list[object]:
        rules = to_fields(game.rules) if with_rules else {}
        # An option that can be left out is not known by its place.
        options = [x if name in _USUAL_RULES else {name: x} for name, x in rules.items()]
        return [*options, *starts.to_fields(game).values()]

    if (rows := list(map(row, games))) == [row(Game())]:
        return "the empty board"
    return hashlib.blake2b(json.dumps(rows, default=bytes.hex).encode(), digest_size=16).hexdigest()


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
            part = "random player" if name == "stream" else name
            cause = f", as this go9 has another {part}" if prefix + name in VERSIONS else ""
            yield f"{prefix}{name} is {old:.160} there and {new:.160} here{cause}"
