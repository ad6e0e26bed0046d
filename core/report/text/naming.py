"""The naming dialog's guesses, which the user can correct, and its checks."""

import re

from cutline.core.report.text.verbs import Verb, is_mild, participle
from cutline.core.report.text.words import Words

_PLURALS = {"person": "people", "child": "children", "woman": "women", "man": "men"}
_UNCOUNTED = re.compile(r"diabetes|sepsis|.*(itis|a?emia|osis)")


def plural(noun: str) -> str:
    """Of the word before "of", "with" and their like, else of the last word. Some have none."""
    head, *rest = re.split(r"(?= (?:of|with|to|for|in) )", noun, maxsplit=1)
    start, space, word = head.rpartition(" ")
    if word in _PLURALS or not word:
        word = _PLURALS.get(word, "")
    elif _UNCOUNTED.fullmatch(word) and word != "diagnosis":
        return noun
    elif word.endswith("sis"):
        word = word[:-2] + "es"
    elif re.search(r"[^aeiou]y$", word):
        word = word[:-1] + "ies"
    else:
        word += "es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s"
    return "".join((start, space, word, *rest))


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
        "We weigh missing {a_case} against {a_alarm}. Of 100 {people}, 30 are {participle} and 70 "
        "are {other_participle}. That finds 9 {cases} and misses 1 {case}, with 21 {alarms}."
    )
