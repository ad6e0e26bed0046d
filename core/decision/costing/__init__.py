"""A rule by each row's own costs: what it needs, and what it and its alternatives cost."""
