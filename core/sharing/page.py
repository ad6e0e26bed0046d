"""A decision as one HTML file. Every state is worked out here, and its script only shows them."""

import datetime
from collections import Counter
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from cutline.core.data.caveat import Caveat
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress, silent
from cutline.core.records.details import Details
from cutline.core.records.document.first_page import opening, stopped
from cutline.core.records.document.rendering import filled_html
from cutline.core.report.alerts.sentences import definitions
from cutline.core.report.figures.plots import PLOTS
from cutline.core.report.json_values import Json
from cutline.core.report.overview import effects
from cutline.core.report.overview.alternatives import today_in_words
from cutline.core.report.policies.conditions import about_unknown_groups, action_name
from cutline.core.report.render.characters import printable
from cutline.core.report.render.palette import LIGHT
from cutline.core.report.text.elicitation import REPLIES
from cutline.core.report.text.people import DOTS, words_of
from cutline.core.report.text.sentences import usual_question
from cutline.core.report.text.words import joined
from cutline.core.sharing import answer_format, cards
from cutline.core.sharing.movable import as_shared, can_ask_first, chosen_movables, roundest_first
from cutline.core.sharing.plots import SharedPlot, shared_plot
from cutline.core.sharing.questions import most_questions, question_tree
from cutline.core.sharing.sniff import MARK
from cutline.core.sharing.stops import Slider, sliders_for
from cutline.core.sharing.texts import effect_of, sentence_at, texts_at, warnings_at

SUFFIXES = (".html", ".htm")
TICKS = 7
LONGEST_LINES = 6
"""Of each of the author's own texts."""


@dataclass(frozen=True)
class Sharing:
    """How the author wants the page."""

    move: int | str | None = None
    """The one number that may move, as `chosen_movables` takes it."""
    ask_first: bool = False
    """Whether to begin with the questions of "Help me decide"."""


def _action_of(slider: Slider) -> str:
    """The action that its step leads to. Empty if the rule has only one step."""
    decision = slider.stops[0].decision
    is_plain = len(decision.steps) == 1 or decision.choice.second_test
    return "" if is_plain else action_name(decision, slider.movable.step + 1)


def _lead_in(slider: Slider) -> str:
    """The action, before a sentence that does not name it."""
    action = _action_of(slider)
    return f"{action}:" * bool(action and slider.movable.kind != "cutoff")


