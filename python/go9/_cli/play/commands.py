"""What a typed line means."""

from collections.abc import Iterable

from go9._core import parse_move
from go9._errors import GoError, NotationError

COMMANDS = {
    "pass": "play no stone; two passes in a row end the game",
    "undo": "take back your last move, also after the game has ended",
    "resign": "give up the game",
    "hint": "show a good move, what it gains, and what may follow",
    "score": "estimate who leads, and who will own each point",
    "save": "write the game to a file: save, or save NAME.sgf",
    "rules": "how to play Go, with advice for a beginner",
    "help": "this list",
    "quit": "leave, and learn how to come back to an unfinished game",
}
# One letter never means these, as it is too easily a slip, nor does a beginning of one above.
RARE_COMMANDS = {
    "exit": "the same as quit",
    "new": "start another game",
    "review": "go through the game, and see where it was won and lost",
    "continue": "decline a resignation, and play on",
    "dead": "after the count, mark a group as dead: dead E5",
    "alive": "or as alive: alive E5",
}


def parse(line: str) -> int | tuple[str, str]:
    """A point, or the full name of a command and its argument. `line` is not blank."""
    word, *rest = line.split(maxsplit=1)
    argument = "".join(rest)
    # "h 5" is a move, though "h" begins a command.
    if argument.isdigit() if len(word) == 1 else any(map(str.isdigit, word)):
        return parse_move(line)
    name = complete(word, COMMANDS) or (len(word) > 1 and complete(word, RARE_COMMANDS))
    if not name:
        raise NotationError(
            f"{line[:24]!r} is not a move or a command: type a point such as E5, or help"
        )
    if argument and name not in ("save", "dead", "alive"):
        raise GoError(f"{name} takes nothing after it: type it alone")
    return name, argument


def complete(word: str, commands: Iterable[str]) -> str | None:
    """The command that begins with `word`, if any does."""
    word = "help" if word == "?" else word.lower()
    names = [name for name in commands if name.startswith(word)]
    if len(names) > 1:
        raise GoError(f"{word!r} could be {' or '.join(names)}: type more of it")
    return names[0] if names else None
