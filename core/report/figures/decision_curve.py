"""The decision curve: is the model worth using at these costs?"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.caching import cached
from cutline.core.data.estimate import percentiles
from cutline.core.decision.choice import StatedTest
from cutline.core.decision.comparing.comparison import by_rates
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import YES, Decision
from cutline.core.decision.rules.catalogue import RuleChoice, default_rule
from cutline.core.decision.rules.cutoff import levels_along
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy
from cutline.core.report.figures.figure import Axis, Band, Figure, Line, Marks, Spot
from cutline.core.report.figures.legend import estimator_note, legend
from cutline.core.report.figures.steps import with_other_steps
from cutline.core.report.render.palette import model_colour
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import Wording, words_of
from cutline.core.report.text.words import DEFAULT_POLICIES

SCALES = {
    "net": "Net benefit",
    "standardised": "Standardised net benefit",
    "avoided": "Interventions avoided",
    "current": "Difference from current practice",
}
PER_PERSON = "per person"
"""An option that no menu offers: the units and the words of the literature."""
TODAY = "today's cut-off"
THRESHOLD = "Threshold probability"
LONGEST_TITLE = 18
BAND_POINTS = 48
GRID = np.unique([*np.linspace(0, 1, 2001)[1:-1], *np.geomspace(1e-7, 0.05, 1500)])


@dataclass(frozen=True)
class _Spec:
    """All that the static figure depends on besides the analysis."""

    words: Wording
    base: int
    scale: str
    reach: float
    rule: RuleChoice | None
    harm: float
    stated: tuple[StatedTest, ...]
    current: str
    today: Policy | None
    """Current practice, if that is a cut-off or a rule that can be counted on everyone."""


def risk_reach(wanted: float, usual: float) -> float:
    """The end of a risk axis: `usual`, or beyond `wanted`. Rounded, so a drag seldom moves it."""
    steps = (1, 2, 4, 10)
    usual = min(numbers.round_up(usual, steps), 1.0)
    return usual if wanted <= usual * 0.98 else min(numbers.round_up(wanted * 1.02, steps), 1.0)


@cached
def _spec(decision: Decision, options: frozenset[str]) -> _Spec:
    choice, current = decision.choice, current_practice(decision) if decision.cutoffs else None
    risks = [float(each.stated.risk) for each in choice.steps if each.stated]
    name, today = current.name if current else "everyone", None
    if current and current.point:
        name, today = TODAY if current.cutoff else current.name, current.point.policy
        if math.isnan(decision.sample.count(today).steps[0].tp):
            name, today = "everyone", None
    return _Spec(
        words_of(decision),
        1 if PER_PERSON in options else words_of(decision).base,
        next((scale for scale in SCALES if scale in options), "net"),
        risk_reach(max(risks, default=0), min(8 * decision.analysis.reported.prevalence, 0.4)),
        choice.step.rule_by_costs,
        choice.step_harm,
        choice.comparators,
        name,
        today,
    )


def _simple_policies(
    analysis: Analysis, stated: tuple[StatedTest, ...], totals: Confusion
) -> dict[str, Confusion]:
    """The counts of the comparators and the defaults, which do not depend on the preference."""
    counts = {x.name: x.table.in_population(x.at(YES)) for x in analysis.reported.comparators}
    return counts | {name: shares for name, _, shares in by_rates(stated, totals)}


@cached
def _references(analysis: Analysis, spec: _Spec) -> dict[str, Confusion]:
    sample = analysis.reported
    policies = _simple_policies(analysis, spec.stated, sample.in_population(sample.totals))
    if spec.today is None:
        return policies
    return {spec.current: sample.in_population(sample.count(spec.today).steps[0])} | policies


def _benefit_of(spec: _Spec, name: str, ratio: Numbers, others: dict[str, Confusion]) -> Numbers:
    """Today's cut-off or rule needs the test too, and so bears its harm."""
    is_today = name == spec.current and spec.today is not None
    return others[name].net_benefit(ratio) - spec.harm * is_today


def _scaled(spec: _Spec, benefit: Numbers, ratio: Numbers, others: dict[str, Confusion]) -> Numbers:
    """Net benefit per person, on the chosen scale."""
    everyone, base = others["everyone"], spec.base
    if spec.scale == "standardised":
        return benefit / everyone.prevalence
    if spec.scale == "avoided":
        return (benefit - everyone.net_benefit(ratio)) * ratio * base
    if spec.scale == "current":
        return (benefit - _benefit_of(spec, spec.current, ratio, others)) * base
    return benefit * base


