"""A game at the keyboard, from the first prompt to the last word."""

import os
from contextlib import suppress

from go9._cli.play import commands, texts
from go9._cli.play.computer import Computer
from go9._cli.play.console import Console, is_no, is_yes
from go9._cli.play.saving import Saver, rescue
from go9._cli.play.screens import Screens, name
from go9._cli.play.seats import Seats
from go9._core import find_gap, move_name
from go9._errors import GoError, SgfError, describe
from go9._game import Game
from go9._record import COUNTED
from go9._rules import PASS
from go9._system.text import counted, printable


class Session:
    """Takes turns until the players leave."""

    def __init__(
        self, game: Game, seats: Seats, computer: Computer, console: Console, saver: Saver
    ) -> None:
        self._game, self._seats, self._computer = game, seats, computer
        self._console, self._saver = console, saver
        self._screens = Screens(console, game, seats)
        self._leaving = False

    def run(self) -> int:
        """Returns the exit status."""
        interrupted = False
        try:
            self._greet()
            while not self._leaving:
                self._take_turn()
        except EOFError:
            print()
        except KeyboardInterrupt:
            print()
            interrupted = True
        self._say_goodbye(interrupted)
        return 130 if interrupted else 0

    def _greet(self) -> None:
        computer, level = self._seats
        if computer is None:
            self._screens.game()
        else:
            you = name(computer.opponent)
            self._screens.game(f"You are {you}, against the computer at level {level} of 5.")
        if not self._game.is_over:
            self._console.say(
                "Type a move such as E5, help for the commands, or rules to learn Go."
            )

    def _take_turn(self) -> None:
        game = self._game
        if not game.is_over and game.to_play is self._seats.computer:
            self._let_computer_move()
            return
        prompt = "Game over" if game.is_over else name(game.to_play)
        line = self._console.read(f"{prompt}> ")
        try:
            self._obey(line)
        except GoError as error:
            self._console.say(describe(error))

    def _let_computer_move(self) -> None:
        if self._console.interactive:
            self._console.say("The computer is thinking...")
        move = self._computer.move(self._game)
        if move is None:
            self._resign()
        else:
            self._play(move)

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
                self._undo()
            case ("resign", _):
                self._resign()
            case ("hint", _):
                self._require_running()
                self._screens.hint(self._computer.advice(game))
            case ("score", _) if game._outcome == COUNTED:
                self._screens.game()
            case ("score", _):
                self._screens.estimate(self._computer.advice(game))
            case ("save", path):
                self._save(path)
            case ("rules", _):
                print(texts.rules_page(game.rules))
            case ("help", _):
                print(texts.help_page())
            case ("quit", _):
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
            answer = console.read("Pass anyway? [y/N, or a move] ")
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

    def _undo(self) -> None:
        """Goes back to a person's last decision, since the computer would only repeat its own."""
        game, computer = self._game, self._seats.computer
        has_moved = any(color is not computer for color, _ in game.turns)
        undone = []
        if game._outcome not in (None, COUNTED):
            undone.append(f"the result {game.result}")
            game.undo()
        elif not has_moved:
            raise GoError(f"There is no move {'of yours ' * bool(game.moves)}to undo.")
        more = has_moved and (not undone or game.to_play is computer)
        while more:
            color, move = game.turns[-1]
            undone.append(f"{name(color)}'s {move_name(move)}")
            game.undo()
            more = color is computer
        self._changed(f"Took back {' and '.join(reversed(undone))}.")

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
            path = self._saver.save(self._game, os.path.expanduser(typed) if typed else None)
        except OSError as error:
            self._console.say(f"Not saved: {describe(error)}.")
        else:
            self._console.say(f"Saved to {path}.")

    def _say_goodbye(self, interrupted: bool) -> None:
        """Says how to get the game back, after keeping it if the players may want it."""
        game = self._game
        if self._saver.holder(game) is None:
            with suppress(OSError, SgfError):
                self._saver.update(game)
        if path := self._saver.holder(game):
            self._console.say("To come back to this game:")
        elif game.moves and (interrupted or not game.is_over or self._saver.following):
            try:
                path = rescue(game)
            except (OSError, SgfError) as error:
                self._console.say(f"Not saved: {describe(error)}. The moves were:")
                self._console.say(*map(move_name, game.moves))
                return
            self._console.say("The game is kept in a temporary file. To come back to it:")
        else:
            return
        print(f"  {printable(self._saver.command(path))}")
