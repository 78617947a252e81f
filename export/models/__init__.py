"""The networks of the shipped models, each with its examples, loss and export."""
