"""What a column's labels mean: which is the event, and which say that nothing is known."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.categories import BLANK, Categories, Category, names_of
from cutline.core.reading.cells.spelling import (
    NO_VALUE,
    UNKNOWN,
    label_key,
    listed,
    quoted,
    read_number,
)
from cutline.core.reading.cells.table import naming

NEED_BOTH = "A threshold needs people with the event and people without it."


@dataclass(frozen=True)
class Coding:
    """The outcome's labels by meaning. Any other label is an unknown outcome."""

    events: tuple[Category, ...]
    others: tuple[Category, ...]
    competing: tuple[Category, ...] = ()

    @property
    def known(self) -> tuple[Category, ...]:
        return self.events + self.others + self.competing

    @property
    def event_label(self) -> str:
        return max(names_of(self.events), key=len)

    @property
    def other_label(self) -> str:
        if len(self.others) == 1 or _all_answers(self.others):
            return max(names_of(self.others), key=len)
        return f"not {self.event_label}"

    @property
    def positive(self) -> str:
        """The event as it is recorded: "1" if that also finds it in a copy without value labels."""
        event = self.events[0]
        by_code = event.code == "1" and events_among(self.events + self.others) == self.events
        return event.code if by_code and len(self.events) == 1 else self.event_label


def _all_answers(items: Sequence[Category]) -> bool:
    keys = [item.key for item in items]
    answers = [vocabulary.answer(key) for key in keys]
    return bool(keys) and None not in answers and vocabulary.sides(keys) is not None


def known_labels(
    items: Sequence[Category], missing: Collection[str], named: Collection[str] = ()
) -> tuple[Category, ...]:
    """The labels that do not mean "unknown". One that the user `named` is always kept."""
    items = [item for item in items if not item.is_one_of(missing)]
    known = [item for item in items if item.key not in NO_VALUE or item.is_one_of(named)]
    if len(known) == 1 and len(items) == 2:
        # Beside a single word that has no natural opposite, "NA" is the other label.
        (other,) = {item.key for item in items} - {known[0].key} or {""}
        word = known[0].key
        if (other == "na" and not (vocabulary.sides([word]) or read_number(word))) or (
            (word, other) == ("+", "-")
        ):
            return tuple(items)
    # Python writes None for a missing True or False; elsewhere it is a label like any other.
    others = [item for item in known if item.key != "none" or item.is_one_of(named)]
    return tuple(others if len(others) > 1 and _all_answers(others) else known)


def events_among(items: Sequence[Category]) -> tuple[Category, ...] | None:
    """The labels that mean the event, if one reading is clearly right."""
    if {item.key for item in items} == {"+", "-"}:
        return tuple(item for item in items if item.key == "+")
    by_label = vocabulary.sides([item.key for item in items])
    by_code = vocabulary.sides([item.code for item in items])
    if by_label is not None and by_code is not None and by_label != by_code:
        return None
    if any(item.key in UNKNOWN for item in items) or (sides := by_label or by_code) is None:
        return None
    return tuple(item for item, side in zip(items, sides, strict=True) if side)


def labels_meant(label: str, items: Sequence[Category]) -> tuple[Category, ...]:
    """The categories that a typed label stands for. Yes, Y, TRUE and 1 are one answer."""
    key = label_key(label)
    found = [item for item in items if item.key == key]
    found = found or [item for item in items if item.code == key]
    side = vocabulary.answer(found[0].key if found else key)
    if side is not None and _all_answers(items):
        return tuple(item for item in items if vocabulary.answer(item.key) == side)
    if found and side is not None and not key.lstrip("-").isdigit():
        words = [item for item in items if len(item.key) > 1 or item.key == found[0].key[0]]
        return tuple(item for item in words if vocabulary.answer(item.key) == side) or (found[0],)
    if not found and key == "1" and not any(read_number(item.code) for item in items):
        return events_among(items) or ()
    return tuple(found)


def require_label(
    label: str, items: Sequence[Category], column: str, option: str
) -> tuple[Category, ...]:
    """Like `labels_meant`, but refuses a label that no row has, and points to `option`."""
    if found := labels_meant(label, items):
        return found
    raise CutlineError(
        f"No row of column {quoted(column)} has the value {quoted(label)}. "
        f"It holds {listed(names_of(items)) or 'no values'}.",
        naming(option, "Check {option}."),
    )


def with_event(labels: Categories, event: str, missing: Collection[str]) -> Categories:
    """With the event among its labels, if the file has at most one outcome and that is not it."""
    known = known_labels(labels.items, missing)
    if len(known) > 1 or labels_meant(event, known):
        return labels
    return replace(labels, items=(*labels.items, Category(event, label_key(event))))


