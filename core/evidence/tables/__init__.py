"""Each score sorted once, and the tables of counts that are read from it."""
