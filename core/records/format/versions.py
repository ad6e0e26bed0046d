"""Reading any version of the format as the newest, and writing the oldest that loses nothing."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from cutline.core.errors import CutlineError
from cutline.core.options.stored import upgraded_options
from cutline.core.records.format import v1, v2

NEWEST = 2
METHODS = 15
"""The revision of the methods. Raise it when a file is read, or a result computed, differently."""

Json = dict[str, Any]
_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")


class NewerFormat(CutlineError):
    """A record or an autosave that uses something added by a later Cutline."""

    def __init__(self, name: str, unknown: str) -> None:
        super().__init__(
            f"{name} was made by a newer Cutline: it uses {unknown}, which this one does not know. "
            "Update Cutline to open it."
        )


@dataclass(frozen=True)
class Format:
    """Converts between stored JSON of any version and content in the newest version's shape."""

    first: type[v1.Stored]
    newest: type[v1.Stored]

    def read(self, stored: Json, name: str) -> Json:
        """Raises `NewerFormat`, or pydantic's `ValidationError` if it is damaged."""
        version = stored.get("format_version")
        if isinstance(version, int | float) and version > NEWEST:
            raise NewerFormat(name, f"version {version} of the format")
        if version != NEWEST:
            return self._upgraded(self.first.model_validate(stored)).model_dump()
        stored = stored | {"data_options": upgraded_options(stored.get("data_options"))}
        try:
            return self.newest.model_validate(stored, extra="forbid").model_dump()
        except ValidationError as error:
            for fault in error.errors():
                if fault["type"] in _UNKNOWN_KEY:
                    raise NewerFormat(name, f"“{_place(fault['loc'])}”") from None
            raise

    def write(self, content: Json) -> Json:
        """Fails if a live class has a field that the format has no place for."""
        content = content | {"format_version": NEWEST}
        newest = self.newest.model_validate(content, extra="forbid", by_name=True)
        with suppress(ValidationError):
            if self._upgraded(first := self._downgraded(newest)) == newest:
                return first.model_dump(mode="json", by_alias=True)
        return newest.model_dump(mode="json", by_alias=True)

    def _upgraded(self, first: v1.Stored) -> v1.Stored:
        content = first.model_dump()
        choice = content["choice"]
        choice |= {"steps": [dict(choice)], "pinned": choice["options"]}
        content["data_options"] = upgraded_options(content["data_options"])
        content |= {"format_version": NEWEST, "cutoffs": [content.get("decision")]}
        return self.newest.model_validate(content, extra="ignore", by_name=True)

    def _downgraded(self, newest: v1.Stored) -> v1.Stored:
        content = newest.model_dump()
        choice = content["choice"]
        options = [each for each in choice["pinned"] if each["preference"] is not None]
        choice |= {**choice["steps"][0], "options": options}
        content["data_options"]["group"] = next(iter(content["data_options"]["group"]), None)
        content |= {"format_version": 1, "decision": content.get("cutoffs", [None])[0]}
        return self.first.model_validate(content)


RECORD = Format(v1.Record, v2.Record)
AUTOSAVE = Format(v1.Autosave, v2.Autosave)


def digest_of(stored: Json) -> str:
    """The order of keys, white space and 1 against 1.0 do not count: other programs change them."""

    def number(text: str) -> float | int:
        return int(value) if (value := float(text)).is_integer() else value

    content = {key: value for key, value in stored.items() if key != "digest"}
    plain = json.loads(json.dumps(content), parse_float=number)
    canonical = json.dumps(plain, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def faults_of(error: ValidationError, most: int = 3) -> str:
    """Which fields are wrong and why, without pydantic's own words for programmers."""
    faults = []
    for fault in error.errors()[:most]:
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if fault["type"] in _UNKNOWN_KEY:
            reason = "there is no such key"
        reason = reason.replace("valid tuple", "list").replace("valid string", "text")
        faults.append(f"“{_place(fault['loc'])}”: {reason[:1].lower()}{reason[1:]}")
    return "; ".join(faults)


def _place(location: tuple[int | str, ...]) -> str:
    return ".".join(str(step + 1 if isinstance(step, int) else step) for step in location)
