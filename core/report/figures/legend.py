"""How plots name their models and their estimator."""

from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.estimators.survival import COMPETING
from cutline.core.report.figures.figure import Key
from cutline.core.report.render.palette import model_colour


def model_label(analysis: Analysis) -> str:
    """One model is labelled on its curve. Several would crowd it, and get a legend."""
    return "model" if len(analysis.reported.models) == 1 else ""


def legend(analysis: Analysis) -> tuple[Key, ...]:
    models = analysis.reported.models
    keys = tuple(Key(model.name, model_colour(index)) for index, model in enumerate(models))
    return keys if len(keys) > 1 else ()


def estimator_note(analysis: Analysis, *, among_flagged: bool = False) -> str:
    """Under censoring the plots use two estimators, so each says which. Otherwise empty."""
    status = analysis.reported.status
    if status is None:
        return ""
    if not among_flagged:
        return "By censoring weights"
    return "By Aalen-Johansen" if status.total(COMPETING) else "By Kaplan-Meier"
