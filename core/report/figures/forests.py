"""Forest plots of the sites or the groups as plain data, from a decision's JSON."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from cutline.core.data.estimate import Estimate
from cutline.core.evidence.measures.point_measures import MEASURES, POINT_MEASURES
from cutline.core.report.json_values import Json
from cutline.core.report.tidy import results

KINDS = ("sites", "groups")
USUAL = ("sensitivity", "specificity", "auroc", "oe_ratio", "calibration_slope")
"""The measures that are exported. The first that has values is the one that a notebook gets."""
IDEAL = {"oe_ratio": 1.0, "calibration_slope": 1.0}


@dataclass(frozen=True)
class Entry:
    name: str
    estimate: Estimate
    kind: Literal["one", "heading", "average", "range"] = "one"


@dataclass(frozen=True)
class Forest:
    measure: str
    entries: tuple[Entry, ...]
    reference: float
    """Where the upright line stands."""
    action: str = ""
    """For a measure at one of several cut-offs, the action that it leads to."""

    @property
    def label(self) -> str:
        name = MEASURES[self.measure].name
        return f"{name}, at the cut-off for “{self.action}”" if self.action else name

    @property
    def is_share(self) -> bool:
        return MEASURES[self.measure].form == "share"


def _estimate(row: dict[str, Any]) -> Estimate:
    return Estimate(*(math.nan if row[x] is None else row[x] for x in ("value", "low", "high")))


def _site(row: dict[str, Any]) -> Entry:
    if row["kind"] == results.NEW_SITE:
        return Entry("Range at a new site", _estimate(row), "range")
    if row["kind"] == results.AVERAGE:
        return Entry("Average", _estimate(row), "average")
    return Entry(row["site"], _estimate(row))


def _groups(rows: list[dict[str, Any]]) -> list[Entry]:
    entries = []
    for column in dict.fromkeys(row["column"] for row in rows):
        entries += [Entry(column, Estimate(), "heading")] * bool(column)
        entries += [Entry(x["group"], _estimate(x)) for x in rows if x["column"] == column]
    return entries


def forests(evaluation: Json, kind: str) -> dict[str, Forest]:
    """The primary model's, for each measure that has a value somewhere. The usual ones lead."""
    primary = evaluation["models"][0]["name"]
    rows = [row for row in results.RESULTS[kind](evaluation) if row["model"] == primary]
    overall = {x["measure"]: x for x in results.measures(evaluation) if x["model"] == primary}
    found = {}
    for key in dict.fromkeys([*USUAL, *MEASURES]):
        own = [row for row in rows if row["measure"] == key]
        if all(row["value"] is None for row in own):
            continue
        if kind == "groups":
            everyone = _estimate(overall[key]) if key in overall else Estimate()
            entries = [*_groups(own), Entry("Everyone", everyone, "average")]
        else:
            entries = [x for x in map(_site, own) if x.kind == "one" or x.estimate.has_interval]
        middle = next((x.estimate.value for x in entries if x.kind == "average"), math.nan)
        action = results.first_action(evaluation) * any(key == x.key for x in POINT_MEASURES)
        found[key] = Forest(key, tuple(entries), IDEAL.get(key, middle), action)
    return found
