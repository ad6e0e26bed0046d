"""A decision as the strict JSON of `evaluate --json`. Keys may be added, never changed."""

import copy
import math
from dataclasses import asdict
from functools import partial

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import Estimate
from cutline.core.decision.comparing.alternatives import Alternative, Unavailable, every_rule
from cutline.core.decision.comparing.candidate_cutoffs import rule_for
from cutline.core.decision.comparing.candidates import Standings, standings_of
from cutline.core.decision.comparing.comparison import Comparison
from cutline.core.decision.comparing.equivalent import equally_good
from cutline.core.decision.comparing.practice import current_competitor, current_practice
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.criteria import Finding
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.results.actions import people_by_action
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.evidence.analysis import Stage
from cutline.core.evidence.candidates import METRICS, CandidateSet, Ranking
from cutline.core.evidence.classes import ClassOverview, OneClass
from cutline.core.evidence.measures.binning_error import auroc_error, has_coarse_bins
from cutline.core.evidence.measures.model_measures import MODEL_MEASURES
from cutline.core.evidence.measures.point_measures import POINT_MEASURES
from cutline.core.evidence.sample import Sample
from cutline.core.policy.counts import Confusion
from cutline.core.report.alerts.as_json import workload
from cutline.core.report.json_values import Json, counts_of, estimate, number, people
from cutline.core.report.policies import as_json
from cutline.core.report.sites.as_json import sites
from cutline.core.report.text import sentences
from cutline.core.report.text.elicitation import expected_cost, stated_costs
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.numbers import json_count
from cutline.core.report.text.people import OUTCOMES
from cutline.core.report.text.quantities import observed_at
from cutline.core.report.warnings.checks import caveats


def warning(caveat: Caveat) -> Json:
    return {"code": caveat.code, "message": f"{caveat.title}. {caveat.with_advice}"}


def finding(found: Finding, **more: object) -> Json:
    result = {"status": found.status, "group": found.group, "estimate": estimate(found.estimate)}
    return asdict(found.criterion) | more | result | {"chance_met": number(found.chance_met)}


def evaluation(decision: Decision) -> Json:
    decision = decision.at_step(0)
    analysis, comparison = decision.analysis, decision.comparison
    assert analysis.stage == Stage.COMPLETE, "A pending value must never be reported."
    standings = standings_of(decision)
    models = [_model(decision, index) for index in range(len(analysis.reported.models))]
    return {
        "data": _data(decision),
        "settings": asdict(analysis.settings) | {"harm": decision.choice.harm},
        "preference": _preference(decision),
        "models": models,
        "policy": as_json.policy(decision, partial(_whole_point, index=0)),
        "subgroups": subgroups(decision, 0, models[0]),
        **sites(decision),
        "comparisons": _comparisons(decision),
        **(_classes(analysis.classes) if analysis.classes else {}),
        **({"candidates": _candidates(decision, standings)} if standings else {}),
        **_in_use(decision),
        **workload(decision),
        "policies": [] if comparison is None else _policies(decision, comparison),
        "evpi": None if comparison is None else number(comparison.evpi),
        "best_model": None if comparison is None else _best_model(comparison),
        "best_by_cost_ratio": _ratio_ranges(decision),
        "cutoffs": [_alternative(decision, each) for each in every_rule(decision)],
        "criteria": [finding(each) for each in decision.findings],
        "warnings": [warning(each) for each in caveats(decision)],
    }


shared_evaluation = cached(evaluation)
"""For callers that will not change it."""


def _in_use(decision: Decision) -> Json:
    """The rule beside current practice and at the local volume, and the cut-offs as good as it."""
    if not decision.cutoffs:
        return dict.fromkeys(("current_practice", "per_year", "equally_good"))

    def scaled(shares: Confusion, size: float) -> Json:
        return {key: number(getattr(shares, key) / shares.n * size) for key in OUTCOMES}

    today, volume, span = current_practice(decision), decision.choice.volume, equally_good(decision)
    harm = today.point.stakes.harm if today and today.point else 0.0
    return {
        "current_practice": today
        and {
            "name": today.name,
            "kind": today.kind,
            "threshold": decision.choice.current_cutoff,
            "shares": scaled(today.shares, 1),
            "net_benefit": number(today.shares.net_benefit(decision.ratio) - harm),
        },
        "per_year": volume and {"people": volume, **scaled(decision.point.shares, volume)},
        "equally_good": span and [span.low, span.high],
    }


def _size(sample: Sample) -> Json:
    return {
        "n": people(sample, sample.size),
        "positives": people(sample, sample.observed[0]),
        "prevalence": number(sample.prevalence),
    }


