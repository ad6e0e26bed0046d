"""The `policy.cost` of `evaluate --json`."""

from cutline.core.decision.costing.totals import totals_of
from cutline.core.decision.decision import Decision
from cutline.core.report.json_values import Json, estimate, number
from cutline.core.report.text.elicitation import expected_cost, stated_costs


def cost(decision: Decision) -> Json | None:
    """None unless one cut-off, or each row's own, has costs in the user's unit."""
    size, stated = decision.sample.size, stated_costs(decision)
    if totals := totals_of(decision):
        others = [
            {"name": each.name, "kind": each.kind, "threshold": number(each.threshold)}
            | {"total": number(each.total), "saving": estimate(each.saving)}
            for each in totals.every[1:]
        ]
        own = totals.ours.total
        return {"total": number(own), "per_person": number(own / size), "alternatives": others}
    if stated is None or stated.utilities or decision.comparison is None or decision.steps[1:]:
        return None
    each = expected_cost(decision, decision.comparison.policies[0])
    total = each * size if decision.sample.estimator.has_sizes else None
    return {"total": number(total), "per_person": number(each)}
