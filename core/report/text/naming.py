"""The naming dialog's guesses, which the user can correct, and its checks."""

from cutline.core.report.text.verbs import Verb, is_mild, participle
from cutline.core.report.text.words import Words


def mid_sentence(verb: str) -> str:
    """With a small first letter, unless it starts with initials."""
    return verb[:1].lower() + verb[1:] if verb[1:2].islower() else verb


def guessed_participle(verb: str) -> str:
    """Empty for a name such as "start antibiotics", which cannot take a person as its object."""
    return participle(verb) if " " not in verb or Verb.named(verb).takes_object else ""


def wrong_side(upper: str, words: Words) -> str:
    """A question, if the name for those above the cut-off is usually for those below it."""
    template = "“{name}” would go to those most likely to have {condition}. Is that what you mean?"
    return words(template, name=upper) if is_mild(upper) else ""


def sample(words: Words) -> str:
    """A few sentences that preview every form of the nouns."""
    return words(
        "We weigh missing {a_case} against {a_alarm}. Say that of 100 {people}, 30 are "
        "{participle} and 70 are {other_participle}. That finds 9 {cases} and misses 1 {case}, "
        "with 21 {alarms}."
    )
