"""Self-play games whose moves are asked for one by one."""

from collections import deque
from collections.abc import Generator
from itertools import islice
from typing import Any

from go9._color import Color
from go9._data.targets import BLANKS
from go9._errors import GoError
from go9._game import Game
from go9._players.protocol import Choice, Player, Schedule
from go9._system import threads

# A start, the game that went on from it, and the policies and values of its new moves, if any.
Played = tuple[Game, Game, list[Any] | None, list[Any] | None]


def play(
    schedule: Schedule, players: list[Player], numbers: range
) -> Generator[Played, None, None]:
    """The games with these numbers, in order. Closing it stops those under way."""

    def one(number: int) -> Played:
        table = _Table(schedule, number, players)
        while not table.is_done:
            threads.check()
            table.play(table.players[table.side_to_play()].choose(table.game))
        return table.played()

    if schedule.threads > 1 and all(player.is_thread_safe for player in players):
        return threads.in_order(one, numbers, schedule.threads, ahead=4 * schedule.threads)
    if sizes := [player.batch_size for player in players if player.batch_size > 1]:
        return _in_step(schedule, players, numbers, min(sizes))
    return (one(number) for number in numbers)


def _in_step(
    schedule: Schedule, players: list[Player], numbers: range, size: int
) -> Generator[Played, None, None]:
    """Keeps `size` games going, and asks each player for its moves in all of them at once."""
    fresh = (_Table(schedule, number, players) for number in numbers)
    unreported: deque[_Table] = deque()
    running: list[_Table] = []
    while (added := list(islice(fresh, size - len(running)))) or running:
        unreported += added
        running += added
        for side, player in enumerate(players):
            if tables := [t for t in running if not t.is_done and t.side_to_play() == side]:
                choices = player.choose_each(
                    [t.players[side] for t in tables], [t.game for t in tables]
                )
                for table, choice in zip(tables, choices, strict=True):
                    table.play(choice)
        running = [table for table in running if not table.is_done]
        while unreported and unreported[0].is_done:
            yield unreported.popleft().played()


class _Table:
    """One game in progress, with a player for Black and one for White, or one for both.

    In a match, the first player has White in every second game.
    """

    def __init__(self, schedule: Schedule, number: int, players: list[Player]) -> None:
        self._start = schedule.start_of(number)
        self.game, self.is_done = self._start.copy(), False
        self._number, self._max_moves = number, schedule.max_moves
        self._is_match = schedule.role == "match"
        self._choices: list[Choice] = []
        self.players = [
            player.in_game(schedule.seed_of(number, color), number, schedule.role)
            for player, color in zip(players, Color, strict=False)
        ]

    def side_to_play(self) -> int:
        is_swapped = self._is_match and self._number % 2 == 1
        return int(len(self.players) == 2 and (self.game.to_play is Color.WHITE) != is_swapped)

    def play(self, choice: Choice) -> None:
        if choice.resigns:
            self.game.resign()
            self.is_done = True
            return
        try:
            self.game.play(choice.move)
        except (GoError, TypeError) as error:
            who, turn = self.game.to_play.name.title(), len(self._choices) + 1
            if self._is_match:
                who += (", the player,", ", the opponent,")[self.side_to_play()]
            error.add_note(f"{who} chose this as move {turn} of game {self._number}")
            raise
        self._choices.append(choice)
        self.is_done = self.game.is_over or len(self._choices) == self._max_moves

    def played(self) -> Played:
        if all(c.policy is None and c.value is None for c in self._choices):
            return self._start, self.game, None, None
        policies = [BLANKS["policies"] if c.policy is None else c.policy for c in self._choices]
        values = [BLANKS["values"] if c.value is None else c.value for c in self._choices]
        return self._start, self.game, policies, values
