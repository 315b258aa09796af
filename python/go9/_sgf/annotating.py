"""Comments and variations, added to a file that keeps all else that it has."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from go9._color import Color
from go9._errors import SgfError
from go9._sgf import info, splitting
from go9._sgf.syntax import Node, grammar
from go9._sgf.writing import move_node


class Note(NamedTuple):
    comment: str
    # The turns of a variation in place of the move.
    line: Sequence[tuple[Color, int]]


def annotated(data: bytes, notes: Sequence[Note]) -> bytes:
    """A file with a note on each move of its first game, which turns into UTF-8."""
    before, text, after = splitting.around_first_game(data)
    try:
        nodes = list(_main_line(grammar.parse_sgf_game(text)))
    except ValueError as error:
        raise SgfError(f"a variation is damaged, and could not be kept: {error}") from None
    nodes[0][0]["CA"] = [b"UTF-8"]
    pieces, endings, unused = [b"("], [b")"], iter(notes)
    for index, (node, variations) in enumerate(nodes):
        for note in [next(unused) for name in ("B", "W") if name in node]:
            comments, comment = node.get("C", []), info.escape(note.comment)
            # A second review adds only what is new.
            if not any(comment in old for old in comments):
                node["C"] = [b"\n".join([*filter(None, comments), comment])]
                if note.line and index:
                    variations.append(b"(%b)" % b"".join(move_node(*turn) for turn in note.line))
        if variations:
            pieces.append(b"(")
            endings.append(b"\n".join([b")", *variations]))
        properties = (b"%b[%b]" % (name.encode(), b"][".join(node[name])) for name in node)
        pieces.append(b";%b\n" % b"".join(properties))
    return b"".join([before, *pieces, *reversed(endings), text[grammar.tokenise(text)[1] :], after])


def _main_line(tree: Any) -> Iterator[tuple[Node, list[bytes]]]:
    """Each node, with the variations in its place."""
    siblings = [tree]
    while siblings:
        first, *rest = siblings[0].sequence
        yield first, [grammar.serialise_game_tree(other, wrap=None) for other in siblings[1:]]
        yield from ((node, []) for node in rest)
        siblings = siblings[0].children