def code_outcome(
    column: str, items: Sequence[Category], options: DataOptions, missing: Collection[str]
) -> Coding:
    named = [options.positive, options.competing, *(label for label, _ in options.classes)]
    known = known_labels(items, missing, [label for label in named if label is not None])
    if not known:
        raise CutlineError(f"Column {quoted(column)} has no outcomes: every value is missing.")
    competing: tuple[Category, ...] = ()
    if options.competing is not None:
        competing = require_label(options.competing, known, column, "competing")
        if options.positive is not None and labels_meant(options.positive, known) == competing:
            raise CutlineError(
                f"{quoted(options.competing)} cannot be both the event and the competing event.",
                "Check {positive} and {competing}.",
            )
    rest = [item for item in known if item not in competing]
    if options.positive is not None and (len(known) > 1 or labels_meant(options.positive, rest)):
        events = require_label(options.positive, rest, column, "positive")
    elif options.positive is None and (inferred := events_among(rest)):
        events = inferred
    else:
        raise _unclear(column, rest)
    return Coding(events, tuple(item for item in rest if item not in events), competing)


def _unclear(column: str, items: Sequence[Category]) -> CutlineError:
    names = listed(names_of(items)) or "the competing one"
    if len(items) < 2 or events_among(items) == ():
        return CutlineError(f"Column {quoted(column)} has only one outcome, {names}. {NEED_BOTH}")
    if len(items) == 2:
        return CutlineError(
            f"Column {quoted(column)} holds {names}, and either could be the event.",
            "Say which with {positive}.",
        )
    # Labels other than yes and no come first, so that a shortened list still names them.
    odd_first = sorted(items, key=lambda item: vocabulary.answer(item.key) is not None)
    return CutlineError(
        f"Column {quoted(column)} has {len(items):,} values, not two: "
        f"{listed(names_of(odd_first))}. Say which is the event, and whether any means unknown.",
        "Name the event with {positive}, and the others count as no event. List any that is not an "
        "outcome in {missing}.",
    )


def caveats_about(coding: Coding, column: str, *, has_follow_up: bool = False) -> list[Caveat]:
    """Labels that were counted as "no event" although they may mean something else."""
    others = coding.others
    doubtful = [item for item in others if item.key in UNKNOWN or item.key == "na"]
    if len(others) > 1 and not _all_answers(others):
        opposites = [o for o in others if events_among((coding.events[0], o)) == coding.events[:1]]
        # Beside 0, a -1 is no second way to say no.
        opposites = [o for o in opposites if o.key != "-1" or len(opposites) == 1]
        if opposites:
            doubtful = [item for item in others if item not in opposites]
    if not doubtful:
        return []
    taken = "no event"
    advice = "If that means an unknown outcome, mark it as missing or empty those cells."
    if has_follow_up:
        taken = "censored"
        advice = "If that means another event, such as death, name it as the competing event."
    message = f"In column {quoted(column)}, {listed(names_of(doubtful))} counted as {taken}."
    return [Caveat("other-labels", f"Other values counted as {taken}", message, advice=advice)]


def check_blocks(labels: Categories, column: str, options: DataOptions) -> list[Caveat]:
    """Refuses outcomes that head blocks of rows, as merged cells do when they are saved as text."""
    known = labels.codes != BLANK
    if not (np.count_nonzero(known) == len(labels.items) > 1 and known[0] and len(known) > 10):
        return []
    cause = (
        f"Each outcome in column {quoted(column)} is written only once, above a block of empty "
        "cells, as merged cells are."
    )
    if options.first_readings:
        return [Caveat("misreading", "The file was probably misread", cause)]
    raise CutlineError(f"{cause} Fill in the outcome on every row.")


def comparator_notes(column: str, flagged: Sequence[Category], outcome: Coding) -> list[Caveat]:
    """If the event is a no, as in "survived", a yes may mean "flagged" or "will survive"."""
    usual = events_among(outcome.events + outcome.others) if _all_answers(outcome.known) else None
    if not (flagged and usual == outcome.others and _all_answers(flagged)):
        return []
    if all(each.is_one_of(names_of(outcome.events)) for each in flagged):
        return []
    message = (
        f"In column {quoted(column)}, {quoted(names_of(flagged)[0])} was taken to predict the "
        f"event, although in the outcome the event is {quoted(outcome.event_label)}."
    )
    advice = "If that column is coded as the outcome is, swap its two values."
    return [Caveat("comparator-coding", "Check how the comparator was read", message, "", advice)]


def flagged_labels(column: str, known: Sequence[Category], outcome: Coding) -> tuple[Category, ...]:
    """The labels of a comparator that mean "flagged": yes, or the outcome's own word for it."""
    outcomes = {item.key for item in outcome.known}
    if not _all_answers(known) and all(item.key in outcomes for item in known):
        return tuple(item for item in known if item.is_one_of(names_of(outcome.events)))
    if {item.key for item in known} == {"flagged", "not flagged"}:
        # As `apply` writes them.
        return tuple(item for item in known if item.key == "flagged")
    flagged = events_among(known)
    if flagged is None:
        raise CutlineError(
            f"Column {quoted(column)} is not a yes/no column: it holds {listed(names_of(known))}.",
            "{comparator} needs a column of yes and no, or of 1 and 0. If a value means unknown, "
            "list it in {missing}.",
        )
    return flagged
