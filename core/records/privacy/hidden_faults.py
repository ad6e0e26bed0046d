"""Saying that a rule fails in a group that is pooled, but not where or by how much."""

from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.decision.decision import Decision
from cutline.core.records.record import Exhibits
from cutline.core.report.tables.table import Cell, Table
from cutline.core.report.warnings.checks import caveats

_WHY = "That group is not named and its results are not shown, to protect the few people in it."
UNMET = Caveat("hidden-group", "The rule does not meet our criteria in a small group", _WHY)
WORSE = Caveat("hidden-group", "The rule works less well in a small group", _WHY)
_ABOUT_GROUPS = {"group-gap", "group-harm", "site-harm"}


def _unmet(whole: Decision, pooled: Decision) -> set[str]:
    """The places of the criteria that only the pooling keeps from failing."""
    pairs = enumerate(zip(whole.findings, pooled.findings, strict=True))
    return {str(at) for at, (real, shown) in pairs if real.status == "not met" != shown.status}


def hidden_fault(whole: Decision, pooled: Decision) -> tuple[Caveat, ...]:
    """A warning if the pooling hides one, and otherwise none."""
    if whole is pooled:
        return ()
    if _unmet(whole, pooled):
        return (UNMET,)
    real, shown = ({each.code for each in caveats(x)} & _ABOUT_GROUPS for x in (whole, pooled))
    return (WORSE,) * bool(real - shown)


def with_hidden_faults(exhibits: Exhibits, whole: Decision, pooled: Decision) -> Exhibits:
    fault, tables = hidden_fault(whole, pooled), exhibits.tables
    if UNMET in fault:
        tables = tables | {"criteria": _as_not_met(tables["criteria"], _unmet(whole, pooled))}
    return exhibits.model_copy(update={"warnings": (*fault, *exhibits.warnings), "tables": tables})


def _as_not_met(criteria: Table, keys: set[str]) -> Table:
    """Without its note, which says where all the criteria hold."""
    hidden = Cell("Not shown", colour="muted"), Cell("Not met", "in a small group", "bad")
    rows = (replace(x, cells=(x.cells[0], *hidden)) if x.key in keys else x for x in criteria.rows)
    return replace(criteria, rows=tuple(rows), note="")
