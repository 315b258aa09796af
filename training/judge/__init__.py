"""Makes the weights of the judge's first opinion, from no human game."""
