"""What a whole policy does: under each action, against its targets, and beside simpler ones."""
