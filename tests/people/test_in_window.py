import json
from dataclasses import replace

import pandas as pd
import pytest

import cutline
from cutline.core.decision.alerts import workload
from cutline.core.examples import EXAMPLES
from cutline.core.options import DataOptions
from cutline.core.report.warnings.checks import caveats
from tests.desktop.test_record import crash, message, write
from tests.people.test_monitoring import year
from tests.people.test_repeats import visits
from tests.people.test_two_files import LONG, OUTCOMES, SCORES
from tests.people.timelines import TIMED, by_loop, dated, stays

(SEPSIS,) = (each.path for each in EXAMPLES if each.key == "sepsis")


@pytest.fixture
def opened(window, tmp_path):
    def opened(frame, data=None, **choice):
        frame.to_csv(tmp_path / "rows.csv", index=False)
        return window.open(tmp_path / "rows.csv", data, **({"bootstrap": 20} | choice))

    return opened


def choose(window, name, caption):
    """From a list of presets, whose box then shows the value that is in use."""
    window.select(name, caption, stays=False)
    assert window.find(name).currentText() == caption


@pytest.mark.slow
def test_with_the_mouse_alone_the_sepsis_file_becomes_a_record_within_a_capacity(
    window, person, tmp_path
):
    window.open(SEPSIS)
    assert (window.decision, window.find("import_ok").isEnabled()) == (None, False)
    assert "“patient” repeat" in window.text("import_rows_question")
    window.select("import_rows_answer", "Scores over time", stays=False)
    assert window.text("import_status").startswith("1,500 people, of whom 129 have an onset")
    window.click("import_ok")

    for name, caption in {
        "window": "12 hours",
        "silence": "8 hours",
        "volume": "50",
        "capacity": "20",
    }.items():
        choose(window, f"alerts_{name}", caption)
    window.drag("cost_slider", *(window.place("cost_slider", ratio) for ratio in (5, 40)))
    assert float(window.text("alerts_value_0")) <= 20

    window.command("record")
    window.click("record_agree")
    person.files.append(tmp_path / "sepsis.json")
    window.click("record_save")
    record = json.loads((tmp_path / "sepsis.json").read_text("utf-8"))
    alerts = by_loop(pd.read_csv(SEPSIS), [record["cutoffs"][0]["threshold"]], 12, 0, 8)["total"]
    assert (record["status"], 19.5 < 50 * alerts / 1500 <= 20) == ("final", True)
    assert cutline.load_record(tmp_path / "sepsis.pdf").verify(SEPSIS) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("Different people", "255 people"),
        ("Repeats: count", "255 rows from 80 people"),
        ("Repeats: take each person's h", "80 people"),
    ],
)
def test_the_answer_about_the_rows_is_used_and_remembered(opened, second, tmp_path, answer, status):
    window = opened(visits().drop(columns="other"))
    window.select("import_rows_answer", answer, stays=False)
    assert window.text("import_status").startswith(status)
    window.click("import_ok")
    again = second().open(tmp_path / "rows.csv", bootstrap=0)
    assert again.decision.sample.size == window.decision.sample.size


@pytest.mark.slow
def test_a_long_file_is_read_from_the_import_screen_and_can_be_changed_there(opened):
    window = opened(LONG)
    window.select("import_rows_answer", "One for each person and model", stays=False)
    window.click("import_ok")
    window.command("import")
    window.click("import_ok")
    assert [each.name for each in window.decision.sample.models] == ["old", "new"]


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["", "elsewhere"])
def test_a_second_file_is_joined_from_the_import_screen_and_found_again(
    opened, person, second, tmp_path, folder
):
    (tmp_path / folder).mkdir(exist_ok=True)
    OUTCOMES.to_csv(outcomes := tmp_path / folder / "outcomes.csv", index=False)
    window = opened(SCORES, cost_ratio=4)
    person.files += [outcomes, tmp_path / "r.json"]
    window.click("import_join")
    assert "5 of the 190 in rows.csv are not in outcomes.csv" in window.text("import_cautions")
    window.click("import_ok")
    window.command("record")
    window.click("record_agree")
    window.click("record_save")
    assert second().open(tmp_path / "r.json").decision.sample.size == 185


