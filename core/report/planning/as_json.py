"""What `plan --json` prints."""

from cutline.core.decision.decision import Decision
from cutline.core.decision.planning.precision import needs, slope_as_seen
from cutline.core.decision.planning.targets import Size, target_needs
from cutline.core.decision.planning.value import value_of
from cutline.core.report.json_report import warning
from cutline.core.report.json_values import Json, number
from cutline.core.report.text.numbers import json_count
from cutline.core.report.warnings.checks import planning_caveats


def _size(size: Size) -> Json:
    return {"people": json_count(size.people), "cases": json_count(size.cases)}


def _value(decision: Decision) -> Json | None:
    """At the step where a study is worth the most."""
    valued = [(value, each) for each in decision.each_step if (value := value_of(each))]
    if not valued:
        return None
    value, decision = max(valued, key=lambda each: each[0].net_benefit)
    assert decision.comparison is not None
    return {
        "step": decision.choice.selected,
        "people": value.people,
        "evsi": number(value.net_benefit),
        "chance_of_change": number(value.chance_of_change),
        "evpi": number(decision.comparison.evpi),
    }


def plan(decision: Decision) -> Json:
    decision = decision.at_step(0)
    found, seen = needs(decision), slope_as_seen(decision)
    return {
        "sample_size": {each.measure: json_count(each.people) for each in found},
        "cases": {each.measure: json_count(each.cases) for each in found},
        "width": {each.measure: each.width for each in found},
        "slope_as_seen": seen and _size(Size(seen.people, seen.cases)),
        "targets": [
            {"step": each.step, "measure": each.measure, "at_least": each.bound}
            | {"in_every_group": each.in_every_group}
            | {"fewest": _size(each.fewest), "to_confirm": _size(each.to_confirm)}
            for each in target_needs(decision)
        ],
        "more": _value(decision),
        "warnings": [warning(each) for each in planning_caveats(decision)],
    }
