"""Pathways at work on data: their checks, the search for their numbers, and their parts."""
