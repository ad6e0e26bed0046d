"""The checks of a rule that is more than one cut-off."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from cutline.core import reading
from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.data.covariates import Covariates, NumberColumn
from cutline.core.data.estimate import TIE
from cutline.core.decision.alerts.exceeding import exceeds
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import handles
from cutline.core.decision.pathways.checks import limits_in_arithmetic
from cutline.core.decision.results.actions import action_results, shares_under
from cutline.core.decision.results.by_group import group_gain
from cutline.core.decision.results.second_test import testing_strategies
from cutline.core.decision.results.simpler import single_tests
from cutline.core.decision.results.targets import TargetResult, every_target
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.decision.rules.rounding import nearest_multiple
from cutline.core.evidence.subsets import groups_of
from cutline.core.policy.pathway import Pathway
from cutline.core.report.policies import targets
from cutline.core.report.policies.conditions import column_name, in_words
from cutline.core.report.policies.steps import of_step
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined, listed
from cutline.core.report.warnings.bounds import BREACHES

_BETTER_STRATEGY = {
    "test everyone": "It is at least as good to give everyone the second test.",
    "one cut-off": "One cut-off, with no second test, does at least as well.",
    "treat everyone": "It is at least as good to give everyone the strongest action.",
    "no one": "It is at least as good to give everyone the mildest action.",
}

HARDLY_ANYONE = 0.01
ALIKE = 0.02
"""The most by which two sets of people may differ, relatively, in size and in prevalence."""


def unused_actions(decision: Decision) -> Iterator[Caveat]:
    choice = decision.choice
    if choice.is_one_cutoff or not decision.steps or not choice.is_chosen:
        return
    if names := [f"“{x.name}”" for x in action_results(decision) if x.counts.flagged <= TIE]:
        cause = (
            "No condition leads anyone there." if decision.found else "Nobody's score leads there."
        )
        yield Caveat(
            "empty-action",
            f"Nobody in the study gets {listed(names, 'or')}",
            f"{cause} So the study says nothing of those who would.",
            advice="Check the numbers and their units, or take the action out of the rule.",
        )


def rare_ruling_out(decision: Decision) -> Iterator[Caveat]:
    if len(decision.steps) < 2 or not decision.choice.is_chosen:
        return
    if TIE < (share := float(action_results(decision)[0].shares.flagged)) < HARDLY_ANYONE:
        words = words_of(decision.at_step(0))
        yield Caveat(
            "rare-action",
            words("Almost nobody is {other_participle}"),
            words(
                "Only {share} of {people} are, so that part of the rule saves very little.",
                share=numbers.percent(share),
            ),
            advice="Check whether its targets or its cut-off are stricter than they need to be.",
        )


def unsure_targets(decision: Decision) -> Iterator[Caveat]:
    if targets.has_several(decision):
        yield from doubt_about(decision, every_target(decision))


def doubt_about(decision: Decision, results: list[TargetResult]) -> Iterator[Caveat]:
    words = words_of(decision)
    breach, message = breach_in(decision.analysis), targets.doubt_about_targets(decision, results)
    if results and (message or breach):
        which = "targets" if results[1:] else "target"
        ways = joined(*(of_step(x, targets.way_to_be_sure(x)) for x in decision.each_step))
        yield Caveat(
            "bound-not-sure",
            f"The {which} may not hold outside this study",
            joined(message, words(BREACHES[breach]) if breach else ""),
            "cutoffs",
            ways or "Leave a margin, and confirm it on other data.",
        )


def groups_gain_nothing(decision: Decision) -> Iterator[Caveat]:
    """By the costs alone: targets by group are about fairness, and may cost something."""
    is_weighed = decision.choice.step.stated and decision.cutoff.definition.basis != "bound"
    gain = group_gain(decision) if is_weighed and not decision.approximate else None
    if gain is None:
        return
    own, shared = (x.net_benefit(decision.ratio) for x in (gain.own_expected, gain.shared_expected))
    if own <= shared + TIE:
        yield Caveat(
            "groups-gain-nothing",
            "One cut-off for all does at least as well",
            "At these costs, and allowing for luck, cut-offs by group gain nothing over it.",
            "cutoffs",
            "Keep them only if there is another reason to.",
        )


def simpler_is_as_good(decision: Decision) -> Iterator[Caveat]:
    if decision.found is None or decision.comparison is None:
        return
    ours = decision.comparison.policies[0]
    alone = [
        x
        for x in single_tests(decision)
        if x.point.value("net_benefit") >= ours.net_benefit - ours.optimism * x.optimism_share - TIE
        and not x.is_later
        and not exceeds(decision, x.point.shares)
    ]
    if alone:
        best = max(alone, key=lambda each: each.point.value("net_benefit"))
        yield Caveat(
            "simpler-rule",
            "One test alone does at least as well",
            "At these costs, it is enough to go by whether "
            f"{in_words(decision.analysis, best.comparison)}.",
            "cutoffs",
            "Consider that simpler rule.",
        )


def second_test_adds_nothing(decision: Decision) -> Iterator[Caveat]:
    if decision.choice.second_test is None or decision.approximate:
        return
    ours, *others = testing_strategies(decision)
    within = (
        each
        for each in others
        if not exceeds(decision, shares_under(decision, each.policy).steps[0])
    )
    best = max(within, key=lambda each: each.corrected)
    if best.corrected >= ours.corrected - TIE:
        title = "A simpler choice does as well at these costs"
        yield Caveat("no-benefit", title, _BETTER_STRATEGY[best.kind], "cutoffs")


def people_in_no_group(decision: Decision) -> Iterator[Caveat]:
    if not decision.cutoffs or not (rule := decision.cutoff.rule).targets:
        return
    grouping = decision.groups_for(rule)
    groups = groups_of(decision.sample, grouping).values() if grouping else ()
    outside = decision.sample.size - sum(each.size for each in groups)
    if grouping and outside > numbers.WHOLE:
        yield Caveat(
            "in-no-group",
            f"The targets by {column_name(grouping.column)} do not cover everyone",
            f"It is not recorded for {words_of(decision).counted(outside, 'person')}. They are in "
            "the counts and in no group, so the result for everyone together may fall short.",
        )


@cached
def _likely_code(column: NumberColumn) -> float | None:
    known = column.values[~np.isnan(column.values)]
    if not len(known):
        return None
    span = known.min(), known.max()
    return reading.likely_code(known, span) or reading.possible_code(known, span)


def likely_codes(columns: Iterable[NumberColumn]) -> Iterator[tuple[str, float]]:
    """The columns with a value such as −99, far from the rest."""
    return ((x.name, code) for x in columns if (code := _likely_code(x)) is not None)


def codes_taken_for_values(decision: Decision) -> Iterator[Caveat]:
    columns = decision.analysis.cohort.covariates.only(decision.choice.covariates).numbers
    for name, code in likely_codes(columns.values()):
        yield Caveat(
            "likely-code",
            "A value may be a code for unknown",
            f"The value {numbers.in_full(code)} of “{name}” was taken for a real one.",
            "import",
            "If it means unknown, list it among the missing values.",
        )


def levels_by_place(decision: Decision) -> Iterator[Caveat]:
    model = decision.analysis.primary
    named = decision.found.pathway if decision.found else decision.choice.by
    if not named or all(x == at for x, at in model.units.numbered_words.items()):
        return
    columns = decision.analysis.cohort.covariates.only(named.covariates).numbers
    where = "pathway" if decision.found else "bands"
    if any(each.name == model.name for each in columns.values()):
        places = [f"{at} for “{x}”" for at, x in enumerate(model.units.words, start=1)]
        yield Caveat(
            "levels-by-place",
            f"In the {where}, a number for “{model.name}” is a place in its order",
            f"That is {listed(places)}.",
            advice="Check that the rule in words is the one that you meant.",
        )


def by_limits(pathway: Pathway, covariates: Covariates) -> Iterator[Caveat]:
    if limited := list(limits_in_arithmetic(pathway, covariates)):
        yield Caveat(
            "limits-in-arithmetic",
            "Some values are known only by a limit",
            f"Where {listed([column_name(each.name) for each in limited])} is reported as beyond a "
            "limit, the pathway's sums use the limit itself. The true value could lead elsewhere.",
        )


def doubtful_values(decision: Decision) -> Iterator[Caveat]:
    if decision.found is None:
        return
    words, covariates = words_of(decision), decision.analysis.cohort.covariates
    yield from by_limits(decision.found.pathway, covariates)
    if unusable := max((each.unusable for each in decision.found.searches if each), default=0):
        yield Caveat(
            "search-left-out",
            words(
                "The numbers were found without {count}", count=words.counted(unusable, "person")
            ),
            "They lack a value that some of the cut-offs tried would have needed.",
        )


def curves_of_others(decision: Decision) -> Iterator[Caveat]:
    return (each for each in _other_people(decision) if each.code == "curves-of-others")


def curves_of_nearly_the_same(decision: Decision) -> Iterator[Caveat]:
    return (each for each in _other_people(decision) if each.code != "curves-of-others")


def _other_people(decision: Decision) -> Iterator[Caveat]:
    """It is only a note while the two sets of people are much alike."""
    counted, drawn = decision.sample, decision.analysis.reported
    if counted is drawn:
        return
    words, ratios = (
        words_of(decision),
        (counted.size / drawn.size, counted.prevalence / drawn.prevalence),
    )
    is_alike = all(abs(each - 1) < ALIKE for each in ratios)
    yield Caveat(
        "curves-of-fewer" if is_alike else "curves-of-others",
        words("Some curves are not of the same {people} as the counts"),
        words(
            "The counts and the decision curve are of the {counted} for whom the rule has an "
            "answer ({now} with {condition}). The other plots and AUROC are of the {drawn} who "
            "have {scores} ({then}).",
            scores="every score" if drawn.models[1:] else "a score",
            drawn=numbers.count(drawn.size),
            counted=numbers.count(counted.size),
            then=numbers.percent(drawn.prevalence),
            now=numbers.percent(counted.prevalence),
        ),
        advice="Judge the rule by the tables or the decision curve.",
    )


def not_rounded(decision: Decision) -> Iterator[Caveat]:
    step = decision.choice.round_to
    if not step or not decision.cutoffs or any(x[0].definition.is_fitted for x in decision.steps):
        return
    values = [each.value for each in handles(decision) if math.isfinite(each.value)]
    if not all(math.isclose(nearest_multiple(each, step), each) for each in values):
        yield Caveat(
            "ignored-option",
            "The cut-off was not rounded",
            "Rounding applies to a cut-off that is searched for, as for a target or the lowest "
            "cost, and this one was not.",
            "cutoffs",
            "Type a round cut-off, or do without the rounding.",
        )


def not_by_group(decision: Decision) -> Iterator[Caveat]:
    choice = decision.choice
    if not (choice.by and decision.cutoffs) or any(each.is_shared for each in choice.steps):
        return
    if not any(each[0].groups for each in decision.steps):
        yield Caveat(
            "ignored-option",
            "Every group has the same cut-off",
            "A cut-off differs by group only if it is typed for each, or is searched for, as for a "
            "target or the lowest cost.",
            "cutoffs",
            "Choose one of those, or do without the groups.",
        )
