"""AlphaZero on a CPU: a small network learns 9×9 Go by playing itself. Needs torch and matplotlib.

python examples/alphazero.py train    # the same command again resumes
python examples/alphazero.py match    # 400 games against the random player and its untrained self
python examples/alphazero.py gtp      # the newest network as a GTP engine
"""

import argparse
import time
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss

import go9
import go9.gtp

# A count without the judge is cheap inside a tree, and teaches the network to capture dead stones.
# Matches and GTP use the default rules.
TRAINING_RULES = go9.Rules(scoring="area", remove_dead=False)
TRAINING_MOVES = 150
SIMULATIONS = 16
CHANNELS, BLOCKS = 16, 3
ROUNDS = 4  # of self-play and learning in a generation, whose games are all learned from again
MINIBATCH, LEARNING_RATE = 256, 3e-3

Array = NDArray[Any]


def convolution(inputs: int) -> nn.Module:
    layer = nn.Conv2d(inputs, CHANNELS, 3, padding=1, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(CHANNELS))


class Network(nn.Module):
    """A residual network. It does without `lead`, which under area scoring is only the komi."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(6)
        self.blocks = nn.ModuleList(
            nn.Sequential(convolution(CHANNELS), nn.ReLU(inplace=True), convolution(CHANNELS))
            for _ in range(BLOCKS)
        )
        self.each_point = nn.Linear(CHANNELS, 2)
        self.whole_board = nn.Sequential(nn.Linear(CHANNELS, 32), nn.ReLU(), nn.Linear(32, 2))

    def forward(self, observation: Array, legal: Array) -> tuple[Tensor, Tensor, Tensor]:
        """The logits [n, 82], and the outcome [n] and ownership [n, 81] that the mover expects."""
        planes = np.concatenate([observation, legal[:, :81].reshape(-1, 1, 9, 9)], axis=1)
        # Convolutions on a CPU are quickest with the channels last.
        x = torch.from_numpy(planes).to(torch.float32, memory_format=torch.channels_last)
        x = self.stem(x).relu_()
        for block in self.blocks:
            x = (x + block(x)).relu_()
        points = x.flatten(2).transpose(1, 2)
        playing, ownership = self.each_point(points).unbind(2)
        passing, outcome = self.whole_board(points.mean(1)).unbind(1)
        logits = torch.cat([playing, passing[:, None]], 1)
        return logits.masked_fill(torch.from_numpy(~legal), -1e9), outcome.tanh(), ownership.tanh()

    @torch.inference_mode()
    def evaluate(self, observation: Array, lead: Array, legal: Array) -> tuple[Array, Array]:
        """What `go9.Search` calls. Ownership keeps the search trying in a game that is decided."""
        logits, outcome, ownership = self(observation, legal)
        return logits.numpy(), (0.25 * outcome + 0.75 * ownership.mean(1)).numpy()

    def unsearched(self, *, explore: bool) -> go9.Search:
        """The network alone: it plays its best move, or with `explore` draws from its policy."""
        return go9.Search(evaluate=self.evaluate, simulations=0, explore=explore)


def openings(seed: int) -> list[go9.Game]:
    """Empty boards, in turn with a few random moves and a pass.

    Self-play soon stops passing early. The network would then answer every pass with a pass, even
    one that loses the game.
    """
    starts = []
    for moves in range(1, 33):
        game = go9.selfplay(1, rules=TRAINING_RULES, max_moves=moves, seed=seed, first=moves)[0]
        game.play(go9.PASS)
        starts += [go9.Game(rules=TRAINING_RULES), game]
    return starts


def learn(
    network: Network, optimizer: torch.optim.Optimizer, games: go9.Games, steps: int, seed: int
) -> None:
    """Moves the network towards the search's policies and the games' ends."""
    samples = games.samples(symmetries=True)
    network.train()
    for rows in np.random.default_rng(seed).integers(len(samples), size=(steps, MINIBATCH)):
        batch = samples[rows]
        logits, outcome, ownership = network(batch.observation, batch.legal)
        loss = (
            cross_entropy(logits, torch.from_numpy(batch.policy))
            + 0.5 * mse_loss(outcome, torch.from_numpy(batch.outcome))
            + 2 * mse_loss(ownership, torch.from_numpy(batch.ownership).flatten(1).float())
        )
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    network.eval()


def wins(
    player: go9.Search, opponent: go9.Search | Literal["random"], games: int, seed: int
) -> int:
    """How many of the games `player` wins, taking each colour in half of them."""
    half = games // 2
    black = go9.selfplay(half, player=player, opponent=opponent, seed=seed)
    white = go9.selfplay(games - half, player=opponent, opponent=player, seed=seed, first=half)
    return int((black.margins > 0).sum() + (white.margins < 0).sum())


def baselines(network: Network, folder: Path, games: int, seed: int) -> dict[str, int]:
    # Two networks that both play their best moves would repeat one game.
    player, untrained = network.unsearched(explore=False), load(folder, 0).unsearched(explore=True)
    return {
        "random": wins(player, "random", games, seed),
        "untrained": wins(player, untrained, games, seed),
    }


def save(value: object, path: Path) -> None:
    """Writes beside the file and renames, so that a killed run leaves the old file whole."""
    torch.save(value, partial := path.with_suffix(".partial"))
    partial.replace(path)


def load(folder: Path, generation: int | None = None) -> Network:
    """The network of a generation, or else the newest."""
    saved = {int(path.stem.partition("-")[2]): path for path in folder.glob("network-*.pt")}
    if not saved:
        raise SystemExit(f"{folder} holds no network: run the train command first")
    network = Network()
    network.load_state_dict(torch.load(saved[max(saved) if generation is None else generation]))
    return network.eval()


def plot(curve: list[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    minutes = [row["minutes"] for row in curve]
    for opponent in curve[0]["won"]:
        axes.plot(minutes, [100 * row["won"][opponent] for row in curve], "o-", label=opponent)
    axes.set(xlabel="minutes of processor time", ylabel="% won without search", ylim=(0, 103))
    axes.legend(title="against")
    axes.grid(alpha=0.3)
    figure.savefig(path)


def train(args: argparse.Namespace) -> None:
    folder, checkpoint = args.folder, args.folder / "checkpoint.pt"
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(args.seed)
    network = Network().eval()
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE)
    recent, curve = go9.Games([]), []
    if checkpoint.exists():
        # The games are pickled, so resume only from a checkpoint that you trust.
        moments, recent, curve = torch.load(checkpoint, weights_only=False)
        network.load_state_dict(load(folder, len(curve) - 1).state_dict())
        optimizer.load_state_dict(moments)
    search = go9.Search(evaluate=network.evaluate, simulations=SIMULATIONS)
    began = time.process_time() - (60 * curve[-1]["minutes"] if curve else 0)

    # Generation 0 is the untrained network.
    for generation in range(len(curve), args.generations + 1):
        for turn in range(ROUNDS if generation else 0):
            seed = (args.seed << 32) + generation * ROUNDS + turn
            games = go9.selfplay(
                args.games, player=search, start=openings(seed), max_moves=TRAINING_MOVES, seed=seed
            )
            recent = go9.Games([recent, games])[-ROUNDS * args.games :]
            learn(network, optimizer, recent, args.steps, seed)
        save(network.state_dict(), folder / f"network-{generation}.pt")

        won = baselines(network, folder, args.check_games, generation)
        previous = load(folder, max(generation - 1, 0)).unsearched(explore=True)
        new = network.unsearched(explore=True)
        won["previous"] = wins(new, previous, args.check_games, generation)
        shares = {opponent: count / args.check_games for opponent, count in won.items()}
        minutes = (time.process_time() - began) / 60
        curve.append({"minutes": minutes, "won": shares})
        save((optimizer.state_dict(), recent, curve), checkpoint)
        plot(curve, folder / "learning.svg")
        report = ", ".join(f"{opponent} {share:.0%}" for opponent, share in shares.items())
        print(f"generation {generation}: {minutes:.1f} min, won against {report}", flush=True)


def match(args: argparse.Namespace) -> None:
    won = baselines(load(args.folder), args.folder, args.games, args.seed)
    for opponent, count in won.items():
        print(f"{opponent}: won {count} of {args.games}")


def gtp(args: argparse.Namespace) -> None:
    go9.gtp.serve(go9.Search(evaluate=load(args.folder).evaluate, simulations=args.simulations))


def natural(text: str, least: int = 0) -> int:
    if not least <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError(f"must be from {least} to 1,000,000")
    return int(text)


def positive(text: str) -> int:
    return natural(text, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description="A small network learns 9×9 Go by self-play.")
    commands = parser.add_subparsers(required=True)
    for run, options in [
        (train, {"generations": 6, "games": 64, "steps": 100, "check-games": 100, "seed": 0}),
        (match, {"games": 400, "seed": 1000}),
        (gtp, {"simulations": 64}),
    ]:
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        command.add_argument("--folder", type=Path, default=Path("alphazero-run"))
        for name, default in options.items():
            kind = natural if name in ("seed", "simulations") else positive
            command.add_argument(f"--{name}", type=kind, default=default, help=f"default {default}")
    args = parser.parse_args()
    # The network is too small to gain much from more.
    torch.set_num_threads(1)
    args.run(args)


if __name__ == "__main__":
    main()
