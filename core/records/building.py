"""From a decision and what people wrote to a sealed record."""

import datetime
import math
from dataclasses import replace
from importlib.metadata import version

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.decision.choice import Criterion
from cutline.core.decision.criteria import check_criterion
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.measures.model_measures import ModelMeasure
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.records.details import Conclusion, Details
from cutline.core.records.exhibits import with_first_page
from cutline.core.records.format import v1
from cutline.core.records.format.fingerprint import column_fingerprints, fingerprint
from cutline.core.records.format.versions import METHODS, Json
from cutline.core.records.justification import Justification
from cutline.core.records.privacy.hidden_faults import with_hidden_faults
from cutline.core.records.privacy.pooling import publishable
from cutline.core.records.record import Record
from cutline.core.records.red_flags import red_flags
from cutline.core.report.json_report import evaluation, number
from cutline.core.report.tables.criteria_table import criterion_text
from cutline.core.report.text.people import base_of, words_of
from cutline.core.report.text.targets import bound_phrase

_WITHOUT_MODEL: dict[Conclusion, v1.ActsOn] = {
    "act-on-everyone": "everyone",
    "act-on-no-one": "no one",
    "gather-more-data": "undecided",
}


def require_rationale(details: Details) -> None:
    if not details.rationale.strip():
        raise CutlineError(
            "A record needs a rationale: a sentence on why this choice was made.",
            "Give it with {rationale}.",
        )


def require_cutoff(decision: Decision) -> None:
    if not decision.cutoffs:
        raise CutlineError(
            "There is no decision to record, because no cut-off was asked for.",
            "Give {cost_ratio}, {threshold} or {rule}.",
        )


def build_record(
    decision: Decision, details: Details, *, draft: bool = False, flags: tuple[Caveat, ...] = ()
) -> Record:
    """`flags` are red flags that only the caller can know of."""
    require_cutoff(decision)
    if not draft:
        require_rationale(details)
    if decision.choice.selected:  # Its evaluation is of the first step, whichever is on screen.
        decision = replace(decision, choice=replace(decision.choice, selected=0))
    whole, decision = decision, publishable(decision)
    cohort = decision.analysis.cohort
    exhibits = with_first_page(decision, details.conclusion, details.model_name)
    exhibits = with_hidden_faults(exhibits, whole, decision)
    check_triggers(decision, details.triggers)
    written = dict(details.written())
    if details.justification is None:
        written["justification"] = Justification.of(exhibits.drafted).text
    base = base_of(decision.analysis)
    triggers = "\n".join(criterion_text(each, base) for each in details.triggers)
    broken = [bound_phrase(words_of(decision), x, base, broken=True) for x in details.triggers]
    review = {"triggers": triggers, "review_if": "; or ".join(broken)} if triggers else {}
    by_author = {
        "sentences": exhibits.sentences | review,
        "red_flags": (*flags, *red_flags(decision, details)),
    }
    record = Record(
        status="draft" if draft else "signed" if details.is_signed else "final",
        **written,
        cutoffs=stored_cutoffs(decision, details.conclusion),
        data_options=cohort.origin.options,
        choice=decision.choice,
        provenance=v1.Provenance(
            file=cohort.origin.name,
            sha256=cohort.origin.sha256,
            fingerprint=fingerprint(cohort),
            column_fingerprints=column_fingerprints(cohort),
            software=f"Cutline {version('cutline')}",
            created=datetime.datetime.now().astimezone().replace(microsecond=0),
            methods=METHODS,
        ),
        evaluation=_evaluation(decision),
        exhibits=exhibits.model_copy(update=by_author),
    )
    return record.sealed()


def check_triggers(decision: Decision, triggers: tuple[Criterion, ...]) -> None:
    for trigger in triggers:
        check_criterion(trigger, has_groups=bool(decision.analysis.cohort.factors))
        _refuse_unmeasurable(decision, trigger.measure)


def _refuse_unmeasurable(decision: Decision, key: str) -> None:
    """Refuse a trigger that can never be judged, as it would look like one that never fires."""
    measure, model = MEASURES[key], decision.analysis.primary
    if measure.cost_aware and decision.comparison is None:
        raise CutlineError(f"The trigger on {key} needs a cost ratio.", "Give {cost_ratio}.")
    if isinstance(measure, ModelMeasure) and measure.needs_risks and not model.units.is_risk:
        raise CutlineError(f"The trigger on {key} needs risks, and “{model.name}” is a raw score.")


@cached
def _evaluation(decision: Decision) -> Json:
    return evaluation(decision)


def stored_cutoffs(decision: Decision, conclusion: Conclusion) -> tuple[v1.Cutoff, ...]:
    return tuple(_stored(decision.analysis, step[0], conclusion) for step in decision.steps)


def _stored(analysis: Analysis, cutoff: Cutoff, conclusion: Conclusion) -> v1.Cutoff:
    model, cohort = analysis.primary, analysis.cohort
    printed = printed_cutoff(model, cutoff)
    units, level = model.units, model.units.orient(printed.own)
    by_cutoff: v1.ActsOn = (
        "score" if math.isfinite(level) else "no one" if level > 0 else "everyone"
    )
    low, high = sorted(units.orient(end) for end in model.table.span)
    return v1.Cutoff.model_validate(
        {
            "acts_on": _WITHOUT_MODEL.get(conclusion, by_cutoff),
            "threshold": number(printed.threshold),
            "comparison": ">=" if units.is_risk else units.comparison,
            "column": model.name,
            "heading": cohort.origin.heading_of(model.name),
            "scale": units.scale,
            "own_threshold": number(printed.own),
            "own_comparison": units.comparison,
            "rule": str(cutoff.rule),
            "single_precision": units.float32,
            "within_0_and_1": bool(low >= 0 and high <= 1),
            "yes_no": model.is_yes_no,
            "decimal_mark": cohort.scores[0].notation.mark,
        }
    )
