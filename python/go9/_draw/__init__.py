"""Boards as text and as pictures."""

STAR_POINTS = frozenset({20, 24, 40, 56, 60})
