"""A policy of ordered actions, its counts, and the preference that weighs them."""
