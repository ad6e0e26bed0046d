"""Recording a decision in the real window, and getting back to it."""

import errno
import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import cutline
from cutline.core.errors import CutlineError
from cutline.core.examples import EXAMPLES
from cutline.core.options import DataOptions
from cutline.core.policy.grouping import Grouping
from cutline.core.progress import silent
from cutline.core.records.justification import Justification
from cutline.core.records.writing import Writing
from cutline.desktop.recording import drafts
from cutline.desktop.recording.drafts import abandoned_drafts
from tests.desktop.ward import ONE_MODEL, counted, simulated_ward
from tests.driver import asked
from tests.records.making import pages_of, recorded, stored


@pytest.fixture
def editing(person, window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, bootstrap=20)
    window.command("record")
    write(window, "rationale", "Agreed <b>today</b>.")
    return window


def write(window, field, text):
    window.find(f"record_{field}").clear()
    window.find(f"record_{field}").insertPlainText(text)


def previewed(window):
    window.wait(lambda: window.find("record_pages").count)
    window.settle()
    return window.find("record_pages").accessibleDescription()


def message(window):
    box = window.find("record_message")
    text = box.text()
    assert box.textFormat() == Qt.TextFormat.PlainText
    box.close()
    window.flush()
    return text


def draft_files(home):
    return [x for x in (home / "drafts").glob("*") if x.suffix in (drafts.FIRST, drafts.LATER)]


def autosaves(home):
    return [path.read_text() for path in draft_files(home)]


def crash(window, home):
    """Leave an autosave behind with no lock on it, as the death of the process would."""
    window.wait(lambda: any("Agreed" in each for each in autosaves(home)))
    (path,) = draft_files(home)
    left = path.read_bytes()
    window.controller.recording.session.may_discard = True
    window.shell.may_close = lambda: True
    window.shell.close()
    path.write_bytes(left)
    return path


def test_from_a_file_through_the_questions_to_a_signed_pdf_and_back(
    person, window, second, ward, tmp_path
):
    window.open(ward[0], ONE_MODEL, bootstrap=20)
    window.command("elicit")
    for reply in ("no", "yes", "unsure", *["yes"] * 6):
        if not window.find("use_answer").isEnabled():
            window.click(f"answer_{reply}")
    window.click("use_answer")
    window.command("agreement")
    for name, ratio in (("Surgery", "2"), ("Patient panel", "12")):
        window.type("stakeholder_name", name, enter=False)
        window.type("stakeholder_ratio", ratio)
    window.type("criterion_bound", "60")
    window.click("record_decision")
    QTest.keyClicks(window.find("record_question"), "Whom do we call back?")
    QTest.keyClicks(window.find("record_rationale"), "Misses matter most.")
    window.click("record_part_sign-off")
    window.type("record_signatory_name", "The chair")
    window.type("record_trigger_bound", "70", enter=False)
    person.answers, person.files = ["Sign"], [tmp_path / "decision.pdf"]
    window.click("record_sign")

    pages = pages_of(tmp_path / "decision.pdf")
    for wanted in (
        "Whom do we call back?",
        "Misses matter most.",
        "Signed in Cutline on",
        "The chair",
    ):
        assert wanted in pages[0]
    for wanted in ("Patient panel", "Questions and answers", "at least 60%", "at least 70%"):
        assert wanted in " ".join(pages)
    assert cutline.load_record(tmp_path / "decision.html").verify(ward[0]) == []
    assert window.find("record_rationale").isReadOnly()
    assert window.controller.recording.confirm_discard()

    again = second().open(tmp_path / "decision.pdf")
    assert again.decision.choice == window.decision.choice
    assert again.counts() == counted(ward[1], float(window.decision.choice.step.preference.risk))
    again.command("record")
    assert again.find("record_question").toPlainText() == "Whom do we call back?"
    assert "is signed" in again.text("record_state")
    assert len(person.asked) == 1


