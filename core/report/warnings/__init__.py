"""What could make a decision wrong."""
