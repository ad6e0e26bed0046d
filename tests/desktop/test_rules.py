"""Building rules of every shape in the real window, with the mouse."""

import random
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

import cutline
from cutline.core.decision.decision import decide
from cutline.core.decision.handles import handles
from cutline.core.examples import EXAMPLES
from cutline.core.interaction.ways import WAYS
from cutline.core.report.figures.plots import PLOTS
from cutline.core.report.policies.cards import action_cards
from cutline.widgets.controls.painted import OneLine
from cutline.widgets.main_view import TABS
from cutline.widgets.plots.overlay import Overlay
from cutline.widgets.rule.caveat_card import CaveatCard
from tests.desktop.chest_pain import ON_TROPONIN, TROPONIN, chest_pain
from tests.desktop.test_record import crash
from tests.desktop.ward import ONE_MODEL
from tests.driver import asked
from tests.records.making import pages_of

ROWS = chest_pain()
FIRST = ROWS[TROPONIN]
THREE = ("discharge", "observe", "admit")
TWO = ("discharge", "admit")


@pytest.fixture
def path(tmp_path):
    ROWS.to_csv(tmp_path / "chest.csv", index=False)
    return tmp_path / "chest.csv"


@pytest.fixture
def opened(window, path):
    return lambda **choice: window.open(path, ON_TROPONIN, bootstrap=20, **choice)


def on_cards(window):
    """For each action from the mildest, its cases and controls in the file."""
    window.pick("base_menu", "The file's own")
    cards = (window.find(f"action_{at}") for at in range(len(window.decision.choice.actions)))
    spoken = (re.findall(r"\d[\d,]*", each.accessibleDescription()) for each in cards)
    return [tuple(int(x.replace(",", "")) for x in each) for each in spoken]


def counted(actions, size=None):
    actions, ill = np.asarray(actions, int), ROWS.mi == 1
    size = size or actions.max() + 1
    return [((ill & (actions == x)).sum(), (~ill & (actions == x)).sum()) for x in range(size)]


def zones(*cutoffs):
    return sum((each <= FIRST).astype(int) for each in cutoffs)


def name_three_actions(window):
    window.pick("add_to_rule", "An action")
    for at, name in enumerate(THREE):
        window.select(f"action_name_{at}", name)
    window.click("actions_ok")


def set_clause(window, name, column, sign, number, **menus):
    window.select(f"{name}_column", column)
    window.select(f"{name}_sign", sign)
    for menu, caption in menus.items():
        window.select(f"{name}_{menu}", caption)
    if number is not None:
        window.find(f"{name}_number").setEditText(str(number))


def sign(window, person, path):
    window.click("record_decision")
    window.find("record_rationale").insertPlainText("A missed MI is the worst outcome.")
    window.click("record_part_sign-off")
    window.type("record_signatory_name", "The chair")
    person.answers, person.files = ["Sign"], [path]
    window.click("record_sign")
    return " ".join(pages_of(path)[0].split())


@pytest.mark.slow
def test_targets_in_each_sex_and_whole_numbers_reach_a_signed_pdf(person, opened, second, path):
    window = opened()
    name_three_actions(window)
    window.click("set_by_target")
    window.pick("target_kind", "99 of")
    window.pick("target_kind", "In every group")
    window.select("groups_column", "sex")
    window.click("groups_ok")
    window.pick("add_target", "Be right for at least … of every 100 who are discharged", "99.5")
    assert "“admit” is still an example" in window.text("meaning")
    window.click("action_2")
    window.click("set_by_target")
    window.pick("target_kind", "Be right for at least … of every 100 who are admitted")
    window.pick("target_kind", "70 of")
    window.pick("add_to_rule", "Round cut-offs", "Whole numbers")

    def rules_out(cutoff):
        found = (cutoff <= FIRST)[ROWS.mi == 1].groupby(ROWS.sex).mean()
        return found.min() >= 0.99 and ROWS.mi[cutoff > FIRST].mean() <= 0.005

    low = max(filter(rules_out, range(1, 100)))
    enough = (x for x in range(1, 100) if ROWS.mi[x <= FIRST].mean() >= 0.7)
    high = max(enough, key=lambda x: (ROWS.mi[x <= FIRST].sum(), x))
    assert on_cards(window) == counted(zones(low, high))
    page = sign(window, person, path.with_suffix(".pdf"))
    assert f"If troponin is under {low} ng/L: discharge." in page
    assert f"If it is {high} ng/L or more: admit." in page
    assert "Signed in Cutline" in page
    assert cutline.load_record(path.with_suffix(".json")).verify(path) == []
    assert on_cards(second().open(path.with_suffix(".json"))) == counted(zones(low, high))


