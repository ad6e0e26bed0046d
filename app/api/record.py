"""A recorded decision, and what can be done with it."""

import copy
import logging
import warnings
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import NDArray

from cutline.api import keywords
from cutline.core import reading
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.options import every_option
from cutline.core.options.declaration import options_of
from cutline.core.options.parsing import Scale, parse_scale
from cutline.core.records import loading
from cutline.core.records import record as core
from cutline.core.records.building import build_record
from cutline.core.records.checking import verifying
from cutline.core.records.checking.new_outcomes import NewOutcomes
from cutline.core.records.details_file import request_of
from cutline.core.records.document import exporting
from cutline.core.records.document.excerpts import methods_of
from cutline.core.records.document.rendering import as_fragment
from cutline.core.records.saving import check_targets, save_record, spare_study
from cutline.core.records.use import applying, classifier, score_checks, sql
from cutline.core.records.use.new_data import NewData
from cutline.core.report.journal.format import FigureFormat, figure_format
from cutline.core.sharing.answers import received, with_replies

if TYPE_CHECKING:
    from cutline.core.records.monitoring.report import ReviewReport

_ABOUT_FLAGS = (
    "total-row",
    "doubtful-row",
    "uncalculated",
    "misreading",
    "doubtful-mark",
    "doubtful-units",
    "held-fractions",
    "second-column",
    "numbered-labels",
    "limits-in-arithmetic",
    "at-inclusive-limit",
    "ignored-option",
    "abrupt-end",
    "first-value",
    "serial-dates",
    "altered-ids",
    "onset-without-time",
    "score-without-time",
    applying.ONE_ROW_EACH,
    applying.COUNTED_EARLIER,
    score_checks.YES_ABOVE_HALF.code,
    score_checks.LIKELY_CODE,
)
"""The notes on who was flagged, which are warnings even if no copy is saved."""


def load_record(path: str | PathLike[str]) -> "Record":
    """From a record's JSON, PDF or HTML."""
    return Record(loading.load_record(keywords.path(path)))


def record_of(decision: Decision, given: Mapping[str, Any], reply: Any = ()) -> "Record":
    if isinstance(earlier := given.get("replaces"), Record):
        given = {**given, "replaces": earlier._record.digest}
    request = request_of(given)
    replies = reply if isinstance(reply, Iterable) and not isinstance(reply, str) else [reply]
    answers = [received(x if isinstance(x, str) else keywords.path(x)) for x in replies]
    decision = with_replies(request.decided(decision), request.details, answers)
    return Record(build_record(decision, request.details))


