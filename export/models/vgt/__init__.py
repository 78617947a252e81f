"""VGT: preparing pages, pre-training the grid stream, training, and export."""
