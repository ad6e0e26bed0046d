"""Alerts on timelines: how many a cut-off raises, when, and whether they fit a capacity."""
