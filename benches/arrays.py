"""Measure games as arrays and batches as values, each beside the work that it should not outweigh.

Each figure comes from a process of its own, held to one core and timed by processor time.
"""

from measuring import best_rates, rounded, work

ROWS = [
    ("`moves` of a million games", "games", work("moves", 10**6), "playing them", work("selfplay")),
    (
        "`take` and `step` on 256 slots",
        "steps",
        work("known_steps", 256, True),
        "`step` alone",
        work("known_steps", 256, False),
    ),
    (
        "Adding to a buffer of 100,000 games",
        "times",
        work("replay_buffer", 100_000),
        "one of 1,000",
        work("replay_buffer", 1000),
    ),
    (
        "`sample(4096, features=True)`",
        "rows",
        work("minibatches", 400, True),
        "without `features`",
        work("minibatches", 400),
    ),
]


def main() -> None:
    print("| Work | A second | Beside | A second | Ratio |\n|---|---:|---|---:|---:|")
    for title, unit, first, other, second in ROWS:
        ours, theirs = best_rates([first, second], 3).values()
        cells = title, f"{rounded(ours)} {unit}", other, rounded(theirs), f"{ours / theirs:.2f}"
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
