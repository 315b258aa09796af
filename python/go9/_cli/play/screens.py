"""What the terminal shows of a game."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from go9._cli.play.console import Console
from go9._cli.play.seats import Seats
from go9._color import Color
from go9._core import find_gap, move_name
from go9._draw.terminal import draw_board, draw_sum
from go9._game import Game
from go9._record import COUNTED
from go9._rules import PASS
from go9._score import Score

if TYPE_CHECKING:
    from go9._players.analysis import Analysis

_LOSSES = {"resignation": "resigned", "forfeit": "forfeited the game", "time": "ran out of time"}
# The expected ownership of a point that goes to one side three times in four.
_LIKELY = 0.5


class Screens:
    """Each call shows the game as it is then."""

    def __init__(self, console: Console, game: Game, seats: Seats) -> None:
        self._console, self._game, self._seats = console, game, seats

    def game(self, *news: str) -> None:
        """The board, then the `news`, then what the players must know to go on."""
        if self._game._outcome == COUNTED:
            self._count()
            self._console.say(*news, *self._ending())
            return
        self._board()
        state = self._ending() if self._game.is_over else self._pending_pass()
        for sentences in filter(None, [news, state]):
            self._console.say(*sentences)

    def hint(self, advice: "Analysis") -> None:
        if advice.move == PASS:
            self._board()
            self._console.say("Hint: pass. The computer finds no move that gains anything.")
        else:
            self._board(marks={f"hint: {move_name(advice.move)}": [advice.move]})
            self._console.say(f"Hint: the computer would play {move_name(advice.move)}.")

    def estimate(self, advice: "Analysis") -> None:
        """How the game is expected to end, beside the count if it ended now."""
        owners = {
            point: Color.BLACK if share > 0 else Color.WHITE
            for point, share in enumerate(advice.ownership.flat)
            if abs(share) >= _LIKELY
        }
        self._board(owners=owners)
        leader = name(Color.BLACK if advice.margin > 0 else Color.WHITE)
        points = round(abs(advice.margin))
        lead = f"{leader} leads by about {points} points" if points > 1 else "the game is close"
        self._console.say(f"Estimate, with komi: {lead}.")
        self._console.say(
            f"If play stopped here: {self._game.score()}, as only closed borders make territory."
        )

    def gap(self, gap: frozenset[int]) -> None:
        """Warns the player to move, whose pass could end the game."""
        self._board(marks={"gap in the border": gap})
        whose = f"{name(self._game.to_play)}'s" if self._seats.computer is None else "Your"
        ends_game = self._game._follows_a_pass
        end = "A pass ends the game" if ends_game else "If the computer passes too, the game ends"
        self._console.say(
            f"{whose} border is still open at {_points(gap)}.",
            f"{end}, and the points behind the gap then count for nobody.",
        )

    def _board(
        self,
        *,
        score: Score | None = None,
        owners: Mapping[int, Color] | None = None,
        marks: Mapping[str, Iterable[int]] | None = None,
    ) -> None:
        board, last, fancy = self._game.board, self._game._last_move, self._console.fancy
        drawn = draw_board(board, fancy=fancy, last=last, score=score, owners=owners, marks=marks)
        print(f"\n{drawn}\n")

    def _count(self) -> None:
        board, score = self._game.board, self._game.score()
        gaps = {color: gap for color in Color if (gap := find_gap(board, color, score.dead))}
        marks = {"gap in a border": [point for gap in gaps.values() for point in gap]}
        self._board(score=score, marks=marks)
        print(draw_sum(board, score, self._game.rules))
        if gaps:
            borders = "; ".join(f"{name(color)}'s at {_points(gap)}" for color, gap in gaps.items())
            self._console.say(f"An open border makes no territory: {borders}.")

    def _pending_pass(self) -> list[str]:
        game, subject = self._game, self._seats.subject
        pass_ends_it = game._follows_a_pass
        if not pass_ends_it:
            return []
        passes = {"You": "you pass", "The computer": "the computer passes"}.get(
            subject(game.to_play), f"{name(game.to_play)} passes"
        )
        passer = subject(game.to_play.opponent)
        return [f"{passer} passed. If {passes} too, the game ends and is counted."]

    def _ending(self) -> list[str]:
        game, computer = self._game, self._seats.computer
        result, winner = game.result or "", game.winner
        outcome = "you lose" if winner is computer else "you win"
        if game._outcome and game._outcome.winner and winner:
            if computer is None:
                outcome = f"{name(winner)} wins"
            loser = self._seats.subject(winner.opponent)
            how = f"{loser} {_LOSSES[game._outcome.reason]}: {outcome} ({result})."
            return [how, "You can undo, see the score, save or quit."]
        if game.info.get("RE", result) != result:
            how = f"The record itself says {game.info['RE'][:24]}"
        else:
            how = "Both players passed" if game.moves[-2:] == (PASS, PASS) else "The game is over"
            how += f": {outcome}" if computer and winner else ""
        return [f"{how}.", "You can undo, save or quit."]


def name(color: Color) -> str:
    return color.name.title()


def _points(points: Iterable[int]) -> str:
    return " and ".join(map(move_name, sorted(points)))
