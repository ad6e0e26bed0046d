"""A number that is typed but not entered counts, whatever is clicked or pressed next."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

import cutline

pytestmark = pytest.mark.slow


@pytest.fixture
def typing(window):
    """The ratio in use is 9, and its box holds 4."""
    window.command("example:biopsy")
    window.command("agreement")
    window.type("cost_ratio", "9")
    window.type("cost_ratio", "4", enter=False)
    return window


def test_it_is_the_one_that_is_set_aside(typing):
    typing.click("pin_option")
    (option,) = typing.decision.choice.pinned
    assert option.preference.ratio == 4


def test_it_outlasts_the_import_screen(typing):
    typing.click("change_columns")
    typing.click("import_ok")
    assert typing.text("cost_ratio") == "4"


def test_it_is_in_what_a_shortcut_exports(typing, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    typing.key("cost_ratio", Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    assert "cut-off 20%" in (tmp_path / "figures/policies.csv").read_text(encoding="utf-8-sig")


def test_a_command_waits_for_a_prevalence_to_take_effect(typing):
    typing.type("local_prevalence", "2", enter=False)
    typing.command("methods")
    assert "weighted to a prevalence of 2%" in QApplication.clipboard().text()


def test_a_refusal_is_still_shown_when_closing_the_assumptions_caused_it(typing):
    typing.command("assumptions")
    typing.find("capacity").window().activateWindow()
    typing.settle()
    typing.type("capacity", "lots", enter=False)
    typing.find("capacity").window().close()
    typing.settle()
    assert "“lots” is not a number" in typing.text("notice")


def test_a_trigger_left_in_the_closed_editor_is_saved_once(person, typing, tmp_path):
    typing.command("record")
    typing.click("record_part_sign-off")
    typing.type("record_trigger_bound", "80", enter=False)
    typing.click("record_close")
    person.files = [path := tmp_path / "draft.json"]
    typing.command("draft")
    assert len(cutline.load_record(path).to_dict()["triggers"]) == 1


def test_the_editor_saves_a_draft_by_the_usual_keys(person, typing, tmp_path):
    typing.command("record")
    person.files = [path := tmp_path / "draft.json"]
    typing.key("record_question", Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    assert path.exists()


def test_closing_asks_while_a_file_is_being_saved(person, window):
    written = threading.Event()
    window.jobs.start("save slowly", lambda _: written.wait())
    person.answers = ["Wait"]
    assert not window.shell.close()
    assert "still being saved" in person.asked[0]
    written.set()
    window.wait(lambda: not window.jobs.is_saving)


def test_a_view_and_a_criterion_that_were_not_added_are_saved(person, typing, tmp_path):
    typing.type("stakeholder_name", "Nurse", enter=False)
    typing.type("stakeholder_ratio", "12", enter=False)
    typing.type("criterion_bound", "80", enter=False)
    typing.command("curves")
    typing.type("cost_ratio", "6")
    person.files = [path := tmp_path / "draft.json"]
    typing.command("draft")
    choice = typing.decision.choice
    assert [each.name for each in choice.stakeholders] == ["Nurse"]
    assert [each.at_least for each in choice.criteria] == [0.8]
    assert typing.decision.ratio == 6
    assert "Nurse" in path.read_text(encoding="utf-8")


def test_closing_asks_about_a_signatory_who_was_not_added(person, window):
    window.command("example:biopsy")
    window.command("record")
    window.click("record_part_sign-off")
    window.type("record_signatory_name", "A. Chair", enter=False)
    window.click("record_close")
    person.answers = ["Discard"]
    window.shell.close()
    assert "Save this decision as a draft?" in person.asked[0]


def test_a_view_outlasts_the_import_screen_and_is_saved_from_the_open_editor(
    person, typing, tmp_path
):
    typing.command("record")
    typing.type("stakeholder_name", "Nurse", enter=False)
    typing.type("stakeholder_ratio", "12", enter=False)
    typing.command("curves")
    typing.click("change_columns")
    typing.click("import_ok")
    person.files = [path := tmp_path / "draft.json"]
    typing.click("record_draft")
    assert "Nurse" in path.read_text(encoding="utf-8")


def test_a_comparator_that_was_not_added_is_saved(person, typing, tmp_path):
    typing.command("models")
    for name, text in (("name", "Readers"), ("sensitivity", "80"), ("specificity", "70")):
        typing.type(f"comparator_{name}", text, enter=False)
    person.files = [path := tmp_path / "draft.json"]
    typing.command("draft")
    assert "Readers" in path.read_text(encoding="utf-8")
