"""AlphaZero: a `go9.nn.Model` learns 9×9 Go by playing itself. Needs torch 2.9 or later.

python examples/alphazero.py    # 30 minutes; the same command again resumes
go9 match --player alphazero-run/network.bin --opponent level4
"""

import argparse
import time
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy, huber_loss, mse_loss

import go9
from go9.nn import Model

BLOCKS, CHANNELS = 4, 32
SIMULATIONS, MAX_MOVES, KEPT_GAMES = 16, 130, 2048
MINIBATCH, MUON_RATE, ADAM_RATE = 256, 0.02, 0.005
CHECK_GAMES = 10


def optimizers_of(model: Model) -> list[torch.optim.Optimizer]:
    """Muon learns far faster than Adam, but suits only the inner matrices."""
    inner = {one: one.ndim == 2 and min(one.shape) >= 16 for one in model.parameters()}
    return [
        torch.optim.Muon([one for one in inner if inner[one]], MUON_RATE, weight_decay=0.05),
        torch.optim.AdamW([one for one in inner if not inner[one]], ADAM_RATE, (0.9, 0.99)),
    ]


def loss_of(model: Model, samples: go9.Samples) -> torch.Tensor:
    """No game is resigned, so each has a margin and an owner for every point."""
    logits, value, margin, ownership = model(samples.features)
    target = torch.from_numpy
    return (
        cross_entropy(logits.masked_fill(target(~samples.legal), -1e4), target(samples.policy))
        + mse_loss(value, target(samples.outcome + samples.value) / 2)
        + 3 * mse_loss(ownership, target(samples.ownership).float())
        + 0.005 * huber_loss(margin, target(samples.margin), delta=4)
    )


def rounded(model: Model, games: go9.Games) -> go9.Network:
    return model.to_network(games.sample(1024, seed=0, symmetries=True, features=True))


def train(options: argparse.Namespace) -> None:
    options.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(options.seed)
    model = Model(blocks=BLOCKS, channels=CHANNELS)
    optimizers = optimizers_of(model)
    parts: list[Model | torch.optim.Optimizer] = [model, *optimizers]
    # Random games only give the first network its ranges.
    games, generation, minutes = go9.selfplay(64, seed=options.seed), 0, 0.0
    if (checkpoint := options.folder / "checkpoint.pt").exists():
        # The games are pickled, so resume only from a checkpoint that you trust.
        states, games, generation, minutes = torch.load(checkpoint, weights_only=False)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    network, began = rounded(model, games), time.process_time() - 60 * minutes

    while generation < options.generations and minutes < options.minutes:
        generation += 1
        seed = (options.seed * 10**6 + generation) * 10**6
        player = go9.Search(evaluate=network, simulations=SIMULATIONS)
        new = go9.selfplay(options.games, player=player, seed=seed, max_moves=MAX_MOVES)
        # The first games are poor, so at first it forgets them soon.
        games = go9.Games([games, new])[-min(options.games * (1 + generation // 3), KEPT_GAMES) :]

        for optimizer, rate in zip(optimizers, [MUON_RATE, ADAM_RATE], strict=True):
            optimizer.param_groups[0]["lr"] = rate / (1 + generation / 4) ** 0.5
        for step in range(options.steps):
            samples = games.sample(MINIBATCH, seed=seed + step, symmetries=True, features=True)
            model.zero_grad()
            torch.autograd.backward(loss_of(model, samples))
            for optimizer in optimizers:
                optimizer.step()

        network = rounded(model, games)
        network.save(options.folder / "network.bin")
        player = go9.Search(evaluate=network, simulations=SIMULATIONS)
        wins = go9.match(player, go9.Search.level(4), CHECK_GAMES, seed=seed).wins
        minutes, draft = (time.process_time() - began) / 60, checkpoint.with_suffix(".partial")
        # A run that is killed while it writes leaves the old checkpoint whole.
        torch.save(([part.state_dict() for part in parts], games, generation, minutes), draft)
        draft.replace(checkpoint)
        won = f"won {wins} of {CHECK_GAMES} against level 4"
        print(f"generation {generation}: {minutes:.1f} min, {won}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="A small network learns 9×9 Go by self-play.")
    parser.add_argument("--folder", type=Path, default=Path("alphazero-run"))
    parser.add_argument("--minutes", type=float, default=30, help="of processor time, in all")
    parser.add_argument("--generations", type=int, default=10**6, help="in all")
    parser.add_argument("--games", type=int, default=128, help="in each generation")
    parser.add_argument("--steps", type=int, default=64, help="of learning in each generation")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not (min(options.games, options.steps) > 0 and 0 <= options.seed <= 10**6):
        parser.error("--games and --steps must be at least 1, and --seed from 0 to 1,000,000")
    # The model is too small to gain much from more.
    torch.set_num_threads(1)
    train(options)


if __name__ == "__main__":
    main()
