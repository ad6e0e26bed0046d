"""The next study, in sentences, tables and JSON."""
