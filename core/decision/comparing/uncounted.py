"""The groups in a file of which the results say little, because of who was left out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Booleans, Floats
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort, Labels
from cutline.core.data.small_groups import SMALLEST
from cutline.core.evidence.sample import Sample
from cutline.core.policy.policy import Policy, left_out_values

MANY_LEFT_OUT = 0.1
"""As a share of a group."""


@dataclass(frozen=True)
class Uncounted:
    factor: Labels
    name: str
    label: str
    is_one_sided: bool = False
    """Some were counted, but all on one side of the cut-off. Otherwise no one was."""


def people_in(factor: Labels, weight: Floats | Booleans | None) -> dict[str, float]:
    sizes = np.bincount(factor.codes, weight, len(factor.names))
    return dict(zip(factor.names, sizes.tolist(), strict=True))


@cached
def _sizes(sample: Sample, place: int) -> dict[str, float]:
    rows = sample.kept_rows[0]
    return people_in(rows.factors[place], rows.weight)


def _is_many(lost: float, in_file: float) -> bool:
    return lost >= max(SMALLEST, MANY_LEFT_OUT * in_file)


def _one_sided(sample: Sample, policy: Policy, place: int) -> Iterator[str]:
    """The groups counted all on one side of the cut-off, of which many may be on the other."""
    (rows, values), sizes = sample.kept_rows, _sizes(sample, place)
    factor = rows.factors[place]
    depleted = {x: n for x, n in factor.in_file if sizes.get(x) and _is_many(n - sizes[x], n)}
    if factor.are_sites or not depleted:
        return
    flagged = policy.flagged(values)[0]
    for side, members in enumerate((~flagged, flagged)):
        elsewhere = people_in(factor, ~members)
        names = [name for name in depleted if not elsewhere[name] and not members.all()]
        alike = _left_out_on(side, rows, policy, place) if names else {}
        for name in names:
            if _is_many(depleted[name] - sizes[name] - alike.get(name, 0), depleted[name]):
                yield name


def _left_out_on(side: int, rows: Cohort, policy: Policy, place: int) -> dict[str, float]:
    """By group, those who are known to be flagged (1), or not to be (0)."""
    if (lost := rows.left_out) is None:
        return {}
    is_decided, is_flagged, *_ = policy.above(left_out_values(rows, lost))
    members = is_decided & (is_flagged == side)
    return people_in(lost.factors[place], members if lost.weight is None else members * lost.weight)


def uncounted(sample: Sample, policy: Policy) -> Iterator[Uncounted]:
    """Among the groups and the sites, at the policy's first cut-off."""
    rows = sample.kept_rows[0]
    for place, factor in enumerate(rows.factors):
        for name in (x for x, _ in factor.in_file if not _sizes(sample, place).get(x)):
            yield Uncounted(factor, name, rows.group_label(factor, name))
        for name in _one_sided(sample, policy, place):
            yield Uncounted(factor, name, rows.group_label(factor, name), is_one_sided=True)