@pytest.mark.slow
def test_a_score_with_a_test_reaches_a_signed_pdf(person, opened, tmp_path):
    window = opened(action=TWO)
    window.pick("add_to_rule", "Another test")
    set_clause(window, "when_0_0", "troponin", "is under", 14)
    window.click("when_0_add")
    set_clause(window, "when_0_1", "heart", "is at most", 3)
    window.select("when_0_action", "discharge")
    window.select("pathway_otherwise", "admit")
    window.click("pathway_ok")
    assert on_cards(window) == counted(~((FIRST < 14) & (ROWS.heart <= 3)))
    page = sign(window, person, tmp_path / "heart.pdf")
    assert "If troponin is under 14 ng/L and heart is 3 or less: discharge." in page


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "other", "admitted"),
    [
        (
            ("heart", "is over", 4, {}),
            ("dimer", "is at least", 10, {"joint": "or", "times": "× age"}),
            (ROWS.heart > 4) | (ROWS.dimer >= 10 * ROWS.age),
        ),
        (
            ("troponin", "is at least", 52, {}),
            ("later", "is at least", 5, {"joint": "or", "other": "− troponin"}),
            (FIRST >= 52) | ((ROWS.later - FIRST).round(1) >= 5),
        ),
        (
            ("later", "is over", 1.2, {"other": "÷ troponin"}),
            ("sex", "is not", None, {"label": "female"}),
            ((ROWS.later / FIRST).round(9) > 1.2) & (ROWS.sex == "male"),
        ),
    ],
)
def test_conditions_are_built_from_menus(opened, first, other, admitted):
    window = opened(action=TWO)
    window.pick("add_to_rule", "Another test")
    set_clause(window, "when_0_0", *first[:3], **first[3])
    window.click("when_0_add")
    set_clause(window, "when_0_1", *other[:3], **other[3])
    window.click("pathway_ok")
    assert on_cards(window) == counted(admitted)
    before = window.decision.choice
    window.pick("add_to_rule", "Change the pathway")
    window.click("pathway_ok")
    assert window.decision.choice.pathway == before.pathway


def test_a_later_test_is_counted_for_those_who_get_that_far(opened):
    window = opened(action=THREE, cut=("5", "52"))
    window.pick("add_to_rule", "Another test")
    window.click("when_1_add")
    set_clause(window, "when_1_1", "later", "is at least", 12)
    window.click("pathway_ok")
    observed = (FIRST >= 5) & (ROWS.later >= 12)
    assert on_cards(window) == counted(np.where(FIRST >= 52, 2, observed))
    assert "later is needed for" in window.text("meaning")


def test_a_typed_condition_is_checked_and_the_dialog_stays_open(opened):
    window = opened(action=TWO, threshold=(14,))
    before = window.decision.choice
    window.pick("add_to_rule", "Another test")
    window.click("when_0_switch")
    for text, cause in (
        ("exec('1') > 2", "may hold"),
        ("pulse > 2", "pulse"),
        ("sex = 'x'", "male"),
    ):
        window.type("when_0_text", text, enter=False)
        window.click("pathway_ok")
        assert cause in window.text("pathway_problem")
    assert window.decision.choice == before


def test_a_pathways_number_is_dragged_while_the_others_stay(opened):
    when = (f'discharge: heart <= 3 AND "{TROPONIN}" < 14',)
    window = opened(action=TWO, when=when, otherwise="admit")
    window.drag("score_slider", *(window.place("score_slider", x) for x in (3, 5)))
    assert on_cards(window) == counted(~((ROWS.heart <= 5) & (FIRST < 14)))
    window.type("number_1", "20")
    assert on_cards(window) == counted(~((ROWS.heart <= 5) & (FIRST < 20)))
    window.command("undo")
    window.command("undo")
    assert on_cards(window) == counted(~((ROWS.heart <= 3) & (FIRST < 14)))


