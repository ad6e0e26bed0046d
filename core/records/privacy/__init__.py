"""Keeping individuals out of a record."""
