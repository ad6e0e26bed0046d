"""What gestures mean and what the slider shows, with no Qt."""
