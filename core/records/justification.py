"""The drafted justification, and redrafting it after a change while keeping the author's edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.criteria import overall
from cutline.core.decision.decision import Decision
from cutline.core.records.privacy.pooling import is_pooled
from cutline.core.report.tables import comparison_tables, criteria_table, cutoff_tables
from cutline.core.report.text import elicitation, sentences, verdicts
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined

# By the worst status, and whether a criterion for every group saw the small groups pooled.
_CRITERIA = {
    ("met", False): "Every acceptance criterion is met in this sample.",
    (
        "met",
        True,
    ): "Every acceptance criterion is met in this sample, with the small groups pooled.",
    ("uncertain", False): "It is uncertain whether every acceptance criterion is met.",
    ("uncertain", True): "It is uncertain whether every acceptance criterion is met, "
    "with the small groups pooled.",
    ("not met", False): "At least one acceptance criterion is not met.",
    ("not met", True): "At least one acceptance criterion is not met, "
    "with the small groups pooled.",
}


def drafted_sentences(decision: Decision) -> dict[str, str]:
    words, preference = words_of(decision), decision.choice.step.preference
    stated = "No cost ratio was stated, so the cut-off was not weighed against other policies."
    if preference is not None:
        stated = sentences.preference_sentence(preference, words)
    if decision.choice.step.starting:
        stated = joined(stated, "This is only a starting value: nobody has stated it.")
    weighed = decision.comparison is not None
    pooled = any(each.every_group for each in decision.choice.criteria) and is_pooled(decision)
    drafted = {
        "preference": stated,
        "elicitation": " ".join(elicitation.elicitation_sentences(decision.choice)),
        "rule": sentences.origin_of_cutoff(decision),
        "meaning": verdicts.meaning(decision, in_prose=True) if weighed else "",
        "certainty": verdicts.certainty(decision),
        "rivals": comparison_tables.rivals_sentences(decision) if weighed else "",
        "range": verdicts.range_verdict(decision, sweep_of(decision)),
        "stakeholders": cutoff_tables.disagreement(decision) if weighed else "",
        "criteria": _CRITERIA[overall(decision.findings), pooled] if decision.findings else "",
        "fitted_criteria": criteria_table.fitted_criteria(decision),
    }
    return {key: text for key, text in drafted.items() if text}


@dataclass(frozen=True)
class Justification:
    """A text that began as drafted sentences, any of which its author may have changed."""

    text: str = ""
    drafted: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, drafted: Mapping[str, str]) -> Self:
        return cls(" ".join(drafted.values()), drafted)

    @property
    def is_own(self) -> bool:
        """Whether it holds any words that were not drafted."""
        rest = self.text
        for sentence in self.drafted.values():
            rest = rest.replace(sentence, "")
        return bool(rest.strip())

    def following(self, drafted: Mapping[str, str]) -> Self:
        """Sentences still as drafted are redrafted; changed and deleted ones are left alone."""
        if self.text == self.of(self.drafted).text:
            return self.of(drafted)
        text = self.text
        for key, old in self.drafted.items():
            new = drafted.get(key, "")
            text = text.replace(old if new or f" {old}" not in text else f" {old}", new)
        if any(sentence in text for sentence in drafted.values()):
            text = " ".join([text, *(drafted[key] for key in drafted if key not in self.drafted)])
        return replace(self, text=text, drafted=drafted)
