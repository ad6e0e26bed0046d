"""The answers to "What are the rows?", and the options that each stands for."""

from dataclasses import replace

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.importing.preview import Preview

KINDS = {
    "people": "Different people",
    "alerts": "Scores over time: count alerts",
    "rows": "Repeats: count every row",
    "max": "Repeats: take each person's highest",
    "min": "Repeats: take each person's lowest",
    "mean": "Repeats: take each person's mean",
    "first": "Repeats: take each person's first",
    "last": "Repeats: take each person's last",
    "models": "One for each person and model",
}
_ASKED = {
    "onset": "A column must say when the event happened, and be empty if it did not.",
    "model_column": "A column must name each row's model.",
}
"""An empty text in one of these options means that its column is still to be chosen."""


def kind_of(options: DataOptions) -> str | None:
    """None if nobody has said."""
    if options.onset is not None:
        return "alerts"
    if options.per_person or options.model_column is not None:
        return options.per_person or "models"
    return None if options.person is None else "rows" if options.person else "people"


def with_kind(
    options: DataOptions, kind: str, preview: Preview, repeats_in: str | None
) -> DataOptions:
    """With the likeliest columns for the roles that it needs."""
    person = options.person or repeats_in or preview.likely.get("person")
    likely = {role: x for role, x in preview.likely.items() if x not in (person, *options.score)}
    plain = options.without("per_person", "onset", "model_column", "at", "clock", "date_order")
    plain = replace(plain, person=person or preview.columns[0].name)
    timed = replace(plain, at=options.at or likely.get("at"))
    timed = replace(timed, clock=options.clock, date_order=options.date_order)
    if kind == "alerts":
        onset = options.onset or likely.get("onset", "")
        return replace(timed.without("outcome", "positive"), onset=onset)
    if kind == "models":
        return replace(plain, model_column=options.model_column or likely.get("model_column", ""))
    if kind in ("people", "rows"):
        return replace(plain, person="") if kind == "people" else plain
    return replace(timed if kind in ("first", "last") or options.at else plain, per_person=kind)


def require_answers(options: DataOptions) -> None:
    for option, cause in _ASKED.items():
        if getattr(options, option) == "":
            raise CutlineError(cause, f"Choose it with {{{option}}}.")