def test_one_cutoff_rules_out_for_all_and_bands_of_age_rule_in(opened):
    window = opened(action=THREE, cut=("5", "30"))
    window.click("action_2")
    window.pick("add_to_rule", "A cut-off for each group")
    window.select("groups_column", "age")
    window.type("groups_edges", "50, 75", enter=False)
    window.click("groups_ok")
    for at, cutoff in enumerate((20, 30, 45)):
        window.type(f"cutoff_1_{at}", str(cutoff))
    own = np.select([ROWS.age < 50, ROWS.age < 75], [20, 30], 45)
    assert on_cards(window) == counted(zones(5, own))
    window.command("cutoffs")
    assert [row[0].split("\n")[0][:8] for row in window.rows("by_group_table")][1] == "under 50"


@pytest.mark.slow
def test_cutoffs_by_sex_are_found_from_the_costs(opened):
    window = opened(action=TWO, cost_ratio=4)
    window.pick("add_to_rule", "A cut-off for each group")
    window.click("groups_ok")
    worth = ROWS.mi * 5 - 1

    def best(sex):
        own = ROWS.sex == sex
        return max(FIRST[own], key=lambda x: (worth[own & (x <= FIRST)].sum(), x))

    own = ROWS.sex.map({sex: best(sex) for sex in ("female", "male")})
    assert on_cards(window) == counted(zones(own))
    assert "Against one cut-off for all" in window.text("meaning")


def test_handles_cannot_cross_and_a_typed_crossing_is_refused(opened):
    window = opened(action=THREE, cut=("5", "30"))
    window.drag("score_slider", *(window.place("score_slider", x) for x in (5, 100)))
    low, high = (each.value for each in handles(window.decision))
    assert 5 < low <= high == 30
    window.type("cutoff_0_0", "40")
    assert "cross" in window.text("notice")
    window.type("cutoff_0_0", "8")
    window.drag("score_slider", *(window.place("score_slider", x) for x in (30, 60)))
    assert window.decision.choice.selected == 1
    assert [x.value for x in handles(window.decision)] == [8, pytest.approx(60, abs=2)]


def test_a_second_test_gives_both_cutoffs(window, ward):
    options = {"action": ("reassure", "test", "treat"), "cut": ("0.1", "0.5"), "bootstrap": 20}
    window.open(ward[0], ONE_MODEL, **options)
    window.pick("add_to_rule", "The second test")
    for name, value in {"sensitivity": 90, "specificity": 80, "harm": 100, "ratio": 3}.items():
        window.select(f"second_{name}", str(value))
    window.click("second_test_ok")
    # Pauker and Kassirer, with a benefit of 1, a harm of treating of 1/3 and of testing of 0.01.
    low, high = (0.2 / 3 + 0.01) / (0.2 / 3 + 0.9), (0.8 / 3 - 0.01) / (0.8 / 3 + 0.1)
    assert [x.value for x in handles(window.decision)] == pytest.approx([low, high], rel=5e-3)


def test_a_whole_rule_can_be_todays_practice_or_be_pinned(opened):
    window = opened(action=THREE, cut=("5", "52"))
    window.pick("add_to_rule", "This is what we do today")
    window.command("agreement")
    window.click("pin_option")
    window.type("cutoff_0_0", "8")
    fewer = round(1000 * ((FIRST >= 5) & (FIRST < 8)).mean())
    said = re.search(r"today, (\d+) fewer people are observed", window.text("meaning"))
    assert abs(int(said[1]) - fewer) <= 1
    (pinned,) = window.decision.choice.pinned
    window.click_row("options_table", window.find("options_table").table.rows[-1].key)
    assert pinned.whole is not None
    assert on_cards(window) == counted(zones(5, 52))


