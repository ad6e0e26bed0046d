"""Scored data, and a decision made on it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

from cutline.api import keywords
from cutline.core import reading
from cutline.core.data.cohort import Cohort
from cutline.core.decision import decision as core
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.primary import with_primary
from cutline.core.decision.specs import with_leading_score
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis, analyse
from cutline.core.files import write_atomically
from cutline.core.options import ChoiceOptions, choice_options, data_options, grouped
from cutline.core.reading.source import Wanted
from cutline.core.records.format.fingerprint import fingerprint
from cutline.core.records.use.as_current import choice_from, covariates_for
from cutline.core.report import json_report, terminal
from cutline.core.report.planning.as_json import plan
from cutline.core.report.tables import cutoff_tables

if TYPE_CHECKING:
    import pandas as pd

    from cutline.api.record import Record


Reader = Callable[[Wanted | None], Cohort]
"""Reads the same data again, with the further columns that a rule goes by."""
_EITHER = ("by", "in_every", "when", "costs", "window", "lead", "silence")
"""Choice options that `read` takes too. Given those that name columns, it reads only once."""


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return keywords.parsed(options, data_options() | {x: choice_options()[x] for x in _EITHER})


def _study(reader: Reader, given: Mapping[str, Any], source: Any = None) -> "Study":
    return Study(reader(partial(covariates_for, grouped(given)[1])), given, source, reader)


def read(source: Any, **options: Any) -> "Study":
    """Read a file or a DataFrame. The keywords are the command line's data options.

    `join` may be a DataFrame too.
    """
    source, options["join"] = reading.with_second(source, options.get("join"))
    given = _given(options)
    data = with_leading_score(*grouped(given))
    return _study(lambda wanted: reading.read_cohort(source, data, wanted=wanted), given, source)


def from_arrays(y_true: Any, y_score: Any, **options: Any) -> "Study":
    """`y_score` may be a dict of named models. `weight`, `group` and `time` are arrays too.

    So are `site`, `person`, `at` and `onset`. With `onset`, `y_true` is None.
    `comparator` may be an array or a dict of them, and `group` a dict such as {"age:50,65": ages}.
    `columns` is a dict or a DataFrame of any others that a pathway or cut-offs by group will name.
    """
    roles = ("weight", "group", "site", "time", "split", "person", "at", "onset", "columns")
    columns = {name: options.pop(name, None) for name in roles}
    if not keywords.names_comparators(options.get("comparator"), y_score):
        columns["comparator"] = options.pop("comparator")
    given = _given(options)
    arrays = {name: column for name, column in columns.items() if column is not None}
    return _study(
        partial(reading.cohort_from_arrays, y_true, y_score, grouped(given)[0], **arrays), given
    )


class Study:
    """Outcomes and scores. Get one from `read` or `from_arrays`."""

    def __init__(
        self,
        cohort: Cohort,
        options: Mapping[str, Any],
        source: Any = None,
        reader: Reader | None = None,
    ) -> None:
        self._cohort, self._options, self._source, self._reader = cohort, options, source, reader
        self._analysis: Analysis | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the rows that were read, and no way to read more."""
        return vars(self) | {"_reader": None}

    def _read_for(self, asked: ChoiceOptions) -> None:
        held, origin = self._cohort.covariates.names, self._cohort.origin
        needed = covariates_for(asked, origin.columns).naming_primary(origin.options.score)
        if needed <= held:
            return
        if self._reader is None:
            raise CutlineError("This study cannot read further columns. Read the data again.")
        cohort = self._reader(lambda _: held | needed)
        if fingerprint(cohort, held) != fingerprint(self._cohort, held):
            raise CutlineError("The data have changed since they were read. Read them again.")
        self._cohort, self._analysis = cohort, None

    def __repr__(self) -> str:
        cohort = self._cohort
        return f"<Study of {cohort.origin.name}: n={cohort.size:g}, positives={cohort.events:g}>"

    def decide(
        self,
        *,
        cost_ratio: float | None = None,
        costs: Sequence[float | str] | Mapping[str, float | str] | None = None,
        utilities: Sequence[float] | Mapping[str, float] | None = None,
        unit: str | None = None,
        threshold: float | Sequence[float | str] | None = None,
        rule: str | None = None,
        range: Sequence[float] | None = None,
        harm: float = 0.0,
        action: Sequence[str] = (),
        cut: Sequence[float | str | Sequence[float] | Mapping[str, float]] | float | str = (),
        by: str | None = None,
        in_every: str | None = None,
        when: Sequence[str] | str = (),
        otherwise: str | None = None,
        second_test: Sequence[float] | str | None = None,
        round_to: float | None = None,
        current: float | str | PathLike[str] | None = None,
        volume: float | str | None = None,
        capacity: float | str | None = None,
        window: str | timedelta | None = None,
        lead: str | timedelta | None = None,
        silence: str | timedelta | None = None,
        same_prevalence: bool = False,
        miss_scale: float | None = None,
        width: Mapping[str, float] | Sequence[str] = (),
        more: int | None = None,
        confidence: float = 0.95,
        bootstrap: int = 2000,
        seed: int = 0,
        **options: Any,
    ) -> "Decision":
        """The keywords are the command line's choice options. Later calls reuse the analysis."""
        # The parameters are there for editors to complete. `core/options` says what they mean.
        named = {name: value for name, value in locals().items() if name in choice_options()}
        given = keywords.parsed(named | options, choice_options())
        asked = grouped(dict(self._options) | {name: x for name, x in given.items() if x != ()})[1]
        self._read_for(asked)
        return self._decide(choice_from(asked, self._cohort))

    def _decide(self, choice: Choice) -> "Decision":
        cohort, analysis = with_primary(self._cohort, choice), self._analysis
        if analysis is not None and analysis.primary.name != cohort.scores[0].name:
            analysis = None
        if analysis is None or analysis.settings != choice.settings:
            analysis = self._analysis = analyse(
                analysis.cohort if analysis else cohort, choice.settings, earlier=analysis
            )
        return Decision(core.decide(analysis, choice))


