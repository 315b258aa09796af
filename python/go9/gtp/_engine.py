"""What an engine remembers between commands: a game that never ends, the komi and the clocks."""

import time
from collections.abc import Collection
from dataclasses import replace

from go9._color import Color
from go9._core import parse_move
from go9._game import Game
from go9._players.kinds import as_player
from go9._players.protocol import PlayerLike, Seat
from go9._record import Record
from go9._rules import POINTS, Rules, handicap_compensation, round_komi
from go9.gtp import _handicap
from go9.gtp._clock import Clock, TimeSettings


class Engine:
    """A call that raises changes nothing."""

    def __init__(self, player: PlayerLike, rules: Rules, seed: int) -> None:
        self._player, self._seat = as_player(player, seed=seed), Seat(Game(), may_resign=True)
        # The controller's komi. That of `game` includes White's points for a handicap.
        self._rules = rules
        self._time_settings = TimeSettings()
        self.clear()

    def clear(self) -> None:
        self.game, self._handicap = Game(rules=self._rules), 0
        self.set_time(self._time_settings)

    def set_time(self, settings: TimeSettings) -> None:
        self._time_settings = settings
        self.clocks = {color: Clock(settings) for color in Color}

    def set_komi(self, komi: float) -> None:
        self._rules = rules = replace(self._rules, komi=round_komi(komi))
        whole_komi = rules.komi + handicap_compensation(rules.scoring, self._handicap)
        # In place, since a replay would take longer with every move.
        self.game._rules = replace(rules, komi=round_komi(whole_komi))

    def set_handicap(self, points: Collection[int]) -> None:
        record = Game(start=_handicap.board(points))._record()
        self.load(record, self._rules.komi, len(points))

    def load(self, record: Record, komi: float, handicap: int) -> None:
        """Takes a record's moves, to be counted by the engine's own rules."""
        self.game = Game._from_record(
            record._replace(
                outcome=None,
                dead=record.dead if record.rules.remove_dead == self._rules.remove_dead else None,
                info={name: text for name, text in record.info.items() if name != "RE"},
            )
        )
        self._handicap = handicap
        self.set_komi(komi)

    def play(self, color: Color, move: int) -> None:
        self.game.play(move, color=color)
        if self.game.is_over:
            self.game.resume()

    def choose(self, color: Color) -> int | None:
        """The player's legal move, or `None` if it resigns."""
        seat = self._seat
        game = seat.game = self.game._on_turn(color)
        empty = sum(game.board[point] is None for point in range(POINTS))
        seat.seconds = self.clocks[color].allowance(empty)
        [choice] = self._player.choose([seat])
        if choice.resigns:
            return None
        game.play(choice.move)
        return parse_move(choice.move)

    def move(self, color: Color) -> int | None:
        """Chooses and plays, on the clock. A resignation is not recorded."""
        began = time.monotonic()
        move = self.choose(color)
        if move is not None:
            self.play(color, move)
        self.clocks[color].spend(time.monotonic() - began)
        return move
