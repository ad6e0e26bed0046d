"""Reading: from a file, a pasted table, a DataFrame or arrays to a `Cohort`.

A source is opened as a `SourceTable` (`opening`, `formats`). A sample of its rows suggests each
column's role (`columns`). Only those columns are then loaded, and every value is checked (`cells`,
`assembly`). The parsers are imported on first use, so that the window starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cutline.core.reading.importing.preview import Preview, ReadingAttempt
from cutline.core.reading.source import Pasted, Source, with_second

if TYPE_CHECKING:
    from cutline.core.reading.assembly.scales import likely_code, possible_code
    from cutline.core.reading.cohorts import cohort_from_arrays, read_cohort, read_rows
    from cutline.core.reading.copying import write_with_column
    from cutline.core.reading.importing.columns import columns_on_offer, date_columns
    from cutline.core.reading.importing.import_preview import columns_key, preview_of, try_options
    from cutline.core.reading.new_scores import Needs, NewScores, read_scores, scores_from_array

__all__ = [
    "Needs",
    "NewScores",
    "Pasted",
    "Preview",
    "ReadingAttempt",
    "Source",
    "cohort_from_arrays",
    "columns_key",
    "columns_on_offer",
    "date_columns",
    "likely_code",
    "possible_code",
    "preview_of",
    "read_cohort",
    "read_rows",
    "read_scores",
    "scores_from_array",
    "try_options",
    "with_second",
    "write_with_column",
]
_HOMES = (
    "cohorts",
    "assembly.scales",
    "new_scores",
    "copying",
    "importing.import_preview",
    "importing.columns",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(name)
