"""Sentences, the forest plot and the JSON for results across sites."""
