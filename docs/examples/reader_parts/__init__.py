"""The panes of the example reader, and the work that it keeps off the window's thread."""
