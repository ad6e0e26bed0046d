"""`decide`: the one path from an analysis and a choice to what the window, CLI and API show."""

import math
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from cutline.core.caching import cached, lazy
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Origin
from cutline.core.decision.alerts.capacity import can_act_on_all, within_capacity
from cutline.core.decision.choice import Choice, Criterion, WholeRule
from cutline.core.decision.comparing.comparison import Comparison
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.comparing.uncounted import Uncounted, uncounted
from cutline.core.decision.costing.fitting import check_costs
from cutline.core.decision.criteria import Finding, check_criterion, judge
from cutline.core.decision.finding import (
    FoundPathway,
    cutoffs_of,
    find_pathway,
    in_order,
    policy_of,
)
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.pathways.checks import check_columns
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.decision.rules.optimism import Excess, excess_of, stable_range
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.decision.rules.printed import Printed, printed_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.measures.point_measures import Stakes
from cutline.core.evidence.sample import Sample
from cutline.core.evidence.subsets import decided_by, groups_of, same_groups
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.policy import Policy

YES = 1.0
"""The level at which a yes/no column flags."""
LIVE_GROUPS = 60


@dataclass(frozen=True, eq=False)
class Decision:
    """A policy for each model. Its points, comparison and findings are of the selected step."""

    analysis: Analysis
    choice: Choice
    steps: tuple[tuple[Cutoff, ...], ...]
    """For each step, each model's cut-off. Empty if neither a preference nor a rule was given."""
    approximate: bool = False
    """Made during a drag, when results that take long may be estimated or left out."""
    found: FoundPathway | None = None
    hides_groups: bool = False
    """For a record: one of the groups that the rule tells apart is too small to be shown."""
    is_offered: bool = False
    """It is one of a shared page's round values, which nobody took from a fitted rule."""
    everyone_is_barred: bool = False
    """In a review: acting on everyone is beyond the record's capacity."""

    @cached
    def policy(self, column: int = 0) -> Policy:
        """That of a model, or of a yes/no column. Column 0 is the primary model."""
        if column >= len(self.steps[0]):
            return Policy.of_cutoffs(column, YES)
        if self.found and not column:
            return self.found.pathway.policy(self.choice.actions)
        return policy_of(self.choice, [step[column] for step in self.steps], column)

    @lazy
    def sample(self) -> Sample:
        """The people reported on: all but those who lack a value that their action needs."""
        whole = self.analysis.reported
        return decided_by(whole, self.policy(0)) if self.steps else whole

    @property
    def among_counted(self) -> Analysis:
        """The analysis with only the people in `sample`. The decision curve is drawn from it."""
        return self.analysis.reporting_on(self.sample)

    @property
    def origin(self) -> Origin:
        """With those people among its exclusions."""
        is_whole = self.sample is self.analysis.reported
        return self.analysis.cohort.origin if is_whole else self.sample.kept_rows[0].origin

    def at_step(self, step: int) -> "Decision":
        if step == self.choice.selected:
            return self
        if (view := self._views.get(step)) is None:
            view = self._views[step] = replace(self, choice=replace(self.choice, selected=step))
            vars(view)["_views"] = self._views
            vars(self)[f"_at_step_{step}"] = view
        return view

    def unselected(self) -> "Decision":
        """Whichever cut-off or number is on screen."""
        first = self.at_step(0)
        is_moved = first.choice.selected_number
        return replace(first, choice=first.choice.unselected()) if is_moved else first

    @lazy
    def _views(self) -> "WeakValueDictionary[int, Decision]":
        """The same decision at each step, shared among them so that each is worked out once.

        Only the one that made a view keeps it alive: a cycle would hold on to the rows.
        """
        return WeakValueDictionary({self.choice.selected: self})

    @property
    def each_step(self) -> list["Decision"]:
        return [self.at_step(step) for step in range(len(self.steps))]

    @cached
    def under_rule(self, rule: WholeRule) -> "Decision":
        """The decision that another rule makes. Raises `CutlineError` if it cannot be applied."""
        choice = rule.applied_to(self.choice.alone())
        return decide(self.analysis, choice, approximate=self.approximate)

    @property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        """Each model's, at the selected step."""
        return self.steps[self.choice.selected] if self.steps else ()

    @property
    def cutoff(self) -> Cutoff:
        """The primary model's."""
        return self.cutoffs[0]

    @property
    def is_chosen(self) -> bool:
        """Whether the selected step has a cut-off, and not only that of a starting value."""
        return bool(self.steps) and self.choice.step.is_chosen

    def groups_for(self, target: RuleChoice) -> Grouping | None:
        """Those in each of which a target of the selected step must hold."""
        return self.choice.by if self.cutoff.groups else target.grouping

    def under(self, cutoff: Cutoff) -> "Decision":
        """As it would be with this cut-off for the primary model, at the selected step."""
        steps = list(self.steps)
        steps[self.choice.selected] = (cutoff, *self.cutoffs[1:])
        return replace(self, steps=tuple(steps))

    @lazy
    def ratio(self) -> float:
        preference = self.choice.step.stated
        return math.nan if preference is None else float(preference.ratio)

    def point_in(self, sample: Sample, column: int) -> OperatingPoint:
        sample = self.sample if sample is self.analysis.reported else sample
        if column >= len(self.cutoffs):
            return OperatingPoint(sample, self.policy(column), Stakes(self.ratio), self.approximate)
        point = self.point_of(self.policy(column).step(self.choice.selected), sample)
        cutoff = self.cutoffs[column]
        # One bound flatters a rule by about one person, which its interval allows for. Those of
        # several groups add up.
        if sample is self.sample and (cutoff.definition.maximises or cutoff.groups):
            return replace(point, excess=self.excess(column, cutoff))
        return point

    def point_of(self, policy: Policy, sample: Sample | None = None) -> OperatingPoint:
        """Any policy of two actions, under this decision's preference and harm of testing."""
        stakes = Stakes(self.ratio, self.choice.step_harm)
        sample, is_random = sample or self.sample, breach_in(self.analysis) is None
        return OperatingPoint(sample, policy, stakes, self.approximate, is_random_sample=is_random)

    @lazy
    def points(self) -> tuple[OperatingPoint, ...]:
        return tuple(self.point_in(self.analysis.reported, i) for i in range(len(self.cutoffs)))

    @property
    def point(self) -> OperatingPoint:
        """The primary model's."""
        return self.points[0]

    @lazy
    def printed(self) -> Printed:
        return printed_cutoff(self.analysis.primary, self.cutoff)

    @lazy
    def notes(self) -> tuple[Caveat, ...]:
        """On how the data were read, with the further columns that the choice goes by."""
        used = self.analysis.cohort.covariates.only(self.choice.covariates)
        return tuple(dict.fromkeys((*self.origin.notes, *used.notes)))

    def is_optimistic(self, cutoff: Cutoff) -> bool:
        """Whether a cut-off is fitted to the very rows that it is judged on."""
        return cutoff.definition.is_fitted and not self.analysis.is_split

    def excess(self, index: int, cutoff: Cutoff) -> Excess | None:
        sample = self.analysis.choosing
        if (
            not self.is_optimistic(cutoff)
            or sample.resampler is None
            or not (cutoff.goal or cutoff.groups)
        ):
            return None
        seed, fixed_totals = sample.settings.seed, sample.estimator.fixed_totals
        if cutoff.groups and self.choice.by:
            groups = groups_of(sample, self.choice.by)
            sizes = {name: float(x.in_population(x.totals).n) for name, x in groups.items()}
            own = [
                (excess_of(groups[x].models[0], at, seed, False), sizes[x])
                for x, at in cutoff.groups
            ]
            return Excess.of_groups(own)
        if not sample.models[0].are_people and (not cutoff.is_one_number or cutoff.rule.grouping):
            # These are measured on halves of the rows, which would share their people.
            return None
        if cutoff.is_one_number:
            return excess_of(sample.models[index], cutoff, seed, fixed_totals)
        search = self.found.searches[self.choice.selected] if self.found and not index else None
        return search.excess(cutoff.rule, cutoff.goal) if search and cutoff.goal else None

    def optimism(self, index: int, cutoff: Cutoff) -> float:
        """The optimism of its net benefit. NaN if it has some, but unmeasured."""
        if not self.is_optimistic(cutoff):
            return 0.0
        excess = self.excess(index, cutoff)
        return math.nan if excess is None else excess.net_benefit(self.ratio)

    def stability(self, index: int, cutoff: Cutoff) -> tuple[float, float] | None:
        """The bootstrap percentile interval of a fitted threshold."""
        fits, units = self.analysis.choosing.fits, self.analysis.reported.models[index].units
        refits = fits[index].refits if fits and cutoff.definition.is_fitted else None
        if refits is None or not cutoff.is_one_number or cutoff.round_to or not cutoff.goal:
            return None
        if units.published:
            return None
        levels = stable_range(refits, units, cutoff, self.analysis.settings.confidence)
        low, high = sorted(units.threshold_of_level(units.real(level)) for level in levels)
        return None if math.isnan(low) else (low, high)

    @lazy
    def comparison(self) -> Comparison | None:
        if self.choice.step.stated is None:
            return None
        sample = self.analysis.reported
        columns = range(len(sample.models), len(sample.tests))
        points = [*self.points, *(self.point_in(sample, column) for column in columns)]
        optimisms = [self.optimism(index, cutoff) for index, cutoff in enumerate(self.cutoffs)]
        known = [0.0 if math.isnan(each) else each for each in optimisms]
        return Comparison(points, known, self.choice.comparators, self.can_act_on_all)

    @lazy
    def can_act_on_all(self) -> bool:
        return not self.everyone_is_barred and can_act_on_all(self.analysis, self.choice)

    def parts(self, factor: int, groups: tuple[Sample, ...] | None = None) -> tuple[Sample, ...]:
        """A factor's groups, among the people reported on."""
        groups = self.analysis.strata[factor] if groups is None else groups
        is_whole = self.sample is self.analysis.reported
        return groups if is_whole else same_groups(self.sample, factor, groups)

    @property
    def groups_wait(self) -> bool:
        """Whether there are too many groups or sites to follow this drag."""
        return self.approximate and sum(map(len, self.analysis.strata)) > LIVE_GROUPS

    @lazy
    def subgroups(self) -> dict[str, tuple[GroupResult, ...]]:
        """By column, under the primary model."""
        if not (self.steps and self.analysis.strata) or self.groups_wait:
            return {}
        factors = enumerate(self.analysis.cohort.factors)
        parts = {each.column: self.parts(at) for at, each in factors if not each.are_sites}
        among, can_act = sum(map(len, parts.values())), self.can_act_on_all
        return {
            column: tuple(
                GroupResult(self.point_in(x, 0), among, can_act, column, len(parts) > 1)
                for x in groups
            )
            for column, groups in parts.items()
        }

    @property
    def groups(self) -> tuple[GroupResult, ...]:
        """Those of every column."""
        return tuple(each for groups in self.subgroups.values() for each in groups)

    @lazy
    def uncounted(self) -> tuple[Uncounted, ...]:
        if not (self.steps and self.analysis.cohort.factors):
            return ()
        return tuple(uncounted(self.sample, self.policy(0)))

    @property
    def unjudged(self) -> list[str]:
        """The labels of the groups in which no criterion can be shown to be met."""
        return [each.label for each in self.uncounted if not each.factor.are_sites]

    def judged(self, criterion: Criterion) -> Finding:
        if not criterion.every_group:
            return judge(criterion, self.point, (), ())
        biased = {each.label for each in self.uncounted if each.reason == "one side lost"}
        groups = [each for each in self.groups if each.label not in biased]
        return judge(criterion, self.point, groups, self.unjudged)

    @lazy
    def findings(self) -> tuple[Finding, ...]:
        """Criteria are on the first step."""
        if not self.steps:
            return ()
        if self.choice.selected:
            return self.at_step(0).findings
        return tuple(map(self.judged, self.choice.criteria))


