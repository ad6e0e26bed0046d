"""The measures of a model and of an operating point, with their fits and bootstrap."""
