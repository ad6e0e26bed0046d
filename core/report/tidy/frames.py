"""The tidy tables by name, as pandas frames. Importing this imports pandas."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.report import json_report
from cutline.core.report.json_values import Json
from cutline.core.report.tidy.curves import CURVES
from cutline.core.report.tidy.results import RESULTS

_NEEDS = {
    "groups": ("no groups were read", "Name their column with {group}."),
    "sites": ("no sites were read", "Name their column with {site}."),
    "comparisons": ("there is only one model", "Give several with {score}."),
    "policies": ("no costs were stated", "Give {cost_ratio}."),
    "candidates": ("no candidates were read", "Name their columns with {candidates}."),
    "classes": ("no classes were read", "Name their columns with {classes}."),
    "alerts": ("no alerts were counted", "They need {onset}, and a cut-off."),
}
_NO_CUTOFF = "no cut-off was asked for", "Give {cost_ratio}, {threshold} or {rule}."


def _frame(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """The columns after "measure" are floats, even if none of their values is defined."""
    frame = pd.DataFrame(list(rows))
    numeric = frame.columns[list(frame).index("measure") + 1 :] if len(frame) else ()
    return frame.astype(dict.fromkeys(numeric, float))


def result_tables(evaluation: Json) -> dict[str, pd.DataFrame]:
    """Those that have rows."""
    frames = {name: _frame(rows(evaluation)) for name, rows in RESULTS.items()}
    return {name: frame for name, frame in frames.items() if len(frame)}


def tidy_table(decision: Decision, name: str) -> pd.DataFrame:
    if name in CURVES:
        return pd.concat(map(pd.DataFrame, CURVES[name](decision)), ignore_index=True)
    if name not in RESULTS:
        raise CutlineError(
            f"There is no table “{name}”. They are: {', '.join([*CURVES, *RESULTS])}."
        )
    evaluation = json_report.shared_evaluation(decision)
    if name == "groups":
        models = enumerate(evaluation["models"])
        every = [x | {"subgroups": json_report.subgroups(decision, at, x)} for at, x in models]
        evaluation = evaluation | {"models": every}
    if not len(frame := _frame(RESULTS[name](evaluation))):
        cause, advice = _NEEDS.get(name, _NO_CUTOFF)
        if name == "policies" and decision.choice.row_costs:
            cause, advice = "costs by row have no net benefit", "Their totals are in to_dict()."
        elif name not in _NEEDS and decision.cutoffs:
            cause, advice = "it does not apply to a rule of this kind", ""
        raise CutlineError(f"There is no table of {name}, because {cause}.", advice)
    return frame