@pytest.mark.slow
def test_a_saved_table_never_replaces_the_second_file(opened, person, tmp_path):
    OUTCOMES.to_csv(outcomes := tmp_path / "outcomes.csv", index=False)
    before, window = outcomes.read_bytes(), opened(SCORES, cost_ratio=4)
    person.files += [outcomes, tmp_path / "table.csv", outcomes]
    window.click("import_join")
    window.click("import_ok")
    for _ in range(2):
        window.shell.requests.saved.emit("Table", [["a"]])
        window.settle()
    assert (tmp_path / "table.csv").exists()
    assert outcomes.read_bytes() == before


@pytest.mark.slow
def test_the_order_of_day_and_month_is_asked(opened):
    window = opened(
        dated(stays(), lambda x: f"{x:%d/%m/%Y %H:%M}", days=5),
        DataOptions(**TIMED | {"score": ("risk",)}),
    )
    assert "day or the month first" in window.text("import_status")
    window.select("import_date_order", "The day first")
    window.click("import_ok")
    assert window.decision.analysis.cohort.timelines is not None


@pytest.mark.slow
@pytest.mark.parametrize("is_large", [False, True])
def test_alerts_follow_a_drag_or_are_plainly_awaited(opened, monkeypatch, is_large):
    monkeypatch.setattr(workload, "LIVE_ROWS", 100 if is_large else 10_000)
    window = opened(
        frame := stays(), DataOptions(**TIMED | {"score": ("risk",)}), cost_ratio=9, silence=4.0
    )
    window.command("alerts")

    def expected():
        counted = by_loop(frame, [window.decision.printed.threshold], silence=4)
        return f"{counted['per_100_person_days']:.0f}"

    before, point = window.text("alerts_value_1"), window.place("burden_plot", 100, 0.5)
    window.press("burden_plot", point)
    assert window.text("alerts_value_1") == ("…" if is_large else expected())
    window.release("burden_plot", point)
    assert before != window.text("alerts_value_1") == expected()


@pytest.mark.slow
def test_a_window_can_be_typed_refused_and_undone(opened):
    window = opened(frame := stays(), DataOptions(**TIMED | {"score": ("risk",)}), threshold=(0.3,))
    for typed in ("90 min", "soon"):
        window.find("alerts_window").setEditText(typed)
        window.find("alerts_window").lineEdit().editingFinished.emit()
        window.settle()
        assert window.find("alerts_window").currentText() == "1.5 hours"
        assert window.decision.point.counts.tp == by_loop(frame, [0.3], window=1.5)["tp"]
    window.command("undo")
    assert window.decision.point.counts.tp == by_loop(frame, [0.3])["tp"]


def test_someone_with_one_row_a_person_sees_none_of_it(window, ward):
    window.open(ward[0], bootstrap=0).command("import")
    names = (
        "alerts_bar",
        "import_rows_question",
        "import_per_person",
        "import_person",
        "import_join",
    )
    assert [name for name in names if window.shows(name)] == []


@pytest.mark.slow
def test_a_record_is_followed_over_time_even_before_outcomes(opened, person, tmp_path):
    window = opened(year(0)[["risk", "outcome"]], cost_ratio=9)
    year(1)[["seen", "risk"]].to_csv(tmp_path / "new.csv", index=False)
    person.files += [tmp_path / "r.json", tmp_path / "new.csv", tmp_path / "review.html"]
    window.command("record")
    window.click("record_agree")
    window.click("record_save")
    window.command("review")
    window.select("review_at", "seen")
    window.select("review_every", "Each quarter")
    assert window.text("record_review_summary").startswith("Over 4 quarters")
    assert (window.shows("review_plot_0"), window.shows("review_plot_1")) == (True, False)
    window.click("review_save")
    assert "Q4 2026" in (tmp_path / "review.html").read_text("utf-8")