@pytest.mark.slow
def test_a_change_after_signing_makes_a_new_record_that_names_the_old(editing, person, tmp_path):
    editing.click("record_sign")
    assert "Say who decided" in editing.text("record_status")
    write(editing, "decided_by", "The board")
    person.answers, person.files = ["Sign"], [tmp_path / "one"]
    editing.click("record_sign")
    signed = stored(tmp_path / "one.json")

    editing.type("cost_ratio", "9")
    assert not editing.find("record_rationale").isReadOnly()
    person.files = [tmp_path / "one.pdf", tmp_path / "two.pdf"]
    editing.click("record_save")
    assert "signed record" in editing.text("record_status")
    editing.click("record_save")
    revised = stored(tmp_path / "two.json")
    assert (revised["status"], revised["replaces"]) == ("final", signed["digest"])
    assert stored(tmp_path / "one.json") == signed


@pytest.mark.slow
def test_the_draft_follows_the_choice_and_the_authors_words_are_questioned(
    editing, person, tmp_path
):
    assert "risk ≥ 0.2" in previewed(editing)
    editing.click("record_part_the")
    box = editing.find("record_justification")
    box.insertPlainText("We met twice. ")
    editing.type("cost_ratio", "9")
    assert "risk ≥ 0.1" in previewed(editing)
    assert box.toPlainText().startswith("We met twice. We count one missed case as equal to 9")
    assert editing.shows("record_outdated")
    person.files = [tmp_path / "early.json", tmp_path / "late.json"]
    editing.click("record_draft")
    editing.click("record_confirm")
    assert not editing.shows("record_outdated")
    editing.click("record_draft")
    early, late = (stored(tmp_path / f"{name}.json") for name in ("early", "late"))
    assert [each["code"] for each in early["exhibits"]["red_flags"]] == ["outdated-wording"]
    assert (late["exhibits"]["red_flags"], late["justification"]) == ([], box.toPlainText())


@pytest.mark.slow
@pytest.mark.parametrize("field", ["rationale", "justification"])
def test_new_words_in_one_field_do_not_vouch_for_those_in_the_other(editing, field):
    editing.click("record_part_the")
    write(editing, "justification", "We refer from 20%.")
    editing.type("cost_ratio", "9")
    write(editing, field, "We refer from 10%.")
    assert editing.shows("record_outdated")
    write(editing, {"rationale": "justification"}.get(field, "rationale"), "")
    write(editing, field, "We refer from 10%, as agreed.")
    assert not editing.shows("record_outdated")


@pytest.mark.slow
def test_going_back_to_the_old_choice_does_not_vouch_for_the_new_words(editing):
    editing.click("record_part_the")
    write(editing, "justification", "The nurses agree.")
    editing.type("cost_ratio", "9")
    write(editing, "rationale", "We chose 10%.")
    editing.type("cost_ratio", "4")
    assert editing.shows("record_outdated")


@pytest.mark.parametrize(("name", "then", "now"), [("volume", 4000, 12000), ("current", 0.1, 0.3)])
def test_a_local_fact_questions_the_reasons_if_it_changes(ward, name, then, now):
    study = cutline.read(ward[0], outcome="outcome", score="risk")
    unstated, first, second = (
        study.decide(cost_ratio=4, bootstrap=0, **{name: each}) for each in (None, then, now)
    )
    writing = Writing.continuing(first.record("The clinic can take them.")._record)
    assert not writing.is_outdated_by(first._decision)
    assert writing.is_outdated_by(second._decision)
    assert writing.is_outdated_by(unstated._decision)
    earlier = Writing.continuing(unstated.record("Agreed.")._record)
    assert not earlier.is_outdated_by(first._decision)


def test_another_target_questions_the_reasons_even_at_the_same_cut_off(ward):
    study = cutline.read(ward[0], outcome="outcome", score="risk")
    first, second = (
        study.decide(rule=f"min-sensitivity:{bound}", round_to=0.1, bootstrap=0)
        for bound in (0.8, 0.801)
    )
    assert first.threshold == second.threshold
    writing = Writing.continuing(first.record("We asked for 80%.")._record)
    assert not writing.is_outdated_by(first._decision)
    assert writing.is_outdated_by(second._decision)


