"""Reading new outcomes, and deciding on them by a recorded rule."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from cutline.core import reading
from cutline.core.data.cohort import NOT_RECORDED, Cohort, Exclusion, Labels
from cutline.core.data.small_groups import POOLED
from cutline.core.decision.alerts.calendar import people_a_day
from cutline.core.decision.alerts.capacity import can_act_on_all
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.uncounted import people_in
from cutline.core.decision.decision import Decision
from cutline.core.decision.finding import FoundPathway
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis, analyse
from cutline.core.options import DataOptions
from cutline.core.progress import Progress, silent
from cutline.core.records.checking.differences import keyed
from cutline.core.records.checking.followed import by_action, by_group, rows_under
from cutline.core.records.checking.matching import read_as_stored, require_known_terms
from cutline.core.records.checking.new_outcomes import (
    NewOutcomes,
    options_for,
    with_recorded_labels,
)
from cutline.core.records.checking.review_results import Review
from cutline.core.records.record import Record
from cutline.core.records.use.score_checks import refuse_second_softmax
from cutline.core.records.use.stored_rule import covariates_of, cutoffs_on, policy_on


def review(
    record: Record,
    source: reading.Source,
    new: NewOutcomes,
    progress: Progress = silent,
    first_awaited_day: int | None = None,
) -> Review:
    """The outcomes from `first_awaited_day` on, in days since 1970, count as missing."""
    require_known_terms(record)

    def read_cohort(options: DataOptions) -> Cohort:
        return reading.read_cohort(
            source, options, progress, wanted=lambda _: covariates_of(record)
        )

    def read(stored: DataOptions) -> Cohort:
        options = options_for(record, source, stored, progress)
        if first_awaited_day is not None:
            options = replace(options, at=new.at or stored.at, date_order=stored.date_order)
        if options.correct_verification and new.prevalence is None:
            # Where it is refused, the review's own warning says what cannot be estimated.
            with suppress(CutlineError):
                return read_cohort(options)
        return read_cohort(replace(options, correct_verification=False))

    cohort = read_as_stored(read, new.options(record), record.data_options.encoding)
    refuse_second_softmax(record, cohort.origin.notes, new.scale)
    chosen, is_stated = record.choice, new.scale is not None
    cohort = with_recorded_labels(record, cohort).within(
        chosen.settings.window, chosen.settings.lead
    )
    if is_by_group := any(each.every_group for each in record.triggers):
        cohort = _with_recorded_groups(record, cohort)
    early = None
    if first_awaited_day is not None and cohort.day is not None:
        awaited = cohort.day >= first_awaited_day
        early, cohort = cohort.take(awaited), cohort.take(~awaited)
        aside = Exclusion("an outcome that came in early", early.events, early.size - early.events)
        origin = replace(cohort.origin, exclusions=(*cohort.origin.exclusions, aside))
        factors = (
            _without_awaited(each, people_in(own, early.weight))
            for each, own in zip(cohort.factors, early.factors, strict=True)
        )
        cohort = replace(cohort, origin=origin, factors=tuple(factors))
    score, pathway = cohort.scores[0], record.pathway
    policy = policy_on(record, score, cohort.covariates, scale_is_stated=is_stated)
    cutoffs = (
        [Cutoff(FIXED)] * len(record.cutoffs)
        if pathway
        else cutoffs_on(record, score, scale_is_stated=is_stated)
    )
    choice = Choice(
        tuple(Step(each.stated) for each in chosen.steps),
        harm=0 if record.rejects_model else record.harm_taken_off,
        silence=chosen.silence,
        settings=replace(chosen.settings, prevalence=new.prevalence),
        actions=chosen.actions,
        by=record.by,
        pathway=pathway,
        row_costs=chosen.row_costs if pathway else None,
        nouns=chosen.nouns,
        analyst=chosen.analyst,
    )
    found = FoundPathway(pathway, (None,) * len(cutoffs)) if pathway else None
    analysis, steps = analyse(cohort, choice.settings, progress), tuple((x,) for x in cutoffs)
    is_barred = _is_everyone_barred(analysis, chosen)
    decision = Decision(analysis, choice, steps, found=found, everyone_is_barred=is_barred)
    rows = rows_under(decision, policy, early)
    groups = by_group(cohort, rows) if is_by_group else {}
    return Review(record, decision, by_action(rows), groups)


def _is_everyone_barred(analysis: Analysis, recorded: Choice) -> bool:
    """By the recorded capacity. Without a volume or dates, everyone is taken to be too many."""
    is_unknown = recorded.capacity is not None and people_a_day(analysis, recorded) is None
    by_dates = replace(recorded, volume=None)
    return is_unknown or not all(can_act_on_all(analysis, x) for x in (recorded, by_dates))


def _without_awaited(factor: Labels, early: Mapping[str, float]) -> Labels:
    """Rows that are set aside for their date do not make a group one-sided."""
    in_file = ((name, people - early.get(name, 0)) for name, people in factor.in_file)
    return replace(factor, in_file=tuple(in_file))


def _with_recorded_groups(record: Record, cohort: Cohort) -> Cohort:
    """With any recorded group that the new data lack listed as empty, so that it is warned of."""
    columns = [each.get("groups") for each in record.evaluation.get("subgroups") or ()]
    recorded = [list(keyed(each, "name")) for each in columns]
    names = iter(recorded or [list(record.evaluation["models"][0].get("groups") or ())])

    def with_empty(factor: Labels) -> Labels:
        if factor.are_sites:
            return factor
        known = {POOLED, NOT_RECORDED, *factor.names, *dict(factor.in_file)}
        empty = ((name, 0.0) for name in next(names, []) if name not in known)
        return replace(factor, in_file=(*factor.in_file, *empty))

    wider = cohort.with_unscored and _with_recorded_groups(record, cohort.with_unscored)
    return replace(cohort, factors=tuple(map(with_empty, cohort.factors)), with_unscored=wider)
