"""Shared pages of simulated patients, and answers to them as the page's script makes them."""

import base64
import json
import re

import cutline
from tests.people.timelines import stays
from tests.sites.hospitals import hospitals

FRAME = hospitals(3, 300).assign(marker=lambda x: (x["risk"] * 80 + x["age"] / 9).round(1))
THREE = ["reassure", "test", "treat"]
PATHWAY = {"action": THREE[:2], "otherwise": "reassure"}
ALERTS = {
    "outcome": None,
    "person": "patient",
    "at": "hour",
    "onset": "onset_hour",
    "clock": "hours",
}


def percent(text):
    return float(text.removesuffix("%")) / 100


def ratio(stop_sentence, value):
    times = 1 if value == "just as bad" else value.replace(",", "")
    return f"1/{times}" if "as bad as missing" in stop_sentence else times


KINDS = {
    "costs": ({}, {"cost_ratio": 4}, lambda said, x: {"cost_ratio": ratio(said, x)}),
    "costs of a marker": (
        {"score": "marker", "prevalence": 0.05},
        {"cost_ratio": 4},
        lambda said, x: {"cost_ratio": ratio(said, x)},
    ),
    "target": (
        {},
        {"rule": "min-sensitivity:0.9", "current": 0.2},
        lambda _, x: {"rule": f"min-sensitivity:{x}%"},
    ),
    "cut-off": ({"score": "marker"}, {"threshold": 20}, lambda _, x: {"threshold": x}),
    "groups": (
        {},
        {"rule": "min-specificity:0.8", "by": "sex"},
        lambda _, x: {"rule": f"min-specificity:{x}%"},
    ),
    "pathway": (
        {},
        PATHWAY | {"when": "test: risk >= 0.3 or age >= 70"},
        lambda _, x: {"when": f"test: risk >= 0.3 or age >= {x}"},
    ),
    "second test": (
        {},
        {"action": THREE, "second_test": (0.9, 0.9, 0.02), "cost_ratio": 2},
        lambda said, x: {"cost_ratio": ratio(said, x)},
    ),
    "costs by row": ({}, {"costs": (0, 150, "amount", 0)}, lambda _, x: {"miss_scale": x}),
    "alerts": (
        ALERTS,
        {"rule": "min-sensitivity:0.6", "window": "12h", "silence": "6h"},
        lambda _, x: {"rule": f"min-sensitivity:{x}%"},
    ),
}
"""For each: its data options, its choice, and the options that a stop's sentence and value mean."""


def study_of(data=None, frame=None):
    if frame is None:
        frame = stays(people=200) if data == ALERTS else FRAME
    return cutline.read(frame, **({"outcome": "outcome", "score": "risk"} | (data or {})))


def share(folder, study=None, choice=None, **options):
    decision = (study or study_of()).decide(**({"bootstrap": 0} | (choice or {"cost_ratio": 4})))
    decision.share(folder / "page.html", force=True, **options)
    return folder / "page.html"


def share_kind(folder, kind):
    data, choice, meaning = KINDS[kind]
    study = study_of(data)

    def decide(*stop):
        return study.decide(**({"bootstrap": 0} | choice | (meaning(*stop) if stop else {})))

    return share(folder, study, choice, move="age" if kind == "pathway" else None), decide


def states_of(path):
    return json.loads(re.search(r'application/json">(.*?)</script>', path.read_text("utf-8"))[1])


def as_line(answer):
    return f"CutlineAnswer[{base64.b64encode(json.dumps(answer).encode()).decode()}]"


def answer_to(path, *places, name="Dr A", **more):
    states = states_of(path)
    stops = [x["stops"][at] for x, at in zip(states["sliders"], places, strict=True)]
    steps = [step for stop in stops for step in stop["answer"]["steps"]]
    return as_line(states["answer"] | stops[0]["answer"] | {"steps": steps, "name": name} | more)


def place_of(path, value, slider=0):
    """The last stop that shows this value."""
    stops = states_of(path)["sliders"][slider]["stops"]
    return max(at for at, x in enumerate(stops) if x["texts"][f"value_{slider}"] == value)


def action_counts(decision):
    """Cases and controls under each action, from the mildest."""
    return [[x["cases"], x["controls"]] for x in decision.to_dict()["policy"]["actions"]]
