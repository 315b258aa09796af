"""What the terminal shows of a game."""

from collections.abc import Iterable, Mapping

from go9 import _render
from go9._cli.play.console import Console
from go9._cli.play.gaps import find_gap
from go9._color import Color
from go9._core import move_name
from go9._game import Game
from go9._record import COUNTED
from go9._rules import PASS
from go9._scoring import Score

_LOSSES = {"R": "resigned", "F": "forfeited the game", "T": "ran out of time"}


def show_game(console: Console, game: Game, *news: str) -> None:
    """The board, then the `news`, then what the players must know to go on."""
    if game._ending == COUNTED:
        _show_count(console, game, final=True)
    else:
        _show_board(console, game)
    for sentences in filter(None, [news, _state(game)]):
        console.say(*sentences)


def show_score(console: Console, game: Game) -> None:
    """The count if play stopped here."""
    if game._ending == COUNTED:
        show_game(console, game)
    else:
        _show_count(console, game, final=False)
        console.say("This is the count if play stopped here: only closed borders make territory.")


def show_gap(console: Console, game: Game, gap: tuple[int, ...]) -> None:
    """Warns the player to move, whose pass would end the game."""
    _show_board(console, game, marks={"gap in the border": gap})
    console.say(
        f"{name(game.to_play)}'s border is still open at {_points(gap)}.",
        "A pass ends the game, and the points behind the gap then count for nobody.",
    )


def name(color: Color) -> str:
    return color.name.title()


def _points(points: Iterable[int]) -> str:
    return " and ".join(map(move_name, points))


def _show_board(
    console: Console,
    game: Game,
    *,
    score: Score | None = None,
    marks: Mapping[str, Iterable[int]] | None = None,
) -> None:
    last = game.moves[-1] if game.moves else None
    print()
    print(_render.draw_board(game.board, fancy=console.fancy, last=last, score=score, marks=marks))
    print()


def _show_count(console: Console, game: Game, *, final: bool) -> None:
    board, score = game.board, game.score()
    gaps = {c: gap for c in Color if final and (gap := find_gap(board, c, score.dead))}
    marks = {"gap in a border": [point for gap in gaps.values() for point in gap]}
    _show_board(console, game, score=score, marks=marks)
    print(_render.draw_sum(board, score, game.rules, final=final))
    if gaps:
        borders = "; ".join(f"{name(color)}'s at {_points(gap)}" for color, gap in gaps.items())
        console.say(f"An open border makes no territory: {borders}.")


def _state(game: Game) -> list[str]:
    result, winner = game.result or "", game.winner
    if not game.is_over:
        _, pass_ends_it = game._position
        if not pass_ends_it:
            return []
        return [
            f"{name(game.turns[-1][0])} passed.",
            f"If {name(game.to_play)} passes too, the game ends and is counted.",
        ]
    if game._ending != COUNTED and winner is not None:
        how = f"{name(winner.opponent)} {_LOSSES[result[-1]]}: {name(winner)} wins ({result})."
    elif game.info.get("RE", result) != result:
        how = f"The record itself says {game.info['RE'][:24]}."
    else:
        how = "Both players passed." if game.moves[-2:] == (PASS, PASS) else "The game is over."
    return [how, "You can undo, save or quit."]
