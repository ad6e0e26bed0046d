"""The groups in a file of which the results say nothing, because of who was left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.cohort import Labels
from cutline.core.data.estimate import TIE
from cutline.core.data.small_groups import SMALLEST
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.sample import Sample

MANY_LEFT_OUT = 0.1
"""As a share of a group."""


@dataclass(frozen=True)
class Uncounted:
    factor: Labels
    name: str
    label: str
    is_one_sided: bool = False
    """Some were counted, but all on one side of the cut-off. Otherwise no one was."""


@cached
def _counted(sample: Sample) -> list[tuple[Labels, dict[str, float]]]:
    rows = sample.rows()
    sizes = (np.bincount(x.codes, rows.weight, len(x.names)).tolist() for x in rows.factors)
    return [
        (factor, dict(zip(factor.names, people, strict=True)))
        for factor, people in zip(rows.factors, sizes, strict=True)
    ]


def _is_one_sided(point: OperatingPoint) -> bool:
    return point.is_estimable and not TIE < point.counts.flagged < 1 - TIE


def uncounted(whole: OperatingPoint, groups: Sequence[GroupResult]) -> Iterator[Uncounted]:
    """Among the groups and the sites."""
    points = {(each.column, each.name): each.point for each in groups}
    for factor, sizes in _counted(whole.sample):
        for name, in_file in factor.in_file:
            label = whole.sample.kept_rows[0].group_label(factor, name)
            size, point = sizes.get(name, 0), points.get((factor.column, name))
            has_lost = in_file - size >= max(SMALLEST, MANY_LEFT_OUT * in_file)
            if not size:
                yield Uncounted(factor, name, label)
            elif has_lost and point and _is_one_sided(point) and not _is_one_sided(whole):
                yield Uncounted(factor, name, label, is_one_sided=True)
