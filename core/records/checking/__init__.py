"""Checking a record: verifying it on its own data, and reviewing it on new outcomes."""
