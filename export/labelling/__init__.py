"""Labelling real pages by correcting a model's overlay. See docs/training/own-pages.md."""
