"""Where a recorded evaluation and a recomputed one differ beyond rounding and resampling."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cutline.core.decision.sites.new_site import DRAWS
from cutline.core.records.format.versions import Json

RELATIVE, ABSOLUTE = 1e-5, 1e-6
"""Tolerances for estimates. They allow for scores that a file format stored as float32."""
MONTE_CARLO = 10.0
"""With other random numbers, an end of a bootstrap interval may move by this times its width over
the square root of the number of replicates: 22% of the width at 2,000."""
CHANCE = 4.0
"""Likewise for a share of the replicates, whose standard error is at most 0.5 over that root."""

_COUNTS = {"n", "positives", "excluded", "tp", "fp", "fn", "tn", "cases", "controls", "unknown"}
_CLOSED_FORM = {"sensitivity", "specificity", "ppv", "npv", "flagged", "accuracy", "auroc"}
_RESAMPLED_BENEFITS = {"optimism", "net_benefit_corrected", "evpi"}
_WORDING = {"message", "note", "notes", "problem", "reason", "outcome", "positive", "scale"}
_UNSTABLE = {"threshold_interval", "best_by_cost_ratio", "best_model", "corrected"}
_UNSTABLE |= {"gain_corrected", "strategies", "single_tests"}
"""Not compared, since other random numbers can change them outright. The digest covers them."""
_SURE_WARNINGS = {
    "reversed-score",
    "few-events",
    "missing-values",
    "optimistic-choice",
    "cost-blind-rule",
    "group-gap",
    "group-harm",
    "site-harm",
    "few-sites",
    "empty-action",
}
"""The warnings that do not depend on random numbers. Only these are compared."""
_ABSENT = "absent"


@dataclass(frozen=True)
class Difference:
    place: str
    recorded: Any
    found: Any

    def __str__(self) -> str:
        recorded, found = (json.dumps(x, ensure_ascii=False) for x in (self.recorded, self.found))
        return f"{self.place}: recorded {recorded[:80]}, now {found[:80]}"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _width(estimate: Json) -> float:
    low, high = estimate.get("low"), estimate.get("high")
    return 0.0 if low is None or high is None else float(high - low)


class _Comparison:
    def __init__(self, found: Json) -> None:
        replicates = found["settings"]["bootstrap"]
        self._noise = replicates**-0.5 if replicates else 0.0
        self._is_censored = "follow_up" in found["data"]
        self._is_plain = not self._is_censored and found["settings"]["prevalence"] is None
        points = [found["models"][0]["point"], *(found.get("policy") or {}).get("steps", ())]
        self._benefit_width = max(_width(each["net_benefit"]) for each in points)

    def between(self, recorded: Any, found: Any, place: str, slack: float) -> Iterator[Difference]:
        if isinstance(recorded, dict) and isinstance(found, dict):
            yield from self._objects(recorded, found, place)
        elif isinstance(recorded, list) and isinstance(found, list):
            if len(recorded) != len(found):
                yield Difference(f"the number of {place}", len(recorded), len(found))
            for index, pair in enumerate(zip(recorded, _aligned(found, recorded), strict=False)):
                yield from self.between(pair[0], pair[1], f"{place}[{index}]", slack)
        elif not self._agree(recorded, found, place.rpartition(".")[2], slack):
            yield Difference(place, recorded, found)

    def _agree(self, recorded: Any, found: Any, key: str, slack: float) -> bool:
        if key == "group" and isinstance(recorded, str) and isinstance(found, str):
            return bool(recorded.casefold() == found.casefold())
        if not (_is_number(recorded) and _is_number(found)):
            return bool(recorded == found)
        if isinstance(found, int) or key in _COUNTS:
            # A sum of fractional weights moves with the rows' order, and with storage as float32.
            is_whole = not (recorded % 1 or found % 1)
            return math.isclose(recorded, found, rel_tol=1e-11 if is_whole else 1e-7, abs_tol=1e-9)
        floor = 0.0 if key == "threshold" else ABSOLUTE
        return math.isclose(recorded, found, rel_tol=RELATIVE, abs_tol=floor + slack)

    def _objects(self, recorded: Json, found: Json, place: str) -> Iterator[Difference]:
        """A key that only one of them has is skipped: other versions of Cutline have other keys."""
        skipped = _WORDING | _UNSTABLE
        if self._noise and found.get("applies_to") == "interval":
            skipped = skipped | {"status"}
        for key in [each for each in found if each in recorded and each not in skipped]:
            inner, old, new = f"{place}.{key}".lstrip("."), recorded[key], found[key]
            if key == "groups" and isinstance(old, dict):
                yield from self._groups(old, new, inner)
            elif key == "groups" and isinstance(old, list):
                yield from self._groups(keyed(old, "name"), keyed(new, "name"), inner)
            elif inner == "warnings":
                yield from self._named(_sure_warnings(old), _sure_warnings(new), inner)
            elif inner == "cutoffs":
                yield from self._objects(keyed(old, "rule"), keyed(new, "rule"), inner)
            elif inner == "candidates.models":
                yield from self._named(keyed(old, "name"), keyed(new, "name"), inner)
            else:
                yield from self.between(old, new, inner, self._slack(key, found, place))

    def _groups(self, recorded: Json, found: Json, place: str) -> Iterator[Difference]:
        """By name in any case, as in the fingerprint: a CSV's False is Parquet's false."""
        spelt = {name.casefold(): name for name in recorded}
        renamed = {
            name if name in recorded else spelt.get(name.casefold(), name): {
                key: value for key, value in group.items() if key != "name"
            }
            for name, group in found.items()
        }
        return self._named(recorded, renamed, place)

    def _named(self, recorded: Json, found: Json, place: str) -> Iterator[Difference]:
        for name in {**recorded, **found}:
            if name in recorded and name in found:
                yield from self.between(recorded[name], found[name], f"{place}.{name}", 0)
            else:
                states = ("present" if name in each else _ABSENT for each in (recorded, found))
                yield Difference(f"{place}.{name}", *states)

    def _slack(self, key: str, holder: Json, place: str) -> float:
        if key in ("low", "high"):
            is_closed = (
                place.startswith(("models", "subgroups"))
                and place.rpartition(".")[2] in _CLOSED_FORM
            )
            return 0 if is_closed and self._is_plain else MONTE_CARLO * self._noise * _width(holder)
        if key in _RESAMPLED_BENEFITS:
            return MONTE_CARLO * self._noise * self._benefit_width
        if key == "chance_useful":
            # Its draws are fixed, but a later NumPy may draw others.
            return CHANCE / math.sqrt(DRAWS)
        if place == "sites.auroc" and self._is_censored:
            return CHANCE * self._noise
        allows_for_optimism = key == "chance_met" and place.startswith("criteria")
        if key == "chance_best" or allows_for_optimism or (key == "p" and self._is_censored):
            return CHANCE * self._noise
        return 0


def _aligned(found: list[Any], recorded: list[Any]) -> list[Any]:
    """Entries about groups in the recorded order, since only some formats declare an order."""

    def identity(entry: Any) -> tuple[str, str] | None:
        if not isinstance(entry, dict) or "group" not in entry:
            return None
        return str(entry.get("rule")), str(entry["group"]).casefold()

    places = {identity(each): place for place, each in enumerate(recorded)}
    if len(places) < len(recorded):
        return found
    return sorted(found, key=lambda each: places.get(identity(each), len(places)))


def keyed(entries: Any, key: str) -> Json:
    listed = entries if isinstance(entries, list) else []
    return {str(each.get(key)): each for each in listed if isinstance(each, dict)}


def _sure_warnings(warnings: Any) -> Json:
    return {code: {} for code in keyed(warnings, "code") if code in _SURE_WARNINGS}


def differences(recorded: Json, found: Json) -> list[Difference]:
    missing = [
        Difference(key, _ABSENT, "present") for key in ("data", "models") if key not in recorded
    ]
    return missing + list(_Comparison(found).between(recorded, found, "", 0))
