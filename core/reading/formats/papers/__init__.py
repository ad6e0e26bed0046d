"""Tables that hold a paper's figures, and no people."""
