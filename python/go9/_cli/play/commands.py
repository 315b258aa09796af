"""What a typed line means."""

from go9._core import parse_move
from go9._errors import GoError, NotationError

COMMANDS = {
    "pass": "play no stone; two passes in a row end the game",
    "undo": "take back your last move, also after the game has ended",
    "resign": "give up the game",
    "hint": "show where the computer would play in your place",
    "score": "estimate who leads, and who will own each point",
    "save": "write the game to a file: save, or save NAME.sgf",
    "rules": "how to play Go, with advice for a beginner",
    "help": "this list",
    "quit": "leave, and learn how to come back to an unfinished game",
}


def parse(line: str) -> int | tuple[str, str]:
    """A point, or the full name of a command and its argument. `line` is not blank."""
    word, *rest = line.split(maxsplit=1)
    word, argument = word.lower(), "".join(rest)
    names = [name for name in COMMANDS if name.startswith("help" if word == "?" else word)]
    # "h 5" is a move, though "h" begins a command.
    if argument.isdigit() if len(word) == 1 else any(map(str.isdigit, word)):
        return parse_move(line.encode(errors="replace").decode())
    if not names:
        raise NotationError(
            f"{line[:24]!r} is not a move or a command: type a point such as E5, or help"
        )
    if len(names) > 1:
        raise GoError(f"{word!r} could be {' or '.join(names)}: type more of it")
    if argument and names != ["save"]:
        raise GoError(f"{names[0]} takes nothing after it: type it alone")
    return names[0], argument