def cutoffs_along(analysis: Analysis, index: int, rule: RuleChoice | None, risks: Floats) -> Floats:
    """A model's level at each threshold risk, and NaN where it has none."""
    units = analysis.reported.models[index].units
    if index in analysis.reported.incomplete:
        return np.full(len(risks), np.nan)
    if rule is None and analysis.reported.models[index].is_test:
        return np.full(len(risks), analysis.reported.models[index].table.span[1])
    try:
        levels = levels_along(analysis.choosing.models[index], rule or default_rule(units), risks)
    except CutlineError:
        return np.full(len(risks), np.nan)
    return np.where(units.decides(levels), levels, np.nan)


@cached
def _benefits(analysis: Analysis, index: int, rule: RuleChoice | None) -> tuple[Floats, Floats]:
    """Threshold risks and their net benefits. With few scores, each jump has a risk either side."""
    model = analysis.reported.models[index]
    risks, trusts_risks = GRID, (rule or default_rule(model.units)).definition.trusts_risks
    if trusts_risks and len(model.cells.levels) <= len(GRID):
        jumps = model.cells.risks[(model.cells.risks > GRID[0]) & (model.cells.risks < GRID[-1])]
        risks = np.unique(np.concatenate([GRID, jumps * (1 - 1e-6), jumps * (1 + 1e-6)]))
    levels = cutoffs_along(analysis, index, rule, risks)
    counts = model.at(np.nan_to_num(levels, nan=np.inf, posinf=np.inf, neginf=-np.inf))
    benefits = model.table.in_population(counts).net_benefit(1 / risks - 1)
    return risks, np.where(np.isnan(levels), np.nan, benefits)


def _band(analysis: Analysis, spec: _Spec, curve: Line) -> tuple[Band, ...]:
    """The primary model's pointwise bootstrap band; paired, if the scale is a difference."""
    sample = analysis.reported
    if sample.resampler is None:
        return ()
    risks = np.linspace(0, min(spec.reach * 1.02, GRID[-1]), BAND_POINTS + 1)[1:]
    risks = np.concatenate([[risks[0] / 8], risks, GRID[risks[-1] < GRID][::200]])
    levels = cutoffs_along(analysis, 0, spec.rule, risks)
    current = [
        Policy.of_cutoffs(column, YES)
        for column, each in enumerate(sample.comparators, start=len(sample.models))
        if spec.scale == "current" and each.name == spec.current
    ]
    if spec.scale == "current" and spec.today is not None:
        current = [spec.today]
    references, spreads = _references(analysis, spec), []
    for risk, level in zip(risks, levels, strict=True):
        policy, ratio = Policy.of_cutoffs(0, float(level)), 1 / risk - 1
        (counts,) = sample.count(policy, True).steps
        if math.isnan(counts.tp):
            spreads.append(np.full(analysis.settings.bootstrap, np.nan))
            continue
        drawn, *of_current = (
            each.steps[0] for each in sample.resample([policy, *current], True) or ()
        )
        others = _simple_policies(analysis, spec.stated, drawn)
        others |= dict(zip([spec.current], of_current, strict=False))
        exact = sample.in_population(counts).net_benefit(ratio) - spec.harm
        spreads.append(
            _scaled(spec, drawn.net_benefit(ratio) - spec.harm, ratio, others)
            - _scaled(spec, exact, ratio, references)
        )
    low, high = percentiles(np.array(spreads).T, analysis.settings.confidence)
    x = np.unique(np.concatenate([np.linspace(0, risks[BAND_POINTS], 240)[1:], risks]))
    y = np.interp(x, curve.x, curve.y)
    below, above = np.interp(x, risks, np.minimum(low, 0)), np.interp(x, risks, np.maximum(high, 0))
    return (Band(x, y + below, y + above, curve.colour),)


def _y_axis(analysis: Analysis, spec: _Spec, curve: Line) -> Axis:
    words, prevalence = spec.words, analysis.reported.prevalence
    if spec.scale == "standardised":
        return Axis("Share of a perfect test's benefit", -0.1, 1.08, percent=True)
    top = prevalence * spec.base
    label = words.either("Net {cases} found", "Net benefit")
    label = label if len(label) <= LONGEST_TITLE else "Net benefit"
    usual = SCALES[spec.scale] if spec.base == 1 else ""
    if usual and spec.scale == "current" and spec.current in DEFAULT_POLICIES:
        usual = f"Difference from “{words.policy(spec.current, spec.current)}”"
    if spec.scale == "net":
        return Axis(usual or words("{label} {per}", label=label), -0.1 * top, 1.14 * top)
    seen = curve.y[(curve.x > spec.reach / 50) & (curve.x <= spec.reach) & np.isfinite(curve.y)]
    high = max(float(seen.max(initial=0)), top / 20)
    if spec.scale == "current":
        high = min(high, top)
    low = max(min(float(seen.min(initial=0)) * 1.1, -0.12 * high), -high)
    label = "Net {actions} avoided {per}" if spec.scale == "avoided" else "Net {cases} gained {per}"
    return Axis(usual or words(label), low, high * 1.2)