def decide(analysis: Analysis, choice: Choice, *, approximate: bool = False) -> Decision:
    """Quick enough for every frame of a drag, since the scores are already sorted."""
    _check(analysis, choice)
    if not choice.pathway and not any(x.preference or x.rule or x.rivals for x in choice.steps):
        if choice.capacity is not None:
            raise CutlineError(
                "A capacity is a ceiling on what the costs call for, and no costs were stated.",
                "Give {cost_ratio} too.",
            )
        return Decision(analysis, choice, ())
    steps, found = [cutoffs_of(analysis, choice, step) for step in choice.steps], None
    if choice.capacity is not None:
        by_model = enumerate(zip(*steps, strict=True))
        capped = (within_capacity(analysis, choice, each, column) for column, each in by_model)
        steps = list(zip(*capped, strict=True))
    if choice.is_one_cutoff and not (choice.current_rule or steps[0][0].rule.is_compound):
        return Decision(analysis, choice, tuple(steps), approximate)
    own = [step[0] for step in steps]
    if choice.pathway:
        found, own = find_pathway(analysis, choice, own, roughly=approximate)
    own = in_order(analysis, choice, own)
    cutoffs = tuple((first, *step[1:]) for first, step in zip(own, steps, strict=True))
    decision = Decision(analysis, choice, cutoffs, approximate, found)
    check_columns(decision.policy(0), analysis.cohort.covariates)
    _ = decision.sample, choice.current_rule and decision.under_rule(choice.current_rule)
    return decision


