"""The controls and views of alerts over time."""
