"""Work is not lost to another window or a crash, and the window is truthful about a page."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QLabel

from cutline.core.records.writing import Autosave
from cutline.desktop.recording.drafts import Draft, abandoned_drafts
from cutline.widgets.controls.basic import label
from cutline.widgets.record.fields import TextField
from tests.desktop import test_record
from tests.desktop.test_record import autosaves, crash, message, write
from tests.desktop.ward import ONE_MODEL, counted, simulated_ward
from tests.records.making import recorded, stored

editing = test_record.editing
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.slow
@pytest.mark.parametrize("save", ["record_draft", "record_save"])
def test_saving_over_another_windows_changes_is_asked_about(
    editing, person, second, tmp_path, save
):
    path = tmp_path / "draft.json"
    person.files = [path] * 5
    editing.click("record_draft")
    write(editing, "question", "Mine")
    editing.click("record_draft")
    other = second().open(path)
    write(other, "question", "Theirs")
    other.click("record_draft")
    assert person.asked == []
    editing.click(save)
    assert "changed in another window" in person.asked[0]
    assert stored(path)["question"] == "Theirs"
    person.answers = ["Replace"]
    editing.click(save)
    assert stored(path)["question"] == "Mine"


@pytest.mark.slow
def test_a_draft_over_a_finished_record_says_that_its_pages_stay(editing, person, tmp_path):
    person.files = [tmp_path / "r.json"] * 2
    editing.click("record_save")
    editing.click("record_draft")
    assert "“r.pdf” and “r.html” would stay as before, and no longer match." in person.asked[0]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["same", "copy", "rewritten", "record"])
def test_opening_the_same_data_after_a_crash_offers_the_autosave(
    editing, person, second, home, ward, tmp_path, way
):
    crash(editing, home)
    path = shutil.copy(ward[0], tmp_path / "copy.csv") if way == "copy" else ward[0]
    if way == "rewritten":
        ward[1][::-1].to_csv(path, index=False)
    if way == "record":
        recorded(ward[0], choice={"cost_ratio": 9}).save(path := tmp_path / "r.json")
    person.answers = ["Restore"]
    again = second().open(path, ONE_MODEL, cost_ratio=9, bootstrap=20)
    again.settle()
    assert again.find("record_rationale").toPlainText() == "Agreed <b>today</b>."
    assert again.counts() == counted(ward[1], 0.2)
    assert (len(person.asked), len(autosaves(home))) == (1, 1)


@pytest.mark.slow
def test_an_autosave_is_offered_once_and_only_with_its_own_data(
    editing, person, second, home, ward, tmp_path
):
    left = crash(editing, home)
    simulated_ward(seed=5).to_csv(tmp_path / "other.csv", index=False)
    second().open(tmp_path / "other.csv", ONE_MODEL, bootstrap=20)
    assert person.asked == []
    again = second().open(ward[0], ONE_MODEL, bootstrap=20)
    again.controller.opener.reread(replace(ONE_MODEL, score=("other",)))
    again.settle()
    assert (len(person.asked), left.exists()) == (1, True)


def test_an_autosave_of_version_2_is_kept_where_the_first_release_does_not_look(home):
    first = Autosave.from_bytes((FIXTURES / "autosave-v1.json").read_bytes())
    three = replace(first.choice, actions=("home", "ward", "unit"), steps=first.choice.steps * 2)
    later = first.model_copy(update={"choice": three})
    assert json.loads(later.to_bytes())["format_version"] == 2
    draft = Draft()
    for autosave, seen_by_the_first_release in ((first, 1), (later, 0), (first, 1), (later, 0)):
        draft.write(autosave.to_bytes())
        assert len(list((home / "drafts").glob("*.json"))) == seen_by_the_first_release
    draft.release()
    (found,) = abandoned_drafts()
    assert Autosave.from_bytes(found.path.read_bytes()) == later
    found.discard()
    assert list((home / "drafts").iterdir()) == []


def test_the_window_says_that_a_page_was_edited(person, window, second, ward, tmp_path):
    recorded(ward[0]).save(path := tmp_path / "r.html")
    path.write_bytes(path.read_bytes().replace(b"Agreed.", b"Refused."))
    window.open(path)
    assert "not as Cutline wrote it" in window.shell.message_bar.text()
    person.files = [ward[0]]
    window.command("verify")
    assert "is not verified. Its file has been changed." in message(window)
    ward[0].unlink()
    assert "not as Cutline wrote it" in second().open(path).text("record_reason")


def test_verify_checks_the_file_as_it_is_now(person, window, ward, tmp_path):
    recorded(ward[0]).save(path := tmp_path / "r.html")
    window.open(path)
    path.write_bytes(path.read_bytes().replace(b"Agreed.", b"Refused."))
    person.files = [ward[0]]
    window.command("verify")
    assert "is not verified. Its file has been changed." in (said := message(window))
    assert "The file checked was r.html." in said


def test_the_window_says_that_an_old_page_was_not_checked(person, window):
    window.open(FIXTURES / "record-v1.pdf")
    person.files = [FIXTURES / "record-v1.csv"]
    window.command("verify")
    assert "Only the attached record was checked" in message(window)


def test_a_right_to_left_name_stands_before_its_cutoff(qapp):
    rule = "Flag when סיכון ≥ 0.2"
    shown, field, typed = label(rule), TextField("justification", 2), []
    field.show_text(rule)
    for text in (QLabel.text(shown), field.toPlainText()):
        layout = QTextLayout(text)
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        places = [line.cursorToX(text.index(each) + 1)[0] for each in ("סיכון", "0.2")]
        assert places == sorted(places)
    field.typed.connect(lambda _, text: typed.append(text))
    field.insertPlainText("So: ")
    assert (shown.text(), typed) == (rule, [f"So: {rule}"])
