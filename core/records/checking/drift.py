"""The recorded values that new data are set against, and whether they have clearly changed."""

import math
from collections.abc import Mapping
from typing import Any

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import Estimate, wilson, z_score
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.records.checking.differences import keyed
from cutline.core.records.record import Record
from cutline.core.report.text import numbers
from cutline.core.report.text.words import Words, capital, listed

WATCHED = {
    "flagged": "the share {participle}",
    "prevalence": "the share with {condition}",
    "oe_ratio": "observed / expected",
    "sensitivity": "sensitivity",
    "net_benefit": "net benefit",
}
"""The measures that are checked for drift, with their names in a sentence."""
LATER_ACTIONS = "action_shares"
"""Among the measures that drifted, the shares of the actions beyond the first cut-off."""
FALSE_ALARMS = 0.05
"""The most often that any of them is called drifted when nothing has changed."""
BY_CHANCE = 0.01


def stored_estimate(stored: dict[str, Any]) -> Estimate:
    ends = (stored.get(end) for end in ("value", "low", "high"))
    return Estimate(*(math.nan if each is None else float(each) for each in ends))


def had_coarse_bins(record: Record) -> bool:
    primary: dict[str, Any] = next(
        iter(keyed(record.evaluation.get("models"), "name").values()), {}
    )
    return bool((primary.get("bins") or {}).get("coarse"))


def recorded(record: Record, key: str, *, corrected: bool = False) -> Estimate:
    """Those at the cut-off are undefined if the model was not adopted."""
    if key == "oe_ratio" and had_coarse_bins(record):
        return Estimate()
    try:
        model = record.evaluation["models"][0]
        point = {} if record.rejects_model else model["point"]
        known: dict[str, Any] = model["measures"] | point
        known |= (corrected and point.get("corrected")) or {}
        known["prevalence"] = {"value": record.evaluation["data"]["prevalence"]}
        return stored_estimate(known[key])
    except (LookupError, TypeError, ValueError, AttributeError):
        return Estimate()


def people_in(record: Record) -> float:
    """NaN for a paper's figures without their sizes."""
    data = record.evaluation.get("data", {})
    return float(data.get("people") or data.get("n") or math.nan)


def baseline(record: Record, key: str) -> Estimate:
    """What to expect of new people: less any optimism, and with a 95% interval."""
    found, people = recorded(record, key, corrected=True), people_in(record)
    if key == "prevalence":
        return wilson(found.value * people, people, 0.95) if people > 0 else found
    return at_95(record, found)


def at_95(record: Record, found: Estimate) -> Estimate:
    """A recorded estimate, with its interval as it would be at 95%."""
    scale = z_score(0.95) / z_score(record.choice.settings.confidence)
    return Estimate(
        found.value, *(found.value + (x - found.value) * scale for x in (found.low, found.high))
    )


def is_of_the_verified(record: Record) -> bool:
    """Whether the record's share flagged is of people who were checked because of their score."""
    return "partial-verification" in keyed(record.evaluation.get("warnings"), "code")


def lists_only_flagged(record: Record, flagged: float) -> bool:
    """Whether a file with so many flagged and nobody else must have left the others out."""
    return bool(recorded(record, "flagged").value ** flagged < BY_CHANCE)


def has_weights(record: Record) -> bool:
    """A paper's figures are stored as weights, but are known to be counts."""
    return bool(record.data_options.weight) and not record.is_from_paper


def share_known(record: Record) -> float:
    """The share of the record's own people whose outcome was known."""
    data = record.evaluation["data"]
    unknown = sum(each["unknown"] for each in data["exclusions"])
    unknown += data.get("verification", {}).get("unverified", 0)
    return 1 - unknown / (data["n"] + data["excluded"]) if people_in(record) > 0 else 1.0


def checks_more_now(record: Record, known: float) -> bool:
    """Whether the record is of the verified, and far more have an outcome now."""
    return is_of_the_verified(record) and known > (1 + share_known(record)) / 2


def checked_differently(record: Record, known: float) -> Caveat:
    return Caveat(
        "record-of-the-verified",
        "Drift could not be judged",
        f"The record describes only the {numbers.percent(share_known(record))} who were checked, "
        f"and that depended on the score. Here {numbers.percent(known)} have an outcome, so the "
        "figures would differ even if nothing had changed.",
        advice="Add anyone who is missing from the file. If no one is, make a new record from it.",
    )


def without_intervals(record: Record) -> list[str]:
    """The watched measures that cannot be judged, since the record has a value and no interval."""
    found = {key: baseline(record, key) for key in WATCHED}
    return [key for key, x in found.items() if not (math.isnan(x.value) or x.has_interval)]


def measures_looked_at(record: Record) -> int:
    """The number of tests for Bonferroni's correction, with one for each later action."""
    return len(WATCHED) + len(record.choice.actions) - 2


def differ(before: Estimate, now: Estimate, confidence: float, among: int) -> bool:
    """By the MOVER interval of their difference, with Bonferroni's correction `among` several.

    `before` has a 95% interval, and `now` one at this `confidence`.
    """
    is_higher = now.value > before.value
    errors = (
        ((before.high if is_higher else before.low) - before.value) / z_score(0.95),
        ((now.low if is_higher else now.high) - now.value) / z_score(confidence),
    )
    margin = z_score(1 - FALSE_ALARMS / among) * math.hypot(*errors)
    return abs(now.value - before.value) > margin + 1e-9


def value_text(key: str, value: float, base: int) -> str:
    if key == "oe_ratio":
        return numbers.fixed(value, 2)
    text = numbers.value_of(value, MEASURES[key].form, base)
    return f"{text} per {base:,}" if key == "net_benefit" else text


def drift_warning(
    changes: Mapping[str, tuple[float, float]], words: Words, base: int, *, is_weighted: bool
) -> Caveat:
    """From each measure's recorded value and its new one."""
    moves = [
        f"{words(WATCHED[key])} has gone from {value_text(key, then, base)} to "
        f"{value_text(key, now, base)}"
        for key, (then, now) in changes.items()
    ]
    return drift_of(moves, "The results have drifted from the record", is_weighted=is_weighted)


def drift_of(moves: list[str], title: str, *, is_weighted: bool) -> Caveat:
    proviso = ", if the weights are counts and not sampling weights" * is_weighted
    return Caveat(
        "drift",
        title,
        f"{capital(listed(moves))}. That is more than chance would explain{proviso}.",
        advice="Find out what has changed, and look at the decision again.",
    )