def _data(decision: Decision) -> Json:
    analysis = decision.analysis
    origin = decision.origin
    data = _size(decision.sample) | {
        "excluded": json_count(origin.excluded),
        "exclusions": [
            {"reason": each.reason}
            | {key: json_count(getattr(each, key)) for key in ("cases", "controls", "unknown")}
            for each in origin.exclusions
        ],
        "outcome": origin.options.outcome,
        "positive": origin.event_label,
    }
    if decision.cutoffs:
        data["by_action"] = [
            people(decision.sample, x) for x in people_by_action(decision).tolist()
        ]
    if origin.options.person:
        data["people"] = json_count(decision.sample.kept_rows[0].people)
    if analysis.is_split:
        data["chosen_on"] = _size(analysis.choosing)
    return {**data, **copy.deepcopy(description_of(analysis).data)}


def _preference(decision: Decision) -> Json | None:
    preference, span = decision.choice.stated, decision.choice.step.plausible
    if preference is None:
        return None
    costs = stated_costs(decision)
    return {
        **({} if costs is None else {"costs": asdict(costs)}),
        "cost_ratio": float(preference.ratio),
        "risk": float(preference.risk),
        "actions_per_case": float(preference.actions),
        "range": None if span is None else [float(each.ratio) for each in span],
    }


def cells(point: OperatingPoint | None, cutoff: Cutoff | None) -> Json:
    if point is None or cutoff is None:
        return dict.fromkeys(("threshold", *OUTCOMES))
    return {"threshold": number(cutoff.threshold), **counts_of(point)}


def _point(point: OperatingPoint | None, cutoff: Cutoff | None) -> Json:
    return {
        **cells(point, cutoff),
        **{m.key: estimate(point.estimate(m.key) if point else Estimate()) for m in POINT_MEASURES},
        "accuracy_baseline": number(point.baseline_accuracy) if point else None,
        "accuracy_p": number(point.accuracy_p) if point else None,
    }


def _evidence(decision: Decision, sample: Sample, index: int) -> Json:
    assert sample.fits is not None
    measures = {key: estimate(each) for key, each in sample.fits[index].measures.items()}
    if sample.models[index].is_yes_no:
        # Programs may look for the measures of a risk, which such a score was once taken for.
        measures = {each.key: estimate(Estimate()) for each in MODEL_MEASURES} | measures
    if not decision.cutoffs:
        return {"measures": measures, "point": _point(None, None)}
    point = decision.point_in(sample, index).uncorrected
    return {"measures": measures, "point": _point(point, decision.cutoffs[index])}


def _fitting(decision: Decision, index: int, point: OperatingPoint, cutoff: Cutoff) -> Json:
    optimism, stability = decision.optimism(index, cutoff), decision.stability(index, cutoff)
    return {
        "rule": str(cutoff.rule),
        "threshold_interval": None if stability is None else [number(end) for end in stability],
        "optimism": number(optimism),
        "net_benefit_corrected": number(point.value("net_benefit") - optimism),
        "chance_met": number(Alternative(cutoff, point).chance_met),
    }


def _corrected(point: OperatingPoint) -> Json | None:
    """Each measure less its optimism, with the interval that people are shown."""
    if point.excess is None:
        return None
    return {
        m.key: estimate(point.estimate(m.key))
        | {"value": number(point.value(m.key, corrected=True))}
        for m in POINT_MEASURES
    }


def _whole_point(decision: Decision, index: int) -> Json:
    point, cutoff = decision.points[index], decision.cutoffs[index]
    return {
        **_point(point.uncorrected, cutoff),
        **_fitting(decision, index, point, cutoff),
        "corrected": _corrected(point),
        "observed_at_threshold": estimate(observed_at(decision, index)),
    }


def _model(decision: Decision, index: int) -> Json:
    analysis = decision.analysis
    model = analysis.reported.models[index]
    intercept, slope = analysis.choosing.models[index].distribution.line
    result = {
        "name": model.name,
        "scale": model.units.scale,
        "lower_is_positive": model.units.lower_is_positive,
        "unit": model.units.unit or None,
        "levels": list(model.units.words) or None,
        **_evidence(decision, analysis.reported, index),
        "recalibration": {"intercept": number(intercept), "slope": number(slope)},
        "notes": sentences.score_notes(model),
        "groups": _groups(decision, len(analysis.strata) - 1, index) if analysis.groups else {},
    }
    if bins := model.units.bins:
        size = {"width": float(bins.width), "n": len(bins.numbers)}
        result["bins"] = size | {
            "auroc_error": auroc_error(model),
            "coarse": has_coarse_bins(model),
        }
    if decision.cutoffs:
        result["point"] = _whole_point(decision, index)
    return result


def _groups(decision: Decision, factor: int, index: int) -> dict[str, Json]:
    """By name. Only the primary model gets verdicts."""
    found = {x.name: _size(x) | _evidence(decision, x, index) for x in decision.parts(factor)}
    if index == 0 and decision.comparison is not None:
        for group in decision.subgroups[decision.analysis.cohort.factors[factor].column]:
            found[group.name] |= {"gain": estimate(group.gain), "verdict": group.verdict}
    return found


