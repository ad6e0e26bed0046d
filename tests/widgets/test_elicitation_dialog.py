"""“Help me decide…”, driven by clicks and keys."""

from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QSlider, QWidget

from cutline.core.decision.choice import Choice
from cutline.core.decision.elicitation import Interview, Series
from cutline.core.decision.step import Costs, Step
from cutline.core.nouns import Nouns
from cutline.core.policy.preference import Preference
from cutline.core.report.text.elicitation import REPLIES, elicitation_sentences
from cutline.widgets.dialogs.elicitation import ElicitationDialog

NOUNS = Nouns(
    "patient", "patients", "cancer", "cancers", "referral", "referrals", "refer", "referred"
)
START = Choice((Step(Preference.of_ratio(1), starting=True),), nouns=NOUNS)


class Clinician:
    def __init__(self, qtbot, choice=START):
        self.qtbot, self.dialog, self.decided = qtbot, ElicitationDialog(choice, None), []
        qtbot.addWidget(self.dialog)
        self.dialog.decided.connect(self.decided.append)
        self.dialog.show()

    def find(self, name):
        return self.dialog.findChild(QWidget, name)

    def reads(self, name):
        return self.find(name).text() if self.find(name).isVisible() else ""

    def click(self, *names):
        for target in map(self.find, names):
            assert target.isVisible()
            where = QPoint(10, target.height() // 2)
            self.qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=where)

    def press(self, *keys):
        for key in keys:
            self.qtbot.keyClick(self.dialog.focusWidget(), key)

    def type(self, *texts):
        """Into the box that has the focus, and on with Tab."""
        for text in texts:
            self.qtbot.keyClicks(self.dialog.focusWidget(), text)
            self.press(Qt.Key.Key_Tab)

    def accepts(self):
        self.click("use_answer")
        (choice,) = self.decided
        assert not self.dialog.isVisible()
        return choice


def test_the_questions_lead_to_a_preference_read_back_as_a_ratio_and_a_risk(qtbot):
    user = Clinician(qtbot)
    assert "Of 100 patients who all look alike to you, 10 have cancer" in user.reads(
        "risk_question"
    )
    assert not user.find("use_answer").isEnabled()
    user.click("answer_no", "answer_back", "answer_unsure")
    assert "80 do not have cancer" in user.reads("risk_question")
    user.click("answer_yes")
    for reading in ("9 times as bad as a needless referral", "risk of 10%"):
        assert reading in user.reads("readback")
    user.press(Qt.Key.Key_Return)
    (choice,) = user.decided
    assert (choice.step.preference.ratio, choice.step.starting, choice.nouns) == (9, False, NOUNS)
    assert [each.answer for each in choice.step.elicitation.answers] == [
        "I could go either way",
        "Yes",
    ]


def test_the_questions_can_be_answered_with_the_keyboard_alone(qtbot):
    user = Clinician(qtbot)
    user.press(Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Space)
    user.press(Qt.Key.Key_Backtab, Qt.Key.Key_Backtab, Qt.Key.Key_Return, Qt.Key.Key_Return)
    assert [each.step.preference.ratio for each in user.decided] == [9]


def test_a_contradiction_is_pointed_out_and_starting_again_clears_it(qtbot):
    user = Clinician(qtbot)
    user.click("answer_unsure", "answer_no")
    assert "Your answers disagree" in user.reads("disagreement")
    user.click("answer_again")
    assert user.reads("disagreement") == user.reads("readback") == user.reads("keep_span") == ""


@pytest.mark.parametrize("keep", [True, False])
def test_two_ways_that_disagree_offer_their_span_and_the_one_on_screen_is_used(qtbot, keep):
    user = Clinician(qtbot)
    user.click("way_number")
    user.type("21")
    user.click("way_regret")
    user.press(Qt.Key.Key_End, Qt.Key.Key_Tab, Qt.Key.Key_PageUp, Qt.Key.Key_PageUp)
    assert "5 by “Regret”, but 20 by “How many to find one”" in user.reads("disagreement")
    assert "5 to 20" in user.reads("keep_span")
    user.click(*["keep_span"] * (not keep), "way_number")
    choice = user.accepts()
    assert (choice.step.preference.ratio, choice.step.elicitation.method) == (20, "number")
    assert choice.step.plausible == (tuple(map(Preference.of_ratio, (5, 20))) if keep else None)


def test_a_range_that_was_set_before_is_kept_unless_the_user_says_otherwise(qtbot):
    earlier = Preference.of_ratio(2), Preference.of_ratio(30)
    user = Clinician(qtbot, START.with_step(plausible=earlier))
    user.click("answer_unsure", "answer_no")
    assert user.accepts().step.plausible == earlier


def test_costs_are_kept_with_their_unit_and_offered_again(qtbot):
    user = Clinician(qtbot)
    user.click("way_costs")
    user.type("500", "500", "5,000", "0")
    qtbot.keyClicks(user.find("costs_unit"), "EUR")
    choice = user.accepts()
    assert (choice.step.preference.ratio, choice.step.elicitation.costs) == (
        9,
        Costs(500, 500, 5000, 0, "EUR"),
    )
    assert Clinician(qtbot, choice).accepts() == choice


