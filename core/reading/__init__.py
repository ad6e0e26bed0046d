"""Reading: from a file, a pasted table, a DataFrame or arrays to a `Cohort`.

A source is opened as a `Table` (`opening`, `formats`). A sample of its rows suggests each
column's role (`profiles`, `guessing`, `plan`). Only those columns are then loaded, and every value
is checked (`numbers`, `categories`, `assembly`). The parsers are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cutline.core.reading.importing.preview import Preview, ReadingAttempt
from cutline.core.reading.source import Pasted, Source

if TYPE_CHECKING:
    from cutline.core.reading.cohorts import cohort_from_arrays, read_cohort
    from cutline.core.reading.copying import write_with_column
    from cutline.core.reading.importing.import_preview import columns_key, preview_of, try_options
    from cutline.core.reading.new_scores import NewScores, read_scores, scores_from_array

__all__ = [
    "NewScores",
    "Pasted",
    "Preview",
    "ReadingAttempt",
    "Source",
    "cohort_from_arrays",
    "columns_key",
    "preview_of",
    "read_cohort",
    "read_scores",
    "scores_from_array",
    "try_options",
    "write_with_column",
]

_HOMES = {
    "new_scores": ("NewScores", "read_scores", "scores_from_array"),
    "cohorts": ("cohort_from_arrays", "read_cohort"),
    "copying": ("write_with_column",),
    "importing.import_preview": ("columns_key", "preview_of", "try_options"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(name)
