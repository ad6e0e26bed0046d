"""Giving each column its role, from the user's options and the guesses."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.columns import bands, diagnoses
from cutline.core.reading.columns.assigning import RoleGuess
from cutline.core.reading.columns.contradictions import refuse_contradictions
from cutline.core.reading.columns.profiles import Profile, named_columns
from cutline.core.reading.shapes.catalogue import (
    SHAPES,
)
from cutline.core.reading.shapes.finding import Neighbours, Reading
from cutline.core.reading.shapes.readers import AS_RECORDED
from cutline.core.reading.shapes.unit_columns import UnitColumn


@dataclass(frozen=True)
class Plan:
    options: DataOptions
    """With every column under its name in the table."""
    outcome: str
    candidates: tuple[str, ...]
    outcome_copies: tuple[str, ...]
    """Columns that agreed with the outcome in the sample, and must do so throughout."""
    notes: tuple[Caveat, ...]
    profiles: tuple[Profile, ...]
    unused: tuple[Profile, ...]
    """Those of the columns that have no role."""
    units: Mapping[str, UnitColumn]
    """The column that gives each row's unit, for the scores that have one."""

    @property
    def measured(self) -> list[str]:
        """The columns that hold scores."""
        classes = (column for _, column in self.options.classes)
        return list(dict.fromkeys([*self.options.score, *classes, *self.candidates]))


def make_plan(table: SourceTable, options: DataOptions, *, needs_outcome: bool = True) -> Plan:
    table.require_rows()
    options = _with_table_names(table, options)
    refuse_contradictions(options)
    guess = RoleGuess(table, options)
    if needs_outcome:
        guess.outcome()
    guess.score()
    diagnoses.refuse_uncalculated(table, named_columns(guess.options))
    guess.weight()
    guess.readings()
    options = guess.options
    guess.check_for_misreading()
    scores = len(options.score)
    if len(options.scale) not in (0, 1, scores, scores + bool(options.candidates)):
        raise CutlineError(
            f"There are {len(options.scale)} scales for {scores} named scores.",
            "{scale} takes one scale for all the scores, or one for each.",
        )
    return Plan(
        options,
        options.outcome or "",
        guess.candidates(),
        guess.outcome_copies,
        tuple(guess.notes),
        tuple(guess.profiles.values()),
        tuple(guess.unused()),
        guess.units(),
    )


def plan_for_scores(table: SourceTable, options: DataOptions) -> Plan:
    """With the score column found, for a table that needs no outcome."""
    guess = RoleGuess(table, _with_table_names(table, options))
    guess.score()
    return Plan(
        guess.options, "", (), (), tuple(guess.doubts_without_outcome()), (), (), guess.units()
    )


def neighbours_of(table: SourceTable, options: DataOptions) -> Neighbours | None:
    """For options that already name their columns as the table does."""
    return RoleGuess(table, options).neighbours()


def best_guess(table: SourceTable, options: DataOptions) -> DataOptions:
    """The options with every clear role filled in, less names not in the table. Never refuses."""

    def known(name: str, _option: str) -> str | None:
        found = table.matches(name) if name else []
        return found[0] if len(found) == 1 else None

    with suppress(CutlineError):
        options = _with_pattern(table, options)
    found = _renamed(bands.with_edges(table, options), known)
    options = replace(
        found,
        positive=options.positive if found.outcome or not options.outcome else None,
        scale=options.scale if len(found.score) == len(options.score) else (),
        sheet=table.sheet if len(table.sheets) > 1 else None,
        declared_labels=None,
        counted=False,
        totals_by_label=False,
        first_readings=False,
        plain_covariates=False,
        earlier_reduction=False,
        level_aliases=(),
        ties_in_file_order=False,
        read_as=tuple(each for each in found.read_as if each[1] != AS_RECORDED),
    )
    guess = RoleGuess(table, options)
    for step in (guess.outcome, lambda: guess.score(several=True), guess.weight):
        with suppress(CutlineError):
            step()
    return replace(guess.options, weight=guess.options.weight or options.weight)


def _with_pattern(table: SourceTable, options: DataOptions) -> DataOptions:
    patterns = [n for n in options.score if set(n) & set("*?[") and not table.matches(n)]
    if not patterns:
        return options
    if len({*patterns, options.candidates or patterns[0]}) > 1:
        raise CutlineError(
            "Only one pattern can choose the candidates.", "Keep one, in {candidates}."
        )
    score = tuple(name for name in options.score if name not in patterns)
    return replace(options, score=score, candidates=patterns[0])


def _with_table_names(table: SourceTable, options: DataOptions) -> DataOptions:
    options = _renamed(bands.with_edges(table, _with_pattern(table, options)), table.find)
    was_chosen = options.sheet is not None and len(table.sheets) > 1
    sheet = table.sheet if was_chosen else None
    return replace(options, candidates=options.candidates or None, sheet=sheet)


def _renamed(options: DataOptions, find: Callable[[str, str], str | None]) -> DataOptions:
    """Each column under the name that `find` gives for it and its option. None drops it."""

    def one(name: str | None, option: str) -> str | None:
        return find(name, option) if name else None

    return replace(
        options,
        outcome=one(options.outcome, "outcome"),
        score=tuple(filter(None, (find(name, "score") for name in options.score))),
        weight=options.weight and find(options.weight, "weight"),
        group=tuple(filter(None, (find(name, "group") for name in options.group))),
        edges=tuple((n, edges) for c, edges in options.edges if (n := find(c, "group"))),
        site=one(options.site, "site"),
        split=one(options.split, "split"),
        time=one(options.time, "time"),
        person=options.person and find(options.person, "person"),
        at=one(options.at, "at"),
        onset=options.onset and find(options.onset, "onset"),
        model_column=options.model_column
        if options.model_values or not options.model_column
        else find(options.model_column, "model_column"),
        comparator=tuple(filter(None, (find(name, "comparator") for name in options.comparator))),
        classes=tuple((label, n) for label, c in options.classes if (n := find(c, "classes"))),
        read_as=tuple(filter(None, (_renamed_reading(each, find) for each in options.read_as))),
    )


def _renamed_reading(reading: Reading, find: Callable[[str, str], str | None]) -> Reading | None:
    column, key, other = reading
    has_partner = key in SHAPES and SHAPES[key].other_is_column
    own, partner = find(column, "read_as"), find(other, "read_as") if has_partner else other
    return None if own is None or partner is None else (own, key, partner)
