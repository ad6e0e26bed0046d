"""Plots as plain data."""
