"""Delimited text: its stream, its encoding, its dialect and its rows."""
