"""Sentences, tables and JSON for totals in the user's unit."""
