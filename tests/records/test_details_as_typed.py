"""A number in the details that cannot mean what it says is refused, flagged or kept as typed."""

import pytest

from cutline import CutlineError
from cutline.core.records.details_file import read_details
from tests.report.test_rivals import decided, people


@pytest.fixture(scope="module")
def decision():
    return decided(people(), ["risk"], cost_ratio=4, bootstrap=0)


@pytest.mark.parametrize("key", ["criteria", "triggers"])
@pytest.mark.parametrize(
    ("measure", "bound", "is_flagged"),
    [("ece", 5, True), ("ece", 0.05, False), ("oe_ratio", 5, False)],
)
def test_a_bound_that_its_measure_cannot_reach_is_a_red_flag(
    decision, key, measure, bound, is_flagged
):
    record = decision.record("Agreed.", **{key: [{"measure": measure, "at_most": bound}]})
    codes = [each["code"] for each in record.to_dict()["exhibits"]["red_flags"]]
    assert ("impossible-bound" in codes) == is_flagged


def test_an_option_s_cutoff_on_a_risk_is_a_fraction(decision):
    with pytest.raises(CutlineError, match="“Strict” is a risk from 0 to 1, not 30"):
        decision.record(
            "Agreed.", options=[{"name": "Strict", "cost_ratio": 9, "thresholds": [30]}]
        )


def test_a_version_without_quotes_keeps_its_last_zero(tmp_path):
    (path := tmp_path / "details.toml").write_text("model_version = 1.10\n")
    assert read_details(path) == {"model_version": "1.10"}


def test_an_option_s_cutoff_is_a_level_and_survives_being_copied_from_a_record():
    frame = people().assign(grade=lambda x: (x["risk"] * 4).round().astype(int))
    decision = decided(frame, ["grade"], {"levels": "0,1,2,3,4"}, threshold=2, bootstrap=0)
    typed = [{"name": "Same", "cost_ratio": 3, "thresholds": [2]}]
    stored = decision.record("Agreed.", options=typed).to_dict()["choice"]["pinned"]
    assert stored[0]["thresholds"] == [decision.threshold]
    assert decision.record("Agreed.", options=stored).to_dict()["choice"]["pinned"] == stored
