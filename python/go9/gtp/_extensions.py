"""The commands beyond the specification, which boards and servers use."""

from collections.abc import Iterator
from dataclasses import replace
from time import monotonic
from typing import Any

from go9._checks import MAX_SECONDS
from go9._core import Tree, move_name
from go9._errors import GoError
from go9._game import Game
from go9._players import core
from go9._players.analysis import Analysis
from go9._players.options import MAX_SIMULATIONS
from go9._players.protocol import PlayerLike
from go9._players.search import Search
from go9._players.searching import Searching
from go9._rules import FIELDS, Rules
from go9._score import points_text
from go9._sgf.rule_sets import RuleSet, named, playable
from go9.gtp import _katago_rules, _syntax
from go9.gtp._analysis import Query
from go9.gtp._commands import Commands
from go9.gtp._syntax import Stream

# For an answer that a person waits for.
_SIMULATIONS_OF_A_GLANCE = 1000
_GOGUIS_MENU = """\
dboard/Ownership/go9-ownership %m
gfx/Win Rates/go9-win_rates %m
var/Best Line/go9-line %m
plist/Dead Stones/final_status_list dead
string/Final Score/final_score"""


class ExtendedCommands(Commands):
    def __init__(self, player: PlayerLike, rules: Rules, seed: int, *more: Any) -> None:
        super().__init__(player, rules, seed, *more)
        self._search = player if isinstance(player, Search) else Search(seed=seed)
        # Unlike a search by simulations, one by the clock stops before its tree grows too large.
        best = self._search._options.at_its_best()
        self._analyst = best._replace(simulations=MAX_SIMULATIONS, seconds=MAX_SECONDS, effort=None)

    def lz__analyze(self, *arguments: str) -> Stream:
        return self._analyze(Query(self._game, arguments, is_katago=False))

    def kata__analyze(self, *arguments: str) -> Stream:
        return self._analyze(Query(self._game, arguments, is_katago=True))

    def lz__genmove_analyze(self, *arguments: str) -> Stream:
        return self._genmove_analyze(Query(self._game, arguments, is_katago=False))

    def kata__genmove_analyze(self, *arguments: str) -> Stream:
        return self._genmove_analyze(Query(self._game, arguments, is_katago=True))

    def _analyze(self, query: Query) -> Stream:
        # It has a new tree. To take over a large one would hold up the first report.
        return Stream(query.reports(core.Root(query.game, self._analyst)), is_endless=True)

    def _genmove_analyze(self, query: Query) -> Stream:
        """It always reports before it plays, since CGOS asks for no interval."""
        player, color = self._player, query.game.to_play.name
        began, game = monotonic(), query.game
        if not isinstance(player, Searching):
            # Such a player cannot be told which moves are allowed.
            found, own = self._glance(game, query.focus), self._ask(game)
            answer = own if query.allows(own) else move_name(found.move)
            return Stream([query.report(found), f"play {self._commit(color, answer, began)}"])

        def lines() -> Iterator[str]:
            root = player.root(game, self._allowance(game), query.concedes)
            found = yield from query.reports(root)
            yield query.report(found.analysis)
            answer = _syntax.answer(found.choice)
            yield f"play {self._commit(color, answer, began)}"

        return Stream(lines())

    def _glance(self, game: Game, focus: core.Focus = core.ANY_MOVE) -> Analysis:
        options = self._analyst._replace(simulations=_SIMULATIONS_OF_A_GLANCE, seconds=None)
        with _syntax.blaming_the_player("no analysis"):
            return core.analyze([core.Root(game, options)], focus)[0].analysis

    def clear_cache(self) -> None:
        """Forgets the tree of the last move. An analysis never has an earlier one."""
        self._search._tree = Tree()

    def gogui__analyze_commands(self) -> str:
        return _GOGUIS_MENU

    def go9__ownership(self, color: str) -> str:
        ownership = self._glance(self._game_for(color)).ownership
        return "\n".join(" ".join(f"{share:z.2f}" for share in row) for row in ownership)

    def go9__win_rates(self, color: str) -> str:
        found = self._glance(self._game_for(color))
        labels = (f"{move_name(one.move)} {100 * one.win_rate:.0f}" for one in found.candidates[:8])
        lead = f"{'BW'[found.margin < 0]}+{points_text(round(abs(found.margin), 1))}"
        return f"LABEL {' '.join(labels)}\nTEXT {move_name(found.move)}, {lead}"

    def go9__line(self, color: str) -> str:
        return _syntax.vertices(self._glance(self._game_for(color)).line)

    def kgs__time_settings(self, system: str, *times: str) -> None:
        match [system.lower(), *times]:
            case ["none"]:
                self.time_settings("0", "1", "0")
            case ["absolute", main]:
                self.time_settings(main, "0", "0")
            case ["canadian", main, period, stones]:
                self.time_settings(main, period, stones)
            case ["byoyomi", main, period, periods]:
                # It never uses a period up, so one is as good as many.
                has_periods = _syntax.integer(periods) and _syntax.seconds(period)
                self.time_settings(main, *((period, "1") if has_periods else ("0", "0")))
            case _:
                forms = "none, absolute MAIN, or canadian or byoyomi MAIN PERIOD COUNT"
                raise GoError(f"syntax error: kgs-time_settings takes {forms}")

    def kgs__genmove_cleanup(self, color: str) -> str:
        """Plays as if every stone will count, and never passes while it can attack a dead one."""
        began, game, board = monotonic(), self._game_for(color), self._game.board
        game._set_rules(replace(game.rules, scoring="area", remove_dead=False))
        if (answer := self._ask(game, concedes=False)) == "pass":
            dead = Game(start=board).score().dead
            theirs = [stone for stone in dead if board[stone] is not game.to_play]
            liberties = {point for stone in theirs for point in board.liberties(stone)}
            if attacks := sorted(filter(game.is_legal, liberties)):
                answer = move_name(self._glance(game, core.Focus(first=attacks)).move)
        return self._commit(color, answer, began)

    def kgs__rules(self, name: str) -> None:
        self._set_rules(named(f"{name}-kgs"))

    def kata__set__rules(self, *rules: str) -> None:
        text = " ".join(rules)
        is_json = text.startswith("{")
        found = _katago_rules.read(text, self.kata__get__rules()) if is_json else named(text)
        self._set_rules(found)

    def kata__get__rules(self) -> str:
        return _katago_rules.write(self._rules, self._free())

    def _set_rules(self, rule_set: RuleSet | None) -> None:
        self._rule_set = playable(rule_set)
        # As in KataGo, Japanese rules give the eyes of a seki to nobody.
        rules = replace(self._rules, seki_territory=self._rule_set.scoring == "area")
        self._rules, self._named = self._rule_set.applied_to(rules), set(FIELDS)
        # A loaded verdict was reached under other rules.
        self._game._dead = None
        self._set_komi(self._rules.komi)