class Record:
    """Get one from `Decision.record` or `load_record`."""

    def __init__(self, record: core.Record) -> None:
        self._record = record

    def __repr__(self) -> str:
        record = self._record
        return f"<Record {record.short_digest}: {record.exhibits.sentences.get('exact_rule')}>"

    def _repr_html_(self) -> str:
        from cutline.api import notebook

        return notebook.of_record(self._record)

    def to_dict(self) -> dict[str, Any]:
        """The record's JSON."""
        return copy.deepcopy(self._record.stored)

    def save(self, *paths: str | PathLike[str], paper: str = "a4", force: bool = False) -> None:
        """Each name's ending picks its format: .json, .pdf, .html or, for a copy to edit, .docx."""
        if not paths:
            raise CutlineError("Say where to save the record, for example “decision.pdf”.")
        targets = [keywords.path(each) for each in paths]
        save_record(self._record, targets, paper=paper.lower(), force=force)

    @keywords.refusing_others
    def export(
        self,
        folder: str | PathLike[str],
        *,
        format: Literal["pdf", "svg", "tiff", "png"] | None = None,
        width: str | None = None,
        dpi: int | None = None,
        font: str | None = None,
        font_size: float | None = None,
        greyscale: bool = False,
        force: bool = False,
    ) -> list[Path]:
        """Save the figures as SVG and PNG, the tables as CSV, and the methods paragraph.

        With any of `format`, `width`, `dpi`, `font`, `font_size` and `greyscale`, the figures are
        for a journal instead. Those not given are PDF, 85 mm, 300 dpi, and Arial at 8 points.

        >>> record.export("figures", format="tiff", width="85mm", greyscale=True)[0].name
        'decision.tiff'
        """
        asked = {name: x for name, x in locals().items() if name in options_of(FigureFormat)}
        form = figure_format(keywords.parsed(asked, options_of(FigureFormat)))
        made = exporting.export(self._record, place := keywords.path(folder), form, force=force)
        if force and (others := exporting.left_over(place, made)):
            logging.getLogger("cutline").warning(others)
        return made

    def methods(self) -> str:
        """A paragraph for a paper on what was done."""
        return methods_of(self._record)

    def apply(
        self,
        scores: Any,
        *,
        scale: Scale | None = None,
        encoding: str | None = None,
        score: str | None = None,
        sheet: str | None = None,
        date_order: str | None = None,
        person: str | None = None,
        at: str | None = None,
        onset: str | None = None,
        out: str | PathLike[str] | None = None,
        force: bool = False,
    ) -> NDArray[Any]:
        """1 or 0 for each row, and NaN where there is no score.

        A record of version 2, as any with more than one cut-off is, gives each row's action by
        name instead, and None where that depends on a value that is missing. For alerts, a high
        score may instead be "silenced", or come "after onset".

        `scores` is an array, a DataFrame with the recorded column, or a file's path. They are in
        the recorded units and column, unless `scale` or `score` says otherwise. `out` saves a copy
        of the file with a column of flags, and warns of anything that the copy cannot keep.
        """
        from cutline.core.reading.copying import SUFFIXES

        record, units = self._record, None if scale is None else parse_scale(scale)
        timing = {"date_order": date_order, "person": person, "at": at, "onset": onset}
        new = NewData(score, units, sheet, encoding, **keywords.parsed(timing, every_option()))
        if not isinstance(scores, str | PathLike):
            if out is not None:
                raise CutlineError("Only a file can be copied.", "Give its path, or omit {out}.")
            applied = applying.apply_to_scores(record, scores, new)
        elif out is None:
            applied = applying.apply_to_source(record, scores, new)
        else:
            source, target = keywords.path(scores), keywords.path(out)
            check_targets([target], SUFFIXES, force=force, inputs=[source])
            spare_study(target, record)
            applied = applying.write_flagged(record, source, target, new)
        if record.status == "draft":
            warnings.warn(verifying.ONLY_A_DRAFT, stacklevel=2)
        for note in applied.notes:
            if out is not None or note.code in _ABOUT_FLAGS:
                warnings.warn(f"{note.title}. {note.with_advice}", stacklevel=2)
        return applied.names if applied.actions else applied.flags

    def to_sql(self, dialect: str | None = None) -> str:
        """The rule as a condition for a WHERE clause or, with more than one cut-off, as a CASE.

        `dialect` guards it against NaN, text and single precision in one database: "sqlite",
        "duckdb", "postgresql", "mysql" or "mariadb".
        """
        return sql.sql_condition(self._record, dialect)

    def sql_notes(self, dialect: str | None = None) -> list[str]:
        """How many of the study's rows `to_sql` should select, and what it cannot guard against."""
        return sql.sql_notes(self._record, dialect)

    def to_sklearn(
        self, estimator: Any, *, pos_label: Any = None, scores: classifier.Scores | None = None
    ) -> Any:
        """A `FixedThresholdClassifier` around the estimator that gave the scores.

        One that is fitted is kept as it is. One that is not, as after cross-validation, is fitted
        when the result is.

        `scores` says what the recorded scores are: "decision_function", "predict_proba",
        "predict", or the function that made them from an array of probabilities, such as
        `lambda p: 1000 * p`.
        """
        return classifier.to_sklearn(self._record, estimator, pos_label, scores)

    def verify(self, data: Any, *, join: Any = None) -> list[str]:
        """The differences from a recomputation on a file or DataFrame. Empty if there are none.

        An edited PDF or web page is one. The logger "cutline" says if a page is too old to carry a
        checksum, or if a method has been corrected since. `join` is a second file, unless that is
        beside the first.
        """
        result = verifying.verify(self._record, data, join=join)
        if result.corrections or self._record.page == "unchecked":
            # Not `warnings.warn`: a program that makes warnings errors must still verify it.
            logging.getLogger("cutline").warning(result.summary)
        return list(result.differences)

    @keywords.refusing_others
    def review(
        self,
        data: Any,
        *,
        at: str | None = None,
        every: Literal["week", "month", "quarter"] | None = None,
        outcome: str | None = None,
        positive: str | float | None = None,
        score: str | None = None,
        scale: Scale | None = None,
        prevalence: float | None = None,
        person: str | None = None,
        onset: str | None = None,
        join: Any = None,
        on: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        date_order: str | None = None,
        weight: str | None = None,
        missing: str | float | Sequence[str | float] | None = None,
        at_limit: bool = False,
    ) -> "Review":
        """Test the rule on a file or DataFrame of new rows.

        With `at`, a column of dates, it is also followed `every` week, month or quarter. The
        other keywords are those of `read`, and are needed only where the new rows differ.
        """
        options = {x: y for x, y in locals().items() if x in every_option() and x != "scale"}
        from cutline.core.records.monitoring.report import review

        data, options["join"] = reading.with_second(data, join)
        given = keywords.parsed(options, every_option())
        given["score"] = next(iter(given.get("score", ())), None)
        new = NewOutcomes(**given, every=every, scale=scale and parse_scale(scale))
        return Review(review(self._record, data, new))


class Review:
    """A record on new data. Get one from `Record.review`."""

    def __init__(self, report: "ReviewReport") -> None:
        self._report = report

    def __repr__(self) -> str:
        return f"<Review: {self._report.summary}>"

    def __str__(self) -> str:
        return self._report.as_text()

    def _repr_html_(self) -> str:
        return as_fragment(self._report.document())

    def to_dict(self) -> dict[str, Any]:
        """What `cutline review --json` prints."""
        return self._report.as_json()

    def save(self, *paths: str | PathLike[str], paper: str = "a4", force: bool = False) -> None:
        """Each name's ending picks its format: .pdf or .html."""
        from cutline.core.records.monitoring.report import SUFFIXES

        if not paths:
            raise CutlineError("Say where to save the review, for example “review.pdf”.")
        check_targets(targets := [keywords.path(each) for each in paths], SUFFIXES, force=force)
        self._report.save(targets, paper.lower())
