"""What someone who signs should know, said without any instruction for the software."""

from collections.abc import Iterator

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE, Estimate
from cutline.core.decision.alerts.exceeding import exceeds, rival_exceeds, today_exceeds
from cutline.core.decision.comparing.practice import current_practice, is_worse_than_today
from cutline.core.decision.criteria import Finding
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.overview.rule import for_all
from cutline.core.report.planning.sentences import SMALL_LEAD, what_to_do
from cutline.core.report.tables.criteria_table import whom_criteria_count
from cutline.core.report.tables.policy_counts import has_cutoff
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import why_not_estimable
from cutline.core.report.text.people import cell_texts, words_of
from cutline.core.report.text.targets import bound_phrase, in_100
from cutline.core.report.text.words import DEFAULT_POLICIES, capital, joined, listed, with_article
from cutline.core.report.warnings.alerts import limits_of_a_study
from cutline.core.report.warnings.checks import at_every_step, caveats, no_benefit, step_caveats

COMMON = 0.25
"""A prevalence from which a study's people were probably selected."""
FEWER_ERRORS = 0.1
"""A rival is named if it makes this share fewer misses, or false alarms, than the rule."""
_NO_BETTER = (
    "Weighing missed {cases} against {alarms} as we do, today's {what} does as well or better."
)
_WORSE = "Weighing missed {cases} against {alarms} as we do, today's {what} does clearly better."
_AHEAD_BY_LUCK = (
    "Its small lead over today's {what} is no more than luck would give a rule that was chosen "
    "from these figures."
)
BOOKKEEPING = {
    *("not-probability", "shown-percentages", "encoding", "no-header", "total-row"),
    *("counted-rows", "first-class", "outside-split", "ignored-option", "empty-bands"),
    *("many-groups", "mixed-limits", "pooled-groups", "censored-at-horizon"),
    *(
        "curves-of-fewer",
        "published-cutoffs",
        "after-onset",
        "first-value",
        "read-as",
        "other-tables",
    ),
}
"""Notes on how the file was read, which an overview leaves for later."""
MOST_WARNINGS = 5
"""On page one, where a red flag of the record's own may take the first place."""


def cautions(decision: Decision) -> tuple[Caveat, ...]:
    """The most serious first."""
    first = *at_every_step(decision, _not_chosen), *_unmet_criteria(decision)
    checks = _today_not_counted, _no_better_than_today, _close_call, _dominated
    close = (each for check in checks for each in at_every_step(decision, check))
    of_study = *_prevalence(decision), *limits_of_a_study(decision)
    return (*first, *caveats(decision), *close, *of_study)


def step_cautions(decision: Decision) -> tuple[Caveat, ...]:
    """Those of the selected step that hold wherever the other cut-offs are."""
    of_study = *_prevalence(decision), *limits_of_a_study(decision)
    criteria = () if decision.choice.selected else _unmet_criteria(decision)
    return *criteria, *step_caveats(decision), *of_study


def _not_chosen(decision: Decision) -> Iterator[Caveat]:
    if not decision.choice.step.is_chosen:
        message = "It is only where Cutline starts. No costs or targets were stated for it."
        yield Caveat("starting-preference", "Nobody has chosen this cut-off", message)


def _unmet_criteria(decision: Decision) -> Iterator[Caveat]:
    words = words_of(decision.at_step(0))

    def asked(finding: Finding) -> str:
        criterion, form = finding.criterion, MEASURES[finding.criterion.measure].form
        estimate = finding.estimate
        if criterion.applies_to == "estimate":
            estimate = Estimate(estimate.value)
        template = "We asked for a rule that {target}, and the result is {result}."
        if finding.group is not None:
            template = "We asked for a rule that {target}, and in “{group}” the result is {result}."
        return words(
            template,
            target=bound_phrase(words, criterion, words.base),
            result=numbers.estimate_of(estimate, form, words.base, criterion.bounds),
            group=finding.group,
        )

    for status, title in (
        ("not met", "The rule does not meet all of our criteria"),
        ("uncertain", "The rule may not meet all of our criteria"),
    ):
        if unmet := [asked(each) for each in decision.findings if each.status == status]:
            said = joined(*unmet, whom_criteria_count(decision.choice))
            yield Caveat("criteria-not-met", title, said)


def _today_not_counted(decision: Decision) -> Iterator[Caveat]:
    today = current_practice(decision) if decision.cutoffs else None
    if today and today.point and not today.point.is_estimable and decision.point.is_estimable:
        title = "The rule could not be compared with today's"
        yield Caveat("today-not-counted", title, f"{capital(why_not_estimable(today.point))}.")


