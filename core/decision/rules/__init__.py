"""From a preference, a bound or a typed value to a cut-off."""
