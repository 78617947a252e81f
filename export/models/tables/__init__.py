"""Training of the network that finds the rows of a table."""
