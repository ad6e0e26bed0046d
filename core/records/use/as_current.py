"""An earlier record's rule as current practice."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.core.data.cohort import Cohort
from cutline.core.data.covariates import ColumnNames
from cutline.core.decision.choice import Choice
from cutline.core.decision.request import for_everyone, requested_choice, with_current
from cutline.core.decision.specs import covariates_asked
from cutline.core.errors import CutlineError
from cutline.core.options import ChoiceOptions, DataOptions
from cutline.core.policy.matching import places_among
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.records.format.sniff import is_record
from cutline.core.report.policies.conditions import counted_as
from cutline.core.report.text.estimation import SUMMARY_NAMES

if TYPE_CHECKING:
    from cutline.core.records.record import Record


def _record_named(options: ChoiceOptions) -> "Record | None":
    if options.current is None or not is_record(path := Path(options.current)):
        return None
    # Imported late: it brings pydantic, which a plain evaluation can do without.
    from cutline.core.records.loading import load_record

    return load_record(path)


def covariates_for(options: ChoiceOptions, columns: Sequence[str]) -> ColumnNames:
    """Those of a table's columns that the options need, with those of any record that they name."""
    asked = covariates_asked(options, columns)
    if (record := _record_named(options)) is None:
        return asked
    from cutline.core.records.use.stored_rule import covariates_of

    return asked | covariates_of(record)


def choice_from(options: ChoiceOptions, cohort: Cohort) -> Choice:
    """`requested_choice`, where current practice may also be a record's file."""
    if (record := _record_named(options)) is None:
        return requested_choice(options, cohort)
    choice = requested_choice(replace(options, current=None), cohort)
    return with_record_as_current(choice, record, Path(options.current or "").name, cohort)


def with_record_as_current(choice: Choice, record: "Record", name: str, cohort: Cohort) -> Choice:
    from cutline.core.records.use.applying import usable_cutoff
    from cutline.core.records.use.same_reading import require_same_reading
    from cutline.core.records.use.score_checks import columns_in_other_units, refuse_other_writing
    from cutline.core.records.use.stored_rule import threshold_on, whole_rule_of

    cutoff = usable_cutoff(record)
    if record.conclusion != "use-model" or (
        record.choice.is_one_cutoff and cutoff.acts_on != "score"
    ):
        theirs, action = record.choice.actions, int(cutoff.acts_on == "everyone")
        if theirs[action] == choice.actions[action] or YES_OR_NO in (choice.actions, theirs):
            return with_current(choice, cutoff.acts_on, cohort)
        _require_same_order(record, name, choice)
        return choice.with_current(rule=for_everyone(theirs, action))
    _require_same_counting(record, name, choice, cohort)
    if record.pathway is None:
        _require_same_score(record, name, cohort)
    require_same_reading(record, name, cohort)
    if cause := columns_in_other_units(record, cohort.covariates):
        raise CutlineError(f"The rule in “{name}” cannot be used here. {cause}")
    refuse_other_writing(record, cohort.covariates)
    _require_same_order(record, name, choice)
    is_first_step = places_among(choice.actions, record.choice.actions) == [0, 1]
    # A bare cut-off would take the name of our action.
    is_renamed = bool(counted_as(choice.actions, record.choice.actions))
    is_renamed &= YES_OR_NO not in (choice.actions, record.choice.actions)
    score = None if record.pathway else cohort.scores[0]
    if record.choice.is_one_cutoff and is_first_step and not is_renamed:
        return choice.with_current(cutoff=threshold_on(cutoff, score))
    return choice.with_current(rule=whole_rule_of(record, score))


def _require_same_order(record: "Record", name: str, choice: Choice) -> None:
    places = [choice.actions.index(x) for x in record.choice.actions if x in choice.actions]
    if places != sorted(places):
        raise CutlineError(f"The rule in “{name}” has these actions in another order.")


def _judged_by(options: DataOptions) -> str:
    """Empty if each row is judged alone."""
    summary = SUMMARY_NAMES.get(options.per_person or "")
    return f"each person's {summary} score" if summary else "alerts over time" * bool(options.onset)


def _require_same_counting(record: "Record", name: str, choice: Choice, cohort: Cohort) -> None:
    """Today's rule is counted on the people as they are read here, and with this silence."""
    from cutline.core.records.use.applying import counted_earlier

    then, now = _judged_by(record.data_options), _judged_by(cohort.origin.options)
    if then and now and then != now:
        raise CutlineError(
            f"The rule in “{name}” goes by {then}, and these data are read for {now}.",
            "Give each person that rule's call in a column, and name it with {comparator}.",
        )
    for recorded in record.columns if then and now and not any(counted_earlier(record)) else ():
        columns = (x for own, x in cohort.covariates.columns if own == recorded.name)
        if any(each.is_summary != recorded.is_summary for each in columns):
            column, is_score = f"“{recorded.column}”", recorded.is_summary
            raise CutlineError(
                f"In “{name}”, {column} is {'not ' * (not is_score)}one of the scores, and here it "
                f"is{' not' * is_score}. So the rule would go by other values of it.",
                "Name the same scores with {score}.",
            )
    silences = (record.choice.silence or 0, choice.silence or 0)
    if record.data_options.onset and cohort.timelines and silences[0] != silences[1]:
        raise CutlineError(
            f"The rule in “{name}” has another silence than this one, so its alerts would be "
            "miscounted.",
            "Give the same {silence}, or give today's cut-off alone as {current}.",
        )


def _require_same_score(record: "Record", name: str, cohort: Cohort) -> None:
    from cutline.core.reading.shapes.units import require_one_unit
    from cutline.core.records.use.same_reading import BY_ITS_FLAGS
    from cutline.core.records.use.score_checks import refuse_other_percentages, score_in_other_units

    if not cohort.scores:
        raise CutlineError(
            "A record can be current practice only for a score that is named.", "Add {score}."
        )
    score, cutoff = cohort.scores[0], record.decision
    recorded = (
        cutoff.column,
        cutoff.scale == "raw",
        cutoff.own_comparison,
        record.data_options.levels or (),
    )
    if recorded != (score.name, not score.units.is_risk, score.units.comparison, score.units.words):
        raise CutlineError(
            f"The rule in “{name}” is not a cut-off on “{score.name}” as it is read here.",
            BY_ITS_FLAGS,
        )
    refuse_other_percentages(cutoff, score)
    if cutoff.scale == "raw" and (cause := score_in_other_units(cutoff, score)):
        raise CutlineError(
            f"The rule in “{name}” cannot be used here. {cause}",
            "Give today's cut-off as {current}, in the units of this file.",
        )
    stated = filter(None, [score.units.unit])
    require_one_unit(stated, record.score_unit or "", f"column “{score.name}”")
