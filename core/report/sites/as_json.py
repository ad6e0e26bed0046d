"""The `sites` of `evaluate --json`."""

from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.decision import Decision
from cutline.core.decision.sites.effects import POOLED_MEASURES
from cutline.core.decision.sites.results import Sites, Summary, sites_of
from cutline.core.report.json_values import Json, counts_of, estimate, number, people


def _pooled(summary: Summary) -> Json:
    new = summary.at_new_site
    return estimate(summary.mean) | {"new_low": number(new.low), "new_high": number(new.high)}


def _summary(summary: Summary) -> Json:
    """The usual figures lead, so that they can be checked against other software."""
    adjusted = None if summary.method == "usual" else _pooled(summary) | {"method": summary.method}
    return _pooled(summary.usual or summary) | {"sites": summary.sites, "adjusted": adjusted}


def _site(decision: Decision, found: Sites, site: GroupResult) -> Json:
    point, sample = site.point, site.point.sample
    result = {
        "name": site.name,
        "n": people(sample, sample.size),
        "positives": people(sample, sample.observed[0]),
        **(counts_of(point) if found.has_cutoff else {}),
        **{key: estimate(point.estimate(key)) for key in found.measures},
    }
    if decision.comparison is not None:
        result |= {"net_benefit": estimate(point.estimate("net_benefit")), "verdict": site.verdict}
    return result


def sites(decision: Decision) -> Json:
    if (found := sites_of(decision)) is None:
        return {}
    return {
        "sites": {
            "column": decision.analysis.cohort.factors[0].column,
            **{key: _summary(found.summary(key)) for key in POOLED_MEASURES},
            "chance_useful": number(found.chance_useful),
            "held_out": bool(found.held_out),
            "groups": [_site(decision, found, each) for each in found.shown],
        }
    }
