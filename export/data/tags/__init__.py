"""Labels from the structure tree of a tagged PDF."""
