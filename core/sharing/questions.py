"""Every path through the yes or no questions of "Help me decide", for a page to follow."""

import math
from typing import Any

from cutline.core.decision.elicitation import Series
from cutline.core.policy.preference import Preference
from cutline.core.report.text import elicitation
from cutline.core.report.text.words import Words, joined
from cutline.core.sharing.stops import Slider

NEAR = 1.3
"""A stop within this factor of the ratio that the answers give stands for it."""


def _result(series: Series, slider: Slider, words: Words) -> dict[str, Any]:
    found = series.preference
    assert found is not None
    ratios = [float(x.value.ratio) for x in slider.stops if isinstance(x.value, Preference)]
    gaps = [abs(math.log(each / found.ratio)) for each in ratios]
    start = "The slider starts there."
    if min(gaps) > math.log(NEAR):
        start = "The slider starts at the nearest place that it has."
    said = joined(elicitation.series_outcome(series, words, has_other_ways=False), start)
    return {"said": said, "ratio": str(found.ratio), "stop": gaps.index(min(gaps))}


def question_tree(slider: Slider, series: Series | None = None) -> dict[str, Any]:
    """A question, with what follows each reply; or at the end, where the slider is to start."""
    choice, series = slider.stops[0].decision.choice, series or Series()
    words = Words(choice.nouns, False, choice.actions, slider.movable.step)
    if (question := series.question) is None:
        return _result(series, slider, words)
    return {
        "situation": elicitation.situation(question, words),
        "question": elicitation.risk_question(words),
        "meaning": elicitation.consequences(question, words),
        **{reply: question_tree(slider, series.answered(reply)) for reply in elicitation.REPLIES},
    }
