"""A rule by each row's own costs, in words: what it is, why, and what it saves."""

import math
from collections.abc import Iterator

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.decision.alerts.exceeding import exceeds
from cutline.core.decision.costing.totals import Costed, Totals, totals_of
from cutline.core.decision.decision import Decision
from cutline.core.evidence.sample import Sample
from cutline.core.policy.row_costs import Cost, RowCosts
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined, listed


def money(amount: float, costs: RowCosts) -> str:
    return joined(numbers.short(amount), costs.unit)


def cost_text(cost: Cost, costs: RowCosts) -> str:
    """As in "700 EUR" or "“amount”"."""
    if isinstance(cost, str):
        return f"the value in “{cost}”"
    return joined(numbers.short(cost, 12), costs.unit)


def rule_lines(decision: Decision, subject: str) -> list[str]:
    """`subject` is such as "the predicted risk"."""
    assert decision.choice.row_costs is not None
    words = words_of(decision)
    columns = listed([f"“{each}”" for each in decision.choice.row_costs.columns])
    first = "{Verb} if {subject} reaches the {person}'s own cut-off, which depends on {columns}."
    others = "{Other_verb:everyone else}." if words.names_both_sides else "Do not {verb} otherwise."
    return [words(first, subject=subject, columns=columns), words(others)]


def stated_costs(decision: Decision) -> str:
    if (costs := decision.choice.row_costs) is None:
        return ""
    words, times = words_of(decision), f"{numbers.short(costs.miss_scale, 12)} times "
    return joined(
        words(
            "We take a missed {case} to cost {fn}, and {a_alarm} {fp}.",
            fn=times * (costs.miss_scale != 1) + cost_text(costs.fn, costs),
            fp=cost_text(costs.fp, costs),
        ),
        words("{A_case} that is found still costs {tp}.", tp=cost_text(costs.tp, costs))
        * (costs.tp != 0),
        words("Rightly sparing {a_person} costs {tn}.", tn=cost_text(costs.tn, costs))
        * (costs.tn != 0),
    )


def own_cutoffs(decision: Decision) -> str:
    if (totals := totals_of(decision)) is None:
        return ""
    low, high = (numbers.percent(each) for each in totals.usual_cutoffs)
    return words_of(decision)(
        "Each {person}'s cut-off is the risk at which acting and not acting would cost the same. "
        "For half of them it is {span}.",
        span=f"about {low}" if low == high else f"between {low} and {high}",
    )


def one_cutoff_name(decision: Decision, single: Costed) -> str:
    if math.isinf(single.threshold):
        whom = "no one" if single.threshold > 0 else "everyone"
        return words_of(decision)("which is to {verb:{whom}}", whom=whom)
    return numbers.cutoff(single.threshold, decision.analysis.primary.units)


def _is_reweighted(decision: Decision) -> bool:
    return decision.analysis.settings.prevalence is not None


def _where(decision: Decision) -> str:
    """Whose totals they are."""
    if not _is_reweighted(decision):
        return "In the study"
    return (
        f"For {words_of(decision).counted(decision.sample.size, 'person')} at the stated prevalence"
    )


def _share(decision: Decision, base: int | None) -> float:
    return 1 if base is None else base / decision.sample.size


def total_cost(decision: Decision, base: int | None) -> str:
    """For so many people, or with None for those studied."""
    if (totals := totals_of(decision)) is None:
        return ""
    total = money(totals.ours.total * _share(decision, base), totals.costs)
    return f"Total cost {total}" if base is None else f"Cost {total} per {base:,}"


def rough_cost(decision: Decision, base: int) -> str:
    """To two digits, since exact totals at two scales would give single people's costs."""
    if (totals := totals_of(decision)) is None:
        return ""
    ours, theirs = (
        money(float(f"{each.total * _share(decision, base):.2g}"), totals.costs)
        for each in (totals.ours, totals.one_cutoff)
    )
    return f"It would cost about {ours} per {base:,}, and the best single cut-off about {theirs}."


