"""Counting, resampling and intervals, for each kind of outcome."""