@pytest.mark.slow
def test_a_name_that_was_typed_but_not_added_stays_with_its_own_data(person, window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, bootstrap=0)
    window.command("record")
    window.click("record_part_sign-off")
    window.type("record_signatory_name", "Dr Old", enter=False)
    person.answers = ["Discard"]
    assert window.controller.recording.confirm_discard()
    window.open(ward[0], ONE_MODEL, cost_ratio=9, bootstrap=0)
    assert window.find("record_signatory_name").text() == ""
    assert not window.controller.recording.session.writing_or_blank.details.signatories


@pytest.mark.slow
def test_a_draft_saved_from_the_menu_keeps_a_name_that_was_typed(editing, person, tmp_path):
    editing.click("record_part_sign-off")
    editing.type("record_signatory_name", "Dr Left", enter=False)
    editing.click("record_close")
    person.files = [draft := tmp_path / "draft.json"]
    editing.command("draft")
    assert "Dr Left" in draft.read_text("utf-8")


@pytest.mark.slow
def test_a_record_needs_a_rationale_but_a_draft_does_not(editing, person, second, tmp_path):
    write(editing, "rationale", "")
    write(editing, "question", "Whom?")
    editing.click("record_save")
    assert "needs a rationale" in editing.text("record_status")
    person.answers, person.files = ["Save draft…"], [tmp_path / "draft"]
    assert editing.controller.recording.confirm_discard()
    assert second().open(tmp_path / "draft.json").find("record_question").toPlainText() == "Whom?"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("trigger_bound", "most", "not a number"),
        ("trigger_bound", "150", "too large"),
        ("signatory_role", "Chair", "name"),
    ],
)
def test_a_record_is_not_saved_without_an_entry_that_was_typed(editing, person, field, text, cause):
    write(editing, "decided_by", "The board")
    editing.click("record_part_sign-off")
    editing.type(f"record_{field}", text, enter=False)
    editing.click("record_sign")
    assert person.asked == []
    assert cause in editing.text("record_status")
    assert editing.text(f"record_{field}") == text


@pytest.mark.slow
def test_a_saved_record_does_not_stand_for_newer_rows_of_its_file(editing, person, ward, tmp_path):
    person.files = [tmp_path / "r.pdf"]
    editing.click("record_save")
    simulated_ward(seed=5).to_csv(ward[0], index=False)
    editing.command("import")
    editing.click("import_ok")
    assert editing.counts() != counted(ward[1], 0.2)
    assert editing.find("confusion_matrix").accessibleDescription() in previewed(editing)
    assert editing.controller.recording.session.has_unsaved_work


def test_reasons_given_without_a_cost_ratio_are_not_questioned(person, window, ward, tmp_path):
    recorded(ward[0], choice={"rule": "youden"}).save(tmp_path / "r.json")
    window.open(tmp_path / "r.json").command("record")
    assert not window.shows("record_outdated")
    window.type("cost_ratio", "9")
    assert window.shows("record_outdated")


def test_only_real_work_is_asked_about(person, window, ward):
    confirm = window.controller.recording.confirm_discard
    window.controller.opener.open_example(EXAMPLES[0], asked(bootstrap=20))
    window.settle()
    window.type("cost_ratio", "7")
    assert confirm()
    window.open(ward[0], ONE_MODEL, bootstrap=20)
    window.type("cost_ratio", "7")
    assert (confirm(), person.asked) == (True, [])
    window.command("agreement")
    window.type("criterion_bound", "90")
    person.answers = ["Cancel", "Discard"]
    assert (confirm(), confirm()) == (False, True)


