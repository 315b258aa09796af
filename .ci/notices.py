"""Writes NOTICES.txt: the licences of the crates that a wheel of any platform has linked in."""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
PROCESSORS = ["x86_64", "aarch64"]
SYSTEMS = ["unknown-linux-gnu", "apple-darwin", "pc-windows-msvc"]
TARGETS = [f"{processor}-{system}" for processor in PROCESSORS for system in SYSTEMS]
# Where a crate offers the MIT licence, go9 takes it, and so needs no other that it offers.
NOTICE = re.compile(r"(licen[cs]e(-(?!apache)\w+)?|notice)(\.txt|\.md)?", re.IGNORECASE)
MIT = "Permission" + (ROOT / "LICENSE").read_text("utf-8").partition("Permission")[2]
MIT_IN_ANY_LAYOUT = re.compile(r"\s+".join(map(re.escape, MIT.split())))
HEAD = """\
go9's compiled module contains the Rust crates below, and parts of Rust's standard library, which is
copyright The Rust Project Contributors and under the MIT licence. [MIT] stands for these terms:
"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--quiet", "--locked", "--features=python"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def linked_crates() -> list[dict[str, Any]]:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    crates = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [one for one in crates if one["source"] and (one["name"], one["version"]) in linked]


def notices(crate: dict[str, Any]) -> list[str]:
    """Those in its folders too, where a C library keeps its own."""
    files = sorted(filter(Path.is_file, Path(crate["manifest_path"]).parent.rglob("*")))
    texts = [file.read_text("utf-8") for file in files if NOTICE.fullmatch(file.name)]
    if not texts:
        if "MIT" not in crate["license"]:
            raise SystemExit(f"{crate['name']} has no notice of its licence, {crate['license']}")
        return ["[MIT]"]
    return [MIT_IN_ANY_LAYOUT.sub("[MIT]", text).strip() for text in texts]


def document() -> str:
    users = defaultdict[str, set[str]](set)
    for crate in linked_crates():
        for text in notices(crate):
            users[text].add(crate["name"])
    parts = sorted(f"==== {', '.join(sorted(names))}\n\n{text}\n" for text, names in users.items())
    return "\n".join([HEAD, MIT, *parts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if it is out of date")
    path = ROOT / "NOTICES.txt"
    if not parser.parse_args().check:
        path.write_text(document(), "utf-8", newline="\n")
    elif path.read_text("utf-8") != document():
        raise SystemExit("NOTICES.txt is out of date: run python .ci/notices.py")


if __name__ == "__main__":
    main()