def test_utilities_can_be_typed_with_a_decimal_comma(qtbot, request):
    usual = QLocale()
    request.addfinalizer(lambda: QLocale.setDefault(usual))
    QLocale.setDefault(QLocale("de_DE"))
    user = Clinician(qtbot)
    user.click("way_costs")
    user.type("9,000", "9,875", "8,5", "10")
    qtbot.keyClick(user.find("costs_kind"), Qt.Key.Key_Down)
    assert user.accepts().step.preference.ratio == Fraction(4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("way", "texts", "cause"),
    [("costs", ("0", "0", "9", "0"), "acting always wins"), ("number", ("ten",), "not a number")],
)
def test_an_answer_that_cannot_be_used_says_why_and_is_not_lost(qtbot, way, texts, cause):
    user = Clinician(qtbot)
    user.click(f"way_{way}")
    user.type(*texts)
    qtbot.waitUntil(lambda: cause in user.reads("problem"))
    user.click("use_answer")
    assert (user.decided, user.dialog.isVisible()) == ([], True)
    user.press(Qt.Key.Key_Escape)
    assert (user.decided, user.dialog.isVisible()) == ([], False)


def test_the_users_words_stay_text_and_every_control_has_a_name(qtbot):
    dialog = Clinician(qtbot, replace(START, nouns=replace(NOUNS, case="<b>{x}&y"))).dialog
    labels = dialog.findChildren(QLabel)
    assert any("<b>{x}&y" in each.text() for each in labels)
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    controls = [
        each for kind in (QLineEdit, QSlider, QComboBox) for each in dialog.findChildren(kind)
    ]
    assert len(controls) == 9
    assert all(each.accessibleName() and each.objectName() for each in controls)


def acting_from_ten_percent(qtbot, choice=START):
    user = Clinician(qtbot, choice)
    user.click("answer_yes", *["answer_no"] * 4, "answer_yes")
    return user


def test_rounding_is_offered_and_the_record_says_that_it_was_taken(qtbot):
    user = acting_from_ten_percent(qtbot)
    assert "risk of 8.4%" in user.reads("readback")
    assert user.reads("round_answer").startswith("Round the risk from 8.4% to 10%")
    user.click("round_answer")
    assert "9 times as bad" in user.reads("readback")
    choice = user.accepts()
    assert choice.step.preference.ratio == 9
    assert elicitation_sentences(choice) == (
        "A cost ratio of 9 was found by saying, at a series of risks, whether to refer a patient.",
        "That figure is rounded: the answers came to a risk of 8.4%, and also allow 10%.",
    )
    moved = elicitation_sentences(choice.preferring(Preference.of_ratio(4)))
    assert moved == (*elicitation_sentences(choice), "It was moved afterwards, to 4.")


def test_nothing_is_rounded_unasked(qtbot):
    choice = acting_from_ten_percent(qtbot).accepts()
    assert choice.step.preference.risk == Fraction("0.084")
    assert "rounded" not in " ".join(elicitation_sentences(choice))


def test_a_typed_answer_is_not_rounded_because_another_was(qtbot):
    user = acting_from_ten_percent(qtbot)
    user.click("round_answer", "way_number")
    user.type("13")
    assert user.reads("round_answer") == ""
    choice = user.accepts()
    assert choice.step.preference.ratio == 12
    assert "rounded" not in " ".join(elicitation_sentences(choice))


def endings(series):
    if series.question is None:
        return [series]
    return [end for reply in REPLIES for end in endings(series.answered(reply))]


def test_a_rounded_risk_agrees_with_every_reply_unless_the_replies_conflict():
    offered = [x for x in endings(Series()) if x.rounding and not x.conflict]
    assert len(offered) > 15
    for series in offered:
        for question, reply in series.replies:
            assert (question.risk >= series.rounding.risk) == (reply == "yes")


@pytest.mark.parametrize(("regrets", "ratio"), [((73, 9), 8), ((80, 10), None), ((70, 30), None)])
def test_regrets_are_rounded_only_within_half_a_point(regrets, ratio):
    rounded = Interview(regrets=regrets).rounding("regret")
    assert (rounded and rounded.ratio) == ratio


def test_actions_that_are_no_simple_verbs_still_make_sentences(qtbot):
    nouns = Nouns("adult", "adults", "diabetes", "diabetes")
    choice = replace(START, nouns=nouns, actions=("send home", "glucose test"))
    shown = [each.text() for each in Clinician(qtbot, choice).dialog.findChildren(QLabel)]
    for sentence in (
        "Would you choose “glucose test” for all of them?",
        "An adult was sent home, and turns out to have diabetes.",
        "in which you would still choose “glucose test” for everyone?",
        "Does not have diabetes",
    ):
        assert any(sentence in text for text in shown)
    assert not any("to glucose test" in text or "flag" in text for text in shown)
