"""The settings of a run, as its folder records them."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from go9._data.origin import is_plain
from go9._data.parquet import FORMAT
from go9._data.starts import StartRow
from go9._errors import GoError
from go9._game import Game
from go9._runs.plan import MAX_GAMES_PER_SHARD, Plan

Manifest = dict[str, Any]
_MAX_BYTES = 2**20


def of(plan: Plan) -> Manifest:
    rules = {start.rules for start in plan.starts}
    manifest = {
        "format": FORMAT,
        **plan.origin,
        "games": len(plan.numbers),
        "first": plan.numbers.start,
        "shard_size": plan.shard_size,
        "max_moves": plan.max_moves,
        "rules": asdict(plan.starts[0].rules) if len(rules) == 1 else "each start's",
        "start": _digest(plan.starts, with_rules=len(rules) > 1),
    }
    # As it will be read back, with lists for tuples.
    return dict(json.loads(json.dumps(manifest)))


def _digest(starts: list[Game], with_rules: bool) -> str:
    skip = 0 if with_rules else StartRow._fields.index("start_stones")
    rows = [StartRow.of(start)[skip:] for start in starts]
    if rows == [StartRow.of(Game())[skip:]]:
        return "the empty board"
    return hashlib.blake2b(json.dumps(rows, default=bytes.hex).encode(), digest_size=16).hexdigest()


def encode(manifest: Manifest) -> bytes:
    return json.dumps(manifest, indent=2).encode() + b"\n"


def read(path: str) -> Manifest | None:
    try:
        with open(path, "rb") as file:
            manifest = json.loads(file.read(_MAX_BYTES))
    except FileNotFoundError:
        return None
    except (ValueError, RecursionError):
        manifest = None
    limits = {"seed": range(2**64), "shard_size": range(1, MAX_GAMES_PER_SHARD + 1)}
    if not (
        isinstance(manifest, dict)
        and is_plain(manifest)
        and all(type(manifest.get(n)) is int and manifest[n] in limits[n] for n in limits)
    ):
        raise GoError(f"{path} is damaged, or is not the manifest of a go9 run")
    return manifest


def differences(there: Manifest, here: Manifest, prefix: str = "") -> list[str]:
    found = []
    for name in {**here, **there}:
        old, new = there.get(name), here.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            found += differences(old, new, f"{prefix}{name}.")
        elif old != new:
            found.append(
                f"{prefix}{_shown(name)[1:-1]} is {_shown(old)} there and {_shown(new)} here"
            )
    return found


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return (text if text.isprintable() else json.dumps(value))[:160]
