"""Makes the weights of the built-in network. It is not shipped."""