@cached
def _figure(analysis: Analysis, spec: _Spec) -> Figure:
    references, words = _references(analysis, spec), spec.words
    keys, curves = legend(analysis), []
    for index in range(len(analysis.reported.models)):
        risks, benefits = _benefits(analysis, index, spec.rule)
        y = _scaled(spec, benefits - spec.harm, 1 / risks - 1, references)
        curves.append(Line(risks, y, model_colour(analysis, index), "" if keys else "model"))
    lines, ratios = [], 1 / GRID - 1
    for name in references:
        y = _scaled(spec, _benefit_of(spec, name, ratios, references), ratios, references)
        colour = "muted" if name in DEFAULT_POLICIES else "ink"
        colour = "caution" if spec.today and name == spec.current else colour
        lines.append(Line(GRID, y, colour, words.policy(name, name), name != "no one", 1.3))
    note = f"Against: {words.policy(spec.current, spec.current)}" if spec.scale == "current" else ""
    across = words.either("Risk at which you would {verb}", THRESHOLD)
    return Figure(
        "Decision curve",
        note or estimator_note(description_of(analysis).net_benefit_by),
        Axis(THRESHOLD if spec.base == 1 else across, 0, spec.reach, percent=True),
        _y_axis(analysis, spec, curves[0]),
        (*lines, *reversed(curves)),
        _band(analysis, spec, curves[0]) if np.isfinite(curves[0].y).any() else (),
        legend=keys,
        question="Is the model worth using?",
    )


def figure(decision: Decision, options: frozenset[str]) -> Figure:
    """With room for a marker that lies off the curve, as that of a pathway can."""
    drawn = _figure(decision.among_counted, spec := _spec(decision, options))
    if not decision.cutoffs:
        return drawn
    height = float(_height(decision, spec, decision.point.shares, decision.ratio))
    if height > drawn.y.high:
        return _extended_to(drawn, numbers.round_up(1.1 * height))
    if height < drawn.y.low and not decision.cutoff.is_one_number:
        return _extended_to(drawn, -numbers.round_up(-1.1 * height))
    return drawn


@cached
def _extended_to(drawn: Figure, end: float) -> Figure:
    low, high = min(drawn.y.low, end), max(drawn.y.high, end)
    return replace(drawn, y=replace(drawn.y, low=min(low, -0.1 * high), high=high))


def _height(decision: Decision, spec: _Spec, shares: Confusion, ratio: Numbers) -> Numbers:
    references = _references(decision.among_counted, spec)
    return _scaled(spec, shares.net_benefit(ratio) - spec.harm, ratio, references)


def marks(decision: Decision, options: frozenset[str]) -> Marks:
    analysis, choice, spec = decision.analysis, decision.choice, _spec(decision, options)
    plausible = choice.step.plausible
    span = plausible and (float(plausible[1].risk), float(plausible[0].risk))
    height = partial(_height, decision, spec)

    def place(step: Decision) -> tuple[float, float]:
        return 1 / (1 + step.ratio), float(height(step.point.shares, step.ratio))

    if choice.step.stated is None:
        marks = Marks(span=span, summary="No costs are stated, so no risk is marked")
        return with_other_steps(marks, decision, place)
    risk = float(choice.step.stated.risk)
    spots = [
        Spot(risk, float(height(point.shares, decision.ratio)), model_colour(analysis, index))
        for index, point in enumerate(decision.points)
    ]
    guide: tuple[tuple[float, float], ...] = ()
    label = ""
    is_moved = decision.cutoff.uncapped or decision.cutoff.round_to
    has_no_curve = 0 in decision.sample.incomplete
    if decision.cutoff.definition.basis != "preference" or is_moved or has_no_curve:
        risks = np.linspace(0, min(spec.reach, 0.99), 41)[1:]
        heights = height(decision.point.shares, 1 / risks - 1)
        guide = tuple(zip(risks.tolist(), heights.tolist(), strict=True))
        label = f"cut-off {sentences.cutoff_text(decision, decision.cutoff)}"
    if not decision.cutoff.is_one_number:
        label = "by group" if decision.cutoff.groups else "the pathway"
    summary = spec.words(
        "Net benefit {benefit} {per} at a risk of {risk}",
        benefit=spec.words.amount(decision.point.value("net_benefit")),
        risk=numbers.rough_threshold(risk, True),
    )
    marks = Marks(Spot(risk, spots[0].y, label=label), risk, guide, span, tuple(spots[1:]), summary)
    return with_other_steps(marks, decision, place)
