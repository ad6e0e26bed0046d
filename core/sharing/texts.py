"""What a shared page says at one stop, in the sentences of the window and the record."""

import math
from dataclasses import dataclass, replace

from cutline.core.data.caveat import Caveat
from cutline.core.decision.decision import Decision
from cutline.core.policy.preference import Preference
from cutline.core.records.privacy.hidden_faults import hidden_fault
from cutline.core.records.privacy.pooling import publishable
from cutline.core.report.alerts.sentences import burden
from cutline.core.report.costing.sentences import rough_cost, scale_frame
from cutline.core.report.overview import effects, trade_offs
from cutline.core.report.overview.cautions import BOOKKEEPING, cautions, step_cautions
from cutline.core.report.overview.volume import at_volume
from cutline.core.report.policies.alternatives import today_option
from cutline.core.report.policies.conditions import condition_for
from cutline.core.report.policies.reasons import second_test_accuracy
from cutline.core.report.policies.tables import tests_needed
from cutline.core.report.sites.sentences import expectation
from cutline.core.report.text import numbers, sentences, setting
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import cell_texts, whole_people, words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.targets import in_100
from cutline.core.report.text.words import joined
from cutline.core.sharing.cards import cards_of
from cutline.core.sharing.stops import Slider, Stop


@dataclass(frozen=True)
class Sentence:
    """What a slider's position stands for."""

    before: str
    value: str
    after: str
    aside: str
    tick: str

    def __str__(self) -> str:
        return joined(self.before, self.value, self.after)


def _carrying_score(decision: Decision) -> str:
    if math.isinf(decision.cutoff.level) or decision.cutoff.uncapped or decision.cutoff.round_to:
        return ""
    cutoff = numbers.cutoff(decision.printed.threshold, decision.analysis.primary.units)
    return f"We estimate that a score of {cutoff} carries that risk."


def _of_costs(decision: Decision, value: Preference) -> Sentence:
    words, ratio = words_of(decision), numbers.ratio(value.ratio)
    tick = "equal" if value.ratio == 1 else f"{ratio}×" if value.ratio > 1 else ratio
    if costs := decision.choice.row_costs:
        scale, (before, after) = numbers.in_full(costs.miss_scale), scale_frame(decision)
        return Sentence(before, scale, after, "", f"{scale}×")
    before, after, _ = sentences.preference_frame(words)
    if value.ratio < 1:
        before, after = words("{A_alarm} is"), words("times as bad as missing {a_case}")
    times = numbers.ratio(max(value.ratio, 1 / value.ratio))
    if value.ratio == 1:
        times, after = "just as bad", words("as {a_alarm}")
    aside = words(
        "So: {verb} at a true risk of {risk} or more.",
        risk=sentences.preference_readings(value)[1],
    )
    if decision.cutoff.definition.recalibrates and decision.choice.is_one_cutoff:
        aside = joined(aside, _carrying_score(decision))
    limited = "The capacity makes the cut-off stricter than these costs would."
    aside = joined(
        aside * (not decision.choice.second_test), limited * bool(decision.cutoff.uncapped)
    )
    return Sentence(before, times, after, aside, tick)


def sentence_at(slider: Slider, stop: Stop) -> Sentence:
    decision, value = stop.decision, stop.value
    if isinstance(value, Preference):
        return _of_costs(decision, value)
    if slider.movable.kind == "cutoff":
        before, after = setting.cutoff_frame(decision, in_pathway="The rule goes by whether")
        typed = setting.typed_cutoff(decision) or sentences.cutoff_text(decision, decision.cutoff)
        if after.startswith("%"):
            typed, after = f"{typed}%", after[1:].strip()
        return Sentence(before, typed, after, "", typed)
    first, *others = decision.cutoff.rule.targets
    before, after = setting.target_frame(decision, first, is_first=True)
    for each in others:
        start, end = setting.target_frame(decision, each, is_first=False)
        after = f"{after}, {start} {numbers.threshold(each.bound or 0, True)[:-1]} {end}"
    bound = numbers.threshold(value, True)
    sure = "The cut-off leaves a margin for chance." * decision.cutoff.rule.is_sure
    return Sentence(before, bound[:-1], after, sure, bound)


