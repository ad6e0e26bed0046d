"""A rule's conditions in plain words, as in "HEART is 3 or less and troponin is under 14 ng/L"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from cutline.core.caching import cached
from cutline.core.data.measurement_units import split_unit
from cutline.core.data.units import Units, exact
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import Handle, handles
from cutline.core.evidence.analysis import Analysis
from cutline.core.policy.conditions import (
    Column,
    Comparison,
    Condition,
    HasLabel,
    Number,
    Sign,
    all_of,
)
from cutline.core.policy.grammar import Printer, condition_text
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.matching import places_among
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.report.costing import sentences as costing
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import capital, joined, listed

LONGEST_NAME = 60
"""A longer one is left out of the rule. The later pages give it."""
_WORDS = {"AND": "and", "OR": "or", "NOT": "not", "-": "−", "*": "×", "/": "÷"}
_AGAINST_NUMBER: dict[Sign, str] = {
    "<": "under {}",
    "<=": "{} or less",
    "=": "{}",
    "<>": "not {}",
    ">=": "{} or more",
    ">": "over {}",
}
_AGAINST_OTHER = _AGAINST_NUMBER | {"<=": "at most {}", ">=": "at least {}", "=": "equal to {}"}
_AGAINST_WORD = _AGAINST_NUMBER | {
    "<": "below {}",
    "<=": "{} or lower",
    ">=": "{} or higher",
    ">": "above {}",
}
_MIRRORED: dict[Sign, Sign] = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}


def column_units(analysis: Analysis, name: str) -> Units:
    """Those of a pathway's column, whose numbers are always as the file has them."""
    own = analysis.cohort.covariates.numbers[name].name
    score = next((each.units for each in analysis.cohort.scores if each.name == own), None)
    if score is None or score.is_risk:
        return Units("raw", unit="%" if score and score.scale == "percent" else split_unit(own)[1])
    return Units("raw", unit=score.unit, words=score.words)


def column_name(name: str) -> str:
    return split_unit(name)[0]


def _number(value: float | None) -> str:
    return "?" if value is None else numbers.in_full(value)


def side_of(sign: Sign, value: float, units: Units) -> str:
    """As in "14 ng/L or more"."""
    return (_AGAINST_WORD if units.words else _AGAINST_NUMBER)[sign].format(
        numbers.cutoff(value, units)
    )


class ReadablePrinter(Printer):
    """For people rather than for SQL."""

    def word(self, keyword: str) -> str:
        return _WORDS.get(keyword, keyword)

    def label(self, has: HasLabel, sign: Sign) -> str:
        return f"{has.column} is {'not ' * (sign == '<>')}“{has.label}”"


@dataclass(frozen=True)
class _InWords(ReadablePrinter):
    analysis: Analysis = field(kw_only=True)

    def leaf(self, node: Condition) -> str:
        assert isinstance(node, Comparison)
        left, sign, right = node.left, node.sign, node.right
        if isinstance(left, Number):
            left, sign, right = right, _MIRRORED.get(sign, sign), left
        if not isinstance(right, Number) or right.value is None:
            return f"{self.term(left)} is {_AGAINST_OTHER[sign].format(self.term(right))}"
        units = column_units(self.analysis, left.name) if isinstance(left, Column) else Units("raw")
        return f"{self.term(left)} is {side_of(sign, right.value, units)}"


@cached
def in_words(analysis: Analysis, condition: Condition) -> str:
    return _InWords(column_name, _number, analysis=analysis).condition(condition)


def score_name(decision: Decision, model_name: str = "") -> str:
    """As in "the ADNEX risk" or "troponin"."""
    model = decision.analysis.primary
    own = column_name(model.name) if model.units.unit else model.name
    name, column = (x if len(x) <= LONGEST_NAME else "" for x in (model_name.strip(), own))
    if not model.units.is_risk:
        return name or column or "the score"
    if not name and column and len(decision.analysis.reported.models) > 1:
        return f"the risk from “{column}”"
    name = f"{name}'s" if name.lower().endswith("model") else name
    is_turned = model.units.lower_is_positive and model.units.scale != "logit" and bool(column)
    return f"the {name or 'predicted'} risk" + f" (100% minus “{column}”)" * is_turned


def signs_of(units: Units) -> tuple[Sign, Sign]:
    """For those who reach a cut-off, and for the others."""
    return (">=", "<") if units.is_risk or not units.lower_is_positive else ("<=", ">")


def reaching(threshold: float, units: Units) -> str:
    return side_of(signs_of(units)[0], threshold, units)


