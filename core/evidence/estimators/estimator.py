"""The interface behind which the kind of outcome is hidden from everything else."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from cutline.core.arrays import Booleans, Floats
from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import Estimate, resampled, wilson
from cutline.core.evidence.measures.fits import Fits
from cutline.core.evidence.measures.point_measures import PointMeasure
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.cells import Cells
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy
from cutline.core.progress import CheckIn

Rows = Callable[[], Cohort]
"""Gives a sample's rows when they are needed, so that a group need not keep a copy."""

TableBootstrap = Callable[[int, Cells], tuple[Cells, Iterator[Cells]]]
"""From a model's column and its cells to the cells resampled, and batches of their replicates."""


class Resampler(Protocol):
    def draw(self, policies: Sequence[Policy], counts: Sequence[Confusion]) -> Confusion:
        """Paired replicates, weighted to the population.

        `counts` are the real ones of each step of each policy in turn. The result's `tp` and `fp`
        have a row for each of those, and a column for each replicate.
        """


@dataclass(frozen=True)
class AurocDifference:
    """The primary model's AUROC minus another's."""

    estimate: Estimate
    p: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Estimator(ABC):
    """How one set of rows is counted and resampled, and where its intervals come from."""

    weights: tuple[float, float] = (1.0, 1.0)
    """For how many people in the population a case stands, and a control."""
    fixed_totals: bool = False
    """Whether every replicate has the same numbers of cases and of controls."""
    has_sizes: ClassVar[bool] = True
    """Whether its counts are of people who were studied, and so can be resampled."""
    counts_by_search: ClassVar[bool] = True
    """Whether a cut-off is counted by binary search, rather than by a pass over the rows."""

    @abstractmethod
    def at_prevalence(self, prevalence: float | None, totals: Confusion) -> "Estimator":
        """The same rows, reweighted to a stated prevalence or, with None, not reweighted."""

    @abstractmethod
    def for_group(self, rows: Cohort) -> "Estimator":
        """The estimator of some of these rows."""

    @abstractmethod
    def require_estimable(self) -> None:
        """Refuse a whole cohort about which nothing could be said."""

    @abstractmethod
    def outcomes(self, rows: Cohort) -> tuple[Booleans, Floats | None]:
        """Whether each row enters a table of scores as a case, and with what weight."""

    @abstractmethod
    def models(self, rows: Cohort, check_in: CheckIn) -> list[Model]:
        """Each of the rows' `tests`, sorted."""

    @abstractmethod
    def count(self, rows: Cohort, flagged: Booleans) -> Confusion:
        """The real counts when any set of the rows is flagged."""

    @abstractmethod
    def bootstrap(
        self, rows: Cohort, get_rows: Rows, settings: Settings, check_in: CheckIn
    ) -> tuple[Resampler, TableBootstrap]:
        """The resampling of policies, which is kept, and of whole tables, which is used once."""

    @abstractmethod
    def is_binomial(self, *, within_outcome: bool = False) -> bool:
        """Whether a share is a plain proportion of people counted, as Wilson's interval needs."""

    def interval(
        self,
        measure: PointMeasure,
        value: float,
        policy: Policy,
        counts: Confusion,
        replicates: Callable[[], Floats | None],
        confidence: float,
    ) -> Estimate:
        """Wilson's interval for a plain proportion, and otherwise a percentile interval."""
        if measure.trials is None or not self.is_binomial(within_outcome=measure.within_outcome):
            return resampled(value, replicates(), confidence)
        trials = float(measure.trials(counts))
        interval = wilson(value * trials, trials, confidence)
        return Estimate(value, interval.low, interval.high)

    def design_effect(self, policy: Policy, values: Sequence[float]) -> float:
        """How many times its rows' variance that of a mean over the four cells is."""
        return 1.0

    @abstractmethod
    def auroc_differences(
        self, rows: Cohort, models: Sequence[Model], fits: Sequence[Fits], confidence: float
    ) -> Iterator[AurocDifference]:
        """Paired, between the first model and each of the others."""

    @property
    def approximates(self) -> bool:
        """Whether a drag gets interpolated counts, because exact ones would take too long."""
        return False
