"""The panels that are always in view: the preference, and what the rule does to people."""
