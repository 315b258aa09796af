"""How soon `go9 gtp` reports after an analysis command, and stops after the next line."""

import argparse
import statistics
import subprocess
import sys
import time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--player", default="network")
    parser.add_argument("--seconds", type=float, default=1, help="of each analysis, at least")
    parser.add_argument("--rounds", type=int, default=10, help="a move is played after each")
    options = parser.parse_args()

    command = [sys.executable, "-m", "go9", "gtp", "--player", options.player]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as go9:
        assert go9.stdout
        read = go9.stdout.readline

        def send(line: str) -> float:
            print(line, file=go9.stdin, flush=True)
            return time.perf_counter()

        def skip_response() -> float:
            while read().strip():
                pass
            return time.perf_counter()

        send("name")
        skip_response()
        starts, stops = [], []
        for number in range(options.rounds):
            began = send("kata-analyze 10 ownership true")
            read()
            report = read()
            starts.append(time.perf_counter() - began)
            # Not in step with the reports, which would flatter the stop.
            while time.perf_counter() < began + options.seconds:
                report = read()
            time.sleep(0.1 * number / options.rounds)
            began = send(f"play {'bw'[number % 2]} {report.split()[2]}")
            stops.append(skip_response() - began)
            skip_response()
    for name, times in [("The first report, at an interval of 0.1 s", starts), ("The stop", stops)]:
        print(f"{name}: {statistics.median(times):.3f} s, and at most {max(times):.3f} s")


if __name__ == "__main__":
    main()
