"""Learn the rollout search's priors from KataGo's favourite moves."""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

from go9 import _core
from training.rollouts.records import positions

# As in features.rs and priors.rs, in rust/search/rollout/.
NEARBY, OWN, WINDOW, WIDE, NARROW, UNIT = 10, 8, 7, 32, 16, 1 / 2048
EPOCHS, BATCH = 3, 256
OUTPUT = Path(__file__).parents[3] / "rust/search/rollout/priors.bin"


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.nearby = nn.Conv2d(NEARBY, WIDE, WINDOW, padding=WINDOW // 2, bias=False)
        self.own = nn.Linear(OWN, WIDE, bias=False)
        self.place = nn.Parameter(torch.zeros(81, WIDE))
        self.hidden = nn.Linear(WIDE, NARROW)
        self.output = nn.Linear(NARROW, 1, bias=False)

    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        """From `[n, 9, 9, planes]`, of which the last is the legal points, to `[n, 81]` logits."""
        sums = self.nearby(planes[..., :NEARBY].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        sums = (sums + self.own(planes[..., NEARBY:-1])).flatten(1, 2) + self.place
        logits: torch.Tensor = self.output(self.hidden(sums.relu()).relu()).squeeze(2)
        return logits - 1e4 * (1 - planes[..., -1].flatten(1))

    def write(self, path: Path) -> None:
        nearby = self.nearby.weight.permute(1, 2, 3, 0)
        parts = [nearby, self.own.weight.T, self.place, self.hidden.weight.T, self.hidden.bias]
        weights = torch.cat([part.flatten() for part in [*parts, self.output.weight]]).detach()
        (weights / UNIT).round().clamp(-32767, 32767).numpy().astype("<i2").tofile(path)


def main() -> None:
    torch.manual_seed(0)
    inputs, favourites = bytearray(), []
    for p in positions(sys.argv[1:]):
        if p.favourite != 81 and p.board.is_legal(p.favourite):
            inputs += _core.prior_features(p.board, p.last, p.before_last)
            favourites.append(p.favourite)
    planes = torch.from_numpy(np.frombuffer(inputs, np.uint8)).view(len(favourites), -1, 9, 9)
    targets = nn.functional.one_hot(torch.tensor(favourites), 81).to(torch.uint8).view(-1, 9, 9)

    network = Network()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    steps = EPOCHS * len(planes) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.015, steps, pct_start=0.1)
    hits = []
    for step in range(steps):
        rows = torch.randint(len(planes), (BATCH,))
        x, y = (data[rows].rot90(step % 4, (-2, -1)) for data in (planes, targets))
        if step % 8 >= 4:
            x, y = x.flip(-1), y.flip(-1)
        logits = network(x.permute(0, 2, 3, 1).contiguous().float())
        moves = y.flatten(1).argmax(1)
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, moves).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
        hits.append((logits.argmax(1) == moves).float().mean().item())
    print(f"{len(planes):,} positions; the first move is KataGo's in {np.mean(hits[-200:]):.1%}")
    network.write(OUTPUT)


if __name__ == "__main__":
    main()
