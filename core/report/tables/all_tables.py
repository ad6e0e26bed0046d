"""Which tables a decision has. Records store them all, and the terminal prints most."""

from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import Decision
from cutline.core.report.alerts.tables import alert_tables
from cutline.core.report.policies.steps import step_key
from cutline.core.report.policies.tables import policy_tables
from cutline.core.report.sites.table import sites_table
from cutline.core.report.tables import agreement_tables, comparison_tables, cutoff_tables
from cutline.core.report.tables.candidate_tables import candidate_tables
from cutline.core.report.tables.class_tables import class_tables
from cutline.core.report.tables.criteria_table import criteria_table
from cutline.core.report.tables.group_table import groups_table
from cutline.core.report.tables.measure_tables import measures_table
from cutline.core.report.tables.round_cutoffs import round_cutoffs_table
from cutline.core.report.tables.table import Table
from cutline.core.report.text.elicitation import elicitation_table, elicited_steps


def all_tables(decision: Decision) -> dict[str, Table]:
    """By the keys, and in the order, that a record stores them."""
    tables = policy_tables(decision) | alert_tables(decision)
    if decision.findings:
        tables["criteria"] = criteria_table(decision, sweep_of(decision))
    if decision.groups:
        tables["groups"] = groups_table(decision)
    if sites := sites_table(decision):
        tables["sites"] = sites
    tables["measures"] = measures_table(decision, everything=False)
    if len(decision.analysis.reported.models) > 1:
        tables["models"] = comparison_tables.models_table(decision)
    for step in decision.each_step:
        if step.comparison is not None:
            table = comparison_tables.policies_table(step, sweep_of(step))
            tables[step_key(step, "policies")] = table
    if decision.comparison is not None and not decision.found:
        tables["rules"] = cutoff_tables.rules_table(decision)
    for step in decision.each_step:
        if nearby := round_cutoffs_table(step):
            tables[f"round_{step.choice.selected + 1}"] = nearby
    for step in elicited_steps(decision):
        if answers := elicitation_table(step.choice):
            tables[step_key(step, "elicitation")] = answers
    tables |= agreement_tables.tables_by_step(decision)
    tables |= zip(("classes", "confusion", "losses"), class_tables(decision), strict=False)
    tables |= zip(("picks", "candidates"), candidate_tables(decision), strict=False)
    return tables
