"""Guesses at plurals for the naming dialog, where the user can correct them."""

import re

from cutline.core.policy.preference import Preference
from cutline.core.report.text.sentences import preference_sentence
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


def sample(words: Words) -> str:
    """A few sentences that preview every form of the nouns."""
    counts = words(
        "Of 100 {people}, 30 are {participle}; 1 {person} is missed, and 9 {cases} are found."
    )
    return f"{preference_sentence(Preference.of_ratio(9), words)} {counts}"
