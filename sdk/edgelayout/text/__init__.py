"""What a reader app does with the text of blocks: it searches it, speaks it, and highlights it on the page."""
