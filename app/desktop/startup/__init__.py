"""Checking that a window can open, and opening it."""