@pytest.mark.slow
def test_words_stay_with_their_data(editing, person, ward):
    editing.controller.opener.reread(replace(ONE_MODEL, score=("other",)))
    editing.settle()
    assert editing.find("record_rationale").toPlainText() == "Agreed <b>today</b>."
    person.answers = ["Discard"]
    assert editing.controller.recording.confirm_discard()
    editing.open(ward[0], ONE_MODEL, bootstrap=20)
    assert editing.find("record_rationale").toPlainText() == ""


@pytest.mark.slow
@pytest.mark.parametrize("way", ["models", "import"])
def test_words_stay_when_the_file_that_was_to_replace_them_never_opened(
    person, window, ward, tmp_path, way
):
    window.open(ward[0], replace(ONE_MODEL, score=("risk", "other")), bootstrap=20)
    window.command("record")
    write(window, "rationale", "Agreed.")
    person.answers, person.files = ["Save draft…"], [tmp_path / "draft"]
    window.controller.open_path(tmp_path / "gone.csv")
    window.settle()
    window.command(way)
    if way == "models":
        window.click_row("policies_table", "other")
    else:
        window.click("import_ok")
    assert window.find("record_rationale").toPlainText() == "Agreed."


@pytest.mark.slow
def test_a_draft_of_pasted_data_says_how_to_go_on_with_it(person, window, second, ward, tmp_path):
    def paste(into):
        into.app.clipboard().setText(ward[1][["outcome", "risk"]].to_csv(sep="\t", index=False))
        into.command("paste")

    paste(window)
    window.type("cost_ratio", "4")
    person.files = [tmp_path / "draft.json"]
    window.command("draft")
    later = second().open(tmp_path / "draft.json")
    assert "enter them again and then open it" in later.text("record_reason")
    later.find("record_viewer").close()
    paste(later)
    assert later.open(tmp_path / "draft.json").decision.choice.step.stated.ratio == 4


@pytest.mark.slow
def test_a_record_without_its_data_is_read_only_until_they_are_located(
    person, window, second, ward, tmp_path
):
    recorded(ward[0]).save(tmp_path / "r.html")
    moved = ward[0].rename(tmp_path / "moved.csv")
    simulated_ward(seed=5).to_csv(tmp_path / "other.csv", index=False)
    window.open(tmp_path / "r.html")
    assert "risk ≥ 0.2" in previewed(window)
    assert window.decision is None
    person.files = [tmp_path / "other.csv", moved]
    window.click("record_locate")
    assert "does not hold the rows" in window.text("record_reason")
    assert window.shows("record_adopt")
    window.click("record_locate")
    assert not window.shows("record_viewer")
    assert window.counts() == counted(ward[1], 0.2)
    assert second().open(tmp_path / "r.html").counts() == window.counts()


@pytest.mark.slow
def test_a_changed_or_damaged_record_leaves_the_open_work_alone(editing, ward, tmp_path):
    recorded(ward[0], choice={"cost_ratio": 9}).save(path := tmp_path / "r.json")
    path.write_text(json.dumps(stored(path) | {"rationale": "Forged."}))
    editing.open(path)
    assert "changed after it was saved" in editing.text("record_reason")
    path.write_text(path.read_text()[:500])
    editing.open(path)
    assert "damaged" in message(editing)
    assert editing.counts() == counted(ward[1], 0.2)


@pytest.mark.slow
def test_verify_apply_review_sql_and_figures(editing, person, ward, tmp_path):
    person.files = [tmp_path / "r.pdf", ward[0], ward[0], tmp_path / "out.csv", ward[0], tmp_path]
    editing.click("record_save")
    editing.command("verify")
    assert "is verified" in message(editing)
    editing.command("apply")
    assert "Flag when risk ≥ 0.2 (record " in message(editing)
    assert pd.read_csv(tmp_path / "out.csv")["flagged"].sum() == (ward[1]["risk"] >= 0.2).sum()
    editing.command("review")
    assert editing.rows("record_review_table_0")[0][0] == "Prevalence"
    editing.find("record_review_result").close()
    editing.command("figures")
    assert "files in" in message(editing)
    assert (tmp_path / "figures" / "roc.svg").exists()
    editing.type("cost_ratio", "9")
    editing.command("sql")
    assert "not yet recorded" in message(editing)
    assert QApplication.clipboard().text() == '"risk" >= 0.1'
    editing.command("sql:mysql")
    assert f"should select {(ward[1]['risk'] >= 0.1).sum():,} of the" in message(editing)
    assert QApplication.clipboard().text().startswith("CASE WHEN `risk` REGEXP")


