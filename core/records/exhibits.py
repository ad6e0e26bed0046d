"""The sentences, tables and plots that a record stores."""

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.data.small_groups import POOLED, SMALLEST
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.by_group import group_gain
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.records.details import ACTS_ON, Conclusion
from cutline.core.records.privacy.pictures import Picture, people_drawn, picture_of
from cutline.core.records.privacy.pooling import is_pooled
from cutline.core.records.record import Exhibits
from cutline.core.report.alerts.burden_plot import BURDEN
from cutline.core.report.alerts.sentences import burden, capacity_a_day, definitions
from cutline.core.report.costing.sentences import stated_costs
from cutline.core.report.figures import candidate_plot, plots
from cutline.core.report.journal.methods import methods_paragraph
from cutline.core.report.overview import alternatives, effects, rule, trade_offs
from cutline.core.report.overview.cautions import MOST_WARNINGS, cautions
from cutline.core.report.overview.effects import people_shown
from cutline.core.report.overview.volume import at_volume, rounding_of_misses
from cutline.core.report.planning.sentences import next_study, what_to_do
from cutline.core.report.planning.tables import planning_tables
from cutline.core.report.policies.steps import for_each_step, of_step
from cutline.core.report.policies.tables import gain_sentence, tests_needed
from cutline.core.report.policies.targets import has_several, targets_table
from cutline.core.report.sites.sentences import at_new_site, site_noun
from cutline.core.report.sites.usefulness_plot import USEFULNESS
from cutline.core.report.tables.all_tables import all_tables
from cutline.core.report.tables.candidate_tables import candidate_summary
from cutline.core.report.tables.comparison_tables import rivals_sentences
from cutline.core.report.tables.cutoff_tables import gap_explanation
from cutline.core.report.text import elicitation, numbers, people, sentences, verdicts
from cutline.core.report.text.agreement import differing_views, disagreement
from cutline.core.report.text.estimation import about_rows, data_summary, description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.preferences import costs_sentence
from cutline.core.report.text.words import joined

_EFFECTS = {
    "act-on-everyone": "What this decision means for {}",
    "act-on-no-one": "What this decision means for {}",
    "gather-more-data": "What that rule would do for {}",
}
# By whether the counts are the study's own.
_ADOPTED = {True: "What it would have done for {}", False: "What it would do for {}"}
POOLING = Caveat(
    "pooled-groups",
    "Small groups are hidden",
    f"Groups of under {SMALLEST} people are counted together as “{POOLED}”, with as many of the "
    "others as it takes to keep them from being found by subtraction. The figures in this record "
    "are for that pool, and not for the groups in it.",
)


@cached
def _exhibits_of(decision: Decision) -> Exhibits:
    """Without the part of page one that depends on what people wrote: see `with_first_page`."""
    return Exhibits(
        sentences=_filled(_sentences(decision)),
        warnings=cautions(decision),
        notes=decision.origin.notes,
        tables=all_tables(decision),
        figures=_figures(decision),
    )


def drafted_sentences(decision: Decision, conclusion: Conclusion) -> dict[str, str]:
    """The reasons that are offered as the justification. None argues for a rejected rule."""
    reasons = rule.reasons(decision := decision.at_step(0))
    is_typed = decision.cutoff.rule == FIXED
    if conclusion in ACTS_ON and (is_typed or decision.cutoff.definition.basis == "preference"):
        del reasons["rule"]
    elif is_typed and decision.choice.is_one_cutoff and not decision.choice.stated:
        # Only the author knows why, unless the test has no other cut-off.
        reasons["rule"] *= sentences.is_test_result(decision)
    if conclusion in ACTS_ON:
        del reasons["capacity"]
    if conclusion in ACTS_ON and trade_offs.is_ahead_of(decision, ACTS_ON[conclusion]):
        reasons.pop("preference", None)
    if conclusion == "gather-more-data":
        reasons = {"doubt": for_each_step(decision, verdicts.close_call)} | reasons
    return _filled(reasons)


def _filled(texts: dict[str, str]) -> dict[str, str]:
    return {key: text for key, text in texts.items() if text}


