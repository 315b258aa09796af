"""Makes the weights of the judge and of the rollout search."""
