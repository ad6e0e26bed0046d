"""Guessing the roles of the columns that the options do not name."""

import fnmatch
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from cutline.core.caching import lazy
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading import limits
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.categories import Category
from cutline.core.reading.cells.spelling import listed, quoted
from cutline.core.reading.cells.table import SourceTable, naming
from cutline.core.reading.columns import calls, caveats, diagnoses, guessing
from cutline.core.reading.columns.outcomes import labels_meant
from cutline.core.reading.columns.profiles import Profile, named_columns, profiles_of
from cutline.core.reading.columns.spread import spread_profiles
from cutline.core.reading.columns.suggesting import likely_about_people
from cutline.core.reading.shapes.catalogue import (
    PLAIN,
    derived,
    not_applied,
    partners,
)
from cutline.core.reading.shapes.finding import Neighbours
from cutline.core.reading.shapes.readers import AS_RECORDED
from cutline.core.reading.shapes.unit_columns import UnitColumn, unit_column


class RoleGuess:
    """Fills in the options one role at a time, refusing where a role is unclear."""

    def __init__(self, table: SourceTable, options: DataOptions) -> None:
        self.options = options
        self.outcome_copies: tuple[str, ...] = ()
        self.notes: list[Caveat] = []
        self._table = table
        self.profiles = {profile.name: profile for profile in profiles_of(table, options)}

    def _taken(self) -> set[str]:
        named = *named_columns(self.options), *partners(self.options)
        return {*named, *self.outcome_copies, *self._matching()}

    def unused(self) -> list[Profile]:
        taken = self._taken()
        return [profile for name, profile in self.profiles.items() if name not in taken]

    @lazy
    def _seen(self) -> dict[str, Profile]:
        """The profiles by which the outcome, the score and its shape are told."""
        return self.profiles | spread_profiles(self._table, self.options, self.profiles)

    def _free(self) -> list[Profile]:
        return [self._seen[each.name] for each in self.unused()]

    def _matching(self) -> tuple[str, ...]:
        if not (pattern := self.options.candidates):
            return ()
        taken = set(named_columns(replace(self.options, score=())))
        names = [name for name in self._table.names if name not in taken]
        found = [name for name in names if fnmatch.fnmatchcase(name, pattern)]
        return tuple(found or (n for n in names if fnmatch.fnmatchcase(n.lower(), pattern.lower())))

    def candidates(self) -> tuple[str, ...]:
        found = self._matching()
        if self.options.candidates and not 2 <= len(found) <= limits.CANDIDATES:
            raise CutlineError(
                f"The pattern {quoted(self.options.candidates)} matches {len(found):,} of the "
                f"columns. It must match from 2 to {limits.CANDIDATES}.",
                "Check {candidates}.",
            )
        return found

    def outcome(self) -> None:
        if self.options.outcome is not None or self.options.onset is not None:
            return
        unused, whole = self._free(), self._table.whole
        found = guessing.likely_outcomes(unused, self.options, self.options.score, whole)
        scores = [self._seen[name] for name in self.options.score]
        scores = scores or guessing.likely_scores([x for x in unused if x not in found], whole)
        likeliest = partial(guessing.likely_outcomes, options=self.options, others=(), whole=whole)
        kept = calls.without_calls(found, unused, scores, likeliest)
        if kept != found and len(kept) == 1:
            self.notes += caveats.call_notes([x for x in found if x not in kept], kept[0])
        is_tied = kept == found and len(found) > 1 and not self.options.score
        if is_tied and not calls.possible_calls(found, scores):
            kept = guessing.likely_outcomes(found, self.options, _names(scores[:20]), whole)
        found = kept
        if not found and self.options.person != "":
            self._offer_alerts(likely_about_people(self.unused()[:200]))
        if not found or (len(found) > 1 and not guessing.agree(found)):
            raise self._unclear("outcome", found, "Choose one with {outcome}.")
        chosen = found[0]
        if self.options.positive is None:
            chosen = guessing.most_readable(chosen, unused)
        self.outcome_copies = tuple(each.name for each in found if each is not chosen)
        self.options = replace(self.options, outcome=chosen.name)

    def _offer_alerts(self, likely: Mapping[str, str]) -> None:
        given = {x: name for x in ("person", "at") if (name := getattr(self.options, x))}
        likely = {**likely, **given}
        if not {"person", "at", "onset"} <= likely.keys():
            return
        ids = self.profiles[likely["person"]]
        if len(ids.spellings) < len(ids.cells):
            raise CutlineError(
                self._unclear("outcome", (), "").cause,
                "Choose it with {outcome}. If the rows are scores over time, give "
                "{person:{who}}, {at:{when}} and {onset:{event}}.",
                who=likely["person"],
                when=likely["at"],
                event=likely["onset"],
            )

    def score(self, *, several: bool = False) -> None:
        options = self.options
        if options.score or options.classes or options.candidates:
            return
        free = self.unused() if options.outcome is None else self._free()
        found = guessing.likely_scores(free, self._table.whole)
        if found and options.outcome is not None:
            outcome = self._seen[options.outcome]
            neighbours, events = self.neighbours(), self._events()
            if neighbours and len(found) > 1 and not options.lower_is_positive:
                own = neighbours.event_column(found)
                found = [own] if own else found
            elif not options.lower_is_positive and guessing.is_for_other_class(
                found[0], outcome.labels, events
            ):
                found = []
        risks = several and len(found) <= limits.SCORES and all(p.looks_like_risk for p in found)
        if not found or (len(found) > 1 and not risks):
            advice = "Choose with {score}. If you choose several, the first is the primary one."
            raise self._unclear("score", found, advice)
        self.options = replace(options, score=tuple(_names(found)))

    def _events(self) -> Sequence[Category]:
        outcome, positive = self._seen[self.options.outcome or ""], self.options.positive
        return outcome.events or () if positive is None else labels_meant(positive, outcome.labels)

    def neighbours(self) -> Neighbours | None:
        if self.options.outcome is None:
            return None
        free = [*self._free(), *map(self._seen.__getitem__, partners(self.options))]
        # Of a file with a row for each model, the other columns are the first model's.
        others = [] if self.options.model_values else free
        return Neighbours(self._seen[self.options.outcome], self._events(), others)

    def readings(self) -> None:
        """Where a score is to be read as it is, a shape that it seems to have gives a warning."""
        options, neighbours = self.options, self.neighbours()
        stated = {x[:2] for x in options.read_as}
        for name in options.score:
            if neighbours is None or derived(options, name) or (name, PLAIN) in stated:
                continue
            is_fixed = options.first_readings or (name, AS_RECORDED) in stated
            try:
                reading = neighbours.reading_of(self._seen[name])
            except CutlineError as doubt:
                if not is_fixed:
                    raise
                self.notes.append(caveats.misreading(doubt.cause))
                continue
            if reading is None:
                self.notes += neighbours.doubts(self._seen[name])
            elif is_fixed and reading[1] != "pair":
                self.notes.append(not_applied(reading))
            else:
                self.options = replace(self.options, read_as=(*self.options.read_as, reading))

    def doubts_without_outcome(self) -> Iterator[Caveat]:
        """In new rows, the likeliest call stands in for the outcome."""
        labelled = (each for each in self.unused()[:200] if calls.call_rank(each) and each.labels)
        named = sorted(labelled, key=calls.call_rank)
        for name in self.options.score if named else ():
            if not derived(self.options, name) and (name, PLAIN, "") not in self.options.read_as:
                events = calls.calls_for(self.options.positive or "1", named[-1].labels)
                with suppress(CutlineError):
                    found = Neighbours(named[-1], events, self.unused()).reading_of(
                        self.profiles[name]
                    )
                    yield from [not_applied(found)] if found and found[1] != "pair" else ()

    def units(self) -> dict[str, UnitColumn]:
        plain = {x[0] for x in self.options.read_as if x[1] == PLAIN}
        every, taken = list(self.profiles.values())[:200], self._taken()
        found = {x: unit_column(self.profiles[x], every, taken) for x in self.options.score}
        return {name: own for name, own in found.items() if own and name not in plain}

    def check_for_misreading(self) -> None:
        options = self.options
        if options.outcome is None:
            return
        outcome = self.profiles[options.outcome]
        if options.time is None and options.at is None:
            self.notes += caveats.follow_up_notes(self.unused())
        if options.positive is None:
            scores = [self.profiles[name] for name in options.score]
            self.notes += caveats.good_outcome_notes(outcome, scores)
            answers = all(vocabulary.answer(label.key) is not None for label in outcome.labels)
            if answers and outcome.mentions(vocabulary.CENSORED):
                raise CutlineError(
                    f"In a column named {quoted(outcome.name)}, a yes or 1 may mean the event or "
                    "that there was none.",
                    "Say which value is the event with {positive}.",
                )

    def _unclear(self, role: str, found: Sequence[Profile], advice: str) -> CutlineError:
        """`advice` is for choosing among several columns that were `found`."""
        if found:
            cause = f"More than one column could be the {role}: {listed(_names(found))}."
            return CutlineError(cause, advice)
        table = self._table
        if known := diagnoses.why_no_column(
            table, self.options, role, list(self.profiles.values())
        ):
            return known
        cause = f"No column of {table.name} is clearly the {role}. It has {listed(table.names)}."
        return CutlineError(cause, naming(role, "Choose it with {option}."))

    def weight(self) -> None:
        if self.options.weight:
            return
        if (declared := self._table.declared_weight) and declared in self.profiles:
            is_used = self.options.weight is None
            self.notes.append(caveats.declared_weight_note(declared, is_used=is_used))
            self.options = replace(self.options, weight=declared * is_used)
            return
        counted = guessing.find_count_column(list(self.profiles.values()), self._taken())
        is_barred = bool(self.options.onset or self.options.per_person)
        weight, declined = "", self.options.weight == "" or is_barred
        if counted and counted.certain and not declined:
            weight = counted.name
            message = f"Each row counts as many people as its {quoted(counted.name)} says."
            self.notes.append(Caveat("counted-rows", "Rows were read as counts", message))
        elif counted and counted.likely and not declined:
            raise CutlineError(
                f"Column {quoted(counted.name)} may say how many people each row stands for. "
                "Use it as the weight, or say that each row is one person.",
                'Add {weight:{column}}, or set {weight} to "" for no weights.',
                column=counted.name,
            )
        elif counted and (counted.certain or not declined):
            message = (
                f"Each row was counted as one person, although column {quoted(counted.name)} may "
                "say how many people it stands for."
            )
            title, advice = "A possible count was not used", "If it does, use it as the weight."
            self.notes.append(Caveat("count-ignored", title, message, advice=advice))
        self.options = replace(self.options, weight=weight)


def _names(profiles: Sequence[Profile]) -> list[str]:
    return [profile.name for profile in profiles]
