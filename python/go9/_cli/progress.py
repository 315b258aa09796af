"""What a long command needs: a progress bar on standard error, and an orderly end."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Shows a bar on a terminal, and gives the function that advances it."""
    if not total or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    done = TextColumn("{task.completed:,} of {task.total:,} " + unit)
    with Progress(
        BarColumn(bar_width=30),
        done,
        TimeRemainingColumn(),
        # What is printed beside the bar goes through this console.
        console=Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda steps: bar.advance(task, steps)


@contextmanager
def stopping_once() -> Iterator[Callable[[], None]]:
    """The first Ctrl-C, or signal to end, raises, and later ones are ignored, so that what is done
    can be saved and no draft is left. It gives a function that ignores the first one too."""

    def ignore() -> None:
        for number in before:
            signal.signal(number, signal.SIG_IGN)

    def stop(number: int, _: object) -> None:
        ignore()
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    numbers = [one for one in signal.Signals if one.name in _STOPS]
    # One that is ignored already, as under nohup, stays so.
    caught = [one for one in numbers if signal.getsignal(one) != signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in caught}
    try:
        yield ignore
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
