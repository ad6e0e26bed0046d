"""A warning for whoever reads the results."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caveat:
    code: str
    """What programs go by. It is part of the public JSON."""
    title: str
    message: str
    """What follows for the decision, and what to do."""
    view: str = ""
    """The view of the window that helps: "cutoffs", "groups" or "import"."""
