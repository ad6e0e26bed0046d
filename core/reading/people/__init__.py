"""Files in which a row is not a person: repeats, times, long files and second files."""
