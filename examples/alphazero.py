"""AlphaZero: a small network learns 9×9 Go by playing itself. Needs torch and matplotlib.

python examples/alphazero.py train    # 30 minutes; the same command again resumes
python examples/alphazero.py match    # the newest network against each opponent in LADDER
python examples/alphazero.py gtp      # the newest network as a GTP engine
"""

import argparse
import shlex
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss

import go9
import go9.gtp

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
ON_A_GPU = DEVICE.type == "cuda"
CHANNELS, BLOCKS, HISTORY = 16, 4, 2
# On a GPU, a second thread walks the trees meanwhile. A CPU is quickest with what fits its cache.
BATCH_SIZE, THREADS = (256, 2) if ON_A_GPU else (64, 1)
SIMULATIONS, FAST_SIMULATIONS, MAX_MOVES = 16, 2, 130
MINIBATCH, LEARNING_RATE, KEPT_GENERATIONS = 128, 4e-3, 3
# It resigns under at most this win rate, and gives up at most this share of the games it would win.
RESIGN, WRONG_RESIGNATIONS = 0.03, 0.03
# The Elo of each opponent, from the ladder in docs/performance.md.
LADDER = {
    "random": -593,
    "level1": 448,
    "level2": 747,
    "level3": 1009,
    "level4": 1259,
    "network1": 1961,
}

Array = NDArray[Any]
# A bit for each point. Two that share one are at opposite edges, and seldom liberties of one group.
BITS = np.uint64(1) << (np.arange(81, dtype=np.uint64) % 64).reshape(9, 9, 1)


def liberties(observation: Array) -> Array:
    """`bool[n, 3, 9, 9]`: the stones with one liberty, with up to two, and with up to three."""
    board = (observation[:, 0].view(np.int8) - observation[:, 1].view(np.int8)).transpose(1, 2, 0)
    board = board.copy()
    sets = BITS * (board == 0)
    # Each stone takes in the liberties of its neighbours, in sweeps from all four sides.
    sides = [(board, sets), (board.swapaxes(0, 1), sets.swapaxes(0, 1))]
    sides += [(stones[::-1], bits[::-1]) for stones, bits in sides]
    links = [(stones[1:] != 0) & (stones[1:] != -stones[:-1]) for stones, _ in sides]
    for (_, bits), linked in 2 * list(zip(sides, links, strict=True)):
        for line in range(8):
            bits[line + 1] |= bits[line] * linked[line]
    planes = []
    for _ in range(3):
        sets &= sets - np.uint64(1)
        planes.append((sets == 0) & (board != 0))
    return np.stack(planes).transpose(3, 0, 1, 2)


def inputs(observation: Array, lead: Array, legal: Array) -> tuple[Tensor, Tensor]:
    """The network's planes, of which the last is the legal points, and the lead."""
    short = liberties(observation)
    own, theirs = short & observation[:, :1], short & observation[:, 1:2]
    planes = np.concatenate([observation, own, theirs, legal[:, :81].reshape(-1, 1, 9, 9)], axis=1)
    return torch.from_numpy(planes).to(DEVICE), torch.from_numpy(lead).to(DEVICE)


def convolution(channels: int = CHANNELS) -> nn.Conv2d:
    return nn.Conv2d(channels, CHANNELS, 3, padding=1)


class Network(nn.Module):
    """A residual network. Its margin follows from its ownership, and its value from its margin.

    So each game teaches it 81 things about the result, where the outcome alone would teach one.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(2 * HISTORY + 10)
        self.blocks = nn.ModuleList(
            nn.Sequential(convolution(), nn.ReLU(inplace=True), convolution())
            for _ in range(BLOCKS)
        )
        self.each_point = nn.Linear(CHANNELS, 2)
        self.whole_board = nn.Sequential(nn.Linear(CHANNELS + 2, 32), nn.ReLU(), nn.Linear(32, 2))
        # A random bias in each of 81 points would add up to a margin that decides every game.
        for parameter in self.each_point.parameters():
            nn.init.zeros_(parameter)

    def forward(self, planes: Tensor, lead: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits [n, 82], and the mover's value [n], margin [n] and ownership [n, 81]."""
        # Convolutions are quickest with the channels last.
        planes = planes.to(torch.float32, memory_format=torch.channels_last)
        x = self.stem(planes).relu_()
        for block in self.blocks:
            x = (x + block(x)).relu_()
        points = x.flatten(2).transpose(1, 2)
        playing, owning = self.each_point(points).unbind(2)
        stones, has_passed = (planes[:, 0] - planes[:, 1]).flatten(1), planes[:, -8, 0, 0]
        ownership = (owning + stones).tanh()
        # Stones on the board are no territory. A pass gives the opponent half a move.
        margin = (ownership - stones).sum(1) + lead + 0.5 * has_passed
        settled = ownership.square().mean(1).detach()
        summary = torch.cat([points.mean(1), settled[:, None], has_passed[:, None]], 1)
        passing, certainty = self.whole_board(summary).unbind(1)
        value = (margin.detach() * certainty.sub(2).sigmoid() / 2).tanh()
        logits = playing.masked_fill(planes[:, -1].flatten(1) == 0, -1e9)
        return torch.cat([logits, passing[:, None]], 1), value, margin, ownership


