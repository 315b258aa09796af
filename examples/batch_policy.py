"""A masked policy on `go9.Batch`: REINFORCE teaches Black to beat the random player. Needs torch.

python examples/batch_policy.py
"""

import argparse

import torch
from torch import Tensor, nn

import go9

MOVES = 120


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.points = nn.Sequential(nn.Conv2d(5, 16, 3, padding=1), nn.ReLU(), nn.Conv2d(16, 1, 1))
        self.passing = nn.Parameter(torch.zeros(1, 1))

    def forward(self, step: go9.Step) -> torch.distributions.Categorical:
        """A distribution over the legal moves, for each slot."""
        points = self.points(torch.from_numpy(step.observation).float()).flatten(1)
        logits = torch.cat([points, self.passing.expand(len(points), 1)], 1)
        illegal = torch.from_numpy(~step.legal)
        return torch.distributions.Categorical(logits=logits.masked_fill(illegal, -torch.inf))


def play(policy: Policy, batch: go9.Batch) -> tuple[Tensor, Tensor]:
    """One game in each slot: the log-probability of all Black's moves, and Black's margin."""
    step = batch.reset()
    log_probability, margin = torch.zeros(len(batch)), torch.zeros(len(batch))
    # A slot starts a new game as soon as one ends. Only its first game counts here.
    running = torch.ones(len(batch), dtype=torch.bool)
    for turn in range(MOVES):
        if turn % 2 == 0:
            choices = policy(step)
            moves = choices.sample()
            log_probability = log_probability + running * choices.log_prob(moves)
            step = batch.step(moves.numpy())
        else:
            step = batch.step(batch.random_moves())
        margin += running * torch.from_numpy(step.margin)
        running = running & torch.from_numpy(~(step.terminated | step.truncated))
    return log_probability, margin


def main() -> None:
    parser = argparse.ArgumentParser(description="A small policy learns to beat the random player.")
    parser.add_argument("--updates", type=int, default=30)
    parser.add_argument("--games", type=int, default=64, help="for each update")
    args = parser.parse_args()
    if min(args.updates, args.games) < 1:
        parser.error("--updates and --games must be at least 1")
    torch.manual_seed(0)
    torch.set_num_threads(1)

    policy = Policy()
    optimizer = torch.optim.Adam(policy.parameters(), 0.02)
    batch = go9.Batch(args.games, max_moves=MOVES, seed=0)
    for update in range(1, args.updates + 1):
        log_probability, margin = play(policy, batch)
        optimizer.zero_grad()
        (-log_probability * (margin - margin.mean())).mean().backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        won = (margin > 0).float().mean()
        print(f"update {update}: won {won:.0%}, mean margin {margin.mean():+.1f}", flush=True)


if __name__ == "__main__":
    main()
