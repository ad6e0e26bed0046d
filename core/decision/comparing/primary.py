"""Which model is decided on: the one named, or the pick among the candidates."""

from dataclasses import replace

from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.candidate_cutoffs import by_net_benefit, candidate_levels
from cutline.core.errors import CutlineError
from cutline.core.evidence.candidates import METRICS, NET_BENEFIT, Ranking, candidate_set_of
from cutline.core.progress import Progress, silent


def with_primary(cohort: Cohort, choice: Choice, progress: Progress = silent) -> Cohort:
    """The cohort with its primary model: the one named, else the pick among the candidates.

    The metric and the pick go into its options, so that reading again gives the same model,
    wherever the preference has moved since.
    """
    options = cohort.origin.options
    if options.picked is not None and (options.score or not cohort.candidates):
        return _picked(cohort, None, None)
    if options.select_by is not None and not cohort.candidates:
        raise CutlineError(
            "There are no candidates to select from.", "Add {candidates}, or leave out {select_by}."
        )
    if options.score and options.select_by is not None:
        raise CutlineError(
            f"“{options.score[0]}” is named as the primary model, so no metric can select it.",
            "Leave out {score} or {select_by}.",
        )
    if cohort.scores:
        return cohort
    names = [candidate.name for candidate in cohort.candidates]
    if options.picked in names:
        return _picked(cohort, options.select_by, names.index(options.picked))
    ranking = _selecting(cohort, choice, progress)
    return _picked(cohort, ranking.metric.key, ranking.pick)


def _picked(cohort: Cohort, metric: str | None, index: int | None) -> Cohort:
    scores = cohort.scores if index is None else (cohort.candidates[index],)
    name = None if index is None else scores[0].name
    options = replace(cohort.origin.options, select_by=metric, picked=name)
    return replace(
        cohort,
        scores=scores,
        origin=replace(cohort.origin, options=options),
        choosing=cohort.choosing and _picked(cohort.choosing, metric, index),
    )


def _selecting(cohort: Cohort, choice: Choice, progress: Progress) -> Ranking:
    key = cohort.origin.options.select_by
    metric = None if key is None else METRICS.get(key.strip().lower().replace("-", "_"))
    if key is not None and metric is None:
        raise CutlineError(f"There is no metric “{key}”. They are: {', '.join(METRICS)}.")
    if metric and metric.needs_risks and not cohort.candidates[0].units.is_risk:
        raise CutlineError(
            f"The candidates are raw scores, and {metric.name} needs risks.",
            "Use {select_by:auroc}, average_precision or net_benefit, or correct {scale}.",
        )
    if metric is NET_BENEFIT and choice.step.stated is None:
        raise CutlineError(
            "Selecting by net benefit needs a cost ratio.", "Give it with {cost_ratio}."
        )
    candidate_set = candidate_set_of(
        cohort.choosing or cohort, choice.settings.prevalence, progress
    )
    if metric is NET_BENEFIT:
        return by_net_benefit(
            candidate_set, candidate_set.at(candidate_levels(candidate_set, choice)), choice
        )
    for ranking in candidate_set.proxies:
        if metric in (None, ranking.metric) and ranking.pick is not None:
            return ranking
    raise CutlineError(
        "Every candidate's log loss is infinite: each gives a wrong risk of exactly 0 or 1.",
        "Use {select_by:brier}.",
    )
