"""Many games: in memory, as training samples, and in files."""
