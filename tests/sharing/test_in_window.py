import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

import cutline
from cutline.core.options import DataOptions
from tests.sharing.pages import FRAME, THREE, answer_to, place_of, share, states_of, study_of


@pytest.fixture
def opened(window, tmp_path):
    def opened(score="risk", **choice):
        FRAME.to_csv(tmp_path / "rows.csv", index=False)
        data = DataOptions(outcome="outcome", score=(score,))
        return window.open(tmp_path / "rows.csv", data, bootstrap=20, **choice)

    return opened


def drop(window, *paths):
    mime, how = QMimeData(), Qt.DropAction.CopyAction
    mime.setUrls([QUrl.fromLocalFile(str(each)) for each in paths])
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.shell.dropEvent(QDropEvent(QPointF(9, 9), how, mime, *held))
    window.settle()


def written(folder, **lines):
    for name, line in lines.items():
        (folder / f"{name}.txt").write_text(line)
    return [folder / f"{name}.txt" for name in lines]


def test_a_page_goes_out_and_its_answers_come_back_to_the_slider_and_a_draft(
    opened, person, tmp_path
):
    window, page = opened(cost_ratio=4), tmp_path / "page.html"
    window.click("share")
    window.type("share_question", "Whom do we flag?", enter=False)
    window.click("ask_first", QPointF(8, 8))
    person.files.append(tmp_path / "page")
    window.click("share_ok")
    assert states_of(page)["questions"]
    assert "<title>Whom do we flag?</title>" in page.read_text("utf-8")

    ann, bo = (answer_to(page, place_of(page, x), name=y) for x, y in (("3", "Ann"), ("5", "Bo")))
    drop(window, *written(tmp_path, a=ann, b=bo, again=ann))
    assert window.find("cost_slider").scale.pins == ((3, "Ann"), (5, "Bo"))
    between = round(1000 * FRAME["risk"].between(1 / 6, 0.25, "left").mean())
    assert f"different decision for {between} people" in window.text("views_finding")
    QApplication.clipboard().setText(answer_to(page, place_of(page, "5"), name="Cy"))
    window.click("paste_answer")
    assert window.find("cost_slider").scale.pins == ((3, "Ann"), (5, "Bo, Cy"))

    person.files.append(tmp_path / "draft.json")
    window.command("draft")
    views = cutline.load_record(tmp_path / "draft.json").to_dict()["choice"]["stakeholders"]
    assert [each["name"] for each in views] == ["Ann", "Bo", "Cy"]
    window.command("undo")
    assert len(window.rows("stakeholders_table")) == 2


@pytest.mark.slow
def test_a_refused_answer_is_named_and_keeps_no_other_out(opened, tmp_path):
    window = opened(cost_ratio=4)
    good = answer_to(share(tmp_path), 3, name="Ann")
    other = answer_to(share(tmp_path, study_of(frame=FRAME.iloc[1:])), 3, name="Bo")
    drop(window, *written(tmp_path, good=good, other=other))
    assert [each.name for each in window.decision.choice.stakeholders] == ["Ann"]
    said = window.text("record_message")
    assert "“other.txt” holds an answer from “Bo” that was given on other rows" in said


def test_views_of_several_cut_offs_stand_on_the_score_slider_and_can_be_taken_up(opened, tmp_path):
    choice = {"action": THREE, "cut": [15, 40]}
    page = share(tmp_path, study_of({"score": "marker"}), choice)
    window = opened("marker", action=tuple(THREE), cut=("15", "40"))
    line = answer_to(page, place_of(page, "20"), place_of(page, "50", 1), name="Ann")
    drop(window, *written(tmp_path, a=line))
    assert window.find("score_slider").pins == ((20, "Ann"),)
    assert window.rows("stakeholders_table")[0][0].startswith("Ann: 20 and 50")
    window.click_row("stakeholders_table", "0")
    assert [step[0].threshold for step in window.decision.steps] == [20, 50]


def test_the_dialog_asks_which_number_of_a_pathway_moves(opened, person, tmp_path):
    when = ("test: risk >= 0.3 or age >= 70",)
    window = opened(action=tuple(THREE[:2]), when=when, otherwise="reassure")
    window.click("share")
    assert not window.shows("ask_first")
    window.select("share_move", "Age")
    person.files.append(tmp_path / "page.html")
    window.click("share_ok")
    assert "age ≥" in states_of(tmp_path / "page.html")["sliders"][0]["stops"][0]["said"]