@cached
def with_first_page(decision: Decision, conclusion: Conclusion, model_name: str) -> Exhibits:
    exhibits, words, size = _exhibits_of(decision), words_of(decision), people_shown(decision)
    acted_on, shares = ACTS_ON.get(conclusion, ""), decision.point.shares
    is_adopted = conclusion == "use-model"
    if acted_on:
        shares = shares.everyone() if acted_on == "everyone" else shares.with_rates(0, 1)
        against = trade_offs.against_model(decision, acted_on, size)
    else:
        against = trade_offs.against_others(decision, size, adopted=is_adopted)
    heading = _EFFECTS.get(conclusion) or _ADOPTED[effects.is_in_own_counts(decision)]
    said = {
        **_verdict(decision, conclusion, model_name),
        "today": alternatives.today_in_words(decision, model_name),
        # The first release prints this, and the names in `tallies`.
        "per": words("per {size:,} {people}", size=size),
        "effects": heading.format(effects.whom(decision)),
        "horizon": description_of(decision.analysis).horizon,
        "found": "" if acted_on else effects.found(decision),
        "source": effects.source(decision),
        "tests": tests_needed(decision, size) * (not acted_on),
        "volume": joined(at_volume(decision, shares), rounding_of_misses(decision, shares, size)),
        "alerts": burden(decision) * (not acted_on),
        "new_site": at_new_site(decision, exhibits.warnings[: MOST_WARNINGS - 1]) * (not acted_on),
        "against_practice": against,
        "group_gain": _group_gain(decision) * is_adopted,
        "equal": trade_offs.equal_cutoffs(decision)
        if is_adopted and len(decision.steps) == 1
        else "",
    }
    has_aims = has_several(decision) and not acted_on
    aims = {"aims": targets_table(decision, in_brief=True)} if has_aims else {}
    table, choice = alternatives.alternatives_table(decision, acted_on or "model"), decision.choice
    is_planned = conclusion == "gather-more-data" or bool(choice.width or choice.more)
    said["next_study"] = next_study(decision) if is_planned else ""
    plans = planning_tables(decision) if is_planned else {}
    return exhibits.model_copy(
        update={
            "drafted": drafted_sentences(decision, conclusion),
            "sentences": exhibits.sentences | _filled(said),
            "tallies": tuple(effects.outcome_counts(decision, shares if acted_on else None)),
            "warnings": (
                *_beyond_capacity(decision, acted_on),
                *exhibits.warnings,
                *differing_views(decision, acted_on, is_decided=is_adopted or bool(acted_on)),
                *[POOLING] * is_pooled(decision),
            ),
            "tables": {"consequences": table} | aims | exhibits.tables | plans,
        }
    )


def _beyond_capacity(decision: Decision, acted_on: str) -> list[Caveat]:
    if acted_on != "everyone" or decision.can_act_on_all:
        return []
    said = f"It means acting on everyone, and we can handle at most {capacity_a_day(decision)}."
    return [Caveat("over-capacity", "This decision goes beyond the capacity", said)]


def _group_gain(decision: Decision) -> str:
    """Page one says it if only one step has cut-offs by group. The later pages give them all."""
    gains = [(each, gain) for each in decision.each_step if (gain := group_gain(each))]
    return (
        gain_sentence(*gains[0], in_brief=True)
        if len(gains) == 1 and len(decision.steps) == 1
        else ""
    )


def _verdict(decision: Decision, conclusion: Conclusion, model_name: str) -> dict[str, str]:
    first, second = rule.rule_lines(decision, model_name)
    if conclusion != "use-model":
        first = " ".join(first.splitlines())
    if conclusion in ACTS_ON:
        instead = rule.for_all(words_of(decision), ACTS_ON[conclusion])
        first, second = f"Do not use the model. {instead}.", f"We rejected this rule: “{first}”"
    elif conclusion != "use-model":
        first, second = "Gather more data before deciding.", f"Not yet adopted: “{first}”"
    return {"decision": first, "otherwise": second}


