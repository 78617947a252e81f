"""Commands that turn a labelled source into a page set."""
