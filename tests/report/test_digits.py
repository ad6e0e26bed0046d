"""A figure that stands beside a bound is never rounded onto it, or past it."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core.decision.choice import Criterion
from cutline.core.decision.sites.results import sites_of
from cutline.core.errors import CutlineError
from cutline.core.records.checking import review_report
from cutline.core.records.checking.new_outcomes import NewOutcomes
from cutline.core.records.checking.reviewing import review
from cutline.core.report.figures.ranking_curves import precision_marks, roc_marks
from cutline.core.report.overview.consequences import consequences
from cutline.core.report.policies.tables import group_gain_table
from cutline.core.report.sites.sentences import expectation
from cutline.core.report.sites.table import sites_table
from cutline.core.report.tables.criteria_table import criteria_table
from cutline.core.report.tables.group_table import groups_table
from cutline.core.report.tables.measure_tables import measures_table
from cutline.core.report.text import numbers
from tests.evidence.samples import analysis_of, decision_of
from tests.sites.hospitals import decided, hospitals

EVENT = np.arange(300) < 149
RISKS = np.where(np.arange(300) < 147, 0.8, 0.1)
AT_LEAST_99 = {"measure": "sensitivity", "at_least": 0.99}


def test_147_of_149_is_not_shown_as_99_percent_beside_a_criterion_of_99():
    decision = decision_of(analysis_of(EVENT, RISKS), 1, criteria=(Criterion(**AT_LEAST_99),))
    (row,) = criteria_table(decision, None).rows
    assert [cell.text for cell in row.cells] == ["Sensitivity at least 99%", "98.7%", "Not met"]
    assert consequences(decision).rates[0][2] == "98.7%"
    measures = measures_table(decision, everything=False).rows
    assert next(x.cells[1].text for x in measures if x.cells[0].text == "Sensitivity") == "98.7%"


def test_nor_beside_a_trigger_that_it_fires(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("outcome,risk\n" + "".join(map("{:d},{}\n".format, EVENT.tolist(), RISKS)))
    decision = cutline.read(path).decide(cost_ratio=1, bootstrap=0)
    record = decision.record("To test.", triggers=[AT_LEAST_99])._record
    (row,) = review_report.tables(review(record, path, NewOutcomes()))[0].rows
    assert [cell.text for cell in row.cells[1:]] == ["98.7%", "Fired"]


def test_a_bound_that_is_met_does_not_look_broken():
    risks = np.arange(300) % 149 / 200
    decision = decision_of(analysis_of(EVENT, risks), 1, "min-sensitivity:0.912")
    assert consequences(decision).rates[0][2] == "91.3%"


@pytest.mark.parametrize(("form", "scale"), [("share", 100), ("per base", 1000), ("number", 1)])
def test_what_is_shown_compares_with_the_bound_as_the_value_does(form, scale):
    rng = np.random.default_rng(0)
    for _ in range(500):
        bound = round(rng.random(), rng.integers(1, 5))
        value = bound + rng.choice([-1, 0, 1]) * rng.random() * 10.0 ** -rng.integers(1, 8)
        text = numbers.value_of(value, form, 1000, (bound,))
        shown = float(text.strip("%").replace(",", "").replace("−", "-")) / scale
        assert np.sign(round(shown - bound, 12)) == np.sign(round(value - bound, 12))


def test_a_chance_just_short_of_the_confidence_does_not_read_as_it():
    assert [numbers.chance(x, 0.95) for x in (0.9496, 0.9503)] == ["94.96%", "95%"]


def test_a_refusal_does_not_round_a_value_into_the_range_that_it_is_outside():
    with pytest.raises(CutlineError, match=r"not 1\.0000001"):
        cutline.from_arrays(EVENT, RISKS).decide(threshold=1.0000001)
    with pytest.raises(CutlineError, match=r"1\.0000001 is too large"):
        decision_of(analysis_of(EVENT, RISKS), 1, criteria=(Criterion("ppv", 1.0000001),))


def test_nor_in_the_table_of_groups_or_on_a_plot():
    analysis = analysis_of(EVENT, RISKS, group=np.arange(300) % 2)
    decision = decision_of(analysis, 1, criteria=(Criterion(**AT_LEAST_99),))
    assert [row.cells[2].text for row in groups_table(decision).rows] == ["98.7%", "98.7%", "98.6%"]
    assert roc_marks(decision, frozenset()).point.label.startswith("finds 98.7%")
    assert precision_marks(decision, frozenset()).summary.endswith("sensitivity of 98.7%")


def test_the_range_at_a_new_site_does_not_round_onto_the_target():
    decision = decided(
        hospitals(8, 2500, seed=1), {"site": "hospital"}, rule="min-sensitivity:0.99"
    )
    low = sites_of(decision._decision).summary("sensitivity").at_new_site.low
    assert 0.985 < low < 0.99
    assert f"find {100 * low:.1f}% to" in expectation(decision._decision)
    texts = [cell.text for cell in sites_table(decision._decision).rows[0].cells]
    assert any(each.startswith(f"{100 * low:.1f}–") for each in texts)


def test_a_group_s_rate_under_one_cutoff_for_all_does_not_round_onto_the_target():
    women = np.append([1.5, 2.5], 50 + np.arange(147))
    scores = np.concatenate([women, 50 + np.arange(200), np.arange(200) / 4])
    sex = np.repeat(["F", "M", "F", "M"], [149, 200, 100, 100])
    frame = pd.DataFrame({"outcome": np.arange(549) < 349, "risk": scores, "sex": sex})
    decision = decided(frame, by="sex", rule="min-sensitivity:0.99")._decision
    notes = [cell.note for row in group_gain_table(decision).rows for cell in row.cells]
    assert "98.7% with one for all" in notes
