"""What goes with a score or an outcome does not carry over to another."""

from dataclasses import replace

import pytest

from cutline.core.decision.choice import StatedTest
from cutline.core.decision.decision import decide
from cutline.core.decision.keep_choice import cleared, keep_choice
from cutline.core.examples import EXAMPLES
from cutline.core.options import DataOptions
from tests.sites.hospitals import decided, hospitals

pytestmark = pytest.mark.slow
FRAME = hospitals(2).rename(columns={"amount": "CRP (mg/L)"}).assign(death=lambda x: x.index % 2)


def changed(window, **choices):
    window.command("import")
    for name, caption in choices.items():
        window.select(f"import_{name}", caption, stays=False)
    window.click("import_ok")
    return window.decision


def test_a_typed_unit_stays_behind_with_its_score(window, tmp_path):
    FRAME.to_csv(path := tmp_path / "rows.csv", index=False)
    window.open(
        path, DataOptions(outcome="outcome", score=("age",), score_unit="years"), bootstrap=20
    )
    assert changed(window).analysis.primary.units.unit == "years"
    assert changed(window, score="CRP (mg/L)").analysis.primary.units.unit == "mg/L"


def test_a_typed_comparator_stays_behind_with_its_outcome(window, tmp_path):
    FRAME.to_csv(path := tmp_path / "rows.csv", index=False)
    window.open(path, DataOptions(outcome="outcome", score=("risk",)), cost_ratio=4, bootstrap=20)
    window.command("models")
    window.type("comparator_name", "Readers", enter=False)
    window.type("comparator_sensitivity", "80", enter=False)
    window.type("comparator_specificity", "90")
    assert changed(window).choice.comparators
    assert not changed(window, outcome="death").choice.comparators
    assert "has cleared a comparator that was typed" in window.text("notice")


def test_a_detected_scale_is_not_remembered_as_chosen(window, second, tmp_path):
    rows = FRAME[["outcome", "risk"]]
    rows.assign(risk=rows["risk"].map("{:.1%}".format)).to_csv(tmp_path / "jan.csv", index=False)
    rows.to_csv(tmp_path / "feb.csv", index=False)
    before = changed(window.open(tmp_path / "jan.csv", cost_ratio=4, bootstrap=20))
    after = second().open(tmp_path / "feb.csv", cost_ratio=4, bootstrap=20).decision
    assert after.point.counts == before.point.counts


def test_nor_does_it_carry_over_to_another_horizon():
    frame = FRAME.assign(years=FRAME["age"] / 8)
    before, after = (
        decided(frame, {"time": "years", "horizon": x}, cost_ratio=4)._decision for x in (10, 5)
    )
    typed = (StatedTest("GP", 0.6, 0.8), StatedTest("Nurse", 0.5, 0.9))
    before = decide(before.analysis, replace(before.choice, comparators=typed))
    assert keep_choice(before, before.analysis.cohort).comparators == typed
    now = decide(after.analysis, keep_choice(before, after.analysis.cohort))
    assert cleared(before, now)[0] == "2 comparators that were typed"


@pytest.mark.parametrize(
    ("rule", "lost"), [("min-sensitivity:0.99", "a safety target"), ("youden", "the rule that was")]
)
def test_a_rule_that_gives_way_to_the_new_score_s_typed_cut_off_is_named(window, rule, lost):
    window.open(EXAMPLES[0].path, EXAMPLES[0].options, cost_ratio=9, rule=rule, bootstrap=20)
    window.command("models")
    window.click_row("policies_table", "small_model")
    assert not window.shows("notice")
    window.type("rival_cutoff_1", "20")
    window.click_row("policies_table", "fuller_model")
    assert window.decision.cutoff.threshold == 0.2
    assert f"has cleared {lost}" in window.text("notice")
