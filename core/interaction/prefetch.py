"""The slow results that views will ask for, so that a background job can cache them first."""

from dataclasses import replace

from cutline.core.data.units import EVERYONE
from cutline.core.decision.alerts.workload import are_pending, workload_of
from cutline.core.decision.comparing import alternatives
from cutline.core.decision.comparing.candidate_cutoffs import needs_scan, scan
from cutline.core.decision.comparing.equivalent import equally_good
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.comparing.views import for_stakeholders
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Stage
from cutline.core.progress import Progress
from cutline.core.report.alerts.burden_plot import BURDEN
from cutline.core.report.figures.plots import PLOTS
from cutline.core.report.sites.table import sites_table
from cutline.core.report.sites.usefulness_plot import USEFULNESS
from cutline.core.report.tables.cutoff_tables import rules_table
from cutline.core.report.tables.group_table import groups_table

QUICK_ROWS = 200_000
"""Under censoring each new cut-off takes a pass over the rows. This many fit in a frame or two."""


def prepare(decision: Decision, progress: Progress) -> Decision:
    """Cache the figures and tables that a new analysis needs, whatever is then chosen."""
    analysis = decision.analysis
    groups = [group for factor in analysis.strata for group in factor]
    for model in (*analysis.reported.tests, *(group.models[0] for group in groups)):
        progress("Drawing the curves", None)
        # Under censoring, this makes the grid that a drag reads.
        model.at(EVERYONE, approximate=True)
    for plot in PLOTS:
        plot.figure(decision, frozenset())
    if analysis.stage > Stage.CURVES:
        rules_table(decision)
        equally_good(decision)
        if analysis.cohort.timelines:
            BURDEN.figure(decision, frozenset())
    if analysis.strata:
        groups_table(decision)
    if analysis.sites:
        sites_table(decision)
        USEFULNESS.figure(decision, frozenset())
    return decision


def takes_long(decision: Decision) -> bool:
    """Whether its exact results need a pass over many rows, or over every candidate."""
    analysis = decision.analysis
    is_large = (
        not analysis.reported.estimator.counts_by_search and len(analysis.cohort.event) > QUICK_ROWS
    )
    is_large |= are_pending(replace(decision, approximate=True))
    return is_large or needs_scan(decision.analysis, decision.choice)


def compute_ahead(decision: Decision, progress: Progress) -> None:
    """Compute and cache those results, so that the window's thread need not."""
    scan(decision.analysis, decision.choice, progress)
    if (workload := workload_of(decision)) and workload.alerts:
        _ = workload.alerts.lead_time, workload.wards
    others = (
        *alternatives.every_rule(decision),
        *for_stakeholders(decision),
        *alternatives.for_pinned(decision),
    )
    in_groups = (group.point for group in decision.groups)
    for point in (
        *decision.points,
        *in_groups,
        *(each.point for each in alternatives.available(others)),
    ):
        progress("Counting", None)
        point.sample.count(point.policy, False)
    equally_good(decision)
    current_practice(decision)
