"""The shared page: one HTML file in which the slider works, and the answers to it."""
