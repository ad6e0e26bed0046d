"""How plots name their models and their estimator."""

from cutline.core.evidence.analysis import Analysis
from cutline.core.report.figures.figure import Key
from cutline.core.report.render.palette import model_colour


def legend(analysis: Analysis) -> tuple[Key, ...]:
    """Empty for a single model."""
    models = analysis.reported.models
    keys = tuple(Key(model.name, model_colour(analysis, i)) for i, model in enumerate(models))
    return keys if len(keys) > 1 else ()


def estimator_note(estimator: str) -> str:
    """Under censoring the plots differ in their estimator, so each names its own."""
    return f"By {estimator}" if estimator else ""