def _check(analysis: Analysis, choice: Choice) -> None:
    _check_alerts(analysis, choice)
    if analysis.primary.units.bins and (choice.pathway or choice.row_costs):
        raise CutlineError(
            f"{'Costs by row need' if choice.row_costs else 'A pathway needs'} each person's exact "
            f"score, and “{analysis.primary.name}” was counted in bins. Round it first, or collect "
            "the rows."
        )
    rounds_score = choice.round_to not in (None, 1) and not choice.pathway
    if rounds_score and analysis.primary.units.numbered_words:
        raise CutlineError(
            f"“{analysis.primary.name}” is read as words in an order, which cannot be rounded.",
            "Do without {round_to}, or without {levels} if they are all numbers.",
        )
    if choice.row_costs:
        check_costs(analysis.cohort, replace(choice.row_costs, miss_scale=1.0))
        if choice.harm:
            raise CutlineError(
                "With each person's own costs, a test's harm cannot be counted in cases.",
                "Do without {harm}, and add the test's cost to all four costs.",
            )
    taken = choice.practices(analysis.cohort)
    if twice := next((name for name in taken if taken.count(name) > 1), None):
        raise CutlineError(
            f"There is already a policy named “{twice}”. Give this one another name."
        )
    if choice.current_practice not in (None, *taken):
        raise CutlineError(
            f"Current practice cannot be “{choice.current_practice}”. "
            f"It is one of: {', '.join(taken)}."
        )
    if choice.current_cutoff is not None:
        find_cutoff(analysis.primary, FIXED, None, choice.current_cutoff)
    for criterion in choice.criteria:
        check_criterion(criterion, has_groups=analysis.cohort.has_groups)


def _check_alerts(analysis: Analysis, choice: Choice) -> None:
    if analysis.cohort.timelines is None and choice.silence is not None:
        raise CutlineError(
            "A silence is for alerts, which need the times of scores and onsets.",
            "Give {person}, {at} and {onset}.",
        )
    timelines = analysis.cohort.timelines
    if timelines and choice.by and choice.by.column in timelines.changing:
        raise CutlineError(
            f"“{choice.by.column}” changes over time for many people, and for alerts each person "
            "has one cut-off throughout. Use a column that stays the same, or give each spell in "
            "a group an id of its own."
        )
    if analysis.cohort.timelines and choice.pathway and choice.pathway.branches:
        raise CutlineError(
            "Alerts go by one score over time, so they cannot be combined with a pathway. Work out "
            "its result for each row first, and use that as the score."
        )
