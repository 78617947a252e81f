"""Patents in the forms of the US, European, international, Japanese, Korean and Chinese offices."""
