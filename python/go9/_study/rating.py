"""Elo's scale, on which a lead of 400 means odds of ten to one."""

import math

# The normal distribution has 95% of its mass within this many standard deviations.
_Z = 1.96


def elo(points: float, points_against: float) -> float:
    """The lead at which a player is expected to score so."""
    if points > 0 and points_against > 0:
        return 400 * math.log10(points / points_against)
    return 0.0 if points == points_against else math.copysign(math.inf, points - points_against)


def interval(wins: int, losses: int, draws: int) -> tuple[float, float]:
    """The lead's 95% interval: Wilson's, with the variance that draws take away."""
    return _lowest(wins, losses, draws), -_lowest(losses, wins, draws)


def _lowest(wins: int, losses: int, draws: int) -> float:
    points, games = wins + draws / 2, wins + losses + draws
    if not points:
        return -math.inf
    variance = points * (games - points) / games - draws / 4
    least = points + _Z**2 / 2 - _Z * math.sqrt(variance + _Z**2 / 4)
    return elo(least, games + _Z**2 - least)
