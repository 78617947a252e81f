"""Real Office files and books, typeset as labelled PDFs to train on. See docs/training/data.md."""
