"""A table's cells as numbers and labels."""
