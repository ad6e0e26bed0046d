"""A recorded rule over time: each period against the recorded values."""
