"""How plots name their models and their estimator."""

from cutline.core.evidence.analysis import Analysis
from cutline.core.report.figures.figure import Key
from cutline.core.report.render.palette import model_colour


def model_label(analysis: Analysis) -> str:
    """One model is labelled on its curve. Several would crowd it, and get a legend."""
    return "model" if len(analysis.reported.models) == 1 else ""


def legend(analysis: Analysis) -> tuple[Key, ...]:
    models = analysis.reported.models
    keys = tuple(Key(model.name, model_colour(index)) for index, model in enumerate(models))
    return keys if len(keys) > 1 else ()


def estimator_note(estimator: str) -> str:
    """Under censoring the plots use two estimators, so each says which. Otherwise empty."""
    return f"By {estimator}" if estimator else ""
