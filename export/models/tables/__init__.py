"""Training of the network that finds the cells of a table."""
