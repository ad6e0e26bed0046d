"""The columns that a rule could go by, for menus to offer."""

import numpy as np

from cutline.core.options import DataOptions
from cutline.core.policy.grouping import MOST_GROUPS
from cutline.core.progress import Progress, silent
from cutline.core.reading.cells.categories import names_of
from cutline.core.reading.columns.profiles import profiles_of
from cutline.core.reading.importing.preview import ColumnOffer
from cutline.core.reading.opening import open_study
from cutline.core.reading.people.times import holds_dates
from cutline.core.reading.source import Source

SHARES = (0.1, 0.25, 1 / 3, 0.5, 2 / 3, 0.75, 0.9, 0.97)


def columns_on_offer(
    source: Source, options: DataOptions, progress: Progress = silent
) -> list[ColumnOffer]:
    """By a sample of the rows. The outcome, and what only describes the study, are left out."""
    taken, found = {options.outcome, options.time, options.weight, options.split}, []
    for profile in profiles_of(open_study(source, options, progress), options):
        if profile.name in taken:
            continue
        if options.levels and profile.name in options.score[:1]:
            found.append(ColumnOffer(profile.name, options.levels))
        elif profile.is_numeric and len(profile.numbers):
            usual = (
                float(f"{each:.2g}")
                for each in np.quantile(profile.numbers, SHARES, method="lower")
            )
            is_coded = 0 < len(profile.labels) <= 6 and profile.name not in options.score
            found.append(
                ColumnOffer(profile.name, tuple(names_of(profile.labels)) * is_coded, tuple(usual))
            )
        elif 1 < len(profile.labels) <= MOST_GROUPS:
            found.append(ColumnOffer(profile.name, tuple(names_of(profile.labels))))
    return found


def date_columns(source: Source, options: DataOptions, progress: Progress = silent) -> list[str]:
    table = open_study(source, options, progress)
    return [name for name in table.names if holds_dates(table.sample[name])]
