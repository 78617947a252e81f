"""Training the scorer, which weighs GLAM against VGT."""
