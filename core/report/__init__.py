"""Sentences, tables and figures as plain data, for the window and the reports alike."""
