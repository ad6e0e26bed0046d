"""Warnings of the groups in which a rule does harm, or finds fewer cases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.data.small_groups import SMALLEST
from cutline.core.decision.comparing.groups import sensitivity_gaps
from cutline.core.decision.decision import Decision
from cutline.core.evidence.subsets import groups_of
from cutline.core.policy.policy import left_out_values
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import miscalibration
from cutline.core.report.text.verdicts import without_rule
from cutline.core.report.text.words import listed


def _named(names: Sequence[str], last: str = "and") -> str:
    return listed([f"“{each}”" for each in names[:3]] + ["others"] * (len(names) > 3), last)


def _left_out(column: str, names: Sequence[str], *, is_one_sided: bool = False) -> Caveat:
    where = f"where {column or 'group'} is {_named(names, 'or')}"
    title, message = f"No one was counted {where}", "These results may not hold there."
    if is_one_sided:
        title = f"The rule cannot be judged {where}"
        message = (
            "Many there were left out for missing values, and the rest are all on one side of the "
            "cut-off."
        )
    return Caveat("group-left-out", title, message, "import", "Find out why.")


def uncounted_groups(decision: Decision) -> Iterator[Caveat]:
    names = defaultdict(list)
    for each in decision.uncounted:
        names[each.factor.column, each.reason != "no one"].append(each.name)
    for (column, is_one_sided), own in names.items():
        yield _left_out(column, own, is_one_sided=is_one_sided)


def uncounted_by_targets(decision: Decision) -> Iterator[Caveat]:
    """Of the groups in each of which a target must hold, if no one in one has an outcome."""
    cohort = decision.analysis.cohort
    every = decision.cutoff.rule.grouping if decision.cutoffs else None
    if not (every and (lost := cohort.left_out)) or decision.approximate:
        return
    counted, values = groups_of(decision.sample, every), left_out_values(cohort, lost)
    said = {(each.factor.column, each.name) for each in decision.uncounted}
    names = [
        name
        for name in every.groups(lost.covariates)
        if name not in counted
        and (every.column, name) not in said
        and every.member(name).truth(values).holds.sum() >= SMALLEST
    ]
    if names and cohort.person is not None:
        # Those rows may be of one person, who must not be named by their group.
        title = f"No one was counted in a group of “{every.column}”"
        yield replace(_left_out(every.column, names), title=title)
    elif names:
        yield _left_out(every.column, names)


def group_harm(decision: Decision) -> Iterator[Caveat]:
    if harmed := [x for x in decision.groups if decision.comparison and x.is_harmed]:
        names = _named([each.label for each in harmed])
        yield Caveat(
            "group-harm",
            "A group is better off without the model"
            if len(harmed) == 1
            else "Groups are better off without the model",
            f"In {names} it is clearly better to {without_rule(decision, harmed)}.",
            "groups",
            "The risks are off near this cut-off, so try recalibrating them first."
            if miscalibration(decision)
            else "Consider another rule there.",
        )


def group_gap(decision: Decision) -> Iterator[Caveat]:
    """One for each column."""
    gaps = sensitivity_gaps(decision.subgroups, decision.uncounted)
    for column in dict.fromkeys(each.group.column for each in gaps):
        own, words = [each for each in gaps if each.group.column == column], words_of(decision)
        is_partial = any(
            x.reason != "no one"
            for x in decision.uncounted
            if x.factor.column == column and x.name != own[0].group.name
        )
        yield Caveat(
            "group-gap",
            words(
                "It works less well where {column} is {names}",
                column=column or "group",
                names=_named([each.group.name for each in own], "or"),
            ),
            words(
                "In the group “{name}” it finds {there} of the {cases}, against {elsewhere} in "
                "{rest}.",
                name=own[0].group.name,
                there="at most " * own[0].is_at_best + numbers.percent(own[0].there),
                rest="the other groups that can be judged" if is_partial else "the rest",
                elsewhere=numbers.percent(own[0].elsewhere),
            ),
            "groups",
            "Find out why, and do not quote the overall figure for that group.",
        )


def groups_finding(decision: Decision) -> str:
    """The warnings about groups as one paragraph, to stand above their table."""
    if not (decision.groups and decision.choice.step.is_chosen):
        return ""
    found = (each.message for check in (group_harm, group_gap) for each in check(decision))
    one_outcome = [each.label for each in decision.groups if not min(each.point.sample.observed)]
    unjudged = list(dict.fromkeys([*decision.unjudged, *one_outcome]))
    if not unjudged:
        return " ".join(found) or "No group is clearly served worse, though a small one could be."
    is_plain = not (decision.unjudged or decision.analysis.cohort.follow_up)
    why = ", since everyone there had the same outcome" * is_plain
    others = (
        " ".join(found) or "No other group is clearly served worse, though a small one could be."
    )
    return f"{_named(unjudged)} cannot be judged{why}. {others}"
