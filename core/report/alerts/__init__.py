"""Alerts and capacity in words, tables, plots and JSON."""
