"""A player's clock under Canadian byo-yomi, and how long the next move may take."""

# What a move may cost beyond its search: the controller, the network, the search's own end.
_LAG = 0.1
# Never planned for, so that a delay near the end of a period loses no game.
_RESERVE = 1.0
_LEAST = 0.001
# A fight can go on long after the board has filled.
_MIN_MOVES_LEFT = 20


class Clock:
    """Counts for itself, and takes the controller's word where that comes."""

    def __init__(self, main: float = 0, period: float = 0, stones: int = 0) -> None:
        """In seconds. Without a `period` the main time is all there is."""
        self._period, self._stones_per_period = period, stones
        self._unlimited = period > 0 and stones == 0
        # `None` while no limit is known: no game could be played with no time at all.
        self._left = main if main or period else None
        # The stones to play in the time left, or 0 in the main time.
        self._stones = 0

    def correct(self, left: float, stones: int) -> None:
        # Under Japanese byo-yomi the controller counts periods, each of one stone.
        stones = min(stones, self._stones_per_period or stones)
        if self._left is not None and stones == self._stones:
            # A controller may round up to whole seconds.
            left = min(max(self._left, left - 1), left)
        self._left, self._stones = left, stones

    def allowance(self, empty_points: int) -> float | None:
        """The most seconds for the next move, or `None` without a limit."""
        if self._unlimited or self._left is None:
            return None
        even_share = _share(self._period, self._stones_per_period) if self._period else 0
        if self._stones:
            # Time saved is not spent: the controller's period may have begun at another move.
            share = min(_share(self._left, self._stones), even_share or self._left)
        else:
            moves = max(empty_points / 2, _MIN_MOVES_LEFT)
            share = max(self._left - _RESERVE, 0) / moves + even_share
        return max(share - _LAG, _LEAST)

    def spend(self, seconds: float) -> None:
        """Charges one move, and the lag that only the controller can see."""
        if self._unlimited or self._left is None:
            return
        period, stones = self._period, self._stones_per_period
        self._left -= seconds + _LAG
        if not self._stones and self._left <= 0 and period:
            self._left, self._stones = self._left + period, stones
        if self._stones == 1:
            self._left, self._stones = period, stones
        elif self._stones:
            self._stones -= 1


def _share(period: float, stones: int) -> float:
    return (period - min(_RESERVE, period / 4)) / stones
