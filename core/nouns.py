"""The user's own words for the decision."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Nouns:
    """Every form is given, because English plurals and participles cannot be derived safely.

    `case` and `action` are count nouns ("a cancer", "a needless referral"), and `verb` takes a
    person as its object ("refer everyone"). A `case` with no plural, such as "diabetes", is given
    twice.
    """

    person: str = "person"
    people: str = "people"
    case: str = "case"
    cases: str = "cases"
    action: str = "flag"
    actions: str = "flags"
    verb: str = "flag"
    participle: str = "flagged"
