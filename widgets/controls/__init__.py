"""The small controls that views are made of."""
