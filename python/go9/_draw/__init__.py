"""Boards as text for a terminal."""