def _ticks(slider: Slider) -> list[Json]:
    """Both ends, and the roundest values that leave room for their labels."""
    last, kind = len(slider.stops) - 1, slider.movable.kind
    places = [0, last]
    roundest = sorted(range(last), key=lambda each: roundest_first(slider.stops[each].value, kind))
    for place in roundest[: max(last // 2, TICKS)]:
        if all(abs(place - other) >= last / TICKS for other in places):
            places.append(place)
    return [
        {"at": round(100 * x / last, 1), "text": sentence_at(slider, slider.stops[x]).tick}
        for x in sorted(places)
    ]


def _warnings(sliders: list[Slider], progress: Progress) -> list[list[list[Caveat]]]:
    """For each stop of each slider. One that not every slider gives says which action it is of."""
    found: list[list[list[Caveat]]] = []
    for slider in sliders:
        found.append([])
        for done, stop in enumerate(slider.stops):
            progress("Checking each stop", done / len(slider.stops))
            found[-1].append(warnings_at(slider, stop))
    stops = [stop for each in found for stop in each]
    always = {
        x for x, n in Counter(x for stop in stops for x in set(stop)).items() if n == len(stops)
    }

    def named(slider: Slider, caveat: Caveat) -> Caveat:
        if slider.is_alone or caveat in always:
            return caveat
        action = slider.stops[0].decision.choice.actions[slider.movable.step + 1]
        return replace(caveat, title=f"{caveat.title} (for “{action}”)")

    return [
        [[named(slider, each) for each in stop] for stop in own]
        for slider, own in zip(sliders, found, strict=True)
    ]


def _states(sliders: list[Slider], plots: list[SharedPlot], progress: Progress) -> Json:
    """All that the script needs to show any position of the sliders."""
    warnings, listing = _warnings(sliders, progress), dict[Caveat, int]()
    levels = sorted({x.decision.cutoff.level for each in sliders for x in each.stops})
    states, drawn = list[Json](), 0
    for place, (slider, cautions) in enumerate(zip(sliders, warnings, strict=True)):
        states.append({"start": slider.start, "stops": []})
        action = _action_of(slider)
        for stop, own in zip(slider.stops, cautions, strict=True):
            progress("Writing the page", None)
            sentence = sentence_at(slider, stop)
            texts = {f"{part}_{place}": text for part, text in asdict(sentence).items()}
            del texts[f"tick_{place}"]
            texts[f"effect_{place}"] = "" if slider.is_alone else effect_of(stop.decision)
            for plot in plots:
                summary = plot.summaries[drawn]
                prefix = f"{action}:" * bool(action and summary)
                texts[f"summary_{plot.key}_{place}"] = joined(prefix, summary)
            states[-1]["stops"].append(
                {
                    "said": str(sentence),
                    "chosen": joined(_lead_in(slider), f"{sentence}.", sentence.aside),
                    "texts": texts | texts_at(slider, stop),
                    "counts": [cards.counts_at(stop.decision.at_step(x)) for x in slider.steps],
                    "rank": 0 if slider.is_alone else levels.index(stop.decision.cutoff.level),
                    "warnings": [listing.setdefault(each, len(listing)) for each in own],
                    "plots": [{"view": x.needs[drawn], "at": x.places[drawn]} for x in plots],
                    "answer": answer_format.setting_of(stop.decision.choice, slider.steps),
                }
            )
            drawn += 1
    return {"sliders": states, "warnings": [[x.title, x.message] for x in listing]}


def _introduction(decision: Decision, details: Details) -> Json:
    today = today_in_words(decision, details.model_name)
    written = opening(details.current_practice, LONGEST_LINES)
    return {
        "question": opening(details.question, LONGEST_LINES) or usual_question(words_of(decision)),
        "population": stopped(opening(details.population, LONGEST_LINES)),
        "today": stopped(written or today),
        "counted_today": stopped(today) if written.casefold() not in ("", today.casefold()) else "",
    }


def _printable(value: Any) -> Any:
    """All but the parts of an answer, whose groups must come back as they are spelled."""
    if isinstance(value, dict):
        return {key: x if key == "answer" else _printable(x) for key, x in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(each) for each in value]
    return printable(value) if isinstance(value, str) else value


def _resource(name: str) -> str:
    return (files("cutline.resources") / "shared_page" / name).read_text("utf-8")


def shared_page(
    decision: Decision, details: Details, sharing: Sharing, progress: Progress = silent
) -> bytes:
    is_example = not decision.steps or not decision.choice.is_chosen
    decision = as_shared(decision)
    moving = chosen_movables(decision, sharing.move)
    if sharing.ask_first and not can_ask_first(decision, moving):
        raise CutlineError(
            "The questions find a cost ratio, and this page's slider does not move one.",
            "Do without {ask_first}, or set the cut-off by {cost_ratio}.",
        )
    sliders = sliders_for(decision, moving, progress)
    progress("Drawing the plots", None)
    every = [stop.decision for slider in sliders for stop in slider.stops]
    proposed = sliders[0].stops[sliders[0].start].decision
    plots = [shared_plot(plot, every, proposed) for plot in PLOTS]
    states: Json = _states(sliders, plots, progress)
    states |= {
        "questions": question_tree(sliders[0]) if sharing.ask_first else None,
        "answer": answer_format.heading(decision, details),
        "mark": MARK,
    }
    starts = [each["stops"][each["start"]] for each in states["sliders"]]
    words, source = words_of(decision), stopped(opening(details.data_source, LONGEST_LINES))
    content = _introduction(decision, details) | {
        "states": states,
        "starts": starts,
        "text": {key: text for each in starts for key, text in each["texts"].items()},
        "warnings": list(dict.fromkeys(at for each in starts for at in each["warnings"])),
        "sliders": [
            {
                "kind": each.movable.kind,
                "action": _action_of(each),
                "lead_in": _lead_in(each),
                "ticks": _ticks(each),
            }
            for each in sliders
        ],
        "is_example": is_example,
        "cards": [asdict(each) for each in cards.cards_of(decision)],
        "has_own_counts": cards.has_own_counts(decision),
        "having": words("with {condition}"),
        "whom": words.counted(words.base, "person"),
        "dot": f"Each dot is {words.counted(words.base // DOTS, 'person')}.",
        "source": joined(effects.source(decision), source and f"Source: {source}"),
        "replies": REPLIES,
        "most_questions": most_questions(states["questions"] or {}),
        "definitions": joined(definitions(decision), about_unknown_groups(decision)),
        "longest": {
            "name": answer_format.LONGEST_NAME,
            "comment": answer_format.LONGEST_COMMENT,
        },
        "made": f"Cutline {version('cutline')} on {datetime.date.today().isoformat()}",
    }
    markup = {"plots": plots, "style": _resource("page.css"), "script": _resource("page.js")}
    return filled_html(_resource("page.html"), _printable(content) | markup | {"colours": LIGHT})
