"""What the terminal shows of a game."""

from functools import partial
from typing import Any

from go9._cli.play import texts
from go9._cli.play.cautions import Caution
from go9._cli.play.console import Console, View
from go9._cli.play.lines import Lines
from go9._cli.play.seats import Seats
from go9._cli.wording import GAP, moves_text, open_borders, places, side, title
from go9._color import Color
from go9._core import move_name, seki_stones
from go9._draw.graph import draw_lead
from go9._draw.terminal import WIDE, draw_board, draw_sum
from go9._players.analysis import Analysis
from go9._record import COUNTED
from go9._rules import PASS, POINTS
from go9._score import result_text
from go9._study.review import MISTAKE, blame, lead_text
from go9._study.shapes import in_atari
from go9._system.text import counted, printable

_LOSSES = {"resignation": "resigned", "forfeit": "forfeited the game", "time": "ran out of time"}
_PASSES = {"You": "you pass", "The computer": "the computer passes"}
# The expected ownership of a point that goes to one side three times in four.
_LIKELY = 0.5
# Further on, a line is hardly more than a guess, and so are the figures after fewer visits.
_LINE_MOVES, _MIN_VISITS = 5, 8
_HINTS = 3
_MAX_COMMENT, _MIN_GRAPH = 2000, 20


class Screens:
    """Each call shows the move that is in view then."""

    def __init__(self, console: Console, lines: Lines, seats: Seats) -> None:
        self._console, self._lines, self._seats = console, lines, seats

    @property
    def seats(self) -> Seats:
        """Those of the line in view. Nobody answers in a variation, unless it is a puzzle."""
        lines = self._lines
        if lines.is_variation:
            answers = lines.puzzle.color.opponent if lines.puzzle else None
            return Seats(answers, self._seats.level, "a strong opponent")
        is_anothers = lines.game.is_over and not Seats.played(lines.game)
        return self._seats._replace(computer=None) if is_anothers else self._seats

    def mistake_beside(self, direction: int) -> int:
        """The moves before the nearest mistake in that direction, going round at the ends."""
        at, moves = self._lines.number, len(self._lines.found) + 1
        numbers = [one.number - 1 for one in self._lines.mistakes]
        return min(numbers, key=lambda n: (direction * (n - at) - 1) % moves, default=at)

    def game(self, *news: str) -> None:
        """The board, the `news`, and what the players must know to go on."""
        lines, game = self._lines, self._lines.shown
        if lines.is_looking:
            view = self._study()
            # The first note stays above the graph of a narrow window.
            self._console.show(view, *news, view.notes.pop(0))
        elif game._outcome == COUNTED:
            self.count(*news)
        elif game.is_over:
            self._console.show(self._view(self._ending()), *news)
        else:
            notes, atari = self._ataris()
            notes = self._variation() + self._pending_pass() + notes
            self._console.show(self._view(notes, atari=atari), *news)

    def _variation(self) -> list[str]:
        lines, puzzle = self._lines, self._lines.puzzle
        if puzzle and lines.number == lines.fork:
            played = f"{side(puzzle.color)} played {move_name(puzzle.move)} here"
            if puzzle.loss < MISTAKE:
                return [f"{played}, which was no mistake. Try another move."]
            return [f"{played}, and lost {puzzle.loss:.1f} points. Find a better move."]
        return ["This is a variation: done goes back to the game."] * lines.is_variation

    def _study(self) -> View:
        """An earlier move. In a review, a mistake is shown on the position before it."""
        lines, at = self._lines, self._lines.number
        comment = " ".join(lines.shown.comments.get(at, "")[:_MAX_COMMENT].split())
        notes = [comment and f"Comment: {printable(comment)}"]
        if not lines.is_review:
            return self._view(["A stone here starts a variation: done goes back.", *notes])
        coming = lines.found[at] if at < len(lines.found) else None
        if coming and coming.loss >= MISTAKE:
            line = coming.line[:_LINE_MOVES]
            notes = [f"Next, {blame(coming)}", f"The better line is {moves_text(line)}.", *notes]
            view = self._view(notes, line=line, marks={"played next": {coming.move} - {PASS}})
        else:
            lead = lead_text(lines.found[at - 1].margin) if at else "The start of the game."
            view = self._view([lead, *notes])
        view.notes += [
            f"{'>' if one is coming else '-'} Move {one.number}, {side(one.color)}'s "
            f"{move_name(one.move)}, loses {one.loss:.1f}."
            for one in self._lines.mistakes
        ]
        margins = [one.margin for one in lines.found]
        graph = partial(draw_lead, margins, fancy=self._console.fancy, cursor=at - 1)
        view.beside = lambda width, rows: graph(width=width, rows=rows)
        view.figure = lambda width: graph(width=width, rows=1) if _MIN_GRAPH <= width < WIDE else ""
        return view

    def hint(self, advice: Analysis, without_a_move: float) -> None:
        move, line = move_name(advice.move), advice.line[:_LINE_MOVES]
        if advice.move == PASS:
            self._console.show(self._view(["Hint: pass. No move gains anything."]))
            return
        points = round((advice.margin - without_a_move) * self._lines.shown.to_play)
        worth = f"about {counted(points, 'point')}" if points > 0 else "little"
        tried = [one for one in advice.candidates if one.visits >= _MIN_VISITS]
        best = sorted(tried, key=lambda one: one.move != advice.move)[:_HINTS]
        notes = [f"Hint: the computer would play {move}. A move here is worth {worth}."] + [
            f"  {move_name(one.move):<4} wins {one.win_rate:4.0%}  "
            f"{result_text(round(one.margin, 1)):<7} {moves_text(one.line[:_LINE_MOVES])}"
            for one in best
        ]
        good = {one.move for one in best} - {*line, PASS}
        marks = {"other good moves": good} if self._console.is_window else {"hint": [advice.move]}
        self._console.show(self._view(notes, marks=marks, line=line))

    def estimate(self, advice: Analysis) -> None:
        """How the game is expected to end, and the count with the stones that this draws dead."""
        game, shares = self._lines.shown, advice.ownership.ravel().tolist()
        board = game.board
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

    def caution(self, caution: Caution) -> None:
        self._console.show(self._view([], marks=caution.marks), caution.text)

    def _view(self, notes: list[str], **shown: Any) -> View:
        lines, game = self._lines, self._lines.shown
        board = partial(draw_board, game.board, last=game._last_move, **shown)
        view = View("Variation  " * lines.is_variation + title(game), board, notes=notes)
        view.buttons, view.steps = self._buttons().split(), lines.is_looking
        view.arrows = {"left": "back", "right": "next"}
        if lines.is_review:
            view.arrows |= {"up": str(self.mistake_beside(-1)), "down": "worst"}
        if view.steps:
            numbers = {
                p: str(n) for n, p in enumerate(game.moves, 1) if p != PASS and game.board[p]
            }
            view.click = lambda point: numbers.get(point, move_name(point))
        return view

    def _buttons(self) -> str:
        lines, game = self._lines, self._lines.line
        redo = "redo" if lines.undone else "back"
        if lines.is_looking:
            reviewing = "worst retry" if lines.is_review else "review"
            return f"back next {reviewing} hint score done play help quit"
        if lines.is_variation:
            return f"{'retry' if lines.puzzle else 'pass'} undo hint score done {redo} help quit"
        if game.is_over:
            more = "save" if game._outcome == COUNTED else "continue"
            return f"review new undo {more} help quit {redo}"
        return f"pass undo hint score resign help quit {redo}"

    def count(self, *news: str) -> None:
        game = self._lines.shown
        board, score = game.board, game.score()
        gaps, where = open_borders(board, score)
        notes = [f"An open border makes no territory: {where}."] if gaps else []
        if seki := seki_stones(board, score.dead):
            groups = places({min(board.group(point)) for point in seki})
            why = "whoever fills a shared liberty is captured, so those are nobody's"
            notes.append(f"Seki at {groups}: {why}.")
        view = self._view(notes + self._ending(), score=score, marks={GAP: gaps})
        view.figure = lambda width: draw_sum(board, score, game.rules, width=width)
        view.click = lambda point: ("alive " if point in score.dead else "dead ") + move_name(point)
        self._console.show(view, *news)

    def _pending_pass(self) -> list[str]:
        game, subject = self._lines.shown, self.seats.subject
        if not game._follows_a_pass:
            return []
        mover, passer = subject(game.to_play), subject(game.to_play.opponent)
        passes = _PASSES.get(mover, f"{mover} passes")
        return [f"{passer} passed. If {passes} too, the game ends and is counted."]

    def _ataris(self) -> tuple[list[str], set[int]]:
        """For a beginner, the mover's groups with one liberty, and the stones to flag. A window
        keeps no earlier warning in view, so it names the other side's too."""
        board, console, notes = self._lines.shown.board, self._console, []
        if not self.seats.is_for_a_beginner:
            return [], set()
        for color in [board.to_play, board.to_play.opponent][: 1 + console.is_window]:
            whose = "the computer's" if color is self.seats.computer else "your"
            if groups := {min(board.group(point)) for point in in_atari(board, color)}:
                noun, verb = ("group", "has") if len(groups) == 1 else ("groups", "have")
                notes.append(f"Atari: {whose} {noun} at {places(groups)} {verb} one liberty left.")
        # A board in plain lines stays a diagram that `go9 score` reads.
        flagged = Color if console.is_window or console.fancy else ()
        return notes, {point for color in flagged for point in in_atari(board, color)}

    def _ending(self) -> list[str]:
        game, seats = self._lines.shown, self.seats
        return [*self._result(), *texts.next_challenge(game, seats)]

    def _result(self) -> list[str]:
        game, computer = self._lines.shown, self.seats.computer
        result, winner = game.result or "", game.winner
        outcome = "you lose" if winner is computer else "you win"
        if game._outcome and game._outcome.winner and winner:
            if computer is None:
                outcome = f"{side(winner)} wins"
            loser, how = self.seats.subject(winner.opponent), _LOSSES.get(game._outcome.reason)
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