def test_the_example_opens_with_three_actions(window):
    (example,) = (each for each in EXAMPLES if each.key == "diabetes")
    window.controller.opener.open_example(example, asked(bootstrap=20))
    window.settle()
    rows = pd.read_csv(example.path)
    table = pd.crosstab(pd.cut(rows.hba1c, [0, 5.7, 6.5, 99], right=False), rows.diabetes_ogtt)
    assert on_cards(window) == list(zip(table[1], table[0], strict=True))


def test_a_paper_is_typed_with_ones_own_prevalence(window):
    window.command("paper")
    for name, text in {"sensitivity_0": "90", "specificity_0": "80", "prevalence": "5"}.items():
        window.type(f"paper_{name}", text, enter=False)
    window.click("paper_ok")
    assert window.counts() == (45, 190, 5, 760)
    for tab in TABS:
        window.command(tab)
    window.command("paper")
    window.click("paper_kind_counts")
    for name, text in {"tp": "90", "fp": "180", "fn": "10", "tn": "720"}.items():
        window.type(f"paper_{name}", text, enter=False)
    window.click("paper_ok")
    assert window.counts() == (90, 180, 10, 720)


STARTS = [
    {"action": THREE, "cut": ("ratio:20", "ratio:1")},
    {"action": THREE, "cut": ("min-sensitivity:0.98+min-npv:0.99", "40"), "in_every": "sex"},
    {"action": THREE, "cut": ("5", "20,30,45"), "by": "age:50,75", "current": "14"},
    {"action": TWO, "cost_ratio": 5, "by": "sex", "round_to": 1},
    {
        "action": THREE,
        "when": (f'admit: "{TROPONIN}" >= 52', "observe: heart > ? OR dimer >= 10 * age"),
        "otherwise": "discharge",
        "cost_ratio": 9,
    },
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(STARTS)))
def test_a_random_walk_always_agrees_with_decide(opened, home, seed):
    rng, window = random.Random(seed), opened(**STARTS[seed % len(STARTS)])

    def drag(name):
        size = window.find(name).size()
        ends = (QPointF(rng.random() * size.width(), rng.random() * size.height()) for _ in "ab")
        window.drag(name, *ends)

    def slider():
        return "cost_slider" if window.shows("cost_slider") else "score_slider"

    def drag_a_marker():
        window.command("curves")
        drag(f"{rng.choice(PLOTS).key}_plot")

    def click_a_card():
        if window.shows("action_0"):
            window.click(
                f"action_{rng.randrange(len(window.decision.choice.actions))}", QPointF(9, 9)
            )

    def adopt_a_row():
        window.command("cutoffs")
        name = rng.choice(["rules_table", "round_table"])
        if window.shows(name) and (keys := [x.key for x in window.find(name).table.rows if x.key]):
            window.click_row(name, rng.choice(keys))

    steps = [
        lambda: drag(slider()),
        lambda: window.click(f"set_by_{rng.choice(list(WAYS))}"),
        lambda: window.key(slider(), rng.choice([Qt.Key.Key_Left, Qt.Key.Key_PageUp])),
        lambda: window.pick("add_to_rule", "Round", rng.choice(["Any", "Whole", "Multiples of 5"])),
        lambda: window.command(rng.choice(["undo", "undo", "redo"])),
        lambda: window.command(rng.choice(list(TABS))),
        drag_a_marker,
        click_a_card,
        adopt_a_row,
    ]
    for _ in range(40):
        rng.choice(steps)()
        assert not (home / "faults.log").exists()
        expected = decide(window.decision.analysis, window.decision.choice)
        for card in action_cards(expected, 1000) if window.shows("action_0") else ():
            assert window.find(f"action_{card.action}").tiles.card == card


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS)
def test_any_rule_survives_the_dialogs_a_second_reading_and_a_crash(
    person, opened, second, home, start
):
    window = opened(**start)
    for step in range(len(window.decision.steps)):
        window.click(f"action_{step + 1}", QPointF(9, 9))
        for command, dialog in (("name", "naming_dialog"), ("elicit", "elicitation_dialog")):
            window.command(command)
            window.find(dialog).close()
    cards = on_cards(window)
    window.command("import")
    window.click("import_ok")
    assert on_cards(window) == cards
    window.command("record")
    window.find("record_rationale").insertPlainText("Agreed.")
    window.wait(lambda: window.find("record_pages").count)
    crash(window, home)
    person.answers = ["Restore"]
    again = second().open(None)
    assert on_cards(again) == cards
    again.controller.recording.session.may_discard = True


