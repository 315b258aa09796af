"""What a player is, and each kind of player."""
