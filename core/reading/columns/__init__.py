"""Which column holds the outcome, the scores and the rest."""
