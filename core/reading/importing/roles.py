"""The options seen column by column: what each column is used as, and how to change that."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from typing import Any

from cutline.core.options import DataOptions
from cutline.core.options.parsing import Scale
from cutline.core.reading import limits
from cutline.core.reading.cells.vocabulary import words_in
from cutline.core.reading.importing.preview import Preview


class Role(Enum):
    UNUSED = "Not used"
    OUTCOME = "Outcome"
    SCORE = "Score"
    GROUP = "Group"
    SITE = "Site"
    COMPARATOR = "Comparator"
    WEIGHT = "Weight"
    SPLIT = "Split"
    TIME = "Follow-up time"
    CLASS = "Class score"
    PERSON = "Person"
    AT = "Time of score"
    ONSET = "Onset"
    MODEL = "Model name"


_SINGLE: dict[Role, tuple[str, tuple[str, ...]]] = {
    Role.OUTCOME: ("outcome", ("positive", "competing", "onset")),
    Role.WEIGHT: ("weight", ()),
    Role.SPLIT: ("split", ("choose_on", "report_on")),
    Role.TIME: ("time", ()),
    Role.SITE: ("site", ()),
    Role.PERSON: ("person", ()),
    Role.AT: ("at", ("clock", "date_order")),
    Role.ONSET: ("onset", ("outcome", "positive", "per_person")),
    Role.MODEL: ("model_column", ()),
}
"""Roles that only one column can have: the option, and those that a change to it clears."""


def role_of(options: DataOptions, column: str) -> Role:
    if column in options.score:
        return Role.SCORE
    if column in options.comparator:
        return Role.COMPARATOR
    if any(column == name for _, name in options.classes):
        return Role.CLASS
    roles = (role for role, (option, _) in _SINGLE.items() if getattr(options, option) == column)
    return next(roles, Role.GROUP if column in options.group else Role.UNUSED)


def suggested(options: DataOptions, preview: Preview, role: Role) -> list[str]:
    """The unused columns to offer in a role. Empty if no more can be taken."""
    if role is Role.GROUP:
        as_sites = suggested(options, preview, Role.SITE)
        names = tuple(each for each in preview.possible_groups if each not in as_sites)
        is_full = len(options.group) >= limits.GROUP_COLUMNS
    elif role is Role.SITE:
        names, is_full = preview.possible_sites, options.site is not None
    else:
        names = preview.possible_scores
        is_full = bool(options.classes or options.candidates) or len(options.score) >= limits.SCORES
    return [] if is_full else [name for name in names if role_of(options, name) is Role.UNUSED]


def with_role(
    options: DataOptions, column: str, role: Role, outcomes: Sequence[str] = ()
) -> DataOptions:
    """Gives a column a role. A class score is matched by its name to one of `outcomes`."""
    return _without_stale_unit(options, _with_role(options, column, role, outcomes))


def _without_stale_unit(before: DataOptions, after: DataOptions) -> DataOptions:
    """A typed unit is that of the primary score."""
    is_kept = before.score[:1] in ((), after.score[:1])
    return after if is_kept else replace(after, score_unit=None)


def _with_role(
    options: DataOptions, column: str, role: Role, outcomes: Sequence[str]
) -> DataOptions:
    if role is role_of(options, column):
        return options
    while (held := role_of(options, column)) is not Role.UNUSED:
        options = _without(options, column, held)
    if role in _SINGLE:
        return _with_single(options, role, column)
    if role is Role.SCORE:
        return replace(options, score=(*options.score, column), scale=(), classes=())
    if role is Role.GROUP:
        return options.with_groups([*options.group, column])
    if role is Role.COMPARATOR:
        return replace(options, comparator=(*options.comparator, column))
    if role is Role.CLASS:
        classes = options.classes
        for name in (*options.score, column):
            classes += ((_class_named_by(name, outcomes), name),)
        return replace(options, classes=classes, score=(), scale=(), lower_is_positive=False)
    return options


def with_primary(options: DataOptions, column: str | None) -> DataOptions:
    """Puts a compared score first; any other column takes the primary score's place."""
    return _without_stale_unit(options, _with_primary(options, column))


def _with_primary(options: DataOptions, column: str | None) -> DataOptions:
    if column is None:
        return replace(options, score=(), scale=())
    if column not in options.score:
        return replace(with_role(options, column, Role.SCORE), score=(column, *options.score[1:]))
    score = (column, *(name for name in options.score if name != column))
    if len(options.scale) != len(score):
        return replace(options, score=score)
    scales = dict(zip(options.score, options.scale, strict=False))
    return replace(options, score=score, scale=tuple(scales[name] for name in score))


def with_scale(
    options: DataOptions, position: int, scale: Scale | None, inferred: Sequence[Scale]
) -> DataOptions:
    """States one score's scale, and so the others' too: options hold every scale or none."""
    if scale is None:
        return replace(options, scale=())
    count = max(1, len(options.score))
    known = options.scale or tuple(inferred) or (scale,)
    scales = list(known if len(known) >= count else known[:1] * count)
    scales[position] = scale
    return replace(options, scale=tuple(scales))


def with_class_label(options: DataOptions, position: int, label: str) -> DataOptions:
    classes = list(options.classes)
    classes[position] = (label, classes[position][1])
    return replace(options, classes=tuple(classes))


def _without(options: DataOptions, column: str, role: Role) -> DataOptions:
    if role in _SINGLE:
        options = _with_single(options, role, "" if role is Role.WEIGHT else None)
        if role is Role.PERSON:
            return options.without("per_person", "onset", "model_column")
        return replace(options, horizon=None, competing=None) if role is Role.TIME else options
    if role is Role.GROUP:
        return options.with_groups(name for name in options.group if name != column)
    return replace(
        options,
        score=tuple(name for name in options.score if name != column),
        scale=() if role is Role.SCORE else options.scale,
        comparator=tuple(name for name in options.comparator if name != column),
        classes=tuple(each for each in options.classes if each[1] != column),
    )


def _with_single(options: DataOptions, role: Role, column: str | None) -> DataOptions:
    option, dependents = _SINGLE[role]
    changes: dict[str, Any] = {option: column} | dict.fromkeys(dependents)
    return replace(options, **changes)


def _class_named_by(column: str, outcomes: Sequence[str]) -> str:
    """The longest label that a name such as p_gentoo contains, or an empty string."""
    words = set(words_in(column))
    named = [label for label in outcomes if words_in(label) and words >= set(words_in(label))]
    return max(named, key=len, default="")


def with_reading(
    options: DataOptions, column: str, reading: tuple[str, str, str] | None
) -> DataOptions:
    """None leaves it to be detected."""
    kept = (each for each in options.read_as if each[0] != column)
    return replace(options, read_as=(*kept, *filter(None, [reading])))
