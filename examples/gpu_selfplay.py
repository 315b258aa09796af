"""Self-play with a PyTorch network of any design, on a GPU if there is one. Needs torch.

python examples/gpu_selfplay.py
"""

import argparse
import time
from typing import Any

import torch
from torch import nn

import go9

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
CHANNELS, HISTORY = 32, 2

# Its weights are random. Put your own network here.
network = nn.Sequential(
    nn.Conv2d(2 * HISTORY + 4, CHANNELS, 3, padding=1),
    nn.ReLU(),
    nn.Conv2d(CHANNELS, 2, 3, padding=1),
    nn.Flatten(),
    nn.Linear(2 * 81, 82 + 1),
).to(DEVICE)


@torch.inference_mode()
def evaluate(observation: Any, lead: Any, legal: Any) -> tuple[Any, Any]:
    """The logits and the values of up to `batch_size` positions."""
    planes, points = (torch.from_numpy(array).to(DEVICE).float() for array in (observation, lead))
    lead_plane = (points / 20).view(-1, 1, 1, 1).expand(-1, 1, 9, 9)
    answers = network(torch.cat([planes, lead_plane], 1)).cpu()
    return answers[:, :82].numpy(), answers[:, 82].tanh().numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description="A PyTorch network plays itself.")
    parser.add_argument("--games", type=int, default=512)
    count, began = parser.parse_args().games, time.monotonic()
    player = go9.Search(evaluate=evaluate, simulations=16, history=HISTORY, batch_size=256)
    # The second thread walks the trees of 256 games while the network has the leaves of 256 others.
    games = go9.selfplay(count, player=player, threads=2, max_moves=130)
    print(f"{len(games)} games on {DEVICE} in {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    main()
