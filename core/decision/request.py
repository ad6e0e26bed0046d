"""The choice options of the command line and the API, as a `Choice`."""

import math
from dataclasses import replace
from itertools import cycle

from cutline.core.data.cohort import Cohort, Score
from cutline.core.decision.choice import Choice, Costs, Elicitation, StatedTest, Step, cutoff_fields
from cutline.core.decision.decision import cutoffs_do_not_fit
from cutline.core.decision.elicitation import preference_of_costs
from cutline.core.decision.rules.catalogue import FIXED, RISK, parse_rule
from cutline.core.errors import CutlineError
from cutline.core.options import ChoiceOptions
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.policy.preference import Preference
from cutline.core.typed_numbers import parse_number


def requested_choice(options: ChoiceOptions, cohort: Cohort) -> Choice:
    scores = cohort.scores or cohort.candidates[:1]
    thresholds, plausible = options.threshold, options.range
    preference = None if options.cost_ratio is None else Preference.of_ratio(options.cost_ratio)
    if (elicitation := _from_costs(options)) is not None:
        preference = elicitation.preference
    chosen = None if options.rule is None else parse_rule(options.rule)
    if len(thresholds) not in (0, 1, len(scores)):
        raise cutoffs_do_not_fit(len(thresholds), len(scores))
    fixed = [None if each is None else float(each) for each in thresholds]
    for score, threshold in zip(scores, cycle(fixed)):
        if threshold is not None:
            _check_threshold(threshold, score)
    # A yes/no test takes the options of a risk, and has one cut-off: at its positive result.
    as_risks = [score.units.is_risk or score.read_as_yes_no for score in scores]
    if chosen == RISK and all(as_risks) and any(score.read_as_yes_no for score in scores):
        chosen = None
    if chosen is None and not fixed and all(score.read_as_yes_no for score in scores):
        fixed = [0.0 if scores[0].units.lower_is_positive else 1.0]
    first = next(iter(thresholds), None)
    if preference is None and first is not None and as_risks[0] and 0 < first < 1:
        preference = Preference.of_risk(first)
        one_risk = len(fixed) == 1 and all(score.units.is_risk for score in scores)
        if chosen != FIXED and (one_risk or (chosen is not None and len(set(fixed)) == 1)):
            fixed = []
    if fixed and first is not None and chosen not in (None, FIXED):
        raise CutlineError(
            f"The rule {chosen} finds its own cut-off, so a threshold cannot be given with it.",
            "Leave out {threshold} or {rule}.",
        )
    span = None
    if plausible:
        if len(plausible) != 2:
            raise CutlineError("The plausible range is two cost ratios, the lower one first.")
        span = Preference.of_ratio(plausible[0]), Preference.of_ratio(plausible[1])
    if chosen == FIXED and first is None:
        raise CutlineError("The rule “fixed” needs a cut-off.", "Give it with {threshold}.")
    cutoffs = cutoff_fields(chosen, fixed)
    if len(options.action) not in (0, 2):
        raise CutlineError(
            f"A cut-off has two sides, and {len(options.action)} actions were named."
            if options.action[1:]
            else "A cut-off has two sides, and only one action was named.",
            "Give {action} twice: for those below the cut-off, and for those at or above it.",
        )
    choice = Choice(
        (Step(preference, plausible=span, elicitation=elicitation, **cutoffs),),
        actions=tuple(map(str.strip, options.action)) or YES_OR_NO,
        comparators=tuple(map(StatedTest.parse, options.stated_tests)),
        settings=options.settings,
        **vars(options.assumptions),
    )
    return choice if options.current is None else with_current(choice, options.current, cohort)


def with_current(choice: Choice, text: str, cohort: Cohort) -> Choice:
    """With current practice set from a policy's name, or from a cut-off on the primary score."""
    names = choice.practices(cohort)
    for name in names:
        if name.casefold() == text.strip().casefold():
            return replace(choice, current_practice=name, current_cutoff=None)
    try:
        threshold = float(parse_number(text))
    except CutlineError:
        raise CutlineError(
            f"Current practice cannot be “{text}”. It is a cut-off on the same score, a record's "
            f"file, or one of: {', '.join(names)}."
        ) from None
    _check_threshold(threshold, (cohort.scores or cohort.candidates)[0], "current")
    return replace(choice, current_practice=None, current_cutoff=threshold)


def _from_costs(options: ChoiceOptions) -> Elicitation | None:
    ways = (options.cost_ratio, options.costs, options.utilities)
    if sum(way is not None for way in ways) > 1:
        raise CutlineError(
            "A cost ratio, costs and utilities each state the preference, so give only one.",
            "Keep one of {cost_ratio}, {costs} and {utilities}.",
        )
    values = options.utilities if options.costs is None else options.costs
    if values is None:
        if options.unit is not None:
            raise CutlineError("A unit needs costs or utilities.", "Add {costs} or {utilities}.")
        return None
    if len(values) != 4:
        raise CutlineError("Give one value for each of the four outcomes: TP, FP, FN and TN.")
    tp, fp, fn, tn = values
    costs = Costs(tp, fp, fn, tn, (options.unit or "").strip(), options.costs is None)
    return Elicitation("costs", preference_of_costs(costs), costs=costs)


def _check_threshold(threshold: float, score: Score, option: str = "threshold") -> None:
    if not math.isfinite(threshold):
        raise CutlineError(f"The threshold must be a finite number, not {threshold}.")
    if score.units.is_risk and not 0 <= threshold <= 1:
        raise CutlineError(
            f"The threshold for “{score.name}” is a risk from 0 to 1, not {threshold:.15g}.",
            f"For 10%, give {{{option}:0.1}}. If the score is not a risk, add {{scale:raw}}.",
        )
