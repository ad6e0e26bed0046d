"""A recorded decision, and what can be done with it."""

import copy
import logging
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from cutline.api import keywords
from cutline.core.arrays import Floats
from cutline.core.decision.decision import Decision, decide
from cutline.core.errors import CutlineError
from cutline.core.options import Scale, parse_scale
from cutline.core.records import loading
from cutline.core.records import record as core
from cutline.core.records.building import build_record
from cutline.core.records.details_file import request_of
from cutline.core.records.document import exporting
from cutline.core.records.saving import save_record
from cutline.core.records.use import applying, classifier, verifying


def load_record(path: str | PathLike[str]) -> "Record":
    """From a record's JSON, PDF or HTML."""
    return Record(loading.load_record(keywords.path(path)))


def record_of(decision: Decision, given: Mapping[str, Any]) -> "Record":
    if isinstance(earlier := given.get("replaces"), Record):
        given = {**given, "replaces": earlier._record.digest}
    request, analysis = request_of(given), decision.analysis
    choice = request.applied_to(decision.choice, analysis.cohort)
    if choice != decision.choice:
        decision = decide(analysis, choice)
    return Record(build_record(decision, request.details))


class Record:
    """Get one from `Decision.record` or `load_record`."""

    def __init__(self, record: core.Record) -> None:
        self._record = record

    def __repr__(self) -> str:
        record = self._record
        return f"<Record {record.short_digest}: {record.exhibits.sentences.get('exact_rule')}>"

    def to_dict(self) -> dict[str, Any]:
        """The record's JSON."""
        return copy.deepcopy(self._record.stored)

    def save(self, *paths: str | PathLike[str], paper: str = "a4", force: bool = False) -> None:
        """Each name's ending picks its format: .json, .pdf or .html."""
        if not paths:
            raise CutlineError("Say where to save the record, for example “decision.pdf”.")
        targets = [keywords.path(each) for each in paths]
        save_record(self._record, targets, paper=paper.lower(), force=force)

    def export(self, folder: str | PathLike[str], *, force: bool = False) -> list[Path]:
        """Save the figures as SVG and PNG, and the tables as CSV."""
        return exporting.export(self._record, keywords.path(folder), force=force)

    def apply(
        self, scores: Any, *, scale: Scale | None = None, encoding: str | None = None
    ) -> Floats:
        """1 or 0 for each person, and NaN where there is no score.

        `scores` is an array, a DataFrame with the recorded column, or a file's path. They are in
        the recorded units, unless `scale` says otherwise. `encoding` is that of a text file.
        """
        new = applying.NewData(
            scale=None if scale is None else parse_scale(scale), encoding=encoding
        )
        if isinstance(scores, str | PathLike):
            return applying.apply_to_source(self._record, scores, new).flags
        return applying.apply_to_scores(self._record, scores, new)

    def to_sql(self) -> str:
        """The rule as a condition for a WHERE clause."""
        return applying.sql_condition(self._record)

    def to_sklearn(self, estimator: Any, *, pos_label: Any = None) -> Any:
        """A `FixedThresholdClassifier` around the fitted estimator that gave the scores."""
        return classifier.to_sklearn(self._record, estimator, pos_label)

    def verify(self, data: Any) -> list[str]:
        """The differences from a recomputation on a file or DataFrame. Empty if there are none."""
        result = verifying.verify(self._record, data)
        if result.corrections:
            # Not `warnings.warn`: a program that makes warnings errors must still verify it.
            logging.getLogger("cutline").warning(result.summary)
        return list(result.differences)
