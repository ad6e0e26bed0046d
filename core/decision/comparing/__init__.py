"""The chosen policy against other policies, rules, cost ratios, groups and candidates."""
