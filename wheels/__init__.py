"""Building the package, and trying what was built."""
