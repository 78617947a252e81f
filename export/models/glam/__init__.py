"""GLAM: training samples, the network, and the commands that train and export it."""
