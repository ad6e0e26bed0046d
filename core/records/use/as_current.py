"""An earlier record's rule as current practice."""

from dataclasses import replace
from pathlib import Path

from cutline.core.data.cohort import Cohort
from cutline.core.errors import CutlineError
from cutline.core.options import ChoiceOptions
from cutline.core.records.format.sniff import is_record


def with_record_read(options: ChoiceOptions, cohort: Cohort) -> ChoiceOptions:
    """If `current` names a record's file, with that record's rule in its place."""
    if options.current is None or not is_record(path := Path(options.current)):
        return options
    # Imported late: they bring pydantic, which a plain evaluation can do without.
    from cutline.core.records.loading import load_record
    from cutline.core.records.use.applying import usable_cutoff

    cutoff = usable_cutoff(load_record(path))
    if cutoff.acts_on != "score":
        return replace(options, current=cutoff.acts_on)
    if not cohort.scores:
        raise CutlineError(
            "A record can be current practice only for a score that is named.", "Add {score}."
        )
    score = cohort.scores[0]
    recorded = cutoff.column, cutoff.scale == "raw", cutoff.own_comparison
    if recorded != (score.name, not score.units.is_risk, score.units.comparison):
        raise CutlineError(
            f"The rule in “{path.name}” is not a cut-off on “{score.name}” as it is read here.",
            "Apply that record to the file, and give its flags as {comparator}.",
        )
    return replace(options, current=repr(cutoff.threshold))
