"""What is exported must be understood without the record beside it."""

import re

from cutline.core.records.document.exporting import left_over
from tests.sites.hospitals import decided, hospitals

ROWS = hospitals(1, 400)


def test_the_methods_rule_for_a_probability_of_survival_flags_those_who_were_counted():
    survival = ROWS.assign(risk=(1 - ROWS["risk"]).round(3))
    decision = decided(survival, {"lower_is_positive": True}, rule="min-sensitivity:0.9")
    said = decision.methods()
    assert "each risk was 100% minus the one predicted" in said
    assert "at or above one were positive" in said
    cutoff = float(re.search(r"The cut-off \(([\d.]+)%\)", said)[1])
    assert ((100 - 100 * survival["risk"]).round(6) >= cutoff).sum() == decision.tp + decision.fp


def test_the_methods_say_when_intervals_were_shifted():
    def is_said(rule):
        return "intervals were shifted" in decided(ROWS, rule=rule, bootstrap=20).methods()

    assert (is_said("youden"), is_said("min-sensitivity:0.9")) == (True, False)


def test_each_table_s_title_and_note_go_with_it(tmp_path):
    record = decided(ROWS, cost_ratio=4).record("Agreed.")
    record.export(tmp_path)
    notes = (tmp_path / "table-notes.txt").read_text("utf-8")
    for key, table in record._record.exhibits.tables.items():
        assert f"{key}.csv: {table.title}\n{table.note}" in notes


def test_another_record_s_figures_are_named_even_as_pdf(tmp_path):
    for name in ("decision.pdf", "groups-oe_ratio.pdf", "minutes.pdf"):
        (tmp_path / name).touch()
    said = left_over(tmp_path, [])
    assert [x in said for x in ("decision", "groups-oe_ratio", "minutes")] == [True, True, False]