@pytest.mark.slow
def test_a_file_with_onsets_and_no_outcome_is_asked_about(opened):
    window = opened(dated(stays()))
    window.select("import_rows_answer", "Scores over time", stays=False)
    window.click("import_ok")
    assert window.decision.analysis.cohort.timelines is not None


@pytest.mark.slow
def test_a_capacity_alone_can_set_the_cutoff(opened):
    frame = stays(3)
    window = opened(frame, DataOptions(**(TIMED | {"score": ("risk",)})), window=12)
    window.select("alerts_capacity", "5", stays=False)
    assert window.text("notice").startswith("First say how many new people come a day")
    choose(window, "alerts_volume", "10")
    choose(window, "alerts_capacity", "5")
    window.click("fill_capacity")
    cutoff = window.decision.cutoff.threshold
    lower = frame.risk[frame.risk < cutoff].max()
    most = frame[TIMED["person"]].nunique() / 2
    within, beyond = (by_loop(frame, [x], 12, 0, 0)["total"] for x in (cutoff, lower))
    assert within <= most < beyond
    assert not window.shows("fill_capacity")
    assert window.text("rule_menu").startswith("Uses the whole capacity")
    window.type("typed_cutoff", "99%")
    assert window.text("rule_menu").startswith("Fixed by hand")


def test_a_column_s_first_value_is_warned_of_just_while_the_rule_goes_by_it(opened):
    frame = stays().assign(outcome=lambda x: x["onset_hour"].notna() * 1, pulse=lambda x: x.index)
    data = {"outcome": "outcome", "person": "patient", "at": "hour", "per_person": "max"}
    window = opened(frame, DataOptions(score=("risk",), **data), cost_ratio=4)
    plain = window.decision.choice
    asked = {"action": ["wait", "flag"], "when": "flag: pulse > 9", "otherwise": "wait"}
    pathway = cutline.read(frame, score="risk", **data).decide(cost_ratio=4, **asked)
    for choice, is_warned in (
        (replace(pathway._decision.choice, settings=plain.settings), True),
        (plain, False),
    ):
        window.workspace.attempt(lambda _, choice=choice: choice, choice.covariates, print)
        window.settle()
        assert ("first-value" in [x.code for x in caveats(window.decision)]) == is_warned


def with_more_cases(path):
    OUTCOMES.assign(outcome=OUTCOMES["outcome"].mask(OUTCOMES.index < 40, 1)).to_csv(
        path, index=False
    )


@pytest.fixture
def joined(opened, person, tmp_path):
    OUTCOMES.to_csv(tmp_path / "outcomes.csv", index=False)
    window = opened(SCORES, cost_ratio=4)
    person.files.append(tmp_path / "outcomes.csv")
    window.click("import_join")
    window.click("import_ok")
    return window


@pytest.mark.slow
def test_a_second_file_that_has_changed_is_noticed(joined, person, tmp_path):
    session = joined.controller.recording.session
    joined.command("record")
    joined.click("record_agree")
    with_more_cases(tmp_path / "outcomes.csv")
    person.files.append(tmp_path / "r.json")
    joined.click("record_save")
    assert "outcomes.csv has changed or gone" in joined.text("record_status")
    joined.click("record_close")
    assert session.is_as_saved
    joined.command("import")
    joined.click("import_ok")
    assert "The second file has changed" in joined.shell.message_bar.text()
    assert not session.is_as_saved


@pytest.mark.slow
def test_so_it_is_when_autosaved_work_is_restored(joined, person, second, home, tmp_path):
    joined.command("record")
    write(joined, "rationale", "Agreed.")
    crash(joined, home)
    with_more_cases(tmp_path / "outcomes.csv")
    person.answers.append("Restore")
    assert "outcomes.csv is not the file" in message(second().open(None))
