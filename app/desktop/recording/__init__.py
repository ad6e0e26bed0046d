"""Writing, saving, reopening and using decision records in the window."""
