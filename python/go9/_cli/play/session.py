"""A game at the keyboard, from the first prompt to the last word."""

import os
from collections.abc import Sequence
from contextlib import suppress

from go9._cli.play import amending, cautions, commands, texts
from go9._cli.play.computer import Computer
from go9._cli.play.console import YES_OR_NO, Console, is_no, is_yes
from go9._cli.play.lines import Lines
from go9._cli.play.saving import Saver
from go9._cli.play.screens import Screens
from go9._cli.play.seats import Seats
from go9._cli.progress import stopping_once
from go9._cli.wording import side
from go9._core import move_name
from go9._data.sgf_files import Loaded
from go9._errors import GoError, describe
from go9._game import Game
from go9._record import COUNTED
from go9._rules import PASS
from go9._study.review import MISTAKE, MoveReview, review, review_move, reviewer
from go9._system.text import counted


class Session:
    """Takes turns until the players leave."""

    def __init__(
        self, game: Game, seats: Seats, computer: Computer, console: Console, saver: Saver
    ) -> None:
        self._computer, self._console, self._saver = computer, console, saver
        self._sit_down(game, seats)

    def _sit_down(self, game: Game, seats: Seats) -> None:
        self._lines, self._seats = Lines(game), seats
        self._screens = Screens(self._console, self._lines, seats)
        self._computer.sit_down(seats.level)

    def run(
        self, found: Sequence[MoveReview] = (), unfinished: tuple[str, Loaded] | None = None
    ) -> int:
        """Returns the exit status. With what a review has `found`, it begins there. It offers to
        resume an `unfinished` game."""
        with stopping_once() as ignore_signals:
            try:
                with suppress(EOFError), self._console.opened():
                    if unfinished:
                        self._offer(*unfinished)
                    self._lines.set_review(found)
                    self._review() if found else self._greet()
                    while True:
                        self._take_turn()
            except KeyboardInterrupt:
                return 130
            finally:
                ignore_signals()
                self._saver.say_goodbye(self._lines.game)
        return 0

    def _offer(self, path: str, loaded: Loaded) -> None:
        seats = Seats.of(loaded.game)
        Screens(self._console, Lines(loaded.game), seats).game("Your last game is unfinished.")
        while not (is_yes(answer := self._console.read("Resume it? [Y/n] ", YES_OR_NO) or "y")):
            if is_no(answer):
                return
            if answer.lower() in ("q", "quit", "exit"):
                raise EOFError
        self._saver.loaded(path, loaded, loaded.game._sgf(), is_whole=True)
        self._sit_down(loaded.game, seats)

    def _greet(self) -> None:
        self._screens.game(*self._screens.seats.introduction())
        if not self._lines.game.is_over:
            self._console.say(texts.TO_POINT if self._console.is_window else texts.TO_TYPE)

    def _take_turn(self) -> None:
        game, is_looking = self._lines.line, self._lines.is_looking
        if not (is_looking or game.is_over) and game.to_play is self._screens.seats.computer:
            self._let_computer_move()
            return
        prompt = "Review" if is_looking else "Game over" if game.is_over else side(game.to_play)
        line = self._console.read(f"{prompt}> ")
        try:
            self._obey(line)
        except GoError as error:
            self._console.say(describe(error))

    def _let_computer_move(self) -> None:
        game, computer = self._lines.line, self._computer
        self._console.wait("The computer is thinking...")
        move = computer.advice(game).move if self._lines.puzzle else computer.move(game)
        if move is None:
            self._resign()
        elif game.is_legal(move):
            self._play(move)
        else:
            raise GoError(f"the player {self._seats.player} chose the illegal {move_name(move)}")

    def _obey(self, line: str) -> None:
        lines, screens = self._lines, self._screens
        match commands.parse(line, lines.is_looking) if line else None:
            case None:
                screens.game()
            case int(point):
                self._try(point)
            case ("pass", _):
                self._try(PASS)
            case ("undo", _):
                self._changed(lines.undo(screens.seats.computer))
            case ("redo", _):
                self._redo()
            case ("resign", _):
                self._resign()
            case ("hint", _):
                game = self._running(lines.shown)
                screens.hint(self._computer.advice(game), self._computer.without_a_move(game))
            case ("score", _) if lines.shown._outcome == COUNTED:
                screens.count()
            case ("score", _):
                screens.estimate(self._computer.advice(lines.shown))
            case ("save", path):
                self._save(path)
            case ("rules", _):
                self._console.page(texts.rules_page(lines.game))
            case ("help", _):
                self._console.page(texts.help_page(self._console.is_window))
            case ("dead" | "alive" as verdict, points):
                self._changed(amending.dispute(lines.line, verdict, points))
            case ("continue", _):
                self._continue()
            case ("new", _):
                self._start_anew()
            case ("quit" | "exit", _):
                raise EOFError
            case (str(name), _):
                self._study(name)

    def _study(self, name: str) -> None:
        """The commands that leave the game as it is."""
        lines = self._lines
        match name:
            case "back" | "next":
                self._go_to(lines.number + (1 if name == "next" else -1))
            case "review":
                self._review()
            case "worst":
                self._go_to(self._next_mistake())
            case "retry":
                self._retry()
            case "play":
                game = lines.shown.copy()
                self._switch_to(game, Seats.of(game)._replace(player=self._seats.player))
            case "done" if lines.is_variation:
                lines.leave_variation()
                self._screens.game()
            case "done":
                lines.play_on()
                self._greet()
            case number:
                self._go_to(int(number))

    def _go_to(self, number: int) -> None:
        self._lines.go_to(number)
        self._screens.game()

    @staticmethod
    def _running(game: Game) -> Game:
        if game.is_over:
            raise GoError(f"The game is over ({game.result}): undo to play on, or quit.")
        return game

    def _try(self, move: int) -> None:
        """A person's move. A script cannot know which questions will come, and is asked none."""
        lines, console = self._lines, self._console
        game = self._running(lines.shown)
        is_asked = console.interactive and not lines.is_looking and not lines.is_variation
        if is_asked and (caution := cautions.about(move, game, self._seats, self._computer)):
            self._screens.caution(caution)
            verb = "Pass" if move == PASS else f"Play {move_name(move)}"
            answer = console.read(f"{verb} anyway? [y/N, or a move] ", YES_OR_NO)
            if is_no(answer):
                return
            same = ("pass", "") if move == PASS else move
            if not is_yes(answer) and commands.parse(answer) != same:
                self._obey(answer)
                return
        if lines.puzzle and lines.number == lines.fork:
            game.copy().play(move)
            tried = review_move(reviewer(), (game, (game.to_play, move)))
            self._play(move, texts.try_verdict(tried, lines.puzzle))
        else:
            self._play(move)

    def _play(self, move: int, *more: str) -> None:
        """Plays for the side to move, whoever chose the move."""
        color, captured = self._lines.shown.to_play, self._lines.play(move)
        capture = f" and captured {counted(captured, 'stone')}" if captured else ""
        news = f"{self._screens.seats.subject(color)} played {move_name(move)}{capture}."
        self._changed(*[news] * (move != PASS), *more)

    def _redo(self) -> None:
        lines = self._lines
        if lines.is_looking:
            self._go_to(lines.number + 1)
        elif lines.undone:
            lines.redo()
            self._changed("What you took back is played again.")
        else:
            raise GoError("There is nothing to redo.")

    def _resign(self) -> None:
        self._running(self._lines.line).resign()
        self._lines.undone = []
        self._changed()

    def _changed(self, *news: str) -> None:
        lines = self._lines
        lines.play_on()
        if not lines.is_variation:
            lines.set_review([])
            self._seats.note_in(lines.game)
        # The files come first: whatever the screen has shown is already saved.
        failures = self._saver.update(lines.game)
        self._screens.game(*news, *failures)

    def _save(self, typed: str) -> None:
        # No shell has read this name, but people type it as they would for one.
        if len(typed) > 2 and typed[0] == typed[-1] and typed[0] in "'\"":
            typed = typed[1:-1]
        if "\0" in typed:
            raise GoError("a file's name cannot hold a null character")
        try:
            name = os.path.expanduser(typed) or None
            path = self._saver.save(self._lines.game, name, self._console)
        except OSError as error:
            self._console.say(f"Not saved: {describe(error)}.")
        else:
            self._console.say(f"Saved to {path}.")

    def _continue(self) -> None:
        if self._lines.line._outcome in (None, COUNTED):
            raise GoError("Nobody has resigned: there is nothing to decline.")
        self._lines.line.resume()
        self._computer.may_resign = False
        self._changed("The game goes on.")

    def _start_anew(self) -> None:
        last = self._lines.game
        game = Game(rules=last.rules, start=last.start)
        game.info.update({key: text for key, text in last.info.items() if key == "HA"})
        self._switch_to(game, self._seats)

    def _switch_to(self, game: Game, seats: Seats) -> None:
        """The last game is not lost by it."""
        last, saver, news = self._lines.game, self._saver, seats.introduction()
        if last.moves:
            failures = saver.update(last)
            if kept := saver.holder(last):
                news.append(f"The last game is in {kept}.")
            elif failures:
                raise GoError(f"{failures[0]} Save this game first.")
            saver.turn_over()
            if saver.following:
                news.append(f"This one is saved to {saver.following.path}.")
        self._sit_down(game, seats)
        self._changed(*news)

    def _mistakes(self) -> list[MoveReview]:
        """Returns to the game, and reviews it if that is still to do."""
        lines = self._lines
        if not lines.game.moves:
            raise GoError("There is no move to review.")
        if not lines.found:
            self._console.wait("Reviewing the game...")
            lines.set_review(review(lines.game))
        lines.leave_variation()
        return lines.mistakes

    def _review(self) -> None:
        lines, mistakes = self._lines, self._mistakes()
        if self._console.is_window:
            self._go_to(mistakes[0].number - 1 if mistakes else len(lines.found))
        else:
            self._console.page(texts.review_page(lines.game, lines.found, self._console.fancy))

    def _next_mistake(self) -> int:
        """The number of moves before it."""
        numbers = [one.number - 1 for one in self._mistakes()]
        if not numbers:
            raise GoError("The review found no clear mistake.")
        return self._screens.mistake_beside(1) if self._lines.is_looking else numbers[0]

    def _retry(self) -> None:
        """The coming move if it is a mistake, or else the last. Outside a review, the worst."""
        lines = self._lines
        self._mistakes()
        at = lines.number if lines.is_looking else self._next_mistake()
        if at == len(lines.found) or (at and lines.found[at].loss < MISTAKE):
            at -= 1
        lines.go_to(at)
        lines.branch(puzzle := lines.found[at])
        lines.line = lines.line._on_turn(puzzle.color)
        lines.fork = lines.number
        self._screens.game()