def test_apply_keeps_every_row_and_says_what_a_copy_lacks(editing, person, tmp_path):
    rows = pd.DataFrame({"name": ["Ann", "Bob", "Carl Smith"], "risk": [0.1, 0.5, None]})
    rows.to_excel(tmp_path / "new.xlsx", index=False)
    person.files = [tmp_path / "new.xlsx", tmp_path / "out.csv"]
    editing.command("apply")
    said = message(editing)
    assert "1 of 3 rows are flagged" in said
    assert "without formats, formulas" in said
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[-1] == "Carl Smith,,"


@pytest.mark.slow
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, None])
def test_a_failed_save_loses_nothing(editing, person, tmp_path, monkeypatch, code):
    def fail(_):
        raise OSError(code, os.strerror(code))

    (folder := tmp_path / "share").mkdir()
    person.files = [folder / "r.pdf"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail) if code else shutil.rmtree(folder)
        editing.click("record_save")
    assert (os.strerror(code) if code else "folder does not exist") in editing.text("record_status")
    assert list(folder.glob("*")) == []
    assert editing.controller.recording.session.has_unsaved_work
    person.files = [tmp_path / "r.pdf"]
    editing.click("record_save")
    assert stored(tmp_path / "r.json")["rationale"] == "Agreed <b>today</b>."


@pytest.mark.slow
def test_data_changed_while_open_are_reported_and_not_mixed_in(editing, person, ward, tmp_path):
    simulated_ward(seed=5).to_csv(ward[0], index=False)
    person.files = [tmp_path / "r.pdf"]
    editing.click("record_save")
    assert "has changed or gone since it was opened" in editing.text("record_status")
    assert cutline.load_record(tmp_path / "r.json").verify(ward[1]) == []


@pytest.mark.slow
def test_work_is_offered_again_after_a_crash_and_holds_no_rows(editing, person, second, home, ward):
    left = crash(editing, home).read_text()
    assert "MRN" not in left
    assert len(left) < 3000
    person.answers = ["Restore"]
    again = second().open(None)
    assert again.counts() == counted(ward[1], 0.2)
    assert again.find("record_rationale").toPlainText() == "Agreed <b>today</b>."
    person.answers = ["Discard"]
    assert again.shell.close()
    assert autosaves(home) == []


@pytest.mark.slow
def test_recovered_work_waits_for_data_that_have_moved(
    editing, person, second, home, ward, tmp_path
):
    crash(editing, home)
    moved = ward[0].rename(tmp_path / "moved.csv")
    person.answers = ["Restore"]
    again = second().open(None)
    assert "Open the data again" in message(again)
    assert len(autosaves(home)) == 1
    again.open(moved, ONE_MODEL, bootstrap=20)
    assert again.find("record_rationale").toPlainText() == "Agreed <b>today</b>."
    assert again.counts() == counted(ward[1], 0.2)


@pytest.fixture
def waiting(editing, person, second, home, ward, tmp_path):
    """A new window whose recovered work, with a cut-off of 30% on "risk", waits for moved.csv."""
    editing.command("cutoffs")
    editing.type_cutoff("30")
    editing.wait(lambda: "fixed" in "".join(autosaves(home)))
    crash(editing, home)
    ward[0].rename(tmp_path / "moved.csv")
    person.answers = ["Restore"]
    again = second().open(None)
    message(again)
    return again


@pytest.mark.slow
def test_a_recovered_cutoff_goes_back_to_its_own_column(waiting, ward, tmp_path):
    waiting.open(tmp_path / "moved.csv", replace(ONE_MODEL, score=("other",)), bootstrap=20)
    assert waiting.counts() == counted(ward[1], 0.3)


