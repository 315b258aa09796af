"""Makes the tables of the judge's rollouts, and of their weighing."""
