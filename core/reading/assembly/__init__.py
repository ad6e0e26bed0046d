"""From the chosen columns to a checked `Cohort`."""