class Decision:
    """An operating point with its evidence. Its numbers are None if no cut-off was asked for.

    With several actions they are those of the first step, and `to_dict()["policy"]` has them all.
    """

    def __init__(self, decision: core.Decision) -> None:
        self._decision = decision.at_step(0)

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
        """A risk, or a raw score. None also if the rule flags no one, or is not one number."""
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

    def plan(self) -> dict[str, Any]:
        """The size of the next study, as `cutline plan --json` prints it.

        `decide` takes the `width` of each interval, and the `more` people whose worth is asked.
        """
        return plan(self._decision)

    def share(
        self,
        path: str | PathLike[str],
        *,
        ask_first: bool = False,
        move: int | str | None = None,
        force: bool = False,
        **details: Any,
    ) -> None:
        """Write one HTML file in which the slider works, and which holds no rows.

        `ask_first` begins with a few questions, before any result. `move` picks the one number
        that may move. The other keywords, such as `question`, are the keys of a `--details` file.
        """
        from cutline.core.records.details_file import request_of
        from cutline.core.records.saving import check_targets
        from cutline.core.sharing.page import SUFFIXES, Sharing, shared_page

        check_targets([target := keywords.path(path)], SUFFIXES, force=force)
        request, sharing = request_of(details), Sharing(move, ask_first)
        page = shared_page(request.decided(self._decision), request.details, sharing)
        write_atomically(target, page)

    def record(
        self,
        rationale: str = "",
        *,
        reply: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
        **details: Any,
    ) -> "Record":
        """`reply` takes answers to a shared page: files, or the pasted lines.

        The other keywords are the keys of a `--details` file.
        """
        from cutline.api.record import record_of

        return record_of(self._decision, {"rationale": rationale, **details}, reply)

    def threshold_table(self) -> "pd.DataFrame":
        """The counts and net benefit at every cut-off of the primary model."""
        import pandas as pd

        header, *rows = cutoff_tables.all_thresholds(self._decision)
        return pd.DataFrame(rows, columns=list(header))
