"""The drafted justification, and redrafting it after a change while keeping the author's edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self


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
        if not self.drafted or any(each in self.text for each in self.drafted.values()):
            added = (drafted[key] for key in drafted if key not in self.drafted)
            if new := " ".join(each for each in added if each not in text):
                text = f"{text.rstrip(' ')} {new}".lstrip(" ")
        return replace(self, text=text, drafted=drafted)
