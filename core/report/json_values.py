"""Numbers as strict JSON has them: null where they are not defined."""

import math
from typing import Any

from cutline.core.data.estimate import Estimate
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.sample import Sample
from cutline.core.report.text.numbers import json_count
from cutline.core.report.text.people import OUTCOMES

Json = dict[str, Any]


def number(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def estimate(value: Estimate) -> Json:
    return {"value": number(value.value), "low": number(value.low), "high": number(value.high)}


def people(sample: Sample, count: float) -> float | None:
    """Null for a paper whose sizes are not known."""
    return json_count(count) if sample.estimator.has_sizes else None


def counts_of(point: OperatingPoint) -> Json:
    return {key: people(point.sample, getattr(point.counts, key)) for key in OUTCOMES}
