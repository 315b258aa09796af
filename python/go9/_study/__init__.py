"""Learning from games: matches, ratings and reviews."""