def in_group(by: Grouping, group: str) -> str:
    return f"{column_name(by.column)} is {group if by.edges else f'“{group}”'}"


def _flags_all(handle: Handle) -> bool:
    return handle.cutoff is not None and handle.cutoff.level < 0


def step_condition(decision: Decision, step: int) -> str:
    """What takes someone above a step, as in "16 or more". Empty if nothing does."""
    units, by = decision.analysis.primary.units, decision.choice.by
    own = [each for each in handles(decision) if each.step == step]

    def cutoff(handle: Handle) -> str:
        if math.isfinite(handle.value):
            return numbers.cutoff(handle.value, units)
        return "everyone" if _flags_all(handle) else "no one"

    if by and own[0].group:
        side = "at least" if signs_of(units)[0] == ">=" else "at most"
        name = column_name(by.column)
        cutoffs = [f"{cutoff(each)} ({name} {each.group})" for each in own]
        if all(math.isfinite(each.value) for each in own):
            return f"{side} {listed(cutoffs, 'or')}"
        return f"{side} the group's cut-off, which is {listed(cutoffs)}"
    if math.isfinite(own[0].value):
        return reaching(own[0].value, units)
    return "anything" * _flags_all(own[0])


def _zone_lines(decision: Decision, subject: str) -> list[str]:
    """From the mildest action. One that no score leads to has no line."""
    units, actions = decision.analysis.primary.units, decision.choice.actions
    ends, (_, under) = [None, *handles(decision), None], signs_of(units)
    lines: list[str] = []
    for action, start, stop in zip(actions, ends, ends[1:], strict=False):
        is_open_below = start is None or (math.isinf(start.value) and _flags_all(start))
        is_open_above = stop is None or (math.isinf(stop.value) and not _flags_all(stop))
        low = start.value if start and not is_open_below else None
        high = stop.value if stop and not is_open_above else None
        if (low == high and low is not None) or any(math.isinf(x or 0) for x in (low, high)):
            continue
        sides = [] if low is None else [reaching(low, units)]
        sides += [] if high is None else [side_of(under, high, units)]
        zone = ", but ".join(sides) or "anything"
        lines.append(f"If {'it' if lines else subject} is {zone}: {action}.")
    return lines


def rule_lines(decision: Decision, model_name: str = "") -> list[str]:
    """The whole rule, a line for each action or condition."""
    actions, subject = action_names(decision), score_name(decision, model_name)
    if decision.choice.row_costs:
        return costing.rule_lines(decision, subject)
    if decision.found:
        pathway = decision.found.pathway
        pairs = zip(pathway.conditions, pathway.branches, strict=True)
        branches = [(in_words(decision.analysis, x), actions[when.action]) for x, when in pairs]
        otherwise = actions[pathway.otherwise]
    elif any(each.group for each in handles(decision)):
        steps = [(step_condition(decision, x), actions[x + 1]) for x in range(len(decision.steps))]
        branches = [(f"{subject} is {holds}", action) for holds, action in steps[::-1] if holds]
        otherwise = actions[0]
    else:
        return _zone_lines(decision, subject)
    lines = [
        f"{'Otherwise, if' if at else 'If'} {holds}: {action}."
        for at, (holds, action) in enumerate(branches)
    ]
    return [*lines, f"{'Everyone else' if lines else 'Everyone'}: {otherwise}."]


def if_group_unknown(by: Grouping) -> str:
    return (
        f"If {column_name(by.column)} is not known, the rule still applies, except between the "
        "groups' cut-offs, where it gives no answer."
    )


def about_unknown_groups(decision: Decision) -> str:
    """Empty unless the cut-offs differ by group, and some people's group is not known."""
    by, covariates = decision.choice.by, decision.analysis.cohort.covariates
    if by is None or not any(each.group for each in handles(decision)):
        return ""
    column = (covariates.numbers if by.edges else covariates.labels)[by.column]
    return if_group_unknown(by) * column.has_gaps


def action_names(decision: Decision) -> tuple[str, ...]:
    """Actions that nobody named go by the user's verb."""
    words, actions = words_of(decision), decision.choice.actions
    if len(actions) > 2 or words.names_both_sides:
        return actions
    return words("do not {verb}"), words("{verb}")


def action_name(decision: Decision, action: int) -> str:
    return capital(action_names(decision)[action])


