"""Questions about new data that a record is used on."""

from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtWidgets import QFileDialog, QWidget

from cutline.core.errors import CutlineError
from cutline.core.records.document.first_page import rule_in_words
from cutline.core.records.record import Record
from cutline.core.records.use.new_data import NewData
from cutline.core.records.use.score_checks import SCALE_NOUNS, OtherUnits
from cutline.widgets.controls.messages import ask

New = TypeVar("New", bound=NewData)


def described(record: Record) -> str:
    if record.status == "draft":
        return f"{rule_in_words(record)} (not yet recorded)."
    return f"{rule_in_words(record)} (record {record.short_digest})."


def answered(
    parent: QWidget, error: CutlineError, new: New, *, may_join: bool = False
) -> New | None:
    """With the answer to a refusal: unchanged if none was given, and None if none would help."""
    answer: dict[str, Any]
    if isinstance(error, OtherUnits):
        scales = {SCALE_NOUNS[error.other].capitalize(): error.other} if error.other else {}
        scales["The same units"] = error.scale
        answer = {"scale": ask(parent, f"{error.cause} What are they?", scales)}
    elif "date_order" in error.options and new.date_order is None:
        orders = {"The day": "dmy", "The month": "mdy"}
        answer = {"date_order": ask(parent, f"{error.cause} Which comes first?", orders)}
    elif may_join and not error.options.isdisjoint({"outcome", "onset"}):
        if not ask(parent, f"{error.cause} Are they in a second file?", {"Choose it…": True}, "No"):
            return None
        answer = {"join": QFileDialog.getOpenFileName(parent, "Choose the file of outcomes")[0]}
    else:
        return None
    return replace(new, **answer) if all(answer.values()) else new
