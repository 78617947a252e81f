"""Training the network that weighs GLAM against VGT."""
