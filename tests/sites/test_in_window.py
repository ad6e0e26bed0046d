import pytest
from PySide6.QtCore import Qt

import cutline
from cutline.core.decision import decision as deciding
from cutline.core.options import DataOptions
from cutline.core.reading.importing.roles import Role
from tests.records.making import pages_of
from tests.sites.hospitals import decided, evaluated, hospitals
from tests.sites.test_row_costs import LOANS

FRAME = hospitals()
PLAIN = DataOptions(outcome="outcome", score=("risk",))
SITES = DataOptions(outcome="outcome", score=("risk",), site="hospital", group=("sex",))


@pytest.fixture
def opened(window, tmp_path):
    def opened(data, **choice):
        FRAME.to_csv(tmp_path / "rows.csv", index=False)
        return window.open(tmp_path / "rows.csv", data, **({"bootstrap": 50} | choice))

    return opened


@pytest.mark.slow
def test_with_the_mouse_alone_page_one_tells_a_new_hospital_what_to_expect(
    opened, person, tmp_path
):
    window = opened(PLAIN)
    assert not window.controller.actions["sites"].isEnabled()
    window.command("import")
    window.click("import_suggested_site_1")
    assert "There are 6 sites." in window.text("import_status")
    window.click("import_ok")
    window.drag("cost_slider", *(window.place("cost_slider", ratio) for ratio in (2, 4)))
    window.command("sites")
    expected = window.text("new_site")
    assert expected.startswith("At a new hospital like the 6 studied, expect the rule to find")

    window.command("record")
    window.click("record_agree")
    person.files.append(tmp_path / "sites.json")
    window.click("record_save")
    assert expected in pages_of(tmp_path / "sites.pdf")[0]
    assert cutline.load_record(tmp_path / "sites.pdf").verify(tmp_path / "rows.csv") == []


def test_the_forest_plot_follows_a_drag_along_the_chance_of_being_useful(opened):
    window = opened(SITES, cost_ratio=2)
    window.command("sites")
    before = window.rows("sites_table")
    window.press("usefulness_plot", window.place("usefulness_plot", 1, 0.5))
    ratio = window.decision.ratio
    assert ratio == pytest.approx(10, rel=0.03)
    found = evaluated(FRAME, {"site": "hospital"}, cost_ratio=ratio)["sites"]
    first, (_, _, share, cases, *_) = found["groups"][0], window.rows("sites_table")[2]
    assert cases.startswith(f"{first['tp']} of")
    assert share == f"{FRAME.groupby('hospital').outcome.mean().iloc[0]:.0%}"
    assert window.rows("sites_table")[0] != before[0]
    assert window.find("usefulness_plot").marks.point.y == found["chance_useful"]
    window.release("usefulness_plot", window.place("usefulness_plot", 1, 0.5))


@pytest.mark.slow
def test_the_model_s_own_measures_are_shown_when_asked_for(opened):
    window = opened(SITES, cost_ratio=2)
    window.command("sites")

    def titles():
        return {each.title for each in window.find("sites_table").table.columns}

    plain = titles()
    window.click("site_measures")
    assert titles() - plain == {"AUROC", "Observed ÷ expected", "Calibration slope"}


@pytest.mark.slow
@pytest.mark.parametrize("tab", ["sites", "groups"])
def test_too_many_groups_to_follow_a_drag_show_no_old_figure(opened, monkeypatch, tab):
    monkeypatch.setattr(deciding, "LIVE_GROUPS", 3)
    window = opened(SITES, cost_ratio=2)
    window.command(tab)
    window.press("cost_slider", place := window.place("cost_slider", 9))
    assert set(window.rows(f"{tab}_table")[-1][1:]) == {"…"}
    window.release("cost_slider", place)
    assert "…" not in window.rows(f"{tab}_table")[-1]


@pytest.mark.slow
def test_several_columns_of_groups_are_chosen_each_with_its_own_bands(opened):
    window = opened(SITES, cost_ratio=4)
    window.command("import")
    window.find("import_preview").role_chosen.emit("age", Role.GROUP)
    window.settle()
    window.type("import_edges_2", "50", enter=False)
    window.settle()
    window.click("import_ok")
    window.command("groups")
    names = [each[0].partition(" (")[0] for each in window.rows("groups_table")]
    assert names == ["All", "sex", "F", "M", "age", "under 50", "50 or more"]


def test_the_plan_follows_its_boxes_and_the_slider(opened):
    window = opened(PLAIN, cost_ratio=4)
    window.command("plan")
    window.type("width_auroc", "0.05")
    window.type("more_people", "777")
    window.type("cost_ratio", "9")
    sizes = decided(FRAME, cost_ratio=9, width={"auroc": 0.05}).plan()["sample_size"]
    assert [each[1] for each in window.rows("study_size")] == [f"{x:,}" for x in sizes.values()]
    assert "777" in [each[0] for each in window.rows("study_value")]
    window.type("width_auroc", "5")
    assert "from 0.0001 to 1" in window.text("planning_problem")
    assert window.decision.choice.width == (("auroc", 0.05),)


def test_each_row_s_own_costs_are_set_from_the_menu_and_scaled_by_the_slider(opened):
    window = opened(PLAIN, cost_ratio=4)
    window.pick("add_to_rule", "Each person's own costs")
    window.select("cost_fn", "amount")
    window.click("row_costs_dialog_ok")
    assert window.text("row_costs_dialog_problem") == "Fill in all four costs."
    window.find("cost_fp").setEditText("150")
    window.click("row_costs_dialog_ok")
    window.drag("cost_slider", *(window.place("cost_slider", scale) for scale in (1, 2)))
    cost = evaluated(FRAME, costs=LOANS, miss_scale=2)["policy"]["cost"]["per_person"]
    assert window.text("miss_scale") == "2"
    assert window.text("benefit") == f"Cost {1000 * cost:,.0f} per 1,000"
    window.pick("add_to_rule", "Back to one cut-off")
    assert window.decision.choice.is_one_cutoff
    window.command("undo")
    assert window.text("miss_scale") == "2"


def test_no_plot_or_view_changes_a_rule_that_follows_from_costs_by_row(opened):
    window = opened(DataOptions(outcome="outcome", score=("risk",), site="hospital"), costs=LOANS)
    before = window.decision.choice
    for tab in ("curves", "cutoffs", "sites", "models", "agreement"):
        window.command(tab)
        for plot in window.controller.view.page.plots:
            window.click(plot.objectName())
            window.key(plot.objectName(), Qt.Key.Key_Right)
    assert window.decision.choice == before


def test_with_costs_by_row_a_view_scales_the_cost_of_a_miss(opened):
    window = opened(PLAIN, costs=LOANS)
    window.command("agreement")
    assert not window.shows("range_low")
    window.type("stakeholder_name", "Anna", enter=False)
    window.type("stakeholder_ratio", "3")
    (row,) = window.rows("stakeholders_table")
    assert "misses at 3× their cost" in row[0]
    assert window.find("cost_slider").scale.pins == ((3, "Anna"),)
    window.click_row("stakeholders_table", "0")
    assert window.decision.choice.row_costs.miss_scale == 3
