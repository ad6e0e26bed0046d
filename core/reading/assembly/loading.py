"""Load the columns that the options, and any rule, give a role."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cutline.core.data.caveat import Caveat
from cutline.core.data.covariates import ColumnNames
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading.assembly.covariates import (
    find_columns,
    unit_columns,
)
from cutline.core.reading.assembly.words import with_level_aliases
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.plan import Plan
from cutline.core.reading.columns.profiles import named_columns
from cutline.core.reading.counting.limitations import notes_on_ids, refuse_what_needs_rows
from cutline.core.reading.people import onsets, repeats, roles
from cutline.core.reading.shapes.catalogue import partners
from cutline.core.reading.shapes.unit_columns import with_units

if TYPE_CHECKING:
    from cutline.core.reading.counting.counts import Counts


@dataclass(frozen=True, eq=False)
class Loaded:
    columns: dict[str, SourceColumn]
    options: DataOptions
    notes: list[Caveat]
    further: ColumnNames
    """The columns that a rule names."""
    found: dict[str, str]
    """Their names in the file."""
    labelled: set[str | None]
    """Those that are read as labels."""
    counts: "Counts | None"
    suspects: list[repeats.Suspect]
    """Those that may be ids of people with several rows."""
    copies: repeats.Copies | None
    answers: list[str]
    """Yes/no columns that may be the outcome, to check against the onsets."""


def load_columns(
    table: SourceTable, plan: Plan, further: ColumnNames, progress: Progress
) -> Loaded:
    options = with_level_aliases(table, plan.options)
    further = further.naming_primary(options)
    labelled = {plan.outcome, *options.group, options.site, options.split, *options.comparator}
    found = find_columns(table, further, options)
    numeric = {*plan.measured, options.time, options.weight, *map(found.get, further.numbers)}
    numeric -= {*labelled, *map(found.get, further.labels)}
    numeric -= {*options.score[:1]} if options.levels else set()

    suspects = [] if options.person else repeats.suspects(plan.unused, plan.profiles)
    suspects = [each for each in suspects if each.is_named or options.person is None]
    copies = repeats.copies_column(plan.unused)
    notes: list[Caveat] = []
    if is_counted := options.counted or table.must_be_counted:
        refuse_what_needs_rows(table, options)
        notes += notes_on_ids(table, suspects)
        suspects, copies = [], None
    ids = [*filter(None, [options.person]), *(x.name for x in (copies, *suspects) if x)]
    numeric |= set(roles.quick_as_numbers(table, ids, options)) - {*labelled, *found.values()}

    answers = onsets.outcome_columns(plan.unused, options.onset) if options.onset else []
    units = {**plan.units, **unit_columns(table, found, further, options)}
    wanted = [*named_columns(replace(options, model_column=None)), *ids, *answers]
    wanted += [*plan.candidates, *plan.outcome_copies, *found.values()]
    wanted += [*partners(options), *(each.name for each in units.values())]
    counts = None
    if is_counted:
        from cutline.core.reading.counting.counts import count

        counts = count(table, options, wanted, found.values(), progress)
        columns, options = counts.columns, replace(options, counted=True)
    else:
        columns = table.load(wanted, [name for name in numeric if name], progress)

    if options.declared_labels is False:
        # That was settled for these columns alone. A rule may have come to name others since.
        columns |= {x: replace(columns[x], field=table.field(x)) for x in filter(None, labelled)}
    is_named = any(
        columns[name].field.value_labels != table.field(name).value_labels
        for name in filter(None, labelled)
    )
    options = replace(options, declared_labels=is_named, pandas_labels=is_named)
    notes += with_units(columns, units, options)
    return Loaded(
        columns, options, notes, further, found, labelled, counts, suspects, copies, answers
    )
