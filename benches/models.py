"""A `go9.nn.Model` in integers, beside the same model in PyTorch: its speed and its answers.

    python benches/models.py [CHECKPOINT]

It takes the checkpoint of examples/alphazero.py, or else the built-in weights. Everything runs on
one thread and is timed by processor time, in turns, and the best round counts.
"""

import argparse
import time
from functools import partial
from typing import Any

import torch
from measuring import best_rates, rounded

import go9
from go9.nn import Model
from go9.nn._layers import PLANES, SCALARS

BATCHES = [32, 64, 128, 256]
SIMULATIONS, MOVES = 16, 12


def as_callable(model: Model) -> Any:
    """The same layers. They get an observation's planes, so the true inputs cost them nothing."""

    @torch.inference_mode()
    def evaluate(observation: Any, lead: Any, legal: Any) -> Any:
        planes, rows = torch.from_numpy(observation).flatten(2).mT, len(lead)
        planes = torch.nn.functional.pad(planes, (0, PLANES - planes.shape[2])).float()
        outputs = model._before_tanh(planes, torch.zeros(rows, SCALARS), torch.zeros(rows))
        return outputs.logits.numpy(), outputs.value.tanh().numpy(), outputs.margin.numpy()

    return evaluate


def moves_a_second(evaluate: Any, starts: list[go9.Game]) -> float:
    """Of a few moves from each of the `starts`, so that both networks see all stages of a game."""
    player = go9.Search(evaluate=evaluate, simulations=SIMULATIONS, batch_size=len(starts))
    began = time.process_time()
    games = go9.selfplay(len(starts), player=player, start=starts, threads=1, max_moves=MOVES)
    return int(games.lengths.sum()) / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", nargs="?")
    torch.set_num_threads(1)
    if checkpoint := parser.parse_args().checkpoint:
        [state, *_], *_ = torch.load(checkpoint, weights_only=False)
        (model := Model(blocks=4)).load_state_dict(state)
    else:
        model = Model.from_network(go9.Network())
    games = go9.selfplay(128, player=go9.Search(simulations=8), seed=1)
    network, unseen = model.to_network(games[:64].samples(features=True)), games[64:]

    samples, whole = unseen.samples(features=True), network.evaluate(unseen)
    with torch.no_grad():
        exact = model(samples.features)
    tops = [
        (each - 1e4 * ~samples.legal).argmax(1) for each in (whole.logits, exact.logits.numpy())
    ]
    print(f"the same top move in {(tops[0] == tops[1]).mean():.1%} of {len(samples):,} positions")
    print(f"a value within {abs(whole.value - exact.value.numpy()).mean():.3f} on average")

    starts = [go9.Game(start=one.board) for game in unseen for one in game.positions()][::13]
    runs = {"to_network": partial(moves_a_second, network, starts[: max(BATCHES)])}
    for batch in BATCHES:
        some = starts[: max(BATCHES) : max(BATCHES) // batch]
        runs[f"a callable, batch {batch}"] = partial(moves_a_second, as_callable(model), some)
    rates = [*best_rates(runs.values(), 2).values()]
    for name, rate in zip(runs, rates, strict=True):
        print(f"{name:24} {rounded(rate):>6} moves a second {rate / max(rates[1:]):5.2f} times")


if __name__ == "__main__":
    main()
