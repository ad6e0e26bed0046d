"""The data that are open, and reading them again."""

from dataclasses import dataclass, replace
from pathlib import Path

from cutline.core import reading
from cutline.core.data.cohort import Cohort, Origin
from cutline.core.data.covariates import ColumnNames
from cutline.core.decision.keep_choice import keep_notes
from cutline.core.errors import CutlineError
from cutline.core.examples import EXAMPLES, Example
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import Source


@dataclass(frozen=True, eq=False)
class Dataset:
    """A cohort with where it came from. The source is None if it was handed over from Python."""

    cohort: Cohort
    source: Source | None = None
    example: Example | None = None

    @classmethod
    def reopened(cls, cohort: Cohort, source: Source) -> "Dataset":
        """For a record or an autosave. An example's file is still shown as that example."""
        path = source if isinstance(source, Path) else None
        return cls(cohort, source, next((each for each in EXAMPLES if each.path == path), None))

    def source_to_read(self) -> Source:
        if self.source is None:
            raise CutlineError("These data came from Python: choose their columns there.")
        return self.source

    def holding(self, names: ColumnNames, progress: Progress) -> "Dataset":
        """With these covariates too, for which the source may have to be read again."""
        held, origin = self.cohort.covariates.names, self.cohort.origin
        if names <= held:
            return self
        cohort = self._read(origin.options, held | names, progress)
        kept = replace(
            cohort.origin, notes=origin.notes, scale_was_detected=origin.scale_was_detected
        )
        return replace(self, cohort=replace(cohort, origin=kept))

    def read_as(self, options: DataOptions, progress: Progress) -> "Dataset":
        cohort = self._read(options, ColumnNames(), progress)
        return replace(self, cohort=keep_notes(self.cohort, cohort))

    def as_it_was(self, origin: Origin, progress: Progress) -> "Dataset":
        """Read as it once was, with the warnings about what was guessed then."""
        cohort = self._read(origin.options, ColumnNames(), progress)
        return replace(self, cohort=replace(cohort, origin=origin))

    def _read(self, options: DataOptions, names: ColumnNames, progress: Progress) -> Cohort:
        source, origin = self.source_to_read(), self.cohort.origin
        cohort = reading.read_cohort(source, options, progress, wanted=lambda _: names)
        if cohort.origin.digests != origin.digests:
            raise CutlineError(
                f"{origin.name} has changed since it was opened. What you see is still the old "
                "data; open the file again to use the new."
            )
        return cohort