@pytest.mark.slow
def test_without_that_column_the_words_alone_are_recovered(waiting, ward, home, tmp_path):
    ward[1].drop(columns="risk").to_csv(path := tmp_path / "fewer.csv", index=False)
    waiting.open(path, replace(ONE_MODEL, score=("other",)), cost_ratio=1, bootstrap=20)
    assert "Only your words" in message(waiting)
    assert waiting.counts() == counted(ward[1], 0.5, "other")
    assert waiting.find("record_rationale").toPlainText() == "Agreed <b>today</b>."
    assert "fixed" in "".join(autosaves(home))


@pytest.mark.slow
def test_opening_a_record_does_not_use_up_recovered_work(waiting, home, tmp_path):
    recorded(tmp_path / "moved.csv", rationale="Older.").save(tmp_path / "r.json")
    waiting.open(tmp_path / "r.json").shell.close()
    assert "today" in "".join(autosaves(home))


@pytest.mark.slow
def test_two_windows_keep_their_drafts_apart(editing, person, second, home, ward):
    editing.wait(lambda: autosaves(home))
    other = second()
    assert not other.controller.recording.offer_recovery()
    other.open(ward[0], ONE_MODEL, bootstrap=20).type("cost_ratio", "7")
    other.wait(lambda: len(autosaves(home)) == 2)
    other.shell.close()
    assert ["Agreed" in each for each in autosaves(home)] == [True]


def test_the_window_starts_without_the_libraries_that_records_need():
    program = "import sys, cutline.desktop.recording.controller; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "cutline.desktop.recording.drafts" in loaded
    assert {"pydantic", "typst", "jinja2", "pypdf"}.isdisjoint(loaded)


def test_opening_data_imports_the_record_s_code_off_the_window_s_thread(window, ward, monkeypatch):
    threads = {}
    monkeypatch.setattr(
        "cutline.desktop.recording.controller.import_module",
        lambda name: threads.update({name: threading.current_thread()}),
    )
    window.open(ward[0], ONE_MODEL, bootstrap=20)
    assert threads["cutline.desktop.recording.editing"] is not threading.current_thread()


def test_the_draft_of_a_killed_process_is_free_to_be_claimed(home):
    program = (
        "import os; from cutline.desktop.recording.drafts import Draft\n"
        "draft = Draft(); draft.write(b'{}'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", program])
    assert len(list((home / "drafts").glob("*.lock"))) == 1
    (draft,) = abandoned_drafts()
    assert list(abandoned_drafts()) == []
    draft.discard()


def test_a_damaged_autosave_is_set_aside(person, window, home):
    (home / "drafts").mkdir(parents=True)
    (home / "drafts" / "old.json").write_text('{"writing": "my wor')
    assert not window.controller.recording.offer_recovery()
    assert "damaged" in message(window)
    assert [path.name for path in (home / "drafts").iterdir()] == ["old.damaged"]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["draft", "crash"])
def test_a_warning_about_a_guess_survives_a_pause(
    window, person, second, home, ward, tmp_path, way
):
    ward[1][["outcome", "risk"]].set_axis(["survived", "risk"], axis=1).to_csv(ward[0], index=False)
    window.open(ward[0], cost_ratio=4, bootstrap=20).command("record")
    write(window, "rationale", "Agreed.")
    if way == "draft":
        person.files.append(path := tmp_path / "draft.json")
        window.command("draft")
    else:
        crash(window, home)
        person.answers, path = ["Restore"], None
    notes = second().open(path).decision.origin.notes
    assert "good-news-event" in [each.code for each in notes]


@pytest.mark.slow
def test_reasons_are_questioned_when_the_outcome_changes(editing):
    assert not editing.shows("record_outdated")
    editing.controller.opener.reread(replace(editing.decision.origin.options, positive="0"))
    editing.settle()
    editing.wait(lambda: editing.shows("record_outdated"))
    assert editing.decision.cutoff.threshold == 0.2


