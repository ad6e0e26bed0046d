"""The `policy` of `evaluate --json`."""

from collections.abc import Callable
from typing import Any

from cutline.core.decision.comparing.alternatives import Alternative
from cutline.core.decision.decision import Decision
from cutline.core.decision.finding import group_names
from cutline.core.decision.results.actions import action_results, needing
from cutline.core.decision.results.by_group import group_gain
from cutline.core.decision.results.second_test import testing_strategies
from cutline.core.decision.results.simpler import gain_over, single_tests
from cutline.core.decision.results.targets import step_targets
from cutline.core.policy.grammar import condition_text
from cutline.core.report.costing.as_json import cost
from cutline.core.report.json_values import Json, counts_of, estimate, number, people
from cutline.core.report.policies.targets import sure_alternative


def policy(decision: Decision, point_of: Callable[[Decision], Json]) -> Json | None:
    """`point_of` gives what `models[].point` holds, at a decision's selected step."""
    if not decision.cutoffs:
        return None
    strategies, sample = testing_strategies(decision), decision.sample
    return {
        "actions": [
            {
                "name": each.name,
                "n": people(sample, each.counts.flagged * sample.size),
                "cases": people(sample, each.counts.tp),
                "controls": people(sample, each.counts.fp),
                "share": estimate(each.share),
                "risk": estimate(each.risk),
                "likelihood_ratio": estimate(each.likelihood_ratio),
            }
            for each in action_results(decision)
        ],
        "steps": [point_of(each) | _step(each) for each in decision.each_step],
        "pathway": _pathway(decision),
        "tests": {
            name: {"needed": people(sample, counts.flagged * sample.size)}
            for name, counts in needing(decision, decision.policy(0)).items()
        },
        "net_benefit": estimate(strategies[0].net_benefit) if strategies else None,
        "cost": cost(decision),
        "strategies": [
            {"name": x.kind, "net_benefit": estimate(x.net_benefit), "optimism": number(x.optimism)}
            for x in strategies
        ],
    }


def _pathway(decision: Decision) -> Json | None:
    if decision.found is None:
        return None
    pathway, actions = decision.found.pathway, decision.choice.actions
    branches = [{"action": actions[x.action], "condition": x.condition} for x in pathway.branches]
    return {"when": branches, "otherwise": actions[pathway.otherwise]}


def _step(decision: Decision) -> Json:
    cutoff, by = decision.cutoff, decision.choice.by
    found: dict[str, Any] = {"cost_ratio": number(decision.ratio)}
    if by is not None:
        own, names = dict(cutoff.groups), group_names(decision.analysis, by)
        found["thresholds"] = [
            {"group": x, "threshold": number(own.get(x, cutoff).threshold)} for x in names
        ]
        found["against_one_cutoff"] = _against_one_cutoff(decision)
    if cutoff.rule.targets:
        found |= {"targets": _targets(decision), "sure": _sure(decision)}
    if decision.found:
        found["single_tests"] = [
            {"condition": condition_text(each.comparison), **counts_of(each.point)}
            | {"gain": estimate(gain_over(decision, each))}
            for each in single_tests(decision)
        ]
    return found


def _targets(decision: Decision) -> list[Json]:
    return [
        {
            "rule": str(each.target),
            "group": each.group or None,
            "estimate": estimate(each.estimate),
            "met": bool(each.is_met),
            "chance_met": number(each.chance),
        }
        for each in step_targets(decision)
        if not (each.group and decision.hides_groups)
    ]


def _sure(decision: Decision) -> Json | None:
    if (sure := sure_alternative(decision)) is None:
        return None
    if not isinstance(sure, Alternative):
        return {"rule": str(sure.rule), "problem": sure.problem}
    return {
        "rule": str(sure.rule),
        "threshold": number(sure.cutoff.threshold),
        **counts_of(sure.point),
    }


def _against_one_cutoff(decision: Decision) -> Json | None:
    if (gain := group_gain(decision)) is None:
        return None
    return {
        "rule": str(gain.shared.cutoff.rule),
        "threshold": number(gain.shared.cutoff.threshold),
        **counts_of(gain.shared_point),
        "gain_corrected": estimate(gain.net_benefit),
        "by_group": [
            {"group": x.handle.group, "own": counts_of(x.own), "shared": counts_of(x.shared)}
            for x in (() if decision.hides_groups else gain.groups)
        ],
    }
