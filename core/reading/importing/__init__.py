"""What the import screen shows and changes."""
