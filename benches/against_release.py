"""Compare this go9's search with another release's: its strength, its endings and its targets.

Each search is an expression, such as "go9.Search(evaluate=go9.Network(), simulations=64)".
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from endings import before_the_passes
from match import Timed, summary
from other_release import OtherRelease

import go9

NETWORK = "go9.Search(evaluate=go9.Network(), simulations={}, seed=0)"


def shadowing(player: Callable[[go9.Game], int | str], game: go9.Game) -> int | str:
    """It has searched the opponent's last position too, as it would have in self-play."""
    before = game.copy()
    before.undo()
    player(before)
    return player(game)


def match(ours: go9.Search, theirs: OtherRelease, options: argparse.Namespace) -> None:
    players = [
        Timed("ours", ours, time.process_time),
        Timed("theirs", theirs, lambda: theirs.seconds),
    ]
    first, second = (partial(shadowing, one) if options.shadow else one for one in players)
    result = go9.match(first, second, options.games, seed=options.seed)
    costs = " against ".join(f"{1000 * one.seconds / one.moves:.2f} ms" for one in players)
    print(f"won {summary(result.wins, result.losses, result.draws)}, at {costs} a search")


def finish(ours: go9.Search, theirs: OtherRelease, options: argparse.Namespace) -> None:
    """How often the count changes if the passes are taken back, and the other release plays on."""
    games, changed = go9.selfplay(options.games, player=ours, seed=options.seed), 0
    for game in games:
        again = before_the_passes(game)
        while not again.is_over and len(again.moves) < 400:
            again.play(theirs(again))
        changed += again.score().margin != game.score().margin
    print(f"the count changes in {changed} of {len(games)} games,", end=" ")
    print(f"of which {len({game.moves[:8] for game in games})} differ by move 8")


def targets(ours: go9.Search, theirs: OtherRelease, options: argparse.Namespace) -> None:
    """The KL divergence of some searched moves' policies from each release's long search."""
    games, rng = (
        go9.selfplay(options.games, player=ours, seed=options.seed),
        np.random.default_rng(0),
    )
    longer, divergences = OtherRelease(options.python, NETWORK.format(2000)), []
    for game in games:
        samples, positions = go9.Games([game]).samples(), list(game.positions())
        for ply in rng.choice(np.flatnonzero(samples.searched), 2).tolist():
            # The other search has its tree from the moves before, as it has in self-play.
            *_, other = (
                theirs.analyze(one)["policy"] for one in positions[max(ply - 3, 0) : ply + 1]
            )
            own = go9.Search(evaluate=ours._options.evaluate, simulations=2000, seed=0)
            truths = own.analyze(positions[ply]).policy, longer.analyze(positions[ply])["policy"]
            divergences.append([[kl(a, b) for b in (samples.policy[ply], other)] for a in truths])
    print(f"{games.samples().searched.mean():.1%} of the moves are searched")
    for name, (own_kl, other_kl) in zip(
        ["this", "the other"], np.mean(divergences, 0), strict=True
    ):
        print(f"from {name} release's 2,000 simulations: {own_kl:.3f} against {other_kl:.3f}")


def kl(truth: object, policy: object) -> float:
    """A share under one in 10,000 counts as that, since a pass's is all or nothing."""
    p, q = (np.maximum(np.asarray(one, float), 1e-4) for one in (truth, policy))
    return float(np.sum(p * np.log(p / q)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = {one.__name__: one for one in (match, finish, targets)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("python", help="the path of a Python that has the other release")
    parser.add_argument("--ours", default="go9.Search(seed=0)")
    parser.add_argument("--theirs", default=NETWORK.format(64))
    parser.add_argument("--shadow", action="store_true", help="both search every position")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    measures[options.measure](
        eval(options.ours), OtherRelease(options.python, options.theirs), options
    )


if __name__ == "__main__":
    main()
