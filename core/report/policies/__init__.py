"""The sentences, cards and tables of a rule that is more than one cut-off."""
