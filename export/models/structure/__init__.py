"""The structure network."""
