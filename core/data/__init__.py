"""The people in a study, and the values that every stage uses."""
