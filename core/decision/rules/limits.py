"""What a search cannot try when some scores are known only by a limit, such as "<5"."""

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
