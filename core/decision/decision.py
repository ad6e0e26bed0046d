"""`decide`: the one path from an analysis and a choice to what the window, CLI and API show."""

import math
from dataclasses import dataclass, replace

from cutline.core.caching import lazy
from cutline.core.decision.choice import FIXED, Choice, RuleChoice
from cutline.core.decision.comparing.comparison import Comparison, Competitor
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.criteria import Finding, check_criterion, judge
from cutline.core.decision.result import OperatingPoint
from cutline.core.decision.rules.catalogue import Cutoff, default_rule, find_cutoff
from cutline.core.decision.rules.optimism import Refitted, refitted
from cutline.core.decision.rules.printed import Printed, printed_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.measures.point_measures import Stakes
from cutline.core.evidence.sample import Sample
from cutline.core.policy.preference import Preference

YES = Cutoff(FIXED, 1.0, 1.0)
"""The cut-off of a yes/no column."""


@dataclass(frozen=True, eq=False)
class Decision:
    analysis: Analysis
    choice: Choice
    cuts: tuple[Cutoff, ...]
    """One for each model; none if neither a preference nor a rule was given."""
    approximate: bool = False
    """Made during a drag, when a large censored cohort is read from its grid."""

    @lazy
    def ratio(self) -> float:
        preference = self.choice.preference
        return math.nan if preference is None else float(preference.ratio)

    def point_in(self, sample: Sample, index: int, cut: Cutoff | None = None) -> OperatingPoint:
        is_model = index < len(sample.models)
        stakes = Stakes(self.ratio, self.choice.harm if is_model else 0.0)
        cut = cut or (self.cuts[index] if is_model else YES)
        return OperatingPoint(
            sample, index, cut, stakes, self.analysis.settings.confidence, self.approximate
        )

    @lazy
    def points(self) -> tuple[OperatingPoint, ...]:
        return tuple(self.point_in(self.analysis.reported, i) for i in range(len(self.cuts)))

    @property
    def point(self) -> OperatingPoint:
        """The primary model's."""
        return self.points[0]

    @lazy
    def printed(self) -> Printed:
        return printed_cutoff(self.analysis.primary, self.cuts[0])

    def _refitted(self, index: int, cut: Cutoff) -> Refitted | None:
        fits, units = self.analysis.choosing.fits, self.analysis.reported.models[index].units
        refits = fits[index].refits if fits and cut.method.fitted else None
        return None if refits is None else refitted(refits, units, cut)

    def is_optimistic(self, cut: Cutoff) -> bool:
        """Whether a cut-off is fitted to the very rows that it is judged on."""
        return cut.method.fitted and not self.analysis.is_split

    def optimism(self, index: int, cut: Cutoff) -> float:
        """NaN if there is some but no bootstrap to measure it."""
        if not self.is_optimistic(cut):
            return 0.0
        again = self._refitted(index, cut)
        return math.nan if again is None else again.optimism(self.ratio)

    def stability(self, index: int, cut: Cutoff) -> tuple[float, float] | None:
        """The thresholds between which a fitted cut-off moves from sample to sample."""
        again, units = self._refitted(index, cut), self.analysis.reported.models[index].units
        if again is None:
            return None
        levels = again.stability(self.analysis.settings.confidence)
        low, high = sorted(units.threshold_of_level(level) for level in levels)
        return None if math.isnan(low) else (low, high)

    @lazy
    def comparison(self) -> Comparison | None:
        if self.choice.preference is None:
            return None
        sample = self.analysis.reported
        columns = range(len(sample.models), len(sample.scores))
        points = [*self.points, *(self.point_in(sample, index) for index in columns)]
        optimisms = [self.optimism(index, cut) for index, cut in enumerate(self.cuts)]
        known = [0.0 if math.isnan(each) else each for each in optimisms]
        return Comparison(points, known, self.choice.comparators)

    @lazy
    def current_practice(self) -> Competitor | None:
        if self.comparison is None:
            return None
        others = [policy for policy in self.comparison.policies if policy.kind != "model"]
        name = self.choice.current_practice
        if name is None:
            return others[0] if others[0].kind == "comparator" else None
        return next(policy for policy in others if policy.name == name)

    @lazy
    def groups(self) -> tuple[GroupResult, ...]:
        """Under the primary model."""
        if not self.cuts:
            return ()
        return tuple(GroupResult(self.point_in(group, 0)) for group in self.analysis.groups)

    @lazy
    def findings(self) -> tuple[Finding, ...]:
        if not self.cuts:
            return ()
        groups = [group.point for group in self.groups]
        return tuple(judge(criterion, self.point, groups) for criterion in self.choice.criteria)

    def at(self, preference: Preference) -> "Decision":
        """The same rule under another preference."""
        return decide(
            self.analysis, replace(self.choice, preference=preference), approximate=self.approximate
        )

    def cut_by(self, rule: RuleChoice) -> Cutoff:
        """Where another rule would put the primary model's cut-off."""
        fixed = self.choice.thresholds[0] if self.choice.thresholds else None
        return find_cutoff(self.analysis.choosing.models[0], rule, self.choice.preference, fixed)


def decide(analysis: Analysis, choice: Choice, *, approximate: bool = False) -> Decision:
    """A look-up: its cost does not depend on the number of rows."""
    models = analysis.choosing.models
    _check(analysis, choice)
    if choice.preference is None and choice.rule is None:
        return Decision(analysis, choice, ())
    fixed: tuple[float | None, ...] = choice.thresholds or (None,)
    cuts = tuple(
        find_cutoff(
            model,
            choice.rule or default_rule(model.units),
            choice.preference,
            fixed[i % len(fixed)],
        )
        for i, model in enumerate(models)
    )
    return Decision(analysis, choice, cuts, approximate)


def _check(analysis: Analysis, choice: Choice) -> None:
    models = analysis.reported.models
    if len(choice.thresholds) not in (0, 1, len(models)):
        raise CutlineError(
            f"There are {len(choice.thresholds)} cut-offs for {len(models)} "
            f"{'score' if len(models) == 1 else 'scores'}.",
            "Give {threshold} once for all scores, or once for each.",
        )
    names = [column.name for column in analysis.reported.comparators]
    names += [test.name for test in choice.comparators]
    taken = [*names, "everyone", "no one"]
    if twice := next((name for name in names if taken.count(name) > 1), None):
        raise CutlineError(
            f"There is already a policy named “{twice}”. Give this one another name."
        )
    if choice.current_practice not in (None, *taken):
        raise CutlineError(
            f"Current practice cannot be “{choice.current_practice}”. "
            f"It is one of: {', '.join(taken)}."
        )
    for criterion in choice.criteria:
        check_criterion(criterion, has_groups=analysis.cohort.group is not None)
