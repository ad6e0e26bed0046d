"""The checks of a decision. A new warning is one function in CHECKS."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE, Estimate
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.targets import step_targets
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.reading.assembly.weights import small_weight_notes
from cutline.core.report.costing.sentences import missing_costs, no_cheaper, nothing_at_stake
from cutline.core.report.sites.sentences import few_sites, site_harm
from cutline.core.report.text import numbers, quantities
from cutline.core.report.text.people import words_of
from cutline.core.report.text.verbs import is_mild
from cutline.core.report.text.words import capital, listed
from cutline.core.report.warnings import (
    alerts,
    bounds,
    calibration,
    fitting,
    follow_up,
    groups,
    policies,
)
from cutline.core.report.warnings.bins import binned_scores, coarse_bins
from cutline.core.report.warnings.limits import at_inclusive_limit, just_short, stricter_than_tried
from cutline.core.report.warnings.rivals import (
    reversed_comparator,
    rival_not_compared,
    unfair_rival,
)
from cutline.core.report.warnings.verification import partial_verification

Check = Callable[[Decision], Iterator[Caveat]]

ENOUGH_EVENTS = 100
"""The usual minimum for validating a model (Collins, Ogundimu and Altman, Stat Med 2016)."""
_REVERSED = {
    False: (
        "It ranks those with the outcome below the others (AUROC {shown}).",
        "It has not been flipped. Check the event label, and whether lower scores mean "
        "higher risk.",
    ),
    True: (
        "Lower scores were taken to be worse, yet those with the outcome score higher "
        "(AUROC {shown}).",
        "Check the event label. All the scores are read in the same direction.",
    ),
}
"""By whether lower scores were taken to be worse."""


def _reversed(decision: Decision) -> Iterator[Caveat]:
    for model in decision.analysis.reported.models:
        area = model.auroc(decision.analysis.settings.confidence)
        if model.units.lowest is not None:
            # Cases with no score in time rank lowest, whichever way the score runs.
            scored = float(model.at(model.units.lowest).sensitivity) or math.nan
            area = Estimate(area.value / scored, area.low / scored, area.high / scored)
        if area.high < 0.5 or area.value < 0.4:
            shown = numbers.beside(numbers.fixed(area.value, 2), area.value, (0.5,))
            message, advice = _REVERSED[model.units.lower_is_positive]
            yield Caveat(
                "reversed-score",
                f"“{model.name}” seems to run the wrong way",
                message.format(shown=shown),
                "import",
                advice,
            )


def _falling_levels(decision: Decision) -> Iterator[Caveat]:
    model = decision.analysis.primary
    if (numbered := list(model.units.numbered_words)) != sorted(numbered):
        yield Caveat(
            "falling-levels",
            f"For “{model.name}”, “higher” does not mean a larger number",
            f"It means later in the order {', '.join(model.units.words)}. The same goes for "
            "“more” and ≥.",
            "import",
            "Give the levels from the smallest number, and say if lower ones are positive.",
        )


def no_benefit(decision: Decision) -> Iterator[Caveat]:
    if decision.comparison is None or decision.choice.second_test:
        return
    model, default = decision.comparison.policies[0], decision.comparison.best_default
    if model.corrected <= default.corrected + TIE:
        template = "it is at least as good to {verb:{whom}}."
        if model.net_benefit > default.net_benefit + TIE:
            template = "allowing for luck in this sample, it is as good to {verb:{whom}}."
        advice = "Try another cut-off, or decide not to use the model."
        if len(decision.steps) > 1:
            template = f"at this cut-off, {template}"
            advice = "Try another cut-off, or do with one action fewer."
        yield Caveat(
            "no-benefit",
            "The rule adds nothing at these costs",
            words_of(decision)(capital(template), whom=default.name),
            "cutoffs",
            advice,
        )


def _all_or_none(decision: Decision) -> Iterator[Caveat]:
    """Of a typed cut-off. With costs, `no_benefit` says so."""
    if not decision.cutoffs or decision.comparison or not decision.choice.is_one_cutoff:
        return
    flagged = decision.point.shares.flagged
    is_typed = decision.cutoff.rule == FIXED and math.isfinite(decision.cutoff.level)
    if is_typed and not decision.is_offered and (flagged <= TIE or flagged >= 1 - TIE):
        whom = "No one" if flagged <= TIE else "Everyone"
        yield Caveat(
            "all-or-none",
            words_of(decision)(f"{whom} in the study is {{participle}}"),
            "All the scores are on one side of the cut-off.",
            "cutoffs",
            "Check that it is in the same units as they are.",
        )


def _missing(decision: Decision) -> Iterator[Caveat]:
    origin = decision.origin
    if origin.excluded:
        people = words_of(decision).counted(origin.excluded, "person")
        reasons = [f"{each.reason} ({numbers.count(each.people)})" for each in origin.exclusions]
        yield Caveat(
            "missing-values",
            f"{people} left out ({numbers.percent(quantities.excluded_share(decision))})",
            f"Left out for: {listed(reasons)}. If they differ from the rest, these results do not "
            "hold for them.",
            "import",
            "Find out why the values are missing.",
        )


def _few_events(decision: Decision) -> Iterator[Caveat]:
    (cases, controls), words = decision.sample.people, words_of(decision)
    if min(cases, controls) < ENOUGH_EVENTS and decision.sample.estimator.has_sizes:
        title = f"It rests on only {words.counted(cases, 'case')}"
        if words.counts == "rows":
            few = words.counted(cases, "individual")
            title = words("It rests on only {few} with {condition}", few=few)
        if controls < cases:
            few = words.counted(controls, "individual")
            title = words("It rests on only {few} without {condition}", few=few)
        yield Caveat(
            "few-events",
            title,
            words("With so few, the figures could easily be different in other {individuals}."),
            advice="Go by the intervals, and gather more data if the verdict is close.",
        )


def _small_weights(decision: Decision) -> Iterator[Caveat]:
    """A table of counts has fewer rows than it stands for, so reading gives its warning."""
    cohort = decision.analysis.cohort
    if not (cohort.origin.is_published or cohort.origin.options.counted):
        people = decision.analysis.reported.size
        yield from small_weight_notes(people, len(cohort.event), has_sites=cohort.has_sites)


def _reversed_actions(decision: Decision) -> Iterator[Caveat]:
    choice = decision.choice
    above = choice.nouns.verb if choice.actions[-1] == YES_OR_NO[1] else choice.actions[-1]
    if is_mild(above):
        yield Caveat(
            "reversed-actions",
            "The actions may be the wrong way round",
            words_of(decision)(
                "The {people} who are most likely to have {condition} are {strongest}.",
                strongest=words_of(decision).participles[-1],
            ),
            advice=f"If “{above}” is for those at low risk, name it as the first action.",
        )


def repeated_people(decision: Decision) -> Iterator[Caveat]:
    return (each for each in _every_note(decision) if each.code == "repeated-people")


def _notes(decision: Decision) -> Iterator[Caveat]:
    return (each for each in _every_note(decision) if each.code != "repeated-people")


def _every_note(decision: Decision) -> Iterator[Caveat]:
    return (replace(note, view="import") for note in decision.notes)


CHECKS: tuple[Check, ...] = (
    repeated_people,
    coarse_bins,
    _reversed,
    _reversed_actions,
    _falling_levels,
    reversed_comparator,
    partial_verification,
    alerts.onsets_stop,
    follow_up.not_estimable,
    follow_up.too_few_missed,
    follow_up.uneven_follow_up,
    alerts.doubtful_dates,
    alerts.beyond_capacity,
    alerts.no_window,
    alerts.silenced_catches,
    alerts.alerted_beyond_bound,
    alerts.unscored_cases,
    policies.codes_taken_for_values,
    policies.levels_by_place,
    at_inclusive_limit,
    stricter_than_tried,
    just_short,
    policies.unused_actions,
    policies.rare_ruling_out,
    calibration.poor_recalibration,
    no_benefit,
    _all_or_none,
    no_cheaper,
    rival_not_compared,
    unfair_rival,
    policies.curves_of_others,
    policies.second_test_adds_nothing,
    policies.simpler_is_as_good,
    policies.groups_gain_nothing,
    groups.group_harm,
    site_harm,
    calibration.miscalibrated,
    fitting.cost_blind,
    fitting.picked_by_simpler_rule,
    bounds.unsure_bound,
    policies.unsure_targets,
    policies.people_in_no_group,
    bounds.exceeded_capacity,
    bounds.filled_capacity,
    groups.group_gap,
    groups.uncounted_groups,
    groups.uncounted_by_targets,
    missing_costs,
    nothing_at_stake,
    _missing,
    policies.curves_of_nearly_the_same,
    policies.doubtful_values,
    policies.not_rounded,
    policies.not_by_group,
    _small_weights,
    binned_scores,
    _notes,
    follow_up.on_horizon,
    fitting.optimistic,
    fitting.optimistic_pick,
    _few_events,
    few_sites,
)
"""The most serious first."""


@cached
def caveats(decision: Decision) -> tuple[Caveat, ...]:
    return tuple(caveat for check in CHECKS for caveat in at_every_step(decision, check))


def data_caveats(decision: Decision) -> list[Caveat]:
    """Those about the data and how they were read, which hold whatever the rule."""
    checks = repeated_people, _reversed, partial_verification, _missing, _small_weights, _notes
    return [caveat for check in checks for caveat in check(decision)]


def planning_caveats(decision: Decision) -> list[Caveat]:
    """Those of the data, and of the comparison that the value of a study rests on."""
    checks = reversed_comparator, rival_not_compared, unfair_rival
    of_rivals = (x for check in checks for x in at_every_step(decision, check))
    return [*data_caveats(decision), *of_rivals]


def at_every_step(decision: Decision, check: Check) -> Iterator[Caveat]:
    """One that every step has is given once. Any other says which action it is about.

    During a drag, only the selected step is checked.
    """
    if len(decision.steps) < 2 or decision.approximate:
        yield from check(decision)
        return
    by_step = [list(check(each)) for each in decision.each_step]
    keys = [[(x.code, x.title, x.message) for x in found] for found in by_step]
    given = set()
    for action, found, own in zip(decision.choice.actions[1:], by_step, keys, strict=True):
        for caveat, key in zip(found, own, strict=True):
            if not all(key in others for others in keys):
                yield replace(caveat, title=f"{caveat.title} (at the cut-off for “{action}”)")
            elif key not in given:
                given.add(key)
                yield caveat


def step_caveats(decision: Decision) -> tuple[Caveat, ...]:
    """Those of the selected step that hold wherever the other cut-offs are."""
    of_whole_rule = policies.unused_actions, policies.rare_ruling_out, policies.unsure_targets
    found = (x for check in CHECKS if check not in of_whole_rule for x in check(decision))
    return *policies.doubt_about(decision, list(step_targets(decision))), *found
