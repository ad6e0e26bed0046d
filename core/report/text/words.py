"""Filling templates with the user's nouns.

A sentence is one whole template. Its blanks hold numbers, names, noun phrases or lists of those,
and the user's text only ever goes into a blank.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any, Literal

from cutline.core.nouns import Nouns
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.report.text import numbers
from cutline.core.report.text.action_nouns import noun_for, plural
from cutline.core.report.text.verbs import Verb

DEFAULT_POLICIES = ("everyone", "no one")
_PLURALS = {"person": "people", "case": "cases", "action": "actions", "alarm": "alarms"}
_PLURALS |= {"individual": "individuals"}
Counted = Literal["people", "rows", "timelines"]
"""What the counts are of: people, rows of which a person has several, or people over time."""
_ALSO_UNCOUNTED = ("cancer", "disease", "pneumonia", "failure")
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


def joined(*parts: str, by: str = " ") -> str:
    """Whole sentences as a paragraph, or items as a list. Empty ones are left out."""
    return by.join(filter(None, parts))


def _verbs(nouns: Nouns, actions: tuple[str, ...]) -> list[Verb | None]:
    """For each action. That of those below a lone cut-off is None unless it has a name."""
    own = Verb(nouns.verb, nouns.participle)

    def named(name: str) -> Verb:
        verb, noun = Verb.named(name), noun_for(name)
        return (
            replace(verb, participle=f"given {with_article(noun)}")
            if noun and not verb.takes_object
            else verb
        )

    return [
        None if name == YES_OR_NO[0] else own if name in (YES_OR_NO[1], nouns.verb) else named(name)
        for name in actions
    ]


def _sides(participles: list[str], actions: tuple[str, ...], step: int) -> tuple[str, str]:
    """What is done to those below a step, and to those above. Either may span several actions."""
    below, above = participles[step : step + 2]
    if 0 < step < len(actions) - 2:
        return f"given less than “{actions[step + 1]}”", f"given “{actions[step + 1]}” or more"
    if step:
        return f"not {above}", above
    return below, above if len(actions) == 2 else f"not {below}"


def _alarm_nouns(nouns: Nouns, actions: tuple[str, ...], step: int) -> Nouns:
    """Each step has its own kind of false alarm. The user's noun goes with their verb, if any."""
    is_unnamed = nouns.verb == Nouns().verb or actions[-1] == YES_OR_NO[1]
    if (len(actions) == 2 and is_unnamed) or actions[step + 1] == nouns.verb:
        return nouns
    noun = noun_for(actions[step + 1]) or Nouns().action
    return replace(nouns, action=noun, actions=plural(noun))


def _case_terms(nouns: Nouns) -> dict[str, str]:
    """{condition} is what people have. A noun with no plural is counted in "cases of" it."""
    name = nouns.case
    if name == nouns.cases:
        counted = {"case": f"case of {name}", "cases": f"cases of {name}"}
        return counted | {"a_case": name, "condition": name}
    if name == Nouns().case:
        return {"condition": "the outcome"}
    return {"condition": name if name.endswith(_ALSO_UNCOUNTED) else with_article(name)}


def _row_terms(nouns: Nouns) -> dict[str, str]:
    """A row with the outcome is not a case, since one case can have many."""
    row = "event row" if nouns.case == Nouns().case else f"{nouns.case} row"
    case = {"case": row, "cases": f"{row}s", "a_case": with_article(row)}
    return case | {"person": "row", "people": "rows", "a_person": "a row"}


class Words:
    """Call it with a template. {cases}, {a_case}, {Verb}, {alarms} and the like are built in.

    {other_verb} and {other_participle} are for those below the cut-off. Where the counts are of
    rows, {people} are rows and {individuals} are the people.
    """

    def __init__(
        self,
        nouns: Nouns,
        analyst: bool,
        actions: tuple[str, ...] = YES_OR_NO,
        step: int = 0,
        counts: Counted = "people",
        **blanks: object,
    ) -> None:
        self.analyst, self.counts = analyst, counts
        terms = asdict(nouns := _alarm_nouns(nouns, actions, step))
        verbs = _verbs(nouns, actions)
        below, above = verbs[step], verbs[step + 1] or Verb.named(actions[step + 1])
        self._verbs = {name: verb or above for name, verb in zip(actions, verbs, strict=True)}
        self.participles = [x.participle if x else f"not {above.participle}" for x in verbs]
        """What is done to those under each action."""
        self.names_both_sides = below is not None
        self.names_condition = nouns.case != Nouns().case
        terms["other_participle"], terms["participle"] = _sides(self.participles, actions, step)
        if analyst:
            terms |= {"alarm": "false positive", "alarms": "false positives"}
        elif counts == "timelines":
            # A false alarm could be taken for one alert, and a person can have many.
            terms |= {"alarm": f"{nouns.person} falsely alerted"}
            terms |= {"alarms": f"{nouns.people} falsely alerted"}
        elif nouns.action == Nouns().action:
            terms |= {"alarm": "false alarm", "alarms": "false alarms"}
        else:
            terms |= {"alarm": f"needless {nouns.action}", "alarms": f"needless {nouns.actions}"}
        terms |= {f"a_{key}": with_article(terms[key]) for key in ("person", "case", "alarm")}
        terms |= _case_terms(nouns) | {"individual": nouns.person, "individuals": nouns.people}
        terms |= _row_terms(nouns) if counts == "rows" else {}
        terms |= {capital(key): capital(text) for key, text in terms.items()}
        for key, verb in (
            ("verb", replace(above, otherwise=None if step else below)),
            ("other_verb", below or above),
        ):
            terms |= {key: verb, capital(key): replace(verb, is_capital=True)}
        self._terms: dict[str, Any] = terms | blanks

    def __call__(self, template: str, **values: object) -> str:
        return template.format_map(self._terms | values if values else self._terms)

    def either(self, plain: str, technical: str, **values: object) -> str:
        return self(technical if self.analyst else plain, **values)

    def counted(self, number: float, noun: str, qualifier: str = "") -> str:
        """As in "1 cancer" or "8 more cancers"; `noun` is person, case, action or alarm."""
        key = noun if abs(number - 1) < numbers.WHOLE else _PLURALS[noun]
        return joined(numbers.count(number), qualifier, self._terms[key])

    def none(self, noun: str, qualifier: str = "") -> str:
        """As in "no cancers" or "no more cancers"."""
        return joined("no", qualifier, self._terms[_PLURALS[noun]])

    def policy(self, name: str, kind: str) -> str:
        """As in "refer everyone". A model or a comparator goes by its own name."""
        return self("{verb:{name}}", name=name) if kind in DEFAULT_POLICIES else name

    def for_everyone(self, action: str) -> str:
        """As in "Admit everyone"."""
        return format(
            replace(self._verbs.get(action) or Verb.named(action), is_capital=True), "everyone"
        )

    def policy_title(self, name: str, kind: str) -> str:
        return self("{Verb:{name}}", name=name) if kind in DEFAULT_POLICIES else name


@lru_cache(maxsize=8)
def words_for(
    nouns: Nouns,
    analyst: bool = False,
    actions: tuple[str, ...] = YES_OR_NO,
    counts: Counted = "people",
    step: int = 0,
) -> Words:
    return Words(nouns, analyst, actions, step, counts)
