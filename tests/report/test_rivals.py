"""A rule is said to beat only what it was compared with, and a rival's cut-off is explained."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import decide
from cutline.core.decision.planning.precision import needs
from cutline.core.decision.results import second_test
from cutline.core.interaction.ways import with_starting_values
from cutline.core.report.figures.plots import PLOTS
from cutline.core.report.journal.methods import methods_paragraph
from cutline.core.report.overview.alternatives import today_in_words
from cutline.core.report.planning.sentences import size_for_targets
from cutline.core.report.policies.reshaping import side_effects
from cutline.core.report.tables.comparison_tables import policies_table, rivals_sentences
from cutline.core.report.terminal import plain_plan
from cutline.core.report.text.verdicts import certainty
from tests.people.timelines import warnings_in

PATHWAY = {"action": ["wait", "test"], "otherwise": "wait", "cost_ratio": 4, "bootstrap": 200}


def people(size=1500):
    rng = np.random.default_rng(0)
    risk = rng.beta(1, 3, size).round(3)
    event = rng.random(size) < risk
    return pd.DataFrame({"y": event * 1, "risk": risk}).assign(
        better=(0.4 * event + 0.6 * risk).round(3),
        raw=(100 * risk + 200).round(),
        age=rng.integers(20, 90, size),
        amount=rng.integers(1000, 5000, size),
        part=np.tile(["train", "test"], size // 2),
    )


def with_a_blank(frame):
    return frame.assign(better=frame["better"].where(frame.index > 0))


def decided(frame, score=("risk", "better"), data=None, **choice):
    return cutline.read(frame, outcome="y", score=list(score), **(data or {})).decide(**choice)


def test_a_pathway_is_not_said_to_beat_a_score_that_someone_lacks():
    asked = PATHWAY | {"when": ["test: risk >= 0.2 OR age > 87"]}
    whole = decided(people(), **asked)
    assert "“better” is clearly better" in certainty(whole._decision)
    assert "rival-not-compared" not in warnings_in(whole.to_dict())
    blank = decided(with_a_blank(people()), **asked)
    assert "“better”" not in certainty(blank._decision)
    assert "lack that score" in warnings_in(blank.to_dict())["rival-not-compared"]
    assert "it is not compared" in rivals_sentences(blank._decision)
    assert "could not be compared with “better”" in plain_plan(blank._decision)
    assert "same as" not in str(table := policies_table(blank._decision, None))
    assert [each.text for each in table.rows[1].cells[1:5]] == ["–"] * 4


@pytest.mark.parametrize(("rival", "why"), [("better", "lack that score"), ("raw", "is not one")])
def test_costs_by_row_name_a_score_that_they_could_not_cost(rival, why):
    decision = decided(with_a_blank(people()), ("risk", rival), costs=[0, 700, "amount", 0])
    assert why in warnings_in(decision.to_dict())["rival-not-compared"]


@pytest.mark.parametrize("rule", [None, "min-cost"])
def test_a_rival_s_cutoff_that_the_capacity_moved_is_not_put_down_to_the_costs(rule):
    limits = {"volume": "100/day", "capacity": "15/day", "bootstrap": 0}
    decision = decided(people(), cost_ratio=4, rule=rule, **limits)._decision
    assert "The cut-off of “better” was moved to" in methods_paragraph(decision)
    assert "limited by the capacity" in policies_table(decision, None).rows[1].cells[0].note


def test_the_size_for_auroc_does_not_depend_on_whom_a_pathway_leaves_out():
    frame = people().assign(age=lambda x: x["age"].where(x.index % 2 > 0))
    pathway = decided(frame, ["risk"], **PATHWAY, when=["test: risk >= 0.3 OR age > 87"])
    plain = decided(frame, ["risk"], cost_ratio=4, bootstrap=0)
    assert pathway._decision.sample.prevalence > plain._decision.sample.prevalence + 0.03
    assert needs(pathway._decision)[:3] == needs(plain._decision)[:3]


def test_a_missed_target_is_not_said_to_have_a_margin():
    frame = people()
    frame.loc[frame["part"] == "test", "risk"] /= 2
    frame.loc[[0, 1, 2], "y"] = None
    split = {"split": "part", "choose_on": "train", "report_on": "test"}
    decision = decided(frame, ["risk"], split, rule="min-sensitivity:0.8", bootstrap=0)._decision
    assert size_for_targets(decision).startswith("This study missed the target")
    assert "(n = 748, after 2 were excluded)" in methods_paragraph(decision)


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1)])
def test_a_comparator_coded_as_an_outcome_whose_event_is_no_is_a_warning(labels):
    frame, (no, yes) = people(), labels
    frame = frame.assign(
        y=np.where(frame["y"], no, yes), doctor=np.where(frame["risk"] > 0.3, no, yes)
    )
    frame = frame.assign(referred=np.where(frame["risk"] > 0.3, yes, no))

    def said(column):
        data = {"positive": no, "comparator": column}
        return warnings_in(decided(frame, ["risk"], data, cost_ratio=4, bootstrap=0).to_dict())

    assert f'"{yes}" was taken to predict the event' in said("doctor")["comparator-coding"]
    assert "reversed-comparator" in said("doctor")
    assert "reversed-comparator" not in said("referred")


def test_a_plain_comparator_needs_no_word_on_its_coding():
    frame = people().assign(doctor=lambda x: x["risk"] > 0.3)
    decision = decided(frame, ["risk"], {"comparator": "doctor"}, cost_ratio=4, bootstrap=0)
    assert not {"comparator-coding", "reversed-comparator"} & set(warnings_in(decision.to_dict()))


@pytest.mark.parametrize("more", [{}, {"in_every": "part"}, {"by": "part"}, {"round_to": 0.1}])
def test_a_pick_by_net_benefit_says_what_it_took_no_account_of(more):
    frame = people().rename(columns={"risk": "m_a", "better": "m_b"})
    study = cutline.read(frame, outcome="y", candidates="m_*", select_by="net_benefit")
    decision = study.decide(rule="min-sensitivity:0.9", cost_ratio=4, bootstrap=0, **more)
    assert ("picked-by-simpler-rule" in warnings_in(decision.to_dict())) == bool(more)


def test_today_s_action_keeps_its_own_name(tmp_path):
    earlier = decided(people(), ["risk"], action=["home", "admit"], threshold=0.3, bootstrap=0)
    earlier.record("Agreed.").save(path := tmp_path / "earlier.json")
    actions = {"action": ["home", "observe", "operate"], "cut": [0.1, 0.6], "bootstrap": 0}
    decision = decided(people(), ["risk"], **actions, current=str(path))
    assert today_in_words(decision._decision, "").endswith("30% or more: admit.")
    assert "(counting “admit” as “observe”)" in " ".join(str(decision).split())


def test_strategies_that_a_stated_prevalence_fixes_have_no_spread():
    asked = {"action": ["home", "test", "treat"], "second_test": "0.9,0.85,0.01", "cost_ratio": 9}
    decision = decided(people(120), ["risk"], {"prevalence": 0.1}, **asked)._decision
    ours, *others = second_test.testing_strategies(decision)
    for each in (x for x in others if x.kind in ("test everyone", "treat everyone")):
        assert not each.net_benefit.high - each.net_benefit.low > 1e-9
    against = others[-1].against_ours
    assert (against.low, against.high) == pytest.approx(
        (-ours.net_benefit.high, -ours.net_benefit.low)
    )


@pytest.mark.parametrize(
    ("actions", "conclusion", "action"),
    [
        (["home", "admit"], "act-on-everyone", "admit"),
        (["observe", "admit"], "act-on-no-one", "observe"),
    ],
)
def test_a_record_that_rejects_the_model_is_matched_by_name_too(
    tmp_path, actions, conclusion, action
):
    earlier = decided(people(), ["risk"], action=actions, threshold=0.3, bootstrap=0)
    earlier.record("Agreed.", conclusion=conclusion).save(path := tmp_path / "earlier.json")
    asked = {"action": ["home", "observe", "admit"], "cut": [0.1, 0.6], "bootstrap": 0}
    ours, named = (decided(people(), ["risk"], **asked, current=x) for x in (str(path), action))
    for step in range(2):
        one, other = (current_practice(x._decision.at_step(step)) for x in (ours, named))
        assert one.shares == other.shares


def test_another_kind_of_rule_says_what_it_cleared_and_nothing_else():
    def said(before, after):
        old, new = (
            decided(people(), ["risk"], **x, bootstrap=0)._decision for x in (before, after)
        )
        return side_effects(old.choice, new)

    actions = {"action": ["wait", "test"]}
    pathway = actions | {"otherwise": "wait", "when": ["test: risk >= 0.2 AND age > 30"]}
    by_row = {"costs": [0, 700, "amount", 0]}
    assert "a safety target" in said(actions | {"rule": "min-sensitivity:0.95"}, pathway)
    assert said(actions | {"by": "age:50", "cut": ["0.2,0.3"]}, pathway) == ""
    assert "the cost ratio" in said({"cost_ratio": 4}, by_row)
    assert "a cut-off that was typed" in said({"threshold": 0.2, "cost_ratio": 9}, by_row)


def test_a_rival_has_no_marker_at_the_window_s_example():
    asked = PATHWAY | {"when": ["test: risk >= 0.2 AND age > 30"], "cost_ratio": None}
    decision = decided(people(), **asked)._decision
    choice = with_starting_values(decision.choice, decision.analysis)
    (roc,) = (each for each in PLOTS if each.key == "roc")
    assert not roc.marks(decide(decision.analysis, choice), frozenset()).others
