"""A game at the keyboard, from the first prompt to the last word."""

import os
from collections.abc import Sequence
from contextlib import suppress

from go9._cli.play import amending, commands, texts
from go9._cli.play.computer import Computer
from go9._cli.play.console import YES_OR_NO, Console, is_no, is_yes
from go9._cli.play.saving import Saver
from go9._cli.play.screens import Screens
from go9._cli.play.seats import Seats
from go9._cli.play.stepping import Stepper
from go9._cli.progress import unwinding_on_sigterm
from go9._cli.wording import side
from go9._core import find_gap, move_name
from go9._errors import GoError, SgfError, describe
from go9._game import Game
from go9._record import COUNTED
from go9._rules import PASS
from go9._study.review import MoveReview, review
from go9._system.text import counted


class Session:
    """Takes turns until the players leave."""

    def __init__(
        self, game: Game, seats: Seats, computer: Computer, console: Console, saver: Saver
    ) -> None:
        self._computer, self._console, self._saver = computer, console, saver
        self._leaving = False
        self._sit_down(game, seats)

    def _sit_down(self, game: Game, seats: Seats) -> None:
        self._game, self._seats, self._screens = game, seats, Screens(self._console, game, seats)
        self._computer.sit_down(game)

    def run(self, found: Sequence[MoveReview] = ()) -> int:
        """Returns the exit status. With what a review has `found`, it begins there."""
        status = 130
        try:
            with suppress(EOFError), unwinding_on_sigterm(), self._console.opened():
                if found:
                    self._step_through(found)
                else:
                    self._greet()
                while not self._leaving:
                    self._take_turn()
            status = 0
        except KeyboardInterrupt:
            pass
        finally:
            self._saver.say_goodbye(self._game, is_wanted=status != 0 or not self._game.is_over)
        return status

    def _greet(self) -> None:
        self._screens.game(*self._seats.introduction())
        if not self._game.is_over:
            self._console.say(texts.TO_POINT if self._console.is_window else texts.TO_TYPE)

    def _take_turn(self) -> None:
        game = self._game
        if not game.is_over and game.to_play is self._seats.computer:
            self._let_computer_move()
            return
        prompt = "Game over" if game.is_over else side(game.to_play)
        line = self._console.read(f"{prompt}> ")
        try:
            self._obey(line)
        except GoError as error:
            self._console.say(describe(error))

    def _let_computer_move(self) -> None:
        self._console.wait("The computer is thinking...")
        move = self._computer.move()
        if move is None:
            self._resign()
        elif self._game.is_legal(move):
            self._play(move)
        else:
            raise GoError(f"the player {self._seats.player} chose the illegal {move_name(move)}")

    def _obey(self, line: str) -> None:
        game = self._game
        match commands.parse(line) if line else None:
            case None:
                self._screens.game()
            case int(point):
                self._play(point)
            case ("pass", _):
                self._pass()
            case ("undo", _):
                self._changed(amending.undo(game, self._seats.computer))
            case ("resign", _):
                self._resign()
            case ("hint", _):
                self._require_running()
                self._screens.hint(self._computer.advice())
            case ("score", _) if game._outcome == COUNTED:
                self._screens.game()
            case ("score", _):
                self._screens.estimate(self._computer.advice())
            case ("save", path):
                self._save(path)
            case ("rules", _):
                self._console.page(texts.rules_page(game.rules))
            case ("help", _):
                self._console.page(texts.help_page(self._console.is_window))
            case ("dead" | "alive" as verdict, points):
                self._changed(amending.dispute(game, verdict, points))
            case ("continue", _):
                self._continue()
            case ("new", _):
                self._start_anew()
            case ("review", _):
                self._review()
            case ("quit" | "exit", _):
                self._leaving = True

    def _require_running(self) -> None:
        if self._game.is_over:
            raise GoError(f"The game is over ({self._game.result}): undo to play on, or quit.")

    def _play(self, move: int) -> None:
        """Plays for the side to move, whoever chose the move."""
        self._require_running()
        mover = self._seats.subject(self._game.to_play)
        captured = len(self._game.play(move))
        if move == PASS:
            self._changed()
            return
        capture = f" and captured {counted(captured, 'stone')}" if captured else ""
        self._changed(f"{mover} played {move_name(move)}{capture}.")

    def _pass(self) -> None:
        self._require_running()
        game, console = self._game, self._console
        board, ends_game = game.board, game._follows_a_pass
        # The computer may answer a first pass with the second, and leave no time to ask.
        ask = console.interactive and (ends_game or self._seats.computer is not None)
        if ask and (gap := find_gap(board, game.to_play, game.score().dead)):
            self._screens.gap(gap)
            answer = console.read("Pass anyway? [y/N, or a move] ", YES_OR_NO)
            if is_no(answer):
                return
            if not is_yes(answer) and commands.parse(answer) != ("pass", ""):
                self._obey(answer)
                return
        self._play(PASS)

    def _resign(self) -> None:
        self._require_running()
        self._game.resign()
        self._changed()

    def _changed(self, *news: str) -> None:
        # The file comes first: whatever the screen has shown is already saved.
        try:
            self._saver.update(self._game)
        except (OSError, SgfError) as error:
            news = (*news, f"Not saved: {describe(error)}.")
        self._screens.game(*news)

    def _save(self, typed: str) -> None:
        # No shell has read this name, but people type it as they would for one.
        if len(typed) > 2 and typed[0] == typed[-1] and typed[0] in "'\"":
            typed = typed[1:-1]
        if "\0" in typed:
            raise GoError("a file's name cannot hold a null character")
        try:
            path = self._saver.save(self._game, os.path.expanduser(typed) or None, self._console)
        except OSError as error:
            self._console.say(f"Not saved: {describe(error)}.")
        else:
            self._console.say(f"Saved to {path}.")

    def _continue(self) -> None:
        if self._game._outcome in (None, COUNTED):
            raise GoError("Nobody has resigned: there is nothing to decline.")
        self._game.resume()
        self._computer.may_resign = False
        self._changed("The game goes on.")

    def _start_anew(self) -> None:
        game = Game(rules=self._game.rules, start=self._game.start)
        game.info.update({key: text for key, text in self._game.info.items() if key == "HA"})
        self._switch_to(game, self._seats)

    def _switch_to(self, game: Game, seats: Seats) -> None:
        """The last game is not lost by it."""
        try:
            kept = self._saver.keep(self._game, is_wanted=True)
        except OSError as error:
            raise GoError(f"Not saved: {describe(error)}. Save this game first.") from error
        news = seats.introduction()
        if self._game.moves:
            self._saver.turn_over()
            news.append(f"The last game is in {kept}.")
            if self._saver.following:
                news.append(f"This one is saved to {self._saver.following}.")
        seats.note_in(game)
        self._sit_down(game, seats)
        self._changed(*news)

    def _review(self) -> None:
        if not self._game.moves:
            raise GoError("There is no move to review.")
        self._console.wait("Reviewing the game...")
        found = review(self._game)
        if self._console.is_window:
            self._step_through(found)
        else:
            self._console.page(texts.review_page(self._game, found, self._console.fancy))

    def _step_through(self, found: Sequence[MoveReview]) -> None:
        game = Stepper(self._console, self._game, found).run()
        if game is self._game:
            self._greet()
        else:
            self._switch_to(game, Seats.of(game)._replace(player=self._seats.player))