class Evaluator:
    """What `go9.Search` calls, with up to `BATCH_SIZE` rows.

    CUDA graphs and JAX compile anew for each shape. With `fixed_shapes` they get only one, since
    every call is padded.
    """

    def __init__(self, network: Network, fixed_shapes: bool = False) -> None:
        self._fixed_shapes = fixed_shapes
        self._network: Any = network
        if fixed_shapes and ON_A_GPU:
            self._network = torch.compile(network, mode="reduce-overhead", dynamic=False)

    @torch.no_grad()
    def __call__(self, observation: Array, lead: Array, legal: Array) -> list[Array]:
        arrays, rows = [observation, lead, legal], len(lead)
        if self._fixed_shapes:
            arrays = [np.resize(array, (BATCH_SIZE, *array.shape[1:])) for array in arrays]
        logits, value, margin, _ = self._network(*inputs(*arrays))
        return [output[:rows].cpu().numpy() for output in (logits, value, margin)]

    def search(self, simulations: int, **options: Any) -> go9.Search:
        return go9.Search(
            evaluate=self,
            simulations=simulations,
            history=HISTORY,
            batch_size=BATCH_SIZE,
            **options,
        )


def learn(network: Network, optimizer: torch.optim.Optimizer, games: go9.Games, seed: int) -> None:
    """One step towards the search's policies and values, and the games' ends."""
    drawn = games.sample(4 * MINIBATCH, seed=seed, history=HISTORY, symmetries=True)
    # A fast search leaves no policy, so the other rows go first.
    rows = drawn[np.argsort(~drawn.searched, kind="stable")[:MINIBATCH]]
    policy, searched, result, owners = (
        torch.from_numpy(target).to(DEVICE, torch.float32)
        for target in (rows.policy, rows.searched, (rows.outcome + rows.value) / 2, rows.ownership)
    )
    logits, value, _, ownership = network(*inputs(rows.observation, rows.lead, rows.legal))
    owners = owners.flatten(1)
    loss = (
        (searched * cross_entropy(logits, policy, reduction="none")).mean()
        + 0.5 * mse_loss(value, result)
        # A game that was resigned or cut off does not tell who would have got its open points.
        + 3 * (owners.abs() * (ownership - owners).square()).mean()
    )
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimizer.step()


def safe_to_resign(games: go9.Games) -> float | None:
    """A win rate under which few winners fell, in the games that were played out."""
    played_out = games[games.numbers % 10 == 0]
    if not played_out:
        return None
    rows = played_out.samples()
    winners = np.where(rows.outcome > 0, (1 + rows.value) / 2, 1)
    lowest = np.minimum.reduceat(winners, played_out.lengths.cumsum() - played_out.lengths)
    return min(float(np.quantile(lowest, WRONG_RESIGNATIONS)), RESIGN)


def rung(name: str) -> Any:
    if name == "network1":
        return go9.Search(evaluate=go9.Network(), simulations=1)
    return name if name == "random" else go9.Search.level(int(name.removeprefix("level")))


def rate(player: go9.Search, last_elo: float, games: int, seed: int) -> dict[str, Any]:
    """Its Elo, from a match against the opponent on the ladder that is nearest to `last_elo`."""
    name = min(LADDER, key=lambda name: abs(LADDER[name] - last_elo))
    result = go9.match(player, rung(name), games, seed=seed, threads=THREADS)
    # A clean sweep has an infinite lead.
    elo = LADDER[name] + float(np.clip(result.elo, -600, 600))
    return {"opponent": name, "wins": result.wins, "elo": elo}


