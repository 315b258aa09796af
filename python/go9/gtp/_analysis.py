"""The analysis commands' arguments and reports, in Leela Zero's dialect and in KataGo's."""

import math
from collections.abc import Generator, Sequence
from time import monotonic

from go9._core import move_name, parse_move
from go9._errors import GoError
from go9._game import Game
from go9._players import core
from go9._players.analysis import Analysis, Candidate
from go9._rules import PASS
from go9.gtp import _syntax

# The seconds that a search runs before it can report or be stopped.
_SLICE = 0.03
# go9 follows the first two. Clients ask for the others, and do without them.
_KATAGOS_SWITCHES = {
    "ownership", "rootInfo", "ownershipStdev", "movesOwnership", "movesOwnershipStdev", "pvVisits",
    "pvEdgeVisits", "noResultValue",
}  # fmt: skip


class Query:
    """What `[COLOR] [N] [KEY VALUE]...` asks of a game."""

    def __init__(self, game: Game, words: Sequence[str], *, is_katago: bool) -> None:
        mover = game.to_play
        if words and words[0].lower() in _syntax.COLORS:
            mover, words = _syntax.color(words[0]), words[1:]
        self.game, self.is_katago = game._on_turn(mover), is_katago
        # The interval is in hundredths of a second, and 0 asks for no reports.
        self.numbers = {"interval": 0, "minmoves": 0, "maxmoves": PASS + 1}
        # The moves after `avoid` and after `allow`, of which several lists are joined.
        self._lists: dict[str, set[int]] = {}
        self.concedes = True
        self.switches: dict[str, bool] = {}
        rest = iter(["interval", *words] if words and words[0].isdigit() else words)
        for key in rest:
            value = next(rest, "")
            if key in self.numbers:
                self.numbers[key] = _syntax.integer(value)
            elif key in ("avoid", "allow"):
                self._restrict(key, value, next(rest, ""), next(rest, ""))
            elif is_katago and key in _KATAGOS_SWITCHES:
                self.switches[key] = _syntax.boolean(value)
            else:
                raise _syntax.wrong(key, "an option of this command")
        legal = set(self.game.legal_moves())
        self._allowed = (legal & self._lists.get("allow", legal)) - self._lists.get("avoid", set())
        if not self._allowed:
            raise GoError("no legal move is allowed")
        self.focus = core.Focus(first=sorted(self._allowed) if self._lists else None)

    def _restrict(self, key: str, color: str, vertices: str, depth: str) -> None:
        """Only the first move is bound, whatever the depth."""
        names = set(vertices.lower().split(",")) - {""}
        moves = {move for name in sorted(names - {"resign"}) for move in _syntax.region(name)}
        if (_syntax.color(color), _syntax.integer(depth) > 0) == (self.game.to_play, True):
            self._lists.setdefault(key, set()).update(moves)
            self.concedes &= key == "allow" or "resign" not in names

    def allows(self, answer: str) -> bool:
        return self.concedes if answer == "resign" else parse_move(answer) in self._allowed

    def reports(self, root: core.Root) -> Generator[str, None, core.Found]:
        """Searches, and returns what it found. Between reports it yields empty text."""
        interval, due = self.numbers["interval"] / 100, 0.0
        seconds = min(interval / 2 or _SLICE, _SLICE)
        for found in core.deepen(root, seconds, self.focus.first):
            if is_due := interval and monotonic() + seconds >= due:
                due = monotonic() + interval
            yield self.report(found.analysis) if is_due else ""
        return found

    def report(self, found: Analysis) -> str:
        """One line, whose figures are all for the analysed colour."""
        # As if each point went to a side independently.
        spread = math.sqrt(max((1 - found.ownership**2).sum(), 0))
        words = []
        for order, one in enumerate(self._candidates(found)):
            rate, visits = one.win_rate, max(one.visits, int(order == 0))
            lcb = max(rate - 1.96 * math.sqrt(rate * (1 - rate) / visits), 0) if visits else 0
            words += [f"info move {move_name(one.move)} visits {visits}"]
            words += [self._standing(rate, one.margin, spread)]
            words += [f"prior {self._share(one.prior)} lcb {self._share(lcb)} order {order}"]
            words += [f"pv {_syntax.vertices(one.line)}"]
        if self.switches.get("rootInfo"):
            standing = self._standing(found.win_rate, found.margin, spread)
            words += [f"rootInfo visits {found.visits.sum()} {standing}"]
        if self.switches.get("ownership"):
            words += ["ownership", *(f"{x * self.game.to_play:z.3f}" for x in found.ownership.flat)]
        return " ".join(words)

    def _candidates(self, found: Analysis) -> list[Candidate]:
        """Moves that were not searched fill up `minmoves`, with the position's own figures."""
        listed = [one for one in found.candidates if one.move in self._allowed]
        others = self._allowed - {one.move for one in listed}
        figures = {"win_rate": found.win_rate, "margin": found.margin}
        missing = max(max(self.numbers["minmoves"], 1) - len(listed), 0)
        for move in sorted(others, key=lambda move: -found.policy[move])[:missing]:
            prior = float(found.policy[move])
            listed.append(Candidate(move=move, visits=0, prior=prior, line=(move,), **figures))
        return listed[: max(self.numbers["maxmoves"], 1)]

    def _standing(self, win_rate: float, margin: float, spread: float) -> str:
        lead = f"{margin * self.game.to_play:z.2f}"
        score = f" scoreMean {lead} scoreStdev {spread:.2f} scoreLead {lead}"
        return f"winrate {self._share(win_rate)}{score if self.is_katago else ''}"

    def _share(self, share: float) -> str:
        # Sabaki takes any number without a point for Leela Zero's.
        return f"{share:.4f}" if self.is_katago else str(round(10_000 * share))