def _sentences(decision: Decision) -> dict[str, str]:
    analysis, words = decision.analysis, words_of(decision)
    recalibrates = any(step[0].definition.recalibrates for step in decision.steps)
    recalibration = sentences.recalibration_note(analysis.choosing.models[0])
    return {
        "headline": sentences.headline(decision),
        "exact_rule": rule.exact_rule(decision),
        "rule": _set_by(decision),
        "data": "; ".join(data_summary(decision, words)),
        "follow_up": description_of(analysis).note,
        "rows": about_rows(decision, words) * (words.counts == "rows"),
        "definitions": definitions(decision),
        "site": site_noun(decision) if analysis.sites else "",
        "counts": people.matrix(decision).description * (len(decision.steps) == 1),
        **_verdicts(decision),
        "stakeholders": disagreement(decision),
        "preference": _costs(decision),
        "range": for_each_step(decision, _range, by="\n"),
        "elicitation": _elicited(decision),
        "expected_cost": elicitation.expected_cost_sentence(decision),
        "calibration": for_each_step(decision, sentences.calibration_at_cutoff),
        "recalibration": recalibration * recalibrates,
        "candidates": candidate_summary(decision),
        "gap": of_step(decision, gap_explanation(decision)),
        "methods": methods_paragraph(decision),
    }


def _verdicts(decision: Decision) -> dict[str, str]:
    """They are printed as one paragraph, so with several steps each has them all in a line."""

    def of(step: Decision) -> dict[str, str]:
        return {
            "certainty": verdicts.step_certainty(step),
            "what_to_do": what_to_do(step),
            "over_range": _range(step) and verdicts.range_verdict_in_full(step, sweep_of(step)),
            "rivals": rivals_sentences(step) if step.choice.step.stated else "",
        }

    if len(decision.steps) == 1:
        return of(decision)
    return {"certainty": for_each_step(decision, lambda x: joined(*of(x).values()), by="\n")}


def _range(decision: Decision) -> str:
    return " to ".join(numbers.ratio(end.ratio) for end in decision.choice.step.plausible or ())


def _elicited(decision: Decision) -> str:
    def said(step: Decision) -> str:
        return " ".join(elicitation.elicitation_sentences(step.choice))

    if decision.choice.second_test:
        return said(*elicitation.elicited_steps(decision))
    return for_each_step(decision, said, by="\n")


def _set_by(decision: Decision) -> str:
    if len(decision.steps) == 1:
        return sentences.rule_in_use(decision)
    pairs = zip(decision.choice.actions[1:], decision.each_step, strict=True)
    return "\n".join(f"“{action}”: {sentences.rule_in_use(step)}" for action, step in pairs)


def _costs(decision: Decision) -> str:
    if decision.choice.row_costs:
        return stated_costs(decision)
    if test := decision.choice.second_test:
        lower, upper = (numbers.ratio(each.ratio) for each in test.preferences)
        _, middle, last = decision.choice.actions
        return (
            f"{costs_sentence(test.preference, words_of(decision.at_step(1)))} With the second "
            f"test, that comes to a cost ratio of {lower} for “{middle}” and {upper} for “{last}”."
        )
    stated = ((each.choice.stated, words_of(each)) for each in decision.each_step)
    return "\n".join(sentences.preference_sentence(x, words) for x, words in stated if x)


def _figures(decision: Decision) -> dict[str, Picture]:
    usual = frozenset[str]()
    cohort, size = decision.analysis.cohort, people_drawn(decision)
    shown = [each for each in plots.PLOTS if each is not plots.DECISION or decision.comparison]
    if decision.analysis.candidates and decision.comparison:
        shown.append(candidate_plot.CANDIDATES)
    of_people = [*plots.PLOTS, BURDEN]
    shown += [BURDEN] * (cohort.timelines is not None)
    shown += [USEFULNESS] * (len(decision.analysis.sites) > 2)
    return {
        plot.key: picture_of(
            plot.figure(decision, usual),
            plot.marks(decision, usual),
            plot.reading(decision),
            size if plot in of_people else None,
        )
        for plot in shown
    }
