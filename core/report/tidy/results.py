"""Tidy tables of a decision's JSON: names on the left, and one estimate in each row.

They need no data, so a record gives them too. One of the first release lacks some of the keys.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any

from cutline.core.report.json_values import Json

Rows = Iterator[dict[str, Any]]
NEW_SITE, AVERAGE = "new site", "average"
_NOT_MEASURES = ("threshold_interval", "corrected", "new_low", "new_high")


def _estimates(found: Mapping[str, Any], **names: Any) -> Rows:
    """A row for each number or estimate. `corrected` is less the optimism of a fitted cut-off."""
    for key, each in found.items():
        is_number = isinstance(each, int | float) and not isinstance(each, bool)
        is_estimate = isinstance(each, dict) and "value" in each
        if key in _NOT_MEASURES or not (is_number or is_estimate):
            continue
        value = each if is_estimate else {"value": each}
        row = names | {"measure": key} | {x: value.get(x) for x in ("value", "low", "high")}
        if key == "threshold" and found.get("threshold_interval"):
            row["low"], row["high"] = found["threshold_interval"]
        if corrected := (found.get("corrected") or {}).get(key):
            row |= {f"corrected_{end}": x for end, x in corrected.items()}
        yield row


def _evidence(found: Json, **names: Any) -> Rows:
    yield from _estimates(found, **names)
    yield from _estimates(found["measures"], **names)
    if found["point"]["tp"] is not None or found["point"]["sensitivity"]["value"] is not None:
        yield from _estimates(found["point"], **names)


def first_action(evaluation: Json) -> str:
    """Among several cut-offs, the action of the first, which most results are about. Else empty."""
    actions = (evaluation.get("policy") or {}).get("actions", ())
    return str(actions[1]["name"]) if len(actions) > 2 else ""


def _naming_first_step(rows: Callable[[Json], Rows]) -> Callable[[Json], Rows]:
    @wraps(rows)
    def named(evaluation: Json) -> Rows:
        action = first_action(evaluation)
        return (({"action": action} if action else {}) | row for row in rows(evaluation))

    return named


def _primary(evaluation: Json) -> str:
    return str(evaluation["models"][0]["name"])


@_naming_first_step
def measures(evaluation: Json) -> Rows:
    for model in evaluation["models"]:
        yield from _evidence(model, model=model["name"])


@_naming_first_step
def groups(evaluation: Json) -> Rows:
    """The JSON has every column's groups for the primary model, and the last one's for all.

    Where a model has its own `subgroups`, it gets every column too.
    """
    every = evaluation.get("subgroups")
    for place, model in enumerate(evaluation["models"]):
        last = [{"name": name} | each for name, each in model["groups"].items()]
        own: list[Json] = [{"column": every[-1]["column"] if every else "", "groups": last}]
        if every is not None:
            own = model.get("subgroups", own if place and every else every)
        for factor in own:
            for each in factor["groups"]:
                names = {"column": factor["column"], "group": each["name"]}
                yield from _evidence(each, model=model["name"], **names)


@_naming_first_step
def sites(evaluation: Json) -> Rows:
    """The rows of the kinds "average" and "new site" name no site, and are the adjusted ones."""
    if not (found := evaluation.get("sites")):
        return
    model = _primary(evaluation)
    for each in found["groups"]:
        yield from _estimates(each, model=model, kind="site", site=each["name"])
    pooled = {key: x.get("adjusted") or x for key, x in found.items() if isinstance(x, dict)}
    yield from _estimates(pooled, model=model, kind=AVERAGE, site=None)
    new = {key: x | {"low": x["new_low"], "high": x["new_high"]} for key, x in pooled.items()}
    new |= {"chance_useful": found["chance_useful"]}
    yield from _estimates(new, model=model, kind=NEW_SITE, site=None)


def actions(evaluation: Json) -> Rows:
    for each in (evaluation.get("policy") or {}).get("actions", ()):
        yield from _estimates(each, model=_primary(evaluation), action=each["name"])


def steps(evaluation: Json) -> Rows:
    """Each is named for the weakest action that it leads to."""
    policy = evaluation.get("policy") or {"actions": [], "steps": []}
    for action, step in zip(policy["actions"][1:], policy["steps"], strict=True):
        names = {"model": _primary(evaluation), "action": action["name"]}
        by_group = step.get("thresholds", ())
        yield from _estimates(step, **names, **({"group": None} if by_group else {}))
        for each in by_group:
            yield from _estimates(each, **names, group=each["group"])


@_naming_first_step
def comparisons(evaluation: Json) -> Rows:
    for each in evaluation["comparisons"]:
        found = each | {"auroc_difference_p": each["auroc_difference"]["p"]}
        yield from _estimates(found, model=each["model"], other=each["other"])


@_naming_first_step
def policies(evaluation: Json) -> Rows:
    for each in evaluation["policies"]:
        yield from _estimates(each, policy=each["name"], kind=each["kind"])


@_naming_first_step
def rules(evaluation: Json) -> Rows:
    for each in evaluation["cutoffs"]:
        yield from _estimates(each, model=_primary(evaluation), rule=each["rule"])


@_naming_first_step
def candidates(evaluation: Json) -> Rows:
    for each in evaluation.get("candidates", {}).get("models", ()):
        for part in ("chosen_on", "reported_on"):
            found = {"threshold": each["threshold"]} | each[part]
            yield from _estimates(found, model=each["name"], rows=part)


def classes(evaluation: Json) -> Rows:
    for each in evaluation.get("multiclass", {}).get("classes", ()):
        yield from _estimates(each, label=each["label"])


def alerts(evaluation: Json) -> Rows:
    if found := evaluation.get("alerts"):
        lead_time = {f"lead_time_{key}": x for key, x in found["lead_time"].items()}
        yield from _estimates(found | lead_time, model=_primary(evaluation))


RESULTS: dict[str, Callable[[Json], Rows]] = {
    each.__name__: each
    for each in (
        *(measures, groups, sites, actions, steps, comparisons, policies, rules),
        *(candidates, classes, alerts),
    )
}
