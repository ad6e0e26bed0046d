"""The round cut-offs near the chosen one, for a test that is reported in round numbers."""

import contextlib
import math

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.units import exact
from cutline.core.decision import finding
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import selected_handle
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import find_cutoff
from cutline.core.decision.rules.targets import holds
from cutline.core.errors import CutlineError
from cutline.core.evidence.subsets import groups_of
from cutline.core.policy.policy import Policy
from cutline.core.report.policies.conditions import in_group
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import cell_texts, outcome_names, words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import capital

EACH_SIDE = 3
FEW_SCORES = 30
RATES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}


def _nearby(decision: Decision, chosen: float) -> list[float]:
    model, step = decision.analysis.primary, decision.choice.round_to
    if len(model.cells.levels) <= FEW_SCORES and not step:
        scores = sorted({chosen, *map(model.units.threshold_of_level, model.cells.levels.tolist())})
        return scores[
            max(scores.index(chosen) - EACH_SIDE, 0) : scores.index(chosen) + EACH_SIDE + 1
        ]
    cells = model.distribution.cells
    spread = float(np.ptp(cells.quantiles(cells.means, (0.1, 0.9))))
    step = step or numbers.round_up(min(abs(chosen) / 12, max(spread, abs(chosen) / 5) / 12) or 1)
    places = range(
        math.ceil(chosen / step - 1e-9) - EACH_SIDE,
        math.floor(chosen / step + 1e-9) + EACH_SIDE + 1,
    )
    return sorted({chosen, *(float(place * exact(step)) for place in places)})


@cached
def round_cutoffs_table(decision: Decision) -> Table | None:
    """Near a raw score's selected cut-off, among the people it is for. Keyed by cut-off."""
    model, handle, by = decision.analysis.primary, selected_handle(decision), decision.choice.by
    if (
        model.units.is_risk
        or model.is_yes_no
        or not (handle and handle.cutoff and math.isfinite(handle.value))
    ):
        return None
    sample = (
        groups_of(decision.sample, by).get(handle.group) if by and handle.group else decision.sample
    )
    if sample is None or (handle.group and decision.hides_groups):
        return None
    words, rule, rows = words_of(decision), decision.cutoff.rule, []
    groups = groups_of(sample, rule.grouping).values() if rule.grouping else ()
    for threshold in _nearby(decision, handle.value):
        with contextlib.suppress(CutlineError):
            policy = Policy.of_steps(
                finding.condition_of(find_cutoff(model, FIXED, None, threshold), None)
            )
            point = decision.point_of(policy, sample)
            counts = cell_texts(point.shares, words.base)
            rates = (
                Cell(numbers.percent(point.value(x), bounds=bounds_on(decision, x))) for x in RATES
            )
            met = all(
                holds(x.definition.measure, x.bound or 0, decision.point_of(policy, part).shares)
                for x in rule.targets
                for part in (groups if x.in_every else [sample])
            )
            verdict = Cell("Met", colour="good") if met else Cell("Not met", colour="muted")
            cells = (
                Cell(numbers.cutoff(threshold, model.units)),
                Cell(counts["fn"]),
                Cell(counts["fp"]),
                *rates,
                *[verdict] * bool(rule.targets),
            )
            if 0 < point.value("flagged") < 1 or threshold == handle.value:
                rows.append(
                    Row(cells, "chosen" if threshold == handle.value else "plain", repr(threshold))
                )
    names, is_top = outcome_names(words), handle.step == len(decision.steps) - 1
    titles = (
        "Cut-off",
        capital(names["fn"]),
        capital(names["fp"] if is_top else words("{participle}, without")),
        *RATES.values(),
        *["Targets"] * bool(rule.targets),
    )
    action = decision.choice.actions[handle.step + 1]
    title = "Round cut-offs nearby" + f", for “{action}”" * (len(decision.steps) > 1)
    title += f" ({in_group(by, handle.group)})" if by and handle.group else ""
    note = words("Counts are {per} in that group." if handle.group else "Counts are {per}.")
    return Table(title, tuple(map(Column, titles)), tuple(rows), note) if len(rows) > 1 else None
