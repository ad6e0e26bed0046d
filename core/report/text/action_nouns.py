"""Guesses about nouns: their plurals, and what one of an action is called ("an admission")."""

import re

_OF_VERBS = {
    "admit": "admission",
    "alert": "alert",
    "assess": "assessment",
    "biopsy": "biopsy",
    "diagnose": "diagnosis",
    "escalate": "escalation",
    "examine": "examination",
    "investigate": "investigation",
    "isolate": "isolation",
    "observe": "observation",
    "operate": "operation",
    "recall": "recall",
    "refer": "referral",
    "retest": "retest",
    "review": "review",
    "scan": "scan",
    "test": "test",
    "transfer": "transfer",
    "treat": "treatment",
}
_NOUN = re.compile(
    r"(?!(?:do|no|order|request|repeat|start|give|arrange|offer|an?|the) )([\w-]+ ){0,3}"
    r"(test|scan|biopsy|referral|admission|review|ultrasound|x-ray|\w+(scopy|gram|ectomy))",
    re.IGNORECASE,
)


def noun_for(action: str) -> str | None:
    """None for a name that is neither a known verb nor a known kind of noun."""
    if noun := _OF_VERBS.get(action.casefold()):
        return noun
    if _NOUN.fullmatch(action) and action.split()[0].casefold() not in _OF_VERBS:
        return action[:1].lower() + action[1:] if action[1:2].islower() else action
    return None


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
