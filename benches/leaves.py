"""What `leaves` saves in calls of the evaluator, and what it costs in strength."""

import argparse
from typing import Any

import numpy as np
from match import summary

import go9


def calls(simulations: int, leaves: int) -> int:
    """For one move, with an evaluator whose answers are random."""
    rng, made = np.random.default_rng(0), 0

    def evaluate(observation: Any, lead: Any, legal: Any) -> tuple[Any, Any]:
        nonlocal made
        made += 1
        return rng.normal(0, 3, legal.shape), rng.uniform(-0.3, 0.3, len(lead))

    go9.Search(evaluate=evaluate, simulations=simulations, leaves=leaves, seed=0)(go9.Game())
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="with the built-in network")
    parser.add_argument("--simulations", type=int, default=800)
    parser.add_argument("--leaves", type=int, default=16)
    options = parser.parse_args()
    print(f"calls for one move: {calls(options.simulations, options.leaves)}", flush=True)
    if options.games:
        many, one = (
            go9.Search(evaluate=go9.Network(), simulations=options.simulations, leaves=leaves)
            for leaves in (options.leaves, 1)
        )
        result = go9.match(many, one, options.games, seed=1)
        print(f"against leaves=1: {summary(result.wins, result.losses, result.draws)}")


if __name__ == "__main__":
    main()