@pytest.mark.slow
def test_a_rule_grows_to_six_actions_and_shrinks_to_one_cutoff(opened):
    window = opened(action=THREE, cut=("5", "30"))
    window.pick("add_to_rule", "Add, rename")
    for at, name in enumerate(("scan", "refer", "treat"), start=3):
        window.click(f"action_add_{at - 1}")
        window.select(f"action_name_{at}", name)
    assert not window.find("action_add_0").isEnabled()
    window.click("actions_ok")
    for step, cutoff in ((4, 200), (3, 100), (2, 60)):
        window.type(f"cutoff_{step}_0", str(cutoff))
    assert on_cards(window) == counted(zones(5, 30, 60, 100, 200))
    window.pick("add_to_rule", "Add, rename")
    for _ in range(4):
        window.click("action_remove_1")
    window.click("actions_ok")
    assert window.counts()[:2] == counted(zones(200))[1]


def test_an_action_that_is_put_between_two_leaves_them_their_cutoffs(opened):
    window = opened(action=THREE, cut=("5", "30"))
    window.pick("add_to_rule", "Add, rename")
    window.click("action_add_1")
    window.select("action_name_2", "scan")
    window.click("actions_ok")
    assert [window.text(f"cutoff_{step}_0") for step in range(3)] == ["5", "", "30"]


@pytest.mark.slow
@pytest.mark.parametrize("removed", range(3))
def test_naming_two_actions_changes_nobodys(opened, removed):
    window = opened(threshold=(14,))
    window.pick("add_to_rule", "Another test")
    window.click("when_0_add")
    window.select("when_0_1_sign", "is at most")
    window.select("when_0_1_column", "heart")
    window.select("when_0_1_number", "5")
    window.click("pathway_ok")
    window.pick("add_to_rule", "An action")
    window.click(f"action_remove_{removed}")
    for at, name in enumerate(TWO):
        window.select(f"action_name_{at}", name)
    window.click("actions_ok")
    assert on_cards(window) == counted((FIRST >= 14) & (ROWS.heart <= 5))


def test_with_six_actions_labels_keep_apart_and_the_warnings_stay_in_view(opened):
    window = opened(action=tuple("abcdef"), cut=("min-sensitivity:0.99", "20", "35", "60", "150"))
    window.shell.resize(1366, 768)
    window.settle()
    card = window.shell.findChild(CaveatCard)
    assert card.visibleRegion().boundingRect() == card.rect()
    for plot in ("roc", "pr", "calibration"):
        view = window.find(f"{plot}_plot")
        boxes = [box for box, *_ in Overlay.of(view.marks, view.frame).labels]
        assert len(boxes) == 5
        assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_a_card_names_the_word_at_which_its_action_begins(window, tmp_path):
    levels, ranks = ("benign", "unclear", "suspicious"), np.digitize(ROWS.heart, [3, 6])
    ROWS.assign(report=np.array(levels)[ranks]).to_csv(tmp_path / "words.csv", index=False)
    data = replace(ON_TROPONIN, score=("report",), levels=levels)
    window.open(tmp_path / "words.csv", data, action=THREE, cut=levels[1:], bootstrap=20)
    window.type("cutoff_0_0", "3")
    assert on_cards(window) == counted(2 * (ranks == 2))
    assert "“suspicious”" in [x.text() for x in window.find("action_1").findChildren(OneLine)]


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "step"), [("min-sensitivity:0.95", 0), ("min-ppv:0.6", 1)])
def test_a_target_keeps_its_side_when_a_middle_zone_is_added(opened, rule, step):
    window = opened(rule=rule)
    cutoff = window.decision.cutoff.threshold
    window.pick("add_to_rule", "An action")
    window.click("actions_ok")
    assert window.decision.choice.actions == ("rule out", "observe", "rule in")
    assert [each.is_chosen for each in window.decision.choice.steps] == [not step, bool(step)]
    assert window.decision.at_step(step).cutoff.threshold == cutoff