def _no_better_than_today(decision: Decision) -> Iterator[Caveat]:
    """Against a cut-off on the same score, or a whole rule. Any other practice is a competitor."""
    today = current_practice(decision)
    if decision.comparison is None or today is None or today.point is None:
        return
    ours = decision.comparison.policies[0]
    theirs = today.shares.net_benefit(decision.ratio) - decision.choice.step_harm
    if today.shares != ours.shares and ours.corrected <= theirs + TIE:
        template = _NO_BETTER
        if ours.net_benefit > theirs + TIE:
            template = _AHEAD_BY_LUCK
        is_alone = len(decision.steps) == 1
        what = "rule" if is_alone and not today.cutoff else "cut-off"
        subject = "Overall, it" if is_alone else "It"
        title = f"{subject} is no better than today"
        if is_worse_than_today(decision):
            title, template = f"{subject} is worse than today", _WORSE
        but = "But it goes beyond our capacity." * today_exceeds(decision)
        yield Caveat("close-call", title, joined(words_of(decision)(template, what=what), but))


def _close_call(decision: Decision) -> Iterator[Caveat]:
    comparison, words = decision.comparison, words_of(decision)
    if comparison is None or decision.choice.second_test or any(no_benefit(decision)):
        return
    if not decision.point.is_estimable:
        return
    ours = comparison.policies[0]

    def names(policies: list[str]) -> str:
        return listed([f"“{each}”" for each in policies[:3]], "or")

    rivals = [each for each in (comparison.contenders or [comparison.best]) if each is not ours]
    others = [for_all(words, x.name) if x.kind in DEFAULT_POLICIES else x.name for x in rivals]
    if not rivals:
        return
    is_over = exceeds(decision, rivals[0].shares) or (
        rivals[0].kind == "model" and rival_exceeds(decision, comparison.place(rivals[0]))
    )
    beyond = f"But {names(others[:1])} goes beyond our capacity." * is_over
    if ours in comparison.contenders:
        message = f"It is not certain that this rule beats {names(others)}."
        title = "Another choice may be as good"
        if (comparison.best.corrected - ours.corrected) * words.base >= SMALL_LEAD:
            title = "Another choice may be better"
            message = f"On balance, {names(others[:1])} is ahead, though not clearly."
        yield Caveat("close-call", title, joined(message, beyond), "plan", what_to_do(decision))
    elif comparison.best.corrected <= ours.corrected + TIE:
        message = f"In this study, {names(others[:1])} does just as well."
        yield Caveat("close-call", "Another choice may be as good", joined(message, beyond))
    else:
        but = ", but goes beyond our capacity" * is_over
        message = f"On balance, {names(others[:1])} does better than this rule{but}."
        yield Caveat("close-call", "Another choice does better", message)


def _dominated(decision: Decision) -> Iterator[Caveat]:
    """With no costs stated: another score that errs no more either way, and much less in one."""
    if decision.comparison or not (decision.choice.is_one_cutoff and decision.cutoffs):
        return
    words, ours = words_of(decision), decision.point.shares
    for index, model in list(enumerate(decision.analysis.reported.models))[1:]:
        if not (has_cutoff(decision, 0) and has_cutoff(decision, index)):
            continue
        theirs = decision.points[index].shares
        errors = [np.array([x.fn, x.fp]) / x.n * words.base for x in (ours, theirs)]
        spared = errors[0] - errors[1]
        if all(spared > -0.5) and any(spared >= np.maximum(errors[0] * FEWER_ERRORS, 1)):
            here, there = (cell_texts(each, words.base) for each in (ours, theirs))
            yield Caveat(
                "close-call",
                "Another choice may be better",
                words(
                    "In this study, “{name}” misses {their_misses} and raises {their_alarms} "
                    "{alarms} {per}, against this rule's {misses} and {own_alarms}.",
                    name=model.name,
                    their_misses=there["fn"],
                    their_alarms=there["fp"],
                    misses=here["fn"],
                    own_alarms=here["fp"],
                ),
            )
            return


def _prevalence(decision: Decision) -> Iterator[Caveat]:
    share, words = decision.sample.prevalence, words_of(decision)
    is_known = decision.choice.same_prevalence or decision.analysis.settings.prevalence
    if share >= COMMON and not is_known:
        is_counted = words("{condition}") == with_article(decision.choice.nouns.case)
        subject = "{Cases} were" if is_counted else "{Condition} was"
        yield Caveat(
            "common-outcome",
            words(f"{subject} common in this study"),
            words(
                "Of every 100 {people}, {count} had it. If it is rarer among the {people} whom we "
                "see, a larger share of those {strongest} will turn out not to have it.",
                count=in_100(share),
                strongest=words.participles[-1],
            ),
        )
