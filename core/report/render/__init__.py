"""Figures as images, and tables as delimited text."""