def _limited_below(decision: Decision) -> str:
    """That the capacity sets the first cut-off. Empty if the slider's own sentence says so."""
    first = decision.at_step(0)
    action = first.choice.action
    said = f"The capacity makes the cut-off for “{action}” stricter than the costs would."
    return said * bool(first.cutoff.uncapped and not decision.cutoff.uncapped)


def _results(decision: Decision) -> dict[str, str]:
    first, base = decision.at_step(0), words_of(decision).base
    against = trade_offs.against_others(first, base, in_brief=True)
    if decision.choice.row_costs:
        against = rough_cost(decision, base)
    return {
        "found": joined(effects.found(first), _ppv_sentence(first) * (len(decision.steps) == 1)),
        "against": against,
        "in_use": joined(
            _limited_below(decision),
            second_test_accuracy(first),
            tests_needed(first, base),
            at_volume(first, first.point.shares),
        ),
        "alerts": burden(first),
        "new_site": expectation(first),
    }


def _ppv_sentence(decision: Decision) -> str:
    """Empty if no one is flagged, or the outcome comes later."""
    if math.isnan(ppv := decision.point.value("ppv")) or description_of(decision.analysis).horizon:
        return ""
    template = "Of every 100 who are {participle}, {count} have {condition}."
    return words_of(decision)(template, count=in_100(ppv, bounds_on(decision, "ppv")))


def _today(decision: Decision) -> dict[str, str]:
    """A pathway's stops may each leave out other people, and today's counts go with them."""
    return {
        f"today_{card.action}_{side}": tile.today
        for card in (cards_of(decision.at_step(0)) if decision.found else ())
        for side, tile in enumerate(card.tiles)
    }


def effect_of(step: Decision) -> str:
    """For one of several sliders: those whom it sends to the mildest action, or above its own."""
    words = words_of(step)
    counts = cell_texts(step.point.shares, words.base)
    template = "Of {base:,}, {tp} with {condition} and {fp} without are {participle}."
    if not step.choice.selected:
        template = "Of {base:,}, {fn} with {condition} and {tn} without are {other_participle}."
    return words(template, base=words.base, **{str(key): x for key, x in counts.items()})


def _missed_against_today(first: Decision) -> str:
    """The cases given the mildest action, which no later step's slider changes."""
    if (today := today_option(first)) is None:
        return ""
    words = words_of(first)
    ours, theirs = (
        whole_people(x, words.base) for x in (first.point.shares, today.shares.steps[0])
    )
    if math.isnan(change := ours.fn - theirs.fn):
        return ""
    counted = words.counted(abs(change), "person", "more" if change > 0 else "fewer")
    return words(
        "Compared with today, {counted} with {condition} would be {other_participle}.",
        counted=counted if change else words("as many {people}"),
    )


def texts_at(slider: Slider, stop: Stop) -> dict[str, str]:
    """By the id of the element that shows each, except for the slider's own sentence."""
    decision = publishable(stop.decision)
    actions = (
        range(len(decision.choice.actions)) if slider.is_alone else [0, slider.movable.step + 1]
    )
    texts = {f"condition_{each}": condition_for(decision, each) for each in actions}
    if slider.is_alone:
        return texts | _results(decision) | _today(decision)
    if slider.movable.step:
        return texts
    return texts | {"found": effects.found(decision), "against": _missed_against_today(decision)}


def warnings_at(slider: Slider, stop: Stop) -> list[Caveat]:
    """Of the whole rule or, if other sliders move too, of this one's step."""
    whole = stop.decision.at_step(0) if slider.is_alone else stop.decision
    shown, choice = publishable(whole), whole.choice
    found = cautions(shown) if slider.is_alone else step_cautions(shown)
    # These keep only their titles: their figures change by a few people from stop to stop.
    titles_only = {"group-gap"}
    if choice.by or any(step[0].rule.grouping for step in whole.steps):
        titles_only.add("bound-not-sure")
    if choice.row_costs:
        titles_only.add("simpler-rule")
    if any(each.every_group for each in choice.criteria):
        titles_only.add("criteria-not-met")
    return [
        replace(each, message="" if each.code in titles_only else each.message, view="", advice="")
        for each in (*hidden_fault(whole, shown), *found)
        if each.code not in BOOKKEEPING
    ]
