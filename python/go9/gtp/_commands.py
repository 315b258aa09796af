"""The commands of the specification. docs/gtp.md says what go9 does where that is silent."""

import inspect
import os
from collections.abc import Collection
from dataclasses import replace
from time import monotonic

from go9 import _checks, _core
from go9._color import Color
from go9._data import sgf_files
from go9._draw import terminal
from go9._errors import GoError
from go9._game import Game
from go9._players.kinds import as_player
from go9._players.protocol import PlayerLike
from go9._players.search import Search
from go9._record import Record
from go9._rules import MAX_KOMI, PASS, POINTS, Rules, handicap_compensation, round_komi
from go9._sgf import Reading
from go9._sgf.rule_sets import RuleSet
from go9._system.streams import remark
from go9.gtp import _syntax
from go9.gtp._clock import Clock
from go9.gtp._syntax import Command, Stream, failure

_FIXED_HANDICAPS, _FREE_HANDICAPS = range(2, 10), range(2, POINTS)


class Commands:
    """Each public method but `obey` is a command, which takes its arguments as text.

    Two underscores in its name stand for a hyphen. They share a game that never ends, the komi and
    the clocks. One that fails changes nothing.
    """

    def __init__(
        self,
        player: PlayerLike,
        rules: Rules,
        seed: int,
        name: str | None = None,
        version: str | None = None,
        named: Collection[str] = (),
        rule_set: RuleSet | None = None,
    ) -> None:
        """The `named` fields of `rules` override those of a record."""
        name = name or (player.name if isinstance(player, Search) else None) or "go9"
        self._name = _checks.instance("name", name, str)
        self._version = _checks.instance("version", version or _core.VERSION, str)
        self._player = as_player(player, seed=seed)
        self._methods = {
            member.replace("__", "-"): getattr(self, member)
            for kind in reversed(type(self).__mro__)
            for member in vars(kind)
            if not member.startswith("_") and member != "obey"
        }
        # With the controller's komi. That of the game includes White's points for a handicap.
        self._rules = rules
        self._named, self._rule_set = set(named), rule_set
        # The rules to go back to, while a record's hold.
        self._own_rules: Rules | None = None
        # The main time, the period and its stones.
        self._time_settings = (0.0, 0.0, 0)
        self.clear_board()

    def obey(self, command: Command) -> str | Stream:
        """The response, or else a `GoError` with the message of the failure."""
        if command.is_too_long:
            raise GoError(f"syntax error: a line may have {_syntax.MAX_LINE:,} bytes")
        if (method := self._methods.get(command.name)) is None:
            raise GoError("unknown command")
        signature = inspect.signature(method)
        try:
            signature.bind(*command.arguments)
        except TypeError:
            expected = " ".join(signature.parameters).upper() or "no argument"
            raise GoError(f"syntax error: {command.name} takes {expected}") from None
        return method(*command.arguments) or ""

    def protocol_version(self) -> str:
        return "2"

    def name(self) -> str:
        return _syntax.one_line(self._name)

    def version(self) -> str:
        return _syntax.one_line(self._version)

    def known_command(self, name: str) -> str:
        return "true" if name in self._methods else "false"

    def list_commands(self) -> str:
        return "\n".join(self._methods)

    def quit(self) -> None:
        """The conversation ends once this is answered."""

    def boardsize(self, size: str) -> None:
        if _syntax.integer(size) != 9:
            raise failure("unacceptable size", "go9 plays 9x9 only")
        self.clear_board()

    def clear_board(self) -> None:
        self._rules = self._overriding(self._own_rules or self._rules, self._rules.komi)
        self._own_rules = None
        self._begin(Game(), self._rules.komi)
        self._clocks = {color: Clock(*self._time_settings) for color in Color}

    def _overriding(self, rules: Rules, komi: float) -> Rules:
        named = {name: getattr(self._rules, name) for name in self._named}
        return replace(replace(rules, **named), komi=komi)

    def _begin(self, game: Game, komi: float, handicap: int = 0, free_stones: int = 0) -> None:
        """By area, White gets a point for each handicap stone but the free ones, of which rules
        that the controller names have their own number."""
        self._game, self._handicap, self._free_stones = game, handicap, free_stones
        self._set_komi(komi)

    def komi(self, points: str) -> None:
        if abs(komi := _syntax.number(points)) > MAX_KOMI:
            raise _syntax.wrong(points, f"a komi from -{MAX_KOMI} to {MAX_KOMI}")
        self._set_komi(komi)

    def _set_komi(self, komi: float) -> None:
        self._rules = rules = replace(self._rules, komi=round_komi(komi))
        komi = rules.komi + handicap_compensation(rules.scoring, self._handicap, self._free())
        komi -= self._rule_set.tie_break(komi) if self._rule_set else 0
        # In place, since a replay would take longer with every move.
        self._game._set_rules(replace(rules, komi=round_komi(komi)))

    def _free(self) -> int:
        return self._rule_set.free_stones if self._rule_set else self._free_stones

    def fixed_handicap(self, stones: str) -> str:
        return self._place_handicap(_syntax.integer(stones), _FIXED_HANDICAPS)

    def place_free_handicap(self, stones: str) -> str:
        return self._place_handicap(_syntax.integer(stones), _FREE_HANDICAPS)

    def set_free_handicap(self, *vertices: str) -> None:
        moves = set(map(_syntax.vertex, vertices))
        points = {move for move in moves if move is not None and move != PASS}
        self._require_empty()
        if len(points) != len(vertices) or len(points) not in _FREE_HANDICAPS:
            raise failure("bad vertex list", "give 2 to 80 different points of the board")
        # Boards set up problems with this command too.
        self._set_handicap(points, free_stones=POINTS)

    def _place_handicap(self, stones: int, allowed: range) -> str:
        self._require_empty()
        if stones not in allowed:
            raise failure("invalid number of stones", f"give {allowed[0]} to {allowed[-1]}")
        points = _core.handicap_points(stones)
        self._set_handicap(points)
        return _syntax.vertices(points)

    def _set_handicap(self, points: Collection[int], free_stones: int = 0) -> None:
        rows = [[int(9 * row + column in points) for column in range(9)] for row in range(9)]
        start = _core.Board(rows, to_play=Color.WHITE)
        self._begin(Game(start=start), self._rules.komi, len(points), free_stones)

    def _require_empty(self) -> None:
        if self._stones():
            raise GoError("board not empty")

    def _stones(self) -> set[int]:
        board = self._game.board
        return {point for point in range(POINTS) if board[point]}

    def play(self, color: str, vertex: str) -> None:
        mover, move = _syntax.color(color), _syntax.vertex(vertex)
        if move is None:
            raise failure("illegal move", f"{vertex.upper()} is not on a 9x9 board")
        try:
            self._game.play(move, color=mover)
        except GoError as error:
            raise failure("illegal move", error) from None
        if self._game.is_over:
            self._game.resume()

    def genmove(self, color: str) -> str:
        began = monotonic()
        return self._commit(color, self.reg_genmove(color), began)

    def reg_genmove(self, color: str) -> str:
        return self._ask(self._game_for(color))

    def _game_for(self, color: str) -> Game:
        return self._game._on_turn(_syntax.color(color))

    def _allowance(self, game: Game) -> float | None:
        return self._clocks[game.to_play].allowance(POINTS - len(self._stones()))

    def _ask(self, game: Game, concedes: bool = True) -> str:
        with _syntax.blaming_the_player("no move"):
            choice = self._player.choose(game, self._allowance(game), concedes)
            if not choice.resigns:
                game.copy().play(choice.move)
        return _syntax.answer(choice)

    def _commit(self, color: str, answer: str, began: float) -> str:
        if answer != "resign":
            self.play(color, answer)
        self._clocks[_syntax.color(color)].spend(monotonic() - began)
        return answer

    def undo(self) -> None:
        if self._game._last_move is None:
            raise GoError("cannot undo")
        self._game.undo()

    def time_settings(self, main_time: str, byo_yomi_time: str, byo_yomi_stones: str) -> None:
        main, period = _syntax.seconds(main_time), _syntax.seconds(byo_yomi_time)
        self._time_settings = (main, period, _syntax.integer(byo_yomi_stones))
        self._clocks = {color: Clock(*self._time_settings) for color in Color}

    def time_left(self, color: str, time: str, stones: str) -> None:
        self._clocks[_syntax.color(color)].correct(_syntax.seconds(time), _syntax.integer(stones))

    def final_score(self) -> str:
        return str(self._game.score())

    def final_status_list(self, status: str) -> str:
        if status not in ("alive", "seki", "dead"):
            raise _syntax.wrong(status, "alive, seki or dead")
        board, dead = self._game.board, self._game.score().dead
        seki = _core.seki_stones(board, list(dead))
        stones = {"alive": self._stones() - dead - seki, "seki": seki, "dead": dead}[status]
        return "\n".join(map(_syntax.vertices, sorted(map(sorted, set(map(board.group, stones))))))

    def loadsgf(self, filename: str, move_number: str | None = None) -> None:
        """Takes the record's moves and komi, and its rules unless others were named."""
        end = None if move_number is None else max(_syntax.integer(move_number) - 1, 0)

        def beginning(reading: Reading) -> Record:
            record, turns = reading.record, reading.record.turns[:end]
            same = (
                turns == record.turns
                and record.rules.remove_dead == self._overriding(record.rules, 0).remove_dead
            )
            return record._replace(turns=turns, outcome=None, dead=record.dead if same else None)

        # Reading a pipe or a terminal could wait for ever, or eat the commands that follow.
        if not os.path.isfile(filename):
            raise failure("cannot load file", f"{filename} is not a file")
        try:
            loaded, _ = sgf_files.first_game(filename, beginning)
        except (GoError, OSError) as error:
            raise failure("cannot load file", error) from None
        loaded.game.info.pop("RE", None)
        reading, self._own_rules = loaded.reading, self._own_rules or self._rules
        self._rules = self._overriding(reading.record.rules, reading.komi("territory"))
        self._begin(loaded.game, self._rules.komi, reading.handicap, reading.free_stones)
        for doubt in loaded.doubts():
            remark(f"warning: {doubt}")

    def showboard(self) -> str:
        return "\n" + terminal.draw_board(self._game.board, fancy=False, last=self._game._last_move)
