"""From a decision and what people wrote to a sealed record."""

import datetime
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePath

from cutline.core.data.caveat import Caveat
from cutline.core.decision.choice import Criterion
from cutline.core.decision.criteria import check_criterion
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.evidence.measures.model_measures import ModelMeasure
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.records.cutoffs import stored_columns, stored_cutoffs, stored_spellings
from cutline.core.records.details import Details
from cutline.core.records.exhibits import with_first_page
from cutline.core.records.format import v1
from cutline.core.records.format.fingerprint import column_fingerprints, fingerprint
from cutline.core.records.format.versions import METHODS
from cutline.core.records.justification import Justification
from cutline.core.records.privacy.hidden_faults import with_hidden_faults
from cutline.core.records.privacy.pooling import publishable
from cutline.core.records.record import Record
from cutline.core.records.red_flags import red_flags
from cutline.core.report.json_report import shared_evaluation
from cutline.core.report.tables.criteria_table import criterion_text, whom_criteria_count
from cutline.core.report.text.people import base_of, words_of
from cutline.core.report.text.targets import bound_phrase
from cutline.core.report.text.words import joined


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
    decision = decision.unselected()
    whole, decision = decision, publishable(decision)
    cohort = decision.analysis.cohort
    options = cohort.origin.options
    exhibits = with_first_page(decision, details.conclusion, details.model_name)
    exhibits = with_hidden_faults(exhibits, whole, decision)
    check_triggers(decision, details.triggers)
    written = dict(details.written())
    if details.justification is None:
        written["justification"] = Justification.of(exhibits.drafted).text
    base = base_of(decision.analysis)
    bounds = [criterion_text(each, base) for each in details.triggers]
    triggers = joined(*bounds, whom_criteria_count(decision.choice) * bool(bounds), by="\n")
    broken = [bound_phrase(words_of(decision), x, base, broken=True) for x in details.triggers]
    review = {"triggers": triggers, "review_if": "; or ".join(broken)} if triggers else {}
    by_author = {
        "sentences": exhibits.sentences | review,
        "red_flags": (*flags, *red_flags(decision, details)),
    }
    is_in_use, further = not details.rejects_model, decision.choice.covariates
    record = Record(
        status="draft" if draft else "signed" if details.is_signed else "final",
        **written,
        cutoffs=stored_cutoffs(decision, details.conclusion),
        pathway=decision.found.pathway if is_in_use and decision.found else None,
        columns=stored_columns(decision) if is_in_use else (),
        spellings=stored_spellings(decision) if is_in_use else {},
        data_options=replace(options, join=options.join and PurePath(options.join).name),
        joined_sha256=cohort.origin.joined_sha256,
        choice=decision.choice,
        provenance=v1.Provenance(
            file=cohort.origin.name,
            sha256=cohort.origin.sha256,
            fingerprint=fingerprint(cohort, further),
            column_fingerprints=column_fingerprints(cohort, further),
            software=f"Cutline {version('cutline')}",
            created=datetime.datetime.now().astimezone().replace(microsecond=0),
            methods=METHODS,
        ),
        evaluation=shared_evaluation(decision),
        exhibits=exhibits.model_copy(update=by_author),
    )
    return record.sealed()


def check_triggers(decision: Decision, triggers: tuple[Criterion, ...]) -> None:
    for trigger in triggers:
        check_criterion(trigger, has_groups=decision.analysis.cohort.has_groups)
        _refuse_unmeasurable(decision, trigger.measure)


def _refuse_unmeasurable(decision: Decision, key: str) -> None:
    """Refuse a trigger that can never be judged, as it would look like one that never fires."""
    measure, model = MEASURES[key], decision.analysis.primary
    trigger = f"The review trigger on “{measure.name}”"
    if measure.cost_aware and decision.comparison is None:
        raise CutlineError(f"{trigger} needs a cost ratio.", "Give {cost_ratio}.")
    if isinstance(measure, ModelMeasure) and measure.needs_risks and not model.units.is_risk:
        raise CutlineError(f"{trigger} needs risks, and “{model.name}” is a raw score.")
