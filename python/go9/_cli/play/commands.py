"""What a typed line means."""

from collections.abc import Iterable

from go9._core import parse_move
from go9._errors import GoError, NotationError

COMMANDS = {
    "pass": "play no stone; two passes in a row end the game",
    "undo": "take back your last move, also after the game has ended",
    "resign": "give up the game",
    "hint": "show the best moves, what they are worth, and what may follow",
    "score": "estimate who leads, and who will own each point",
    "save": "write the game to a file: save, or save NAME.sgf",
    "rules": "how to play Go, with advice for a beginner",
    "help": "this list",
    "quit": "leave, and learn how to come back to this game",
}
# One letter never means these, as it is too easily a slip, nor does a beginning of one above.
RARE_COMMANDS = {
    "exit": "the same as quit",
    "redo": "play again what undo took back",
    "new": "start another game",
    "review": "go through the game, and see where it was won and lost",
    "continue": "decline a resignation, and play on",
    "dead": "after the count, mark a group: dead E5, or alive E5",
    "alive": "the opposite of dead",
}
# These come last, but first while an earlier move or a review is in view.
STUDY_COMMANDS = {
    "back": "show the move before; a number goes to that move",
    "next": "show the move after; a stone played there starts a variation",
    "worst": "go to the next of the worst mistakes",
    "retry": "find a better move there, against a strong opponent",
    "play": "play on from this position, in a new game",
    "done": "go back to the game as it was",
}


def parse(line: str, is_studying: bool = False) -> int | tuple[str, str]:
    """A point, or else a command's full name, or a number, with its argument. `line` has text."""
    word, *rest = line.split(maxsplit=1)
    argument = "".join(rest)
    if line.isdecimal():
        return line[:9], ""
    # "h 5" is a move, though "h" begins a command.
    if argument.isdigit() if len(word) == 1 else any(map(str.isdigit, word)):
        return parse_move(line)
    ranks = [COMMANDS, RARE_COMMANDS if len(word) > 1 else {}]
    ranks.insert(0 if is_studying else len(ranks), STUDY_COMMANDS)
    name = next(filter(None, (complete(word, rank) for rank in ranks)), None)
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
