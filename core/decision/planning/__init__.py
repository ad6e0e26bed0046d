"""The size of the next study, and what it is worth."""
