"""Every path through the yes or no questions of "Help me decide", for a page to follow."""

import math
from typing import Any

from cutline.core.decision.elicitation import Series
from cutline.core.policy.preference import Preference
from cutline.core.report.text import elicitation
from cutline.core.report.text.words import Words, joined
from cutline.core.sharing.stops import Slider


def _preferences(slider: Slider) -> list[Preference]:
    return [each.value for each in slider.stops if isinstance(each.value, Preference)]


def _past_the_slider(series: Series, slider: Slider) -> dict[str, Any] | None:
    """An early end, once the replies lead past an end of the slider. They then give no ratio."""
    stops, yes, no = _preferences(slider), series.lowest_yes, series.highest_no
    said = "You said {} even at a risk of {}, so we put the slider as far that way as it goes."
    if yes is not None and no is None and yes < stops[-1].risk:
        return {"said": said.format("yes", elicitation.frequency(yes)), "stop": len(stops) - 1}
    if no is not None and yes is None and no > stops[0].risk:
        return {"said": said.format("no", elicitation.frequency(no)), "stop": 0}
    return None


def _result(series: Series, slider: Slider, words: Words) -> dict[str, Any]:
    found = series.preference
    assert found is not None
    gaps = [abs(math.log(each.ratio / found.ratio)) for each in _preferences(slider)]
    start = "We put the slider as near to that as it goes."
    said = joined(elicitation.series_outcome(series, words, has_other_ways=False), start)
    return {"said": said, "ratio": str(found.ratio), "stop": gaps.index(min(gaps))}


def question_tree(slider: Slider, series: Series | None = None) -> dict[str, Any]:
    """A question, with what follows each reply; or at the end, where the slider is to start."""
    choice, series = slider.stops[0].decision.choice, series or Series()
    words = Words(choice.nouns, False, choice.actions, slider.movable.step)
    if (question := series.question) is None:
        return _result(series, slider, words)
    if all(reply != "unsure" for _, reply in series.replies) and (
        end := _past_the_slider(series, slider)
    ):
        return end
    return {
        "situation": elicitation.situation(question, words),
        "question": elicitation.risk_question(words),
        "meaning": elicitation.consequences(question, words),
        **{reply: question_tree(slider, series.answered(reply)) for reply in elicitation.REPLIES},
    }


def most_questions(tree: dict[str, Any]) -> int:
    following = [tree[reply] for reply in elicitation.REPLIES if reply in tree]
    return 1 + max(map(most_questions, following)) if following else 0