def subgroups(decision: Decision, index: int, model: Json) -> list[Json]:
    """Of one model, whose JSON already has the groups of the last column."""
    found = []
    for at, factor in enumerate(factors := decision.analysis.cohort.factors):
        if not factor.are_sites:
            groups = model["groups"] if factor is factors[-1] else _groups(decision, at, index)
            listed = [{"name": name} | each for name, each in groups.items()]
            found.append({"column": factor.column, "groups": listed})
    return found


def _comparisons(decision: Decision) -> list[Json]:
    comparison, analysis = decision.comparison, decision.analysis
    return [
        {
            "model": analysis.primary.name,
            "other": analysis.reported.models[index].name,
            "auroc_difference": estimate(auroc.estimate) | {"p": number(auroc.p)},
            "net_benefit_difference": estimate(
                comparison.difference(comparison.policies[0], comparison.policies[index])
                if comparison
                else Estimate()
            ),
        }
        for index, auroc in enumerate(analysis.auroc_differences, start=1)
    ]


def _classes(overview: ClassOverview) -> Json:
    def ranking(of: OneClass | ClassOverview) -> Json:
        return {"auroc": estimate(of.auroc), "average_precision": estimate(of.average_precision)}

    return {
        "macro": ranking(overview),
        "multiclass": {
            "log_loss": estimate(overview.log_loss),
            "brier": estimate(overview.brier),
            "confusion": [list(map(json_count, row)) for row in overview.confusion.tolist()],
            "tied": json_count(overview.tied),
            "classes": [
                {"label": each.label, "n": json_count(each.people), **ranking(each)}
                for each in overview.classes
            ],
        },
    }


def _candidates(decision: Decision, standings: Standings) -> Json:
    candidates, levels = standings.candidates, standings.levels
    names, units = candidates.names, candidates.choosing.scores.units

    def measures(candidate_set: CandidateSet, benefit: Ranking | None, index: int) -> Json:
        rankings = filter(None, (*candidate_set.proxies, benefit))
        return dict.fromkeys(METRICS) | {x.metric.key: number(x.values[index]) for x in rankings}

    def candidate(index: int) -> Json:
        level = math.nan if levels is None else float(levels[index])
        return {
            "name": names[index],
            "threshold": number(units[index].threshold_of_level(level)),
            "chosen_on": measures(candidates.choosing, standings.chosen, index),
            "reported_on": measures(candidates.reported, standings.reported, index),
        }

    return {
        "primary": decision.analysis.primary.name,
        "select_by": decision.analysis.cohort.origin.options.select_by,
        "rule": str(rule_for(candidates.choosing, decision.choice)),
        "problem": standings.problem or None,
        "optimism": number(standings.optimism),
        "picks": {
            pick.metric.key: {
                "name": None if pick.index is None else names[pick.index],
                "cost": estimate(pick.cost),
                "rank_agreement": number(pick.agreement),
                "rank_agreement_reported": number(pick.agreement_reported),
            }
            for pick in standings.picks
        },
        "models": [candidate(index) for index in range(len(names))],
    }


def _policies(decision: Decision, comparison: Comparison) -> list[Json]:
    costs = stated_costs(decision)
    kind = "expected_utility" if costs and costs.utilities else "expected_cost"
    return [
        {
            "name": policy.name,
            "kind": policy.kind,
            "current_practice": policy is current_competitor(decision),
            "sensitivity": number(policy.shares.sensitivity),
            "specificity": number(policy.shares.specificity),
            "net_benefit": estimate(comparison.net_benefit(policy)),
            "net_benefit_difference": estimate(
                comparison.difference(comparison.policies[0], policy)
            ),
            "chance_best": number(comparison.chance(policy)),
            **({} if costs is None else {kind: number(expected_cost(decision, policy))}),
        }
        for policy in comparison.policies
    ]


def _best_model(comparison: Comparison) -> Json | None:
    best = comparison.best_model
    if best is None:
        return None
    return {
        "name": best.name,
        "net_benefit": number(best.net_benefit),
        "net_benefit_corrected": number(best.corrected),
    }


def _ratio_ranges(decision: Decision) -> list[Json]:
    return [
        {
            "low": each.low,
            "high": each.high,
            "policies": [one.name for one in each.leaders],
            "a_model_is_best": each.favours_models,
        }
        for each in sweep_of(decision).ranges
    ]


def _alternative(decision: Decision, alternative: Alternative | Unavailable) -> Json:
    if isinstance(alternative, Unavailable):
        return {"rule": str(alternative.rule), **cells(None, None), "problem": alternative.problem}
    point, cutoff = alternative.point, alternative.cutoff
    return {
        **_fitting(decision, 0, point, cutoff),
        **cells(point, cutoff),
        "net_benefit": number(point.value("net_benefit")),
        "implied_cost_ratio": number(alternative.implied_ratio),
    }
