"""Sentences in the user's nouns. User text is only ever a value, never a template."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from cutline.core.nouns import Nouns
from cutline.core.report.text import numbers

_VOWEL_SOUND = re.compile(r"(?!eu|u[bcfkrst][aeiou]|uni(?![dmn])|one\b)[aeiou]|hour|hon[eo]|heir")
_VOWEL_LETTER = re.compile(r"[AEFHILMNORSX][A-Z]{1,2}s?\b|X-|8")
_CONSONANT_LETTER = re.compile(r"U[A-Z]")


def with_article(noun: str) -> str:
    """By sound rather than spelling: an ulcer, a uterine cancer, an MI, a UTI."""
    vowel = _VOWEL_LETTER.match(noun) or _VOWEL_SOUND.match(noun.lower())
    return f"{'an' if vowel and not _CONSONANT_LETTER.match(noun) else 'a'} {noun}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


class Words:
    """Fills {cases}, {a_case}, {Verb}, {alarms} and their like in a template."""

    def __init__(self, nouns: Nouns, analyst: bool) -> None:
        self.analyst = analyst
        terms = asdict(nouns)
        if analyst:
            terms |= {"alarm": "false positive", "alarms": "false positives"}
        elif nouns.action == Nouns().action:
            terms |= {"alarm": "false alarm", "alarms": "false alarms"}
        else:
            terms |= {"alarm": f"needless {nouns.action}", "alarms": f"needless {nouns.actions}"}
        terms |= {f"a_{key}": with_article(terms[key]) for key in ("person", "case", "alarm")}
        self._terms: dict[str, Any] = terms | {
            capital(key): capital(text) for key, text in terms.items()
        }

    def __call__(self, template: str, **values: object) -> str:
        return template.format_map(self._terms | values if values else self._terms)

    def either(self, plain: str, technical: str) -> str:
        return self(technical if self.analyst else plain)

    def counted(self, number: float, noun: str, qualifier: str = "") -> str:
        """As in "1 cancer" or "8 more cancers"; `noun` is person, case, action or alarm."""
        text = numbers.count(number)
        key = noun if text == "1" else "people" if noun == "person" else f"{noun}s"
        return " ".join(filter(None, (text, qualifier, self._terms[key])))

    def policy(self, name: str, kind: str) -> str:
        return self("{verb} {name}", name=name) if kind in ("everyone", "no one") else name


@lru_cache(maxsize=8)
def words_for(nouns: Nouns, analyst: bool = False) -> Words:
    return Words(nouns, analyst)
