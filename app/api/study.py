"""Scored data, and a decision made on it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from cutline.api import keywords
from cutline.core import reading
from cutline.core.data.cohort import Cohort
from cutline.core.decision import decision as core
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.primary import with_primary
from cutline.core.decision.request import requested_choice
from cutline.core.evidence.analysis import Analysis, analyse
from cutline.core.options import choice_options, data_options, grouped
from cutline.core.records.use.as_current import with_record_read
from cutline.core.report import json_report, terminal
from cutline.core.report.tables import cutoff_tables

if TYPE_CHECKING:
    import pandas as pd

    from cutline.api.record import Record


def read(source: Any, **options: Any) -> "Study":
    """Read a file or a DataFrame. The keywords are the command line's data options."""
    given = keywords.parsed(options, data_options())
    return Study(reading.read_cohort(source, grouped(given)[0]), given, source)


def from_arrays(y_true: Any, y_score: Any, **options: Any) -> "Study":
    """`y_score` may be a dict of named models. `weight`, `group` and `time` are arrays too.

    `comparator` may be an array or a dict of them, and `group` a dict such as {"age:50,65": ages}.
    """
    columns = {name: options.pop(name, None) for name in ("weight", "group", "time", "split")}
    if not keywords.names_comparators(options.get("comparator"), y_score):
        columns["comparator"] = options.pop("comparator")
    given = keywords.parsed(options, data_options())
    arrays = {name: column for name, column in columns.items() if column is not None}
    return Study(reading.cohort_from_arrays(y_true, y_score, grouped(given)[0], **arrays), given)


class Study:
    """Outcomes and scores. Get one from `read` or `from_arrays`."""

    def __init__(self, cohort: Cohort, options: Mapping[str, Any], source: Any = None) -> None:
        self._cohort, self._options, self._source = cohort, options, source
        self._analysis: Analysis | None = None

    def __repr__(self) -> str:
        cohort = self._cohort
        return f"<Study of {cohort.origin.name}: n={cohort.size:g}, positives={cohort.events:g}>"

    def decide(
        self,
        *,
        cost_ratio: float | None = None,
        costs: Sequence[float] | Mapping[str, float] | None = None,
        utilities: Sequence[float] | Mapping[str, float] | None = None,
        unit: str | None = None,
        threshold: float | Sequence[float | str] | None = None,
        rule: str | None = None,
        range: Sequence[float] | None = None,
        harm: float = 0.0,
        action: Sequence[str] = (),
        current: float | str | PathLike[str] | None = None,
        volume: float | str | None = None,
        same_prevalence: bool = False,
        confidence: float = 0.95,
        bootstrap: int = 2000,
        seed: int = 0,
        **options: Any,
    ) -> "Decision":
        """The keywords are the command line's choice options. Later calls reuse the analysis."""
        # The parameters are there for editors to complete. `core/options` says what they mean.
        named = {name: value for name, value in locals().items() if name in choice_options()}
        given = keywords.parsed(named | options, choice_options())
        asked = with_record_read(grouped({**self._options, **given})[1], self._cohort)
        return self._decide(requested_choice(asked, self._cohort))

    def _decide(self, choice: Choice) -> "Decision":
        cohort, analysis = with_primary(self._cohort, choice), self._analysis
        if analysis is not None and analysis.cohort.scores != cohort.scores:
            analysis = None
        if analysis is None or analysis.settings != choice.settings:
            analysis = self._analysis = analyse(cohort, choice.settings, earlier=analysis)
        return Decision(core.decide(analysis, choice))


class Decision:
    """An operating point with its evidence. Its numbers are None if no cut-off was asked for."""

    def __init__(self, decision: core.Decision) -> None:
        self._decision = decision

    def __repr__(self) -> str:
        cells = ", ".join(f"{key}={getattr(self, key)}" for key in ("tp", "fp", "fn", "tn"))
        return f"<Decision threshold={self.threshold}, {cells}>"

    def __str__(self) -> str:
        return terminal.plain_report(self._decision)

    def _number(self, key: str) -> float | None:
        if not self._decision.cutoffs:
            return None
        value: float | None = json_report.cells(self._decision.point, self._decision.cutoff)[key]
        return value

    @property
    def threshold(self) -> float | None:
        """A risk, or a raw score. None also when the rule is to flag no one."""
        return self._number("threshold")

    @property
    def tp(self) -> float | None:
        return self._number("tp")

    @property
    def fp(self) -> float | None:
        return self._number("fp")

    @property
    def fn(self) -> float | None:
        return self._number("fn")

    @property
    def tn(self) -> float | None:
        return self._number("tn")

    def to_dict(self) -> dict[str, Any]:
        """What `cutline evaluate --json` prints."""
        return json_report.evaluation(self._decision)

    def record(self, rationale: str = "", **details: Any) -> "Record":
        """The keywords are the keys of a `--details` file."""
        from cutline.api.record import record_of

        return record_of(self._decision, {"rationale": rationale, **details})

    def threshold_table(self) -> "pd.DataFrame":
        """The counts and net benefit at every cut-off of the primary model."""
        import pandas as pd

        header, *rows = cutoff_tables.all_thresholds(self._decision)
        return pd.DataFrame(rows, columns=list(header))
