"""Makes the tables of the rollouts, their weighing and the rollout search."""
