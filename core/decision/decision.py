"""`decide`: the one path from an analysis and a choice to what the window, CLI and API show."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from cutline.core.caching import cached, lazy
from cutline.core.decision.choice import Choice, Step, fixed_cutoffs
from cutline.core.decision.comparing.comparison import Comparison, Competitor
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.criteria import Finding, check_criterion, judge
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.catalogue import FIXED, default_rule
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.decision.rules.optimism import Excess, excess_of, stable_range
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.decision.rules.printed import Printed, printed_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.measures.point_measures import Stakes
from cutline.core.evidence.sample import Sample
from cutline.core.policy.policy import Policy

YES = 1.0
"""The level at which a yes/no column flags."""


@dataclass(frozen=True, eq=False)
class Decision:
    """A policy for each model. Its points, comparison and findings are of the selected step."""

    analysis: Analysis
    choice: Choice
    steps: tuple[tuple[Cutoff, ...], ...]
    """For each step, each model's cut-off. Empty if neither a preference nor a rule was given."""
    approximate: bool = False
    """Made during a drag, when results that take long may be estimated or left out."""

    @cached
    def policy(self, column: int = 0) -> Policy:
        """That of a model, or of a yes/no column. Column 0 is the primary model."""
        if column >= len(self.steps[0]):
            return Policy.of_cutoffs(column, YES)
        levels = (step[column].level for step in self.steps)
        return Policy.of_cutoffs(column, *levels, actions=self.choice.actions)

    @property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        """Each model's, at the selected step."""
        return self.steps[self.choice.selected] if self.steps else ()

    @property
    def cutoff(self) -> Cutoff:
        """The primary model's."""
        return self.cutoffs[0]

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
        if column >= len(self.cutoffs):
            return OperatingPoint(sample, self.policy(column), Stakes(self.ratio), self.approximate)
        point = self.point_of(self.policy(column).step(self.choice.selected), sample)
        if sample is self.analysis.reported and self.cutoffs[column].definition.maximises:
            return replace(point, excess=self._excess(column, self.cutoffs[column]))
        return point

    def point_of(self, policy: Policy, sample: Sample | None = None) -> OperatingPoint:
        """Any policy of two actions, under this decision's preference and harm of testing."""
        stakes = Stakes(self.ratio, self.choice.harm)
        sample, is_random = sample or self.analysis.reported, breach_in(self.analysis) is None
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

    def is_optimistic(self, cutoff: Cutoff) -> bool:
        """Whether a cut-off is fitted to the very rows that it is judged on."""
        return cutoff.definition.is_fitted and not self.analysis.is_split

    def _excess(self, index: int, cutoff: Cutoff) -> Excess | None:
        sample = self.analysis.choosing
        if not self.is_optimistic(cutoff) or sample.resampler is None:
            return None
        seed, fixed_totals = sample.settings.seed, sample.estimator.fixed_totals
        return excess_of(sample.models[index], cutoff, seed, fixed_totals)

    def optimism(self, index: int, cutoff: Cutoff) -> float:
        """The optimism of its net benefit. NaN if it has some, but unmeasured."""
        if not self.is_optimistic(cutoff):
            return 0.0
        excess = self._excess(index, cutoff)
        return math.nan if excess is None else excess.net_benefit(self.ratio)

    def stability(self, index: int, cutoff: Cutoff) -> tuple[float, float] | None:
        """The bootstrap percentile interval of a fitted threshold."""
        fits, units = self.analysis.choosing.fits, self.analysis.reported.models[index].units
        refits = fits[index].refits if fits and cutoff.definition.is_fitted else None
        if refits is None:
            return None
        levels = stable_range(refits, units, cutoff, self.analysis.settings.confidence)
        low, high = sorted(units.threshold_of_level(level) for level in levels)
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
        return Comparison(points, known, self.choice.comparators)

    @lazy
    def current_practice(self) -> Competitor | None:
        """Among the competitors, which another cut-off on the same score is not."""
        if self.comparison is None or self.choice.current_cutoff is not None:
            return None
        others = [each for each in self.comparison.policies if each.kind != "model"]
        name = self.choice.current_practice
        if name is None:
            return others[0] if others[0].kind == "comparator" else None
        return next(each for each in others if each.name == name)

    @lazy
    def groups(self) -> tuple[GroupResult, ...]:
        """Under the primary model."""
        if not self.steps:
            return ()
        groups = self.analysis.groups
        return tuple(GroupResult(self.point_in(group, 0), len(groups)) for group in groups)

    @lazy
    def findings(self) -> tuple[Finding, ...]:
        if not self.steps:
            return ()
        groups = [group.point for group in self.groups]
        return tuple(judge(criterion, self.point, groups) for criterion in self.choice.criteria)


def decide(analysis: Analysis, choice: Choice, *, approximate: bool = False) -> Decision:
    """Quick enough for every frame of a drag, since the scores are already sorted."""
    _check(analysis, choice)
    if not any(step.preference or step.rule or step.rivals for step in choice.steps):
        return Decision(analysis, choice, ())
    steps = tuple(cutoffs_of(analysis, step) for step in choice.steps)
    for action, (lower, higher) in enumerate(pairwise(steps), start=1):
        if any(low.level > high.level for low, high in zip(lower, higher, strict=True)):
            weaker, stronger = choice.actions[action : action + 2]
            raise CutlineError(
                f"The cut-offs cross: “{stronger}” would begin before “{weaker}” does."
            )
    return Decision(analysis, choice, steps, approximate)


def cutoffs_of(analysis: Analysis, step: Step) -> tuple[Cutoff, ...]:
    """Each model's, found on the rows that rules may see.

    One that nobody fixed follows the primary model's rule, or its own default if that is `fixed`.
    """
    models = analysis.choosing.models
    fixed = fixed_cutoffs(step, len(models))
    if len(fixed) != len(models):
        raise cutoffs_do_not_fit(len(fixed), len(models))
    rule = step.rule if fixed[0] is None else None
    find = partial(find_cutoff, confidence=analysis.settings.confidence)
    return tuple(
        find(model, rule or default_rule(model.units), step.preference, None)
        if threshold is None
        else find(model, FIXED, step.preference, threshold)
        for model, threshold in zip(models, fixed, strict=True)
    )


def cutoffs_do_not_fit(cutoffs: int, models: int) -> CutlineError:
    scores = "1 score" if models == 1 else f"{models} scores"
    return CutlineError(
        f"There are {cutoffs} cut-offs for {scores}.",
        "Give {threshold} once for all scores, or once for each. "
        "{threshold:auto} leaves one score's cut-off to the rule.",
    )


def _check(analysis: Analysis, choice: Choice) -> None:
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
        check_criterion(criterion, has_groups=bool(analysis.cohort.factors))