def rule_in_brief(decision: Decision) -> str:
    """A few words for a table's row."""
    if decision.choice.row_costs:
        return words_of(decision)("Each {person}'s own cut-off")
    if decision.found and not decision.found.pathway.branches:
        return words_of(decision).for_everyone(
            decision.choice.actions[decision.found.pathway.otherwise]
        )
    if decision.found:
        names = dict(decision.policy(0).first_mentions())
        return f"A pathway on {listed([column_name(each) for each in names])}"
    units, by = decision.analysis.primary.units, decision.choice.by
    values = [
        numbers.cutoff(each.value, units) for each in handles(decision) if math.isfinite(each.value)
    ]
    if by and any(each.group for each in handles(decision)):
        few = f" ({', '.join(values)})" if 0 < len(values) < 5 and not decision.steps[1:] else ""
        return f"Cut-offs by {column_name(by.column)}{few}"
    if not values:
        return "No cut-off"
    return f"Cut-offs of {listed(values)}" if values[1:] else f"A cut-off of {values[0]}"


def beside(decision: Decision, other: Decision) -> str:
    """Another rule in brief. With other actions, it names them and says what they count as."""
    ours, theirs = decision.choice.actions, other.choice.actions
    if ours == theirs or YES_OR_NO in (ours, theirs):
        return rule_in_brief(other)
    brief, units, own = rule_in_brief(other), decision.analysis.primary.units, handles(other)
    if other.found and not other.found.pathway.branches:
        place = other.found.pathway.otherwise
        given, taken = theirs[place], ours[places_among(ours, theirs)[place]]
        return joined(brief, f"(counting “{given}” as “{taken}”)" * (given != taken))
    if not (other.found or other.choice.by) and all(math.isfinite(each.value) for each in own):
        cutoffs = [f"{theirs[x.step + 1]} at {numbers.cutoff(x.value, units)}" for x in own]
        brief = capital(listed(cutoffs))
    return joined(brief, counted_as(ours, theirs))


def counted_as(ours: Sequence[str], theirs: Sequence[str]) -> str:
    """As in "(counting “test” as “treat”)". Empty if each of their actions is one of ours."""
    pairs = list(zip(theirs, (ours[at] for at in places_among(ours, theirs)), strict=True))
    # Two names for the mildest action need no explaining.
    counted = [f"“{x}” as “{y}”" for x, y in pairs if x != y and (x, y) != (theirs[0], ours[0])]
    return f"(counting {listed(counted)})" if counted else ""


def exact_rule(decision: Decision) -> str:
    """As conditions on the file's own columns, of which the first that holds decides."""
    actions, by = action_names(decision), decision.choice.by
    if decision.found:
        pathway = decision.found.pathway
        branches = [(each.condition, actions[each.action]) for each in pathway.branches]
        otherwise = actions[pathway.otherwise]
    else:
        units, score = decision.analysis.primary.units, Column(decision.analysis.primary.name)
        branches, otherwise = [], actions[0]
        for handle in sorted(handles(decision), key=lambda each: -each.step):
            own = (
                handle.value
                if math.isinf(handle.value)
                else units.own_of_threshold(exact(handle.value))
            )
            parts = [by.member(handle.group)] if by and handle.group else []
            parts += [Comparison(score, units.comparison, Number(own))] * math.isfinite(own)
            if math.isfinite(own) or _flags_all(handle):
                text = condition_text(all_of(*parts)) if parts else "there is a score"
                if word := units.numbered_word(own):
                    text = f"{text.rpartition(' ')[0]} “{word}”"
                branches.append((text, actions[handle.step + 1]))
    return "; ".join(
        [*(f"when {holds}: {action}" for holds, action in branches), f"otherwise: {otherwise}"]
    )


def condition_for(decision: Decision, action: int) -> str:
    """Who gets an action, for its card. Those who get a stronger one go without saying."""
    if decision.choice.row_costs:
        own = words_of(decision)("if the risk reaches the {person}'s own cut-off")
        return own if action else "everyone else"
    if decision.found:
        pathway = decision.found.pathway
        pairs = enumerate(zip(pathway.conditions, pathway.branches, strict=True), 1)
        lines = [
            f"{place}. " * (len(pathway.branches) > 1) + f"if {in_words(decision.analysis, x)}"
            for place, (x, when) in pairs
            if when.action == action
        ]
        return "\n".join([*lines, *["everyone else"] * (action == pathway.otherwise)])
    if not action:
        return "everyone else"
    holds = step_condition(decision, action - 1)
    if holds in ("", "anything"):
        return "everyone" if holds else "no one"
    start = "if" if action == len(decision.steps) else "otherwise, if"
    return f"{start} {score_name(decision)} is {holds}"
