"""The people on whom a policy can be counted, and the groups that it tells apart."""

from dataclasses import replace

import numpy as np

from cutline.core.arrays import Booleans
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort, Exclusion, Score
from cutline.core.errors import CutlineError
from cutline.core.evidence.sample import Sample
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.policy import Policy, values_of

_LATEST = "_latest_decided"


@cached
def groups_of(sample: Sample, grouping: Grouping) -> dict[str, Sample]:
    """By name, for those that have anyone in them. They have no fits."""
    rows, values = sample.kept_rows
    members = {
        name: np.flatnonzero(grouping.member(name).truth(values).holds)
        for name in grouping.groups(rows.covariates)
    }
    return {name: sample.part(name, each) for name, each in members.items() if len(each)}


@cached
def resampled_groups_of(sample: Sample, grouping: Grouping) -> dict[str, Sample]:
    groups = groups_of(sample, grouping)
    return {name: x.resampled() if sample.resampler else x for name, x in groups.items()}


def decided_by(sample: Sample, policy: Policy) -> Sample:
    """Those whose action depends on no value that they lack: the sample itself if that is everyone.

    A pathway also takes in people who have no score, if it does not need one for them.
    """
    if policy.cutoffs is not None:
        return sample
    scored = sample.kept_rows[0]
    rows = scored if policy.columns else scored.with_unscored or scored
    if rows is scored and not rows.covariates.only(policy.covariates).has_gaps:
        return sample
    decided = policy.above(values_of(rows))[0]
    if rows is scored and decided.all():
        return sample
    # Only the latest is kept: a drag can ask for a new set of rows in every frame.
    key = np.packbits(decided).tobytes(), _names(policy), rows is scored
    if vars(sample).get(_LATEST, (None,))[0] != key:
        vars(sample)[_LATEST] = key, _sample_of(sample, _kept(rows, decided, _names(policy)))
    latest: Sample = vars(sample)[_LATEST][1]
    return latest


def _names(policy: Policy) -> tuple[str, ...]:
    return tuple(name for name, _ in policy.first_mentions())


def _kept(rows: Cohort, decided: Booleans, names: tuple[str, ...]) -> Cohort:
    """The others are counted as left out, under the first of these columns that they lack."""
    reasons = [(f"no value for {name}", rows.covariates.lacking(name)) for name in names]
    exclusions, unexplained = list(rows.origin.exclusions), ~decided
    for reason, lacking in (*reasons, ("a division by zero", ~decided)):
        if (lost := unexplained & lacking).any():
            part = rows.take(lost)
            exclusions.append(Exclusion(reason, part.events, part.size - part.events))
            unexplained &= ~lost
    kept = rows.take(decided)
    if kept.event.all() or not kept.event.any():
        lost_for = "; ".join(f"{each.people:,.10g} with {each.reason}" for each in exclusions)
        raise CutlineError(
            "The rule cannot be counted: those who have the values that it needs do not include "
            f"both outcomes. Left out: {lost_for}."
        )
    return replace(kept, origin=replace(rows.origin, exclusions=tuple(exclusions)))


def _sample_of(whole: Sample, rows: Cohort) -> Sample:
    """It borrows the whole sample's fits, which describe the scores and not the policy."""
    incomplete = (at for at, score in enumerate(rows.scores) if np.isnan(score.values).any())
    filled = replace(rows, scores=tuple(map(_filled, rows.scores)))
    sample = Sample.of(whole.name, filled, lambda: None).under(whole.settings)
    sample = replace(sample, fits=whole.fits, incomplete=frozenset(incomplete))
    return sample.resampled() if whole.resampler else sample


def _filled(score: Score) -> Score:
    """Its table must hold everyone, to give the totals. `Sample.incomplete` bars any other use."""
    return replace(score, values=np.nan_to_num(score.values))


@cached
def same_groups(sample: Sample, place: int, groups: tuple[Sample, ...]) -> tuple[Sample, ...]:
    """Another sample's groups of a factor, among these people. One of no label pools the rest."""
    factor = sample.kept_rows[0].factors[place]
    named = [factor.names.index(each.name) for each in groups if each.name in factor.names]
    whole, found = sample.to_divide_by(factor), []
    for group in groups:
        if group.name in factor.names:
            members = factor.codes == factor.names.index(group.name)
        else:
            members = ~np.isin(factor.codes, named)
        if members.any():
            part = replace(whole.part(group.name, np.flatnonzero(members)), fits=group.fits)
            found.append(part.resampled() if sample.resampler else part)
    return tuple(found)
