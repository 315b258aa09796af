"""The flow of a game: turns, passes, resignation, undo and the end."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from go9 import _checks
from go9._color import Color
from go9._core import Board, History
from go9._errors import GameOverError, GoError
from go9._record import COUNTED, OUTCOMES, Original, Outcome, Record
from go9._rules import DEFAULT_RULES, FIELDS, Move, Rules, from_fields
from go9._score import Score, points_text, result_text, winner_by
from go9._system import pickles
from go9._system.text import counted
from go9._texts import Texts, linked

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from go9._sgf.writing import Lines

_EMPTY = Board()


class Game:
    """A game under `rules`, from the empty board or from a copy of the position `start`.

    Two passes in a row end it. A finished game keeps its verdict, in SGF and in a pickle too.
    Like a `Board` it is mutable, and so not hashable: use `key`.

    >>> game = go9.Game()
    >>> for move in ["E5", "pass", "pass"]:
    ...     captured = game.play(move)
    >>> game.result, game.moves
    ('B+73.5', (40, 81, 81))
    >>> game.undo()
    >>> game
    <go9.Game after 2 moves: Black to play>
    """

    __module__ = "go9"
    __slots__ = (
        "__weakref__", "_comments", "_dead", "_history", "_info", "_original", "_outcome",
        "_rules", "_targets",
    )  # fmt: skip

    def __init__(self, *, rules: Rules = DEFAULT_RULES, start: Board | None = None) -> None:
        self._rules = _checks.instance("rules", rules, Rules)
        self._history = History(
            _EMPTY if start is None else _checks.instance("start", start, Board), rules.ko
        )
        self._outcome: Outcome | None = None
        # The verdict on the last position, once it is fixed.
        self._dead: frozenset[int] | None = None
        self._info: dict[str, str] = {}
        self._comments: dict[int, str] = {}
        self._original: Original | None = None
        # What a search left for its moves, which `Games` puts here and takes back.
        self._targets: tuple[bytes, ...] | None = None

    def play(self, move: Move, *, color: Color | None = None) -> tuple[int, ...]:
        """Plays a move and returns the captured points, in ascending order.

        `color` plays out of turn, and the other colour is then next.
        """
        if self._outcome is not None:
            raise self._over()
        captured = self._history.play(move, color)
        self._dead = None
        if captured is None:
            self._end(COUNTED)
            return ()
        return captured

    def resign(self, *, color: Color | None = None) -> None:
        """Ends the game as a loss for `color`, or for the player to move."""
        loser = self.to_play if color is None else _checks.color(color)
        if self._outcome is not None:
            raise self._over()
        self._end(Outcome("resignation", loser.opponent))

    def undo(self) -> None:
        """Takes back a resignation, or else the last move and its comment."""
        if self._outcome in (None, COUNTED):
            if not self._history:
                raise GoError("there is no move to undo")
            self._comments.pop(len(self._history), None)
            self._history.undo()
            if self._original:
                self._original = self._original_up_to(len(self._history))
        self._reopen()

    def _original_up_to(self, moves: int) -> Original | None:
        original = self._original
        return original and Original(original.text, min(original.moves, moves))

    def resume(self) -> None:
        """Reopens a finished game. Two passes that ended it stay, but no longer count."""
        if self._outcome is None:
            raise GoError("the game is not over: there is nothing to resume")
        self._reopen()

    def _end(self, outcome: Outcome) -> None:
        self._outcome = outcome
        # A record of an unfinished game may say RE[?].
        self._info.pop("RE", None)

    def _reopen(self) -> None:
        self._outcome = self._dead = None
        self._info.pop("RE", None)

    def _over(self) -> GameOverError:
        return GameOverError(f"the game is over ({self.result}): undo or resume it to play on")

    def is_legal(self, move: Move) -> bool:
        """Whether the player to move may play `move`. Nothing is legal once the game is over."""
        return self._history.is_legal(move) and self._outcome is None

    def legal_moves(self) -> list[int]:
        """The legal moves in ascending order, with `PASS` last."""
        return self._history.legal_moves() if self._outcome is None else []

    def legal_mask(self) -> "NDArray[np.bool_]":
        """The legal moves as `bool[82]`."""
        mask = self._history.legal_mask()
        if self._outcome is not None:
            mask[:] = False
        return mask

    def observe(self, *, history: int = 1) -> "tuple[NDArray[np.uint8], float, NDArray[np.bool_]]":
        """The observation, the lead and the legal moves, as one slot of a `Batch` gives them."""
        return self._history.observe(self._rules, _checks.history(history), self.is_over)

    @property
    def board(self) -> Board:
        """A copy of the current position."""
        return self._history.board

    @property
    def start(self) -> Board:
        """A copy of the position before the first move."""
        return self._history.start

    @property
    def moves(self) -> tuple[int, ...]:
        """The moves so far, passes included."""
        return self._history.moves()

    @property
    def turns(self) -> tuple[tuple[Color, int], ...]:
        """The moves so far, each with its colour."""
        return self._history.turns()

    def positions(self) -> Iterator["Game"]:
        """The game before each of its moves, as independent games that can be played on.

        >>> game = go9.Game.from_sgf("(;SZ[9];B[ee];W[cc])")
        >>> [before.moves for before in game.positions()]
        [(), (40,)]
        """
        game, comments = Game(rules=self._rules, start=self.start), self.comments
        game._info = {name: text for name, text in self._info.items() if name != "RE"}
        for played, (color, move) in enumerate(self.turns):
            if played in comments:
                game._comments[played] = comments[played]
            game._original = self._original_up_to(played)
            yield game.copy()
            game._history.play(move, color)

    def _after(self, moves: int) -> "Game":
        """One of `positions`, without the others, or else the game itself."""
        game = self.copy() if moves < len(self._history) else self
        while len(game._history) > moves:
            game.undo()
        return game

    @property
    def _last_move(self) -> int | None:
        turn = self._history.last_turn()
        return turn and turn[1]

    @property
    def _follows_a_pass(self) -> bool:
        """Whether a pass would end the game."""
        return self._history.passes == 1

    @property
    def rules(self) -> Rules:
        """How the game is counted, and its ko rule."""
        return self._rules

    def _set_rules(self, rules: Rules) -> None:
        """A new ko rule binds the moves to come, and those so far are not checked again."""
        self._rules = rules
        self._history.set_ko(rules.ko)

    @property
    def info(self) -> dict[str, str]:
        """A record's properties, such as `PB`, `PW`, `DT` and `RE`. Change it in place.

        A key is up to 64 capitals. What describes the file, the rules or the board, such as `SZ`,
        `KM` or a clock, does not belong here. A margin in `RE` is a counted game's `result`, so an
        ending, `undo`, `resume` and `settle` all drop `RE`.
        """
        self._link_texts()
        return self._info

    @property
    def comments(self) -> dict[int, str]:
        """The comment after each number of moves, where 0 is `info["C"]`. Change it in place."""
        self._link_texts()
        return self._comments

    def _link_texts(self) -> None:
        """Until a user asks for them, both are plain dicts, and the first comment is the info's."""
        if not isinstance(self._info, Texts):
            self._info, self._comments = linked(self._info, self._comments)

    @property
    def to_play(self) -> Color:
        """The player to move."""
        return self._history.to_play

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._outcome is not None

    @property
    def result(self) -> str | None:
        """Such as `"W+6.5"`, `"B+R"`, or `"0"` for a draw. `None` while the game runs.

        A record's own result is believed, and may also be `"B+T"` (time), `"B+F"` (forfeit), or
        `"B+"` where it says only who won. `score()` is go9's count.

        >>> game = go9.Game.from_sgf("(;SZ[9]RE[B+2.5];B[cg];W[gc])")
        >>> game.result, str(game.score())
        ('B+2.5', 'W+6.5')
        """
        margin = self._margin
        return self._outcome and str(self._outcome) if margin is None else result_text(margin)

    @property
    def winner(self) -> Color | None:
        """`None` while the game runs, and for a draw."""
        margin = self._margin
        return self._outcome and self._outcome.winner if margin is None else winner_by(margin)

    @property
    def _margin(self) -> float | None:
        """Black's points in the result of a counted game: the record's, or else go9's."""
        if self._outcome != COUNTED:
            return None
        return self.score().margin if (recorded := self._recorded_margin) is None else recorded

    @property
    def _recorded_margin(self) -> float | None:
        if not isinstance(text := self._info.get("RE"), str):
            return None
        from go9._sgf.values import result

        return stated.margin if (stated := result(text)) else None

    @property
    def key(self) -> int:
        """A hash for transposition tables: `board.key`, the prisoner lead and a pending pass.

        It leaves out the earlier positions, which superko looks at.
        """
        return self._history.key(self.is_over)

    def score(self, *, dead: Iterable[Move] | None = None) -> Score:
        """The count if play stopped here. `dead` replaces the verdict: a stone names its group."""
        if dead is not None:
            return Score(self.board, self._rules, dead)
        score = Score(self.board, self._rules, self._dead)
        if self.is_over:
            self._dead = score.dead
        return score

    def settle(self, dead: Iterable[Move]) -> None:
        """Makes the players' verdict that of this finished game: a stone names its group."""
        if dead is None:
            raise TypeError("dead must be a list of points, not None")
        if not self.is_over:
            raise GoError("the game is not over: use score(dead=...) to count it as it stands")
        self._dead = self.score(dead=dead).dead
        self._info.pop("RE", None)

    @staticmethod
    def from_sgf(data: bytes | str) -> "Game":
        """The main line of an SGF record. Of a collection, it takes the first game."""
        from go9._sgf import read_first

        return read_first(data, Game._from_record)

    def to_sgf(self) -> str:
        """The game as SGF, to be saved as UTF-8. `from_sgf` gives it back exactly.

        A game that was read keeps all else that its record has. Moves that were taken back become
        a variation.
        """
        return self._sgf().decode()

    def _sgf(self, lines: "Lines | None" = None) -> bytes:
        from go9._sgf import Writer

        record = self._record()
        writer = Writer(record, self._history.packed())
        return writer.write(b"", record.outcome, self.result, record.dead, lines)

    def copy(self) -> "Game":
        """An independent copy."""
        game = Game.__new__(Game)
        game._rules, game._outcome, game._dead = self._rules, self._outcome, self._dead
        game._history, game._info = self._history.copy(), self._info.copy()
        game._comments, game._targets = self._comments.copy(), self._targets
        game._original = self._original
        return game

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __eq__(self, other: object) -> bool:
        """Equal rules, start, turns and result. Names and comments may differ."""
        if not isinstance(other, Game):
            return NotImplemented
        return (
            self._history.packed() == other._history.packed()
            and (self._rules, self.start) == (other._rules, other.start)
            and self.result == other.result
        )

    def _on_turn(self, color: Color) -> "Game":
        """A copy in which `color` is to play, for a player that is asked out of turn."""
        game = self.copy()
        if self.to_play is not color:
            game._history.skip_turn()
        return game

    def _continued(self, packed: bytes) -> "Game":
        """A copy after some more moves, as `History.packed` gives them."""
        game = self.copy()
        game._history.replay(packed)
        game._outcome = COUNTED if packed and game._history.passes == 2 else None
        return game

    def _verdict(self) -> frozenset[int] | None:
        """A finished game's is fixed here at the latest."""
        return self.score().dead if self._dead is None and self.is_over else self._dead

    def _record(self) -> Record:
        """The game as plain data."""
        texts = self.info.copy(), self.comments.copy(), self._original
        turns = self._history.packed()
        return Record(self._rules, self.start, turns, self._outcome, self._verdict(), *texts)

    @staticmethod
    def _from_record(record: Record) -> "Game":
        """Replays a record, and names the first move that breaks a rule."""
        game = Game.__new__(Game)
        game._replay(*record)
        if record.dead:
            game._dead = game.score(dead=record.dead).dead
        return game

    def _replay(self, rules: Rules, start: Board, turns: Any, *rest: Any) -> None:
        """Becomes the game of a `Record`'s fields."""
        history = History(start, rules.ko)
        history.replay(turns)
        self._rules, self._history, self._targets = rules, history, None
        self._outcome, self._dead, info, comments, self._original = rest
        self._info, self._comments = dict(info), dict(comments)

    def __getstate__(self) -> tuple[object, ...]:
        """Mostly builtins, each of which pickles many times as fast as an object."""
        start, dead, original = self.start, self._verdict(), self._original
        return (
            2,
            tuple(vars(self._rules).values()),
            None if start == _EMPTY else start,
            self._history.packed(),
            OUTCOMES.index(self._outcome),
            None if dead is None else bytes(sorted(dead)),
            self._info.copy(),
            self._comments.copy(),
            original and tuple(original),
            self._targets,
        )

    def __setstate__(self, state: Any) -> None:
        fields = pickles.fields("Game", state, latest=2)
        if state[0] == 1:
            fields = _from_first_pickle(*fields)
        rules, start, turns, ending, dead, info, comments, original, targets = fields
        end = OUTCOMES[ending], None if dead is None else frozenset(dead)
        original = original and Original(*original)
        self._replay(_rules(*rules), start or _EMPTY, turns, *end, info, comments, original)
        self._targets = targets

    def __str__(self) -> str:
        return str(self.board)

    def __repr__(self) -> str:
        state = self.result or f"{self.to_play.name.title()} to play"
        return f"<go9.Game after {counted(len(self._history), 'move')}: {state}>"

    def _repr_svg_(self) -> str:
        return self._svg([], [])

    def _svg(self, marks: list[tuple[Move, str]], heat: list[float]) -> str:
        """With the last move, and once the game is over its result or its count."""
        if self._outcome != COUNTED:
            return self.board._svg(marks, heat, self._last_move, caption=self.result)
        score = self.score()
        caption = f"{score} (Black {points_text(score.black)}, White {points_text(score.white)})"
        if self._margin != score.margin:
            caption = f"{self.result} by the record, and counted {score}"
        return self.board._svg(marks, heat, self._last_move, score, caption)


@lru_cache(64)
def _rules(*options: Any) -> Rules:
    return from_fields(dict(zip(FIELDS, options, strict=False)))


def _from_first_pickle(
    rules: Rules, start: Board, colors: str, moves: bytes, outcome: str | None, *rest: Any
) -> tuple[Any, ...]:
    dead, info, comments, targets = rest if len(rest) == 4 else (*rest, {}, None)
    players = [Color.BLACK if letter == "B" else Color.WHITE for letter in colors]
    turns, ending = [*zip(players, moves, strict=True)], OUTCOMES.index(Outcome.parse(outcome))
    return vars(rules).values(), start, turns, ending, dead, info, comments, None, targets
