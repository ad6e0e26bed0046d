"""What a search cannot reach: scores known only by a limit, as "<5" is, or none in time."""

import numpy as np

from cutline.core.evidence.model import Model


def untried_limit(model: Model) -> str:
    """Two sentences, if acting only on those beyond a limit differs from every cut-off."""
    if (level := model.strictest_limit) is None:
        return ""
    if model.rows_below(level) == model.rows_below(float(np.nextafter(level, np.inf))):
        return ""
    limit = f"{model.units.own_of_level(level):.15g}"
    return (
        f"The strictest cut-off also takes in results of exactly {limit}, so acting only on "
        f"results of {'<' if model.units.lower_is_positive else '>'}{limit} was not tried. "
        "A pathway can do that."
    )


def out_of_reach(model: Model) -> str:
    """For alerts, the cases whom no cut-off can catch. Empty if there are none."""
    if model.units.lowest is None or not (missed := float(model.at(model.units.lowest).fn)):
        return ""
    return f"Of the {model.observed[0]:,.0f} cases, {missed:,.0f} have no score in time."