BY_COSTS = {"cost_ratio": 4, "volume": "100/day"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (BY_COSTS | {"capacity": "70/day"}, BY_COSTS | {"capacity": "90/day"}),
        (BY_COSTS, BY_COSTS | {"threshold": 0.2}),
        (BY_COSTS, BY_COSTS | {"harm": 0.01}),
    ],
)
def test_so_does_another_way_to_the_same_cut_off(ward, before, after):
    study = cutline.read(ward[0], outcome="outcome", score="risk")
    first, second = (study.decide(**each, bootstrap=0) for each in (before, after))
    assert first.threshold == second.threshold
    writing = Writing.continuing(first.record("Agreed.")._record)
    assert not writing.is_outdated_by(first._decision)
    assert writing.is_outdated_by(second._decision)


@pytest.mark.parametrize("field", ["rationale", "justification"])
def test_another_conclusion_questions_the_author_s_own_justification(ward, field):
    decision = cutline.read(ward[0], outcome="outcome", score="risk").decide(cost_ratio=4)._decision
    writing = Writing().reworded(field, "We shall flag from 20%.", decision)
    assert not writing.is_outdated_by(decision)
    rejected = writing.edited(conclusion="act-on-no-one")
    assert rejected.is_outdated_by(decision) == (field == "justification")


@pytest.mark.slow
def test_the_author_s_justification_outlasts_a_stray_click_and_an_undone_step(editing, person):
    previewed(editing)
    editing.click("record_part_the")
    box = editing.find("record_justification")
    box.insertPlainText("We met twice. ")
    written = box.toPlainText()
    editing.type("cost_ratio", "")
    previewed(editing)
    editing.command("undo")
    previewed(editing)
    person.answers = ["Cancel", "Draft it afresh"]
    editing.click("record_redraft")
    assert box.toPlainText() == written
    editing.click("record_redraft")
    assert box.toPlainText() == written.removeprefix("We met twice. ")


@pytest.mark.slow
def test_a_draft_saved_on_closing_keeps_a_typed_name_and_saved_is_not_left_standing(
    editing, person, tmp_path
):
    editing.click("record_part_sign-off")
    editing.type("record_signatory_name", "Dr Left", enter=False)
    person.answers, person.files = ["Save draft…"], [draft := tmp_path / "draft.json"]
    assert editing.controller.recording.confirm_discard()
    assert "Dr Left" in draft.read_text("utf-8")
    assert "Saved" in editing.text("record_status")
    editing.type("cost_ratio", "9")
    assert editing.text("record_status") == ""


@pytest.mark.parametrize("between", [{}, {"doubt": "It is close."}])
def test_drafted_sentences_come_back_beside_the_author_s_own(between):
    drafted = {"costs": "We count four.", "rule": "So we flag at 20%."}
    written = Justification("We met twice. We count four. So we flag at 20%.", drafted)
    assert written.following(between).following(drafted).text == written.text
    replaced = Justification("Only our words.", drafted)
    assert replaced.following(between).following(drafted).text == replaced.text


@pytest.mark.slow
def test_a_folder_of_parts_is_found_again_and_is_not_swapped_when_it_changes(
    person, window, second, ward, tmp_path
):
    (folder := tmp_path / "scored").mkdir()
    frame = ward[1][["outcome", "risk"]].assign(sex=np.resize(["F", "M"], len(ward[1])))
    frame.to_parquet(folder / "part-0.parquet")
    window.open(folder, DataOptions(outcome="outcome", score=("risk",)), cost_ratio=4, bootstrap=20)
    person.files = [draft := tmp_path / "draft.json"]
    window.command("draft")
    assert second().open(draft).counts() == window.counts()
    frame.to_parquet(folder / "part-1.parquet")
    with pytest.raises(CutlineError, match="has changed since it was opened"):
        window.controller.workspace.dataset.holding(Grouping("sex").covariates, silent)
