"""The drafted justification, and redrafting it after a change while keeping the author's edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self


@dataclass(frozen=True)
class Justification:
    """A text that began as drafted sentences, any of which its author may have changed."""

    text: str = ""
    drafted: Mapping[str, str] = field(default_factory=dict)
    """By key. "" marks a sentence that no longer applies, and is to return when it does again.

    One that the author changed stays listed, so that it is not drafted a second time.
    """

    @classmethod
    def of(cls, drafted: Mapping[str, str]) -> Self:
        return cls(" ".join(filter(None, drafted.values())), drafted)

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
        intact = {key: old for key, old in self.drafted.items() if old in self.text}
        for key, old in ((key, old) for key, old in intact.items() if old):
            new = drafted.get(key, "")
            text = text.replace(old if new or f" {old}" not in text else f" {old}", new)
        takes_new = any(intact.values())
        for key, new in drafted.items():
            is_due = self.drafted[key] == "" if key in self.drafted else takes_new
            if is_due and new not in text:
                text = f"{text.rstrip(' ')} {new}".lstrip(" ")
        known = {**self.drafted, **dict.fromkeys(intact, ""), **drafted}
        return replace(self, text=text, drafted=known)
