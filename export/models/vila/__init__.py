"""VILA: word roles from a text encoder that is told of lines or blocks."""
