"""The groups in a file of which the results say little, because of who was left out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.core.arrays import Booleans, Floats
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort, Labels
from cutline.core.data.small_groups import SMALLEST
from cutline.core.evidence.sample import Sample
from cutline.core.policy.policy import Policy, left_out_values

MANY_LEFT_OUT = 0.1
"""As a share of a group."""
Reason = Literal["no one", "one side lost", "one side seen"]
"""No one was counted, or only people on one side of the cut-off. The other side is "lost" if some
who were left out are known to be on it, so that the group's figures are certainly biased."""


@dataclass(frozen=True)
class Uncounted:
    factor: Labels
    name: str
    label: str
    reason: Reason
    are_flagged: bool = False
    """Whether the side that was counted is the flagged one."""
    elsewhere: float = 0.0
    """How many of those left out may be on the other side."""


def people_in(factor: Labels, weight: Floats | Booleans | None) -> dict[str, float]:
    sizes = np.bincount(factor.codes, weight, len(factor.names))
    return dict(zip(factor.names, sizes.tolist(), strict=True))


@cached
def _sizes(sample: Sample, place: int) -> dict[str, float]:
    rows = sample.kept_rows[0]
    return people_in(rows.factors[place], rows.weight)


def _left_out_by_side(rows: Cohort, policy: Policy, place: int) -> list[dict[str, float]]:
    """By group, those who are known not to be flagged, and those who are known to be."""
    if (lost := rows.left_out) is None:
        return [{}, {}]
    is_decided, is_flagged, *_ = policy.above(left_out_values(rows, lost))
    weight = 1.0 if lost.weight is None else lost.weight
    return [
        people_in(lost.factors[place], x * weight) for x in (is_decided & ~is_flagged, is_flagged)
    ]


def _one_sided(sample: Sample, policy: Policy, place: int) -> Iterator[Uncounted]:
    """The groups counted all on one side of the cut-off, of which many may be on the other."""
    (rows, values), sizes = sample.kept_rows, _sizes(sample, place)
    factor = rows.factors[place]
    depleted = {x: n for x, n in factor.in_file if sizes.get(x) and n - sizes[x] >= SMALLEST}
    if factor.are_sites or not depleted:
        return
    flagged = policy.flagged(values)[0]
    for side, members in enumerate((~flagged, flagged)):
        elsewhere = people_in(factor, ~members)
        names = [name for name in depleted if not elsewhere[name] and not members.all()]
        lost = _left_out_by_side(rows, policy, place) if names else []
        for name in names:
            unplaced = depleted[name] - sizes[name] - lost[side].get(name, 0)
            is_lost = lost[1 - side].get(name, 0) >= SMALLEST
            if is_lost or unplaced >= max(SMALLEST, MANY_LEFT_OUT * depleted[name]):
                reason: Reason = "one side lost" if is_lost else "one side seen"
                label = rows.group_label(factor, name)
                yield Uncounted(factor, name, label, reason, bool(side), unplaced)


def uncounted(sample: Sample, policy: Policy) -> Iterator[Uncounted]:
    """Among the groups and the sites, at the policy's first cut-off."""
    rows = sample.kept_rows[0]
    for place, factor in enumerate(rows.factors):
        for name in (x for x, _ in factor.in_file if not _sizes(sample, place).get(x)):
            yield Uncounted(factor, name, rows.group_label(factor, name), "no one")
        yield from _one_sided(sample, policy, place)
