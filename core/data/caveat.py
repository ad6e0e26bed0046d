"""A warning for whoever reads the results."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caveat:
    code: str
    """What programs go by. It is part of the public JSON."""
    title: str
    message: str
    """What follows for the decision, for anyone who reads of it."""
    view: str = ""
    """The view of the window that helps, such as "cutoffs", "groups" or "import"."""
    advice: str = ""
    """What to do about it, for whoever runs Cutline. A record's pages leave it out."""

    @property
    def with_advice(self) -> str:
        return f"{self.message} {self.advice}".strip()