def against_one_cutoff(decision: Decision, base: int | None, *, in_brief: bool = False) -> str:
    if (totals := totals_of(decision)) is None:
        return ""
    single, costs = totals.one_cutoff, totals.costs
    saving, words = single.saving, words_of(decision)
    ours, theirs = (each.total * _share(decision, base) for each in (totals.ours, single))
    # So that a reader who subtracts the totals gets the same.
    is_whole = abs(theirs - ours) >= 100
    gap = money(abs(round(theirs) - round(ours) if is_whole else theirs - ours), costs)
    if min(single.total, totals.ours.total) > 0:
        gap = f"{gap} ({numbers.percent(abs(saving.value) / single.total)})"
    change = (
        f"{gap} {'less' if saving.value > 0 else 'more'} than" if saving.value else "the same as"
    )
    said = f"That is {change} with the best single cut-off, {one_cutoff_name(decision, single)}."
    if in_brief:
        return said
    whom = "every {size}"
    if base is None:
        whom = (
            "{size} at the stated prevalence" if _is_reweighted(decision) else "the {size} studied"
        )
    volume = decision.choice.volume
    yearly = volume and money(abs(saving.value) / decision.sample.size * volume, costs)
    return joined(
        words(
            f"For {whom}, the rule costs {{total}} in all.",
            size=words.counted(base or decision.sample.size, "person"),
            total=money(ours, costs),
        ),
        said,
        f"At our volume, the difference is {yearly} a year." * bool(yearly and saving.value),
        "It may be down to chance." * (saving.low < 0 < saving.high),
    )


def _cheaper_choices(decision: Decision, totals: Totals) -> list[Costed]:
    """Today's practice, the comparators and the other models, if they keep within any capacity."""
    others = (x for x in totals.every if x.kind in ("today", "comparator", "rival"))
    return [x for x in others if x.saving.value < 0 and not exceeds(decision, x.shares)]


def no_cheaper(decision: Decision) -> Iterator[Caveat]:
    if (totals := totals_of(decision)) is None:
        return
    default = min(totals.defaults, key=lambda each: each.total)
    if default.saving.value <= 0:
        message = words_of(decision)("It costs no more to {verb:{whom}}.", whom=default.name)
        advice = "Check the costs, or decide not to use the model."
        yield Caveat(
            "no-benefit", "The rule adds nothing at these costs", message, "cutoffs", advice
        )
    elif cheaper := _cheaper_choices(decision, totals):
        best = min(cheaper, key=lambda each: each.total)
        name = "today's rule" if best.kind == "today" else f"going by “{best.name}”"
        said = f"{_where(decision)}, {name} cost {money(-best.saving.value, totals.costs)} less."
        luck = "It may be down to chance." * (best.saving.high > 0)
        yield Caveat("cheaper-choice", "Another choice costs less", joined(said, luck), "cutoffs")
    elif (single := totals.one_cutoff).saving.value <= 0:
        luck = " That cut-off was picked on these very rows, which favours it."
        less = (
            f"{money(-single.saving.value, totals.costs)} less"
            if single.saving.value
            else "the same"
        )
        yield Caveat(
            "simpler-rule",
            f"One cut-off for all does {'better' if single.saving.value else 'as well'}",
            f"{_where(decision)}, a cut-off of {one_cutoff_name(decision, single)} cost {less}."
            + luck * (not decision.analysis.is_split),
            "cutoffs",
            "Consider that simpler rule.",
        )


@cached
def _without_stakes(sample: Sample, costs: RowCosts) -> float:
    rows, values = sample.kept_rows
    is_free = np.broadcast_to(
        (costs.miss.of(values) == 0) & (costs.alarm.of(values) == 0), values.size
    )
    return float(is_free.sum() if rows.weight is None else rows.weight[is_free].sum())


def nothing_at_stake(decision: Decision) -> Iterator[Caveat]:
    costs, words = decision.choice.row_costs, words_of(decision)
    if costs and (people := _without_stakes(decision.sample, costs)):
        yield Caveat(
            "nothing-at-stake",
            f"Neither error costs anything for {words.counted(people, 'person')}",
            words("They are all {participle}, whatever their risk, which swells the counts."),
            "import",
            "If 0 means that a cost is unknown, list it among the missing values.",
        )


def missing_costs(decision: Decision) -> Iterator[Caveat]:
    costs, covariates = decision.choice.row_costs, decision.analysis.cohort.covariates
    names = [f"“{x}”" for x in costs.columns if covariates.numbers[x].has_gaps] if costs else []
    if names:
        yield Caveat(
            "missing-costs",
            f"Some costs are missing from {listed(names)}",
            words_of(decision)(
                "The rule gives no answer for those {people}, and the totals leave them out."
            ),
            "import",
            "Fill them in, or decide what is done without one.",
        )


def scale_frame(decision: Decision) -> tuple[str, str]:
    """The words before the scale of a miss's cost, and after it."""
    costs, words = decision.choice.row_costs, words_of(decision)
    assert costs is not None
    fn, fp = (cost_text(each, costs) for each in (costs.fn, costs.fp))
    return words("A missed {case} costs"), words("times {fn}, and {a_alarm} {fp}", fn=fn, fp=fp)
