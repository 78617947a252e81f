"""The network for running lines."""
