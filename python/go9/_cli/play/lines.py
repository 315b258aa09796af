"""A game, a variation of it, and the move of either that is in view."""

from collections.abc import Sequence

from go9._cli.play import amending, texts
from go9._color import Color
from go9._core import sgf_write
from go9._errors import GoError
from go9._game import Game
from go9._record import Original
from go9._study.review import MoveReview


class Lines:
    def __init__(self, game: Game) -> None:
        # `line` is the game itself, or a variation that leaves it after `fork` moves.
        self.game = self.line = game
        self.fork = 0
        # The line up to the move that is looked at. It is `None` where the line is played on.
        self._looked_at: Game | None = None
        # The mistake that a variation tries to improve on.
        self.puzzle: MoveReview | None = None
        # The game's review, if it has one, and the worst of the people's moves in it.
        self.found: list[MoveReview] = []
        self.mistakes: list[MoveReview] = []
        self.undone: list[Game] = []

    @property
    def shown(self) -> Game:
        return self._looked_at or self.line

    @property
    def is_looking(self) -> bool:
        return self._looked_at is not None

    @property
    def is_variation(self) -> bool:
        return self.line is not self.game

    @property
    def is_review(self) -> bool:
        return bool(self.found) and self.is_looking and not self.is_variation

    @property
    def number(self) -> int:
        """How many moves are in view."""
        return len(self.shown._history)

    def set_review(self, found: Sequence[MoveReview]) -> None:
        self.found, self.mistakes = [*found], texts.mistakes(self.game, found)

    def play_on(self) -> None:
        """Returns to the end of the line."""
        self._looked_at = None

    def go_to(self, number: int) -> None:
        """A step back past a variation's fork returns to the game."""
        if self.is_variation and number < self.fork:
            self.leave_variation()
        is_reviewed = self.found and not self.is_variation
        is_looking = is_reviewed or number < len(self.line.moves)
        self._looked_at = self.line._after(max(number, 0)) if is_looking else None

    def branch(self, puzzle: MoveReview | None = None) -> None:
        """Starts a variation at the move in view."""
        self.fork = min(self.fork, self.number) if self.is_variation else self.number
        self.line, self.puzzle, self.undone = self.shown.copy(), puzzle, []
        self.play_on()

    def leave_variation(self) -> None:
        if self.is_variation:
            self.line, self.puzzle, self.undone = self.game, None, []
            self.go_to(self.fork)

    def play(self, move: int) -> int:
        """Plays at the move in view, and returns the number of captured stones."""
        if self.is_looking:
            self.shown.copy().play(move)
            self.branch(self.puzzle)
        captured, self.undone = self.line.play(move), []
        if self.is_variation:
            self._record(self.line, self.game)
        return len(captured)

    def undo(self, computer: Color | None) -> str:
        if self.is_variation and len(self.line.moves) <= self.fork and not self.line.is_over:
            raise GoError("The variation has no move to undo: done goes back to the game.")
        before = self.line.copy()
        self._record()
        news = amending.undo(self.line, computer)
        self.undone.append(before)
        return news

    def redo(self) -> None:
        self.line, is_variation = self.undone.pop(), self.is_variation
        self.game = self.game if is_variation else self.line

    def _record(self, *lines: Game) -> None:
        """Makes the game's record its original, which loses no move, after each of the `lines` has
        been its main line."""
        game, text = self.game, self.game._sgf()
        for line in lines:
            text = sgf_write(text, (game.start, line._history.packed()), b"", (), {}, None, None)
        game._original = Original(text, len(game.moves))
