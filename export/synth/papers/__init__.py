"""Generated papers with exact word roles. See docs/paper-generator.md."""
