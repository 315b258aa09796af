"""What the terminal shows of a game."""

from functools import partial
from typing import Any

from go9._cli.play.console import Console, View
from go9._cli.play.seats import Seats
from go9._cli.wording import GAP, moves_text, open_borders, places, side, title
from go9._color import Color
from go9._core import move_name
from go9._draw.terminal import draw_board, draw_sum
from go9._game import Game
from go9._players.analysis import Analysis
from go9._record import COUNTED
from go9._rules import PASS, POINTS
from go9._system.text import counted, printable

_LOSSES = {"resignation": "resigned", "forfeit": "forfeited the game", "time": "ran out of time"}
_PASSES = {"You": "you pass", "The computer": "the computer passes"}
# The expected ownership of a point that goes to one side three times in four.
_LIKELY = 0.5
# Further on, a line is hardly more than a guess.
LINE_MOVES = 5
_LAST_LEVEL_WITH_WARNINGS = 2


class Screens:
    """Each call shows the game as it is then."""

    def __init__(self, console: Console, game: Game, seats: Seats) -> None:
        self._console, self._game, self._seats = console, game, seats

    def game(self, *news: str) -> None:
        """The board, the `news`, and what the players must know to go on."""
        if self._game._outcome == COUNTED:
            self._console.show(self._count(), *news)
        else:
            notes = self._ending() if self._game.is_over else self._pending_pass() + self._ataris()
            self._console.show(self._view(notes), *news)

    def hint(self, advice: Analysis) -> None:
        move, line = move_name(advice.move), advice.line[:LINE_MOVES]
        if advice.move == PASS:
            self._console.show(self._view(["Hint: pass. No move gains anything."]))
            return
        margins = {one.move: one.margin * self._game.to_play for one in advice.candidates}
        points = round(margins[advice.move] - margins[PASS])
        gain = f"about {counted(points, 'point')}" if points > 0 else "little"
        notes = [
            f"Hint: the computer would play {move}. That gains {gain} over a pass.",
            f"It expects {moves_text(line)}.",
        ]
        self._console.show(self._view(notes, marks={f"hint: {move}": [advice.move]}, line=line))

    def estimate(self, advice: Analysis) -> None:
        """How the game is expected to end, and the count with the stones that this draws dead."""
        game, board, shares = self._game, self._game.board, advice.ownership.ravel().tolist()
        owners = {}
        for point in range(POINTS):
            # A group lives or dies as a whole.
            group = [point] if (stone := board[point]) is None else board.group(point)
            share = sum(shares[member] for member in group) / len(group)
            if abs(share) >= _LIKELY and (stone is None or game.rules.remove_dead):
                owners[point] = Color.BLACK if share > 0 else Color.WHITE
        dead = [point for point, owner in owners.items() if board[point] is owner.opponent]
        leader = side(Color.BLACK if advice.margin > 0 else Color.WHITE)
        points = round(abs(advice.margin))
        lead = f"{leader} leads by about {points} points" if points > 1 else "the game is close"
        count = f"{game.score(dead=dead)}{' with the marked stones dead' * bool(dead)}"
        notes = [
            f"Estimate, with komi: {lead}.",
            f"If play stopped here: {count}, as only closed borders make territory.",
        ]
        self._console.show(self._view(notes, owners=owners))

    def gap(self, gap: frozenset[int]) -> None:
        """Warns the player to move, whose pass could end the game."""
        whose = f"{side(self._game.to_play)}'s" if self._seats.computer is None else "Your"
        ends_game = self._game._follows_a_pass
        end = "A pass ends the game" if ends_game else "If the computer passes too, the game ends"
        self._console.show(
            self._view([], marks={"gap in the border": gap}),
            f"{whose} border is still open at {places(gap)}.",
            f"{end}, and the points behind the gap then count for nobody.",
        )

    def _view(self, notes: list[str], **shown: Any) -> View:
        game, buttons = self._game, ["pass", "undo", "hint", "score", "resign"]
        if game.is_over:
            buttons = ["review", "new", "undo", "save" if game._outcome == COUNTED else "continue"]
        board = partial(draw_board, game.board, last=game._last_move, **shown)
        return View(title(game), board, notes=notes, buttons=[*buttons, "help", "quit"])

    def _count(self) -> View:
        board, score, rules = self._game.board, self._game.score(), self._game.rules
        gaps, where = open_borders(board, score)
        notes = [f"An open border makes no territory: {where}."] if gaps else []
        view = self._view(notes + self._ending(), score=score, marks={GAP: gaps})
        view.figure = lambda width: draw_sum(board, score, rules, width=width)
        view.click = lambda point: ("alive " if point in score.dead else "dead ") + move_name(point)
        return view

    def _pending_pass(self) -> list[str]:
        game, subject = self._game, self._seats.subject
        if not game._follows_a_pass:
            return []
        mover, passer = subject(game.to_play), subject(game.to_play.opponent)
        passes = _PASSES.get(mover, f"{mover} passes")
        return [f"{passer} passed. If {passes} too, the game ends and is counted."]

    def _ataris(self) -> list[str]:
        """For a beginner, the mover's groups with one liberty. A window keeps no earlier warning
        in view, so it names the other side's too."""
        board, (computer, level, player) = self._game.board, self._seats
        if computer is None or player or level > _LAST_LEVEL_WITH_WARNINGS:
            return []
        notes = []
        for color in [board.to_play, board.to_play.opponent][: 1 + self._console.is_window]:
            whose = "the computer's" if color is computer else "your"
            stones = [point for point in range(POINTS) if board[point] is color]
            if groups := {min(board.group(p)) for p in stones if len(board.liberties(p)) == 1}:
                noun, verb = ("group", "has") if len(groups) == 1 else ("groups", "have")
                notes.append(f"Atari: {whose} {noun} at {places(groups)} {verb} one liberty left.")
        return notes

    def _ending(self) -> list[str]:
        game, computer = self._game, self._seats.computer
        result, winner = game.result or "", game.winner
        outcome = "you lose" if winner is computer else "you win"
        if game._outcome and game._outcome.winner and winner:
            if computer is None:
                outcome = f"{side(winner)} wins"
            loser, how = self._seats.subject(winner.opponent), _LOSSES.get(game._outcome.reason)
            ending = f"{loser} {how or 'lost'}: {outcome} ({result})."
            return [ending, "You can continue, undo, see the score, review, save or quit."]
        if game.info.get("RE", result) != result or result != str(game.score()):
            how = f"The record itself says {printable(game.info['RE'][:24])}"
        else:
            how = "Both players passed" if game.moves[-2:] == (PASS, PASS) else "The game is over"
            how += f": {outcome}" if computer and winner else ""
        if self._console.is_window:
            return [f"{how}. Click a group if you dispute its life or death."]
        return [f"{how}. You can review, undo, save, quit, or mark groups dead or alive."]
