"""Sentences, warnings and number formats."""