def plot(curve: list[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([row["minutes"] for row in curve], [row["elo"] for row in curve], "o-")
    axes.set(xlabel="minutes", ylabel="Elo at 32 simulations", xlim=(0, None))
    axes.secondary_yaxis("right").set_ticks(list(LADDER.values()), list(LADDER))
    for elo in LADDER.values():
        axes.axhline(elo, color="gray", alpha=0.3)
    figure.savefig(path)


def save(value: object, path: Path) -> None:
    """Writes beside the file and renames, so that a killed run leaves the old file whole."""
    torch.save(value, partial := path.with_suffix(".partial"))
    partial.replace(path)


def load(folder: Path, generation: int | None = None) -> Network:
    """The network of a generation, or else the newest."""
    saved = {int(path.stem.partition("-")[2]): path for path in folder.glob("network-*.pt")}
    if not saved:
        raise SystemExit(f"{folder} holds no network: run the train command first")
    network = Network().to(DEVICE)
    network.load_state_dict(torch.load(saved[generation or max(saved)], DEVICE))
    return network


def train(args: argparse.Namespace) -> None:
    folder, checkpoint = args.folder, args.folder / "checkpoint.pt"
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(args.seed)
    network = Network().to(DEVICE)
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99))
    recent, curve = go9.Games(), []
    if checkpoint.exists():
        # The games are pickled, so resume only from a checkpoint that you trust.
        moments, recent, curve = torch.load(checkpoint, DEVICE, weights_only=False)
        network.load_state_dict(load(folder, len(curve)).state_dict())
        optimizer.load_state_dict(moments)
    evaluator = Evaluator(network, args.fixed_shapes)
    fast = None if args.no_fast else FAST_SIMULATIONS
    clock = time.monotonic if ON_A_GPU else time.process_time
    minutes, elo = (curve[-1]["minutes"], curve[-1]["elo"]) if curve else (0, LADDER["random"])
    began = clock() - 60 * minutes

    for generation in range(len(curve) + 1, args.generations + 1):
        if minutes + minutes / max(len(curve), 1) > args.minutes:
            break
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * 4 / (3 + generation)
        seed, steps = (args.seed * 10**6 + generation) * 10**6, 0
        resign = None if args.no_resign else safe_to_resign(recent)
        player = evaluator.search(SIMULATIONS, fast_simulations=fast, resign=resign)
        # It learns as the games come in, and those under way go on with the new weights.
        for games in go9.selfplay_iter(
            args.games, player=player, seed=seed, threads=THREADS, max_moves=MAX_MOVES
        ):
            recent = go9.Games([recent, games])[-KEPT_GENERATIONS * args.games :]
            while steps < args.steps * (games.numbers[-1] + 1) // args.games:
                learn(network, optimizer, recent, seed + steps)
                steps += 1
        save(network.state_dict(), folder / f"network-{generation}.pt")

        row = rate(evaluator.search(32), elo, args.check_games, seed)
        minutes, elo = (clock() - began) / 60, row["elo"]
        curve.append(row | {"minutes": minutes})
        save((optimizer.state_dict(), recent, curve), checkpoint)
        plot(curve, folder / "learning.svg")
        won = f"won {row['wins']} of {args.check_games} against {row['opponent']}"
        print(f"generation {generation}: {minutes:.1f} min, {won}, Elo {elo:.0f}", flush=True)


def match(args: argparse.Namespace) -> None:
    player = Evaluator(load(args.folder)).search(args.simulations)
    for name in args.against:
        opponent = rung(name) if name in LADDER else go9.gtp.Engine(shlex.split(name))
        result = go9.match(player, opponent, args.games, seed=args.seed)
        print(f"{name}: won {result.wins} of {args.games}, Elo {result.elo:+.0f}", flush=True)


def gtp(args: argparse.Namespace) -> None:
    go9.gtp.serve(Evaluator(load(args.folder)).search(args.simulations, leaves=8))


def natural(text: str, least: int = 0) -> int:
    if not least <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError(f"must be from {least} to 1,000,000")
    return int(text)


def positive(text: str) -> int:
    return natural(text, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description="A small network learns 9×9 Go by self-play.")
    subparsers = parser.add_subparsers(required=True)
    budget = {"minutes": 30, "generations": 1000, "games": 512, "steps": 400, "check-games": 24}
    for run, options in [
        (train, budget | {"seed": 0}),
        (match, {"games": 200, "simulations": 32, "seed": 1000}),
        (gtp, {"simulations": 64}),
    ]:
        command = subparsers.add_parser(run.__name__)
        command.set_defaults(run=run)
        command.add_argument("--folder", type=Path, default=Path("alphazero-run"))
        for name, default in options.items():
            kind = natural if name in ("seed", "simulations") else positive
            command.add_argument(f"--{name}", type=kind, default=default, help=f"default {default}")
    for flag, meaning in [
        ("--no-fast", "search every move fully, without playout-cap randomisation"),
        ("--no-resign", "play every game out"),
        ("--fixed-shapes", "pad every call of the network, and on a GPU use CUDA graphs"),
    ]:
        subparsers.choices["train"].add_argument(flag, action="store_true", help=meaning)
    subparsers.choices["match"].add_argument(
        "--against", nargs="+", default=LADDER, help="names on the ladder, or GTP commands"
    )
    args = parser.parse_args()
    # The network is too small to gain much from more.
    torch.set_num_threads(1)
    args.run(args)


if __name__ == "__main__":
    main()
