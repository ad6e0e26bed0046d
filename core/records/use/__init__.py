"""Verifying, applying and reviewing a record."""
