"""What the window shows and records depends on the visible choice, not on the way to it."""

import json
import random
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QLineEdit

from cutline.core.decision.decision import decide
from cutline.core.options import DataOptions
from cutline.core.policy.preference import Preference
from cutline.core.reading import read_cohort
from cutline.core.records.building import build_record
from cutline.core.records.details import Details
from cutline.core.records.saving import save_record
from cutline.core.records.writing import Autosave
from cutline.core.report.overview.consequences import benefit, consequences
from cutline.core.report.policies.cards import action_cards
from cutline.core.report.text.people import base_of
from cutline.core.report.text.sentences import headline
from cutline.desktop.dataset import Dataset
from cutline.widgets.controls.painted import LiveText, OneLine
from cutline.widgets.controls.table_view import TableView
from cutline.widgets.main_view import TABS
from tests.desktop.walker import GESTURES, Walker
from tests.desktop.ward import ONE_MODEL, counted
from tests.driver import Driver
from tests.people.timelines import TIMED, dated, stays
from tests.sites.hospitals import hospitals

SCORES = ("risk", "marker", "other")
THREE = DataOptions(outcome="outcome", score=SCORES)
TWO = DataOptions(outcome="outcome", score=("marker", "risk"))
BOUNDS = ("min-sensitivity", "max-flagged")
FIXED = "Fixed by hand"


def adopt(window, key):
    window.command("cutoffs")
    keys = [row.key for row in window.find("rules_table").table.rows]
    if found := [each for each in keys if each.partition(":")[0] == key]:
        window.click_row("rules_table", found[0])


def enter(window, tab, name, text):
    window.command(tab)
    window.type(name, text)


def lead(window, score):
    window.command("models")
    window.click_row("policies_table", score)


def assume(window, prevalence):
    window.command("assumptions")
    window.type("prevalence", prevalence)
    window.find("assumptions_dialog").close()


def drag_marker(window, across):
    window.command("curves")
    window.click("roc_plot", QPointF(window.place("roc_plot", across, 0.8)))


def switch(window, way):
    if window.decision.choice.step.is_chosen:
        window.click(f"set_by_{way}")
        if way == "target":
            window.type("target", "80")


def pin_or_return(window):
    window.command("agreement")
    if window.decision.choice.pinned:
        window.click_row("options_table", "0")
        window.workspace.change(pinned=())
    else:
        window.type("option_name", "Set aside")


def wander(window, rng, steps):
    pick = rng.choice
    rules = ("risk", "min-cost", "recalibrated", "youden", *BOUNDS)
    gestures = (
        lambda: adopt(window, pick(rules)),
        lambda: adopt(window, pick(rules)),
        lambda: window.type_cutoff(pick(("20", "35"))),
        lambda: enter(window, "cutoffs", pick(BOUNDS), pick(("20", "70", "90"))),
        lambda: enter(window, "models", f"rival_cutoff_{pick((1, 2))}", pick(("20", "35", ""))),
        lambda: window.type("cost_ratio", pick(("2", "9", ""))),
        lambda: switch(window, pick(("costs", "target", "cutoff"))),
        lambda: lead(window, pick(SCORES)),
        lambda: drag_marker(window, pick((0.2, 0.5))),
        lambda: assume(window, pick(("5", ""))),
        lambda: pin_or_return(window),
        lambda: window.command(pick(("undo", "undo", "redo"))),
    )
    for _ in range(steps):
        pick(gestures)()
    window.workspace.change(pinned=())


def copy_what_is_visible(source, window):
    """The shortest way to the choice that another window shows."""
    source.command("models")
    lead(window, source.find("policies_table").table.rows[0].key)
    for index in (1, 2):
        if source.text(f"rival_rule_{index}") == FIXED:
            window.type(f"rival_cutoff_{index}", source.text(f"rival_cutoff_{index}"))
    source.command("assumptions")
    assume(window, source.text("prevalence"))
    source.find("assumptions_dialog").close()
    if not (step := source.decision.choice.step).starting:
        # The boxes round it.
        window.type("cost_ratio", str(step.preference.ratio))
    source.command("cutoffs")
    for key in BOUNDS:
        enter(window, "cutoffs", key, source.text(key))
    chosen = [row.key for row in source.find("rules_table").table.rows if row.kind == "chosen"]
    if chosen == ["fixed"]:
        window.type_cutoff(source.text("typed_cutoff"))
    elif chosen:
        window.click_row("rules_table", *chosen)


def screen(window, tabs=("cutoffs", "models", "agreement")):
    texts = []
    for tab in tabs:
        window.command(tab)
        for kind in (OneLine, LiveText, QLineEdit, TableView):
            shown = [x for x in window.controller.view.findChildren(kind) if x.isVisible()]
            texts += sorted(str(x.table if kind is TableView else x.text()) for x in shown)
    slider = window.find("cost_slider" if window.shows("cost_slider") else "score_slider")
    counts = window.counts() if window.shows("confusion_matrix") else None
    return [*texts, counts, slider.accessibleDescription()]


def record(window):
    content = build_record(window.decision, Details(rationale="Agreed.")).stored
    del content["digest"], content["provenance"]["created"]
    return content


@pytest.fixture
def fresh(qapp):
    driver = Driver(qapp)
    yield driver
    driver.close()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_two_ways_to_the_same_visible_choice_give_the_same_screen_and_record(
    window, fresh, ward, seed
):
    wander(window.open(ward[0], THREE, bootstrap=20), random.Random(seed), 12)
    copy_what_is_visible(window, fresh.open(ward[0], THREE, bootstrap=20))
    assert screen(window) == screen(fresh)
    assert record(window) == record(fresh)


AT_SITES = DataOptions(outcome="outcome", score=("risk",), site="hospital", group=("sex",))
OVER_TIME = DataOptions(**(TIMED | {"score": ("risk",)}))
THREE_ACTIONS = {"action": ("reassure", "test", "treat"), "cut": ("min-sensitivity:0.9", "0.5")}
STARTS = {
    "three actions": (AT_SITES, THREE_ACTIONS),
    "costs by row": (ONE_MODEL, {"costs": (0.0, 150.0, "amount", 0.0)}),
    "alerts": (OVER_TIME, {"cost_ratio": 4, "window": 12, "capacity": 2}),
}


def assert_shows_its_choice(window):
    shown = window.decision
    assert window.workspace.is_complete
    expected = decide(shown.analysis, shown.choice)
    said = {"headline": headline(expected), "benefit": benefit(expected)}
    said["meaning"] = consequences(expected).meaning
    for name in filter(window.shows, said):
        assert window.text(name) == said[name]
    if not shown.choice.is_one_cutoff:
        for card in action_cards(expected, base_of(shown.analysis)):
            assert window.find(f"action_{card.action}").tiles.card == card


@pytest.mark.slow
@pytest.mark.parametrize(("start", "seed"), list(zip(STARTS, (137, 139, 132), strict=True)))
def test_a_walk_through_larger_rules_ends_as_if_its_choice_had_just_been_opened(
    window, fresh, tmp_path, seed, start
):
    data, choice = STARTS[start]
    rows = dated(stays(seed)) if data.onset else hospitals(3, 120, seed)
    rows.to_csv(path := tmp_path / "rows.csv", index=False)
    window.open(path, data, bootstrap=20, **choice)
    Walker(window, seed).walk(len(GESTURES), lambda: assert_shows_its_choice(window))
    fresh.workspace.load(
        lambda x: (Dataset(read_cohort(path, data, x), path), window.decision.choice)
    )
    fresh.settle()
    assert screen(window, TABS) == screen(fresh, TABS)
    assert record(window) == record(fresh)


@pytest.mark.slow
def test_a_rival_does_not_keep_the_cutoff_of_an_earlier_rule(window, ward):
    window.open(ward[0], TWO, cost_ratio=4, bootstrap=20)
    seen = []
    for rule in ("min-sensitivity", "min-cost"):
        adopt(window, rule)
        window.type_cutoff("30")
        seen.append((screen(window), record(window)))
    assert seen[0] == seen[1]
    window.type("cost_ratio", "9")
    assert window.text("rivals") == "Also tried risk: cut-off 10% · Follows from your costs"


def test_a_typed_rival_stays_until_it_is_given_back_to_the_rule(window, ward):
    window.open(ward[0], TWO, cost_ratio=4, bootstrap=20)
    enter(window, "models", "rival_cutoff_1", "33.3")
    adopt(window, "youden")
    rival = window.decision.points[1].counts
    assert (rival.tp, rival.fp, rival.fn, rival.tn) == counted(ward[1], 0.333)
    window.command("models")
    assert window.rows("policies_table")[1][0] == f"risk (cut-off 33.3% · {FIXED})"
    window.click("rival_auto_1")
    assert window.text("rival_rule_1") == "Youden index"
    assert not window.shows("rival_auto_1")


@pytest.mark.slow
def test_a_fixed_cutoff_goes_with_its_model_when_another_leads(window, ward):
    window.open(ward[0], TWO, cost_ratio=4, bootstrap=20)
    window.type_cutoff("30")
    before = screen(window)
    lead(window, "risk")
    assert window.counts() == counted(ward[1], 0.2)
    assert window.text("rivals") == f"Also tried marker: cut-off 30 · {FIXED}"
    lead(window, "marker")
    assert screen(window) == before


@pytest.mark.slow
def test_undo_goes_back_through_a_change_of_columns(window, ward):
    window.open(ward[0], TWO, cost_ratio=4, bootstrap=20)
    states = [(screen(window), record(window))]
    for change in (lambda: window.type("cost_ratio", "9"), lambda: lead(window, "risk")):
        change()
        states.append((screen(window), record(window)))
    for command, place in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2)):
        window.command(command)
        assert (screen(window), record(window)) == states[place]


@pytest.mark.slow
def test_undo_does_not_go_back_to_a_file_that_has_changed(window, ward):
    lead(window.open(ward[0], TWO, cost_ratio=4, bootstrap=20), "risk")
    ward[1].iloc[1:].to_csv(ward[0], index=False)
    window.command("undo")
    assert "has changed since it was opened" in window.text("notice")
    assert window.counts() == counted(ward[1], 0.2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "score", "ratio"),
    [
        (("undo", 7), "risk", 7),
        (("undo", "undo"), "marker", 4),
        (("undo", "redo"), "risk", 9),
        (("undo", None, "redo", 7), "marker", 7),
        (("undo", None, "redo", "undo", 7), "marker", 7),
    ],
)
def test_what_is_done_while_an_undo_reads_the_file_takes_its_place(
    window, ward, steps, score, ratio
):
    window.open(ward[0], TWO, cost_ratio=4, bootstrap=20).type("cost_ratio", "9")
    lead(window, "risk")
    for step in steps:
        if step is None:
            window.settle()
        elif isinstance(step, str):
            window.controller.actions[step].trigger()
        else:
            window.workspace.choose(window.decision.choice.preferring(Preference.of_ratio(step)))
    window.settle()
    assert (window.decision.analysis.primary.name, window.decision.ratio) == (score, ratio)
    assert window.workspace.is_complete


@pytest.mark.slow
def test_what_another_score_cannot_keep_is_named(window, ward):
    lead(window.open(ward[0], TWO, cost_ratio=4, round_to=5.0, current="30", bootstrap=20), "risk")
    assert window.text("notice") == "That change has cleared today's cut-off and the rounding."


@pytest.mark.slow
def test_other_data_end_the_history(window, ward):
    window.open(ward[0], TWO, bootstrap=20).type("cost_ratio", "9")
    assert not window.open(ward[0], ONE_MODEL, bootstrap=20).workspace.can_undo


@pytest.mark.slow
def test_the_order_of_the_models_depends_only_on_which_leads(window, ward):
    window.open(ward[0], THREE, cost_ratio=4, bootstrap=20)
    for score in ("other", "marker", "risk"):
        lead(window, score)
    assert tuple(row.key for row in window.find("policies_table").table.rows[:3]) == SCORES


@pytest.mark.slow
def test_a_rule_adopted_before_another_model_leads_is_as_one_adopted_after(window, fresh, ward):
    adopt(window.open(ward[0], THREE, cost_ratio=4, bootstrap=20), "min-cost")
    lead(window, "marker")
    lead(fresh.open(ward[0], THREE, cost_ratio=4, bootstrap=20), "marker")
    adopt(fresh, "min-cost")
    assert screen(window) == screen(fresh)


def test_the_starting_value_follows_the_prevalence(window, ward):
    before = window.open(ward[0], ONE_MODEL, bootstrap=20).text("rule_menu")
    assume(window, "5")
    assert window.text("rule_menu") == "Example cut-off: 5% ▾"
    window.command("undo")
    assert window.text("rule_menu") == before


@pytest.mark.slow
def test_answers_that_will_reach_the_record_are_shown_and_can_be_forgotten(window, fresh, ward):
    window.open(ward[0], ONE_MODEL, costs=(1, 1, 10, 0), bootstrap=20)
    window.type("cost_ratio", "4")
    assert window.text("elicited").endswith("It was moved afterwards, to 4.")
    window.click("forget_answers")
    fresh.open(ward[0], ONE_MODEL, cost_ratio=4, bootstrap=20)
    assert (screen(window), record(window)) == (screen(fresh), record(fresh))


def test_one_model_has_no_rivals_to_show(window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, bootstrap=20).command("models")
    assert not any(map(window.shows, ("rivals", "rival_cutoff_1", "elicited")))
    assert window.rows("policies_table")[0][0] == "risk (cut-off 20%)"


def test_cutoffs_that_the_first_release_stored_are_shown_as_fixed(window, ward):
    stored = json.loads((Path(__file__).parents[1] / "fixtures" / "autosave-v1.json").read_bytes())
    stored["choice"] |= {"rule": {"key": "fixed"}, "thresholds": [30, 0.12345]}
    choice = Autosave.from_bytes(json.dumps(stored).encode()).choice
    window.open(ward[0], TWO, bootstrap=20).workspace.change(steps=choice.steps)
    assert window.text("rivals") == f"Also tried risk: cut-off 12.345% · {FIXED}"


@pytest.mark.slow
def test_a_rival_s_cutoff_comes_back_with_its_record(window, fresh, ward, tmp_path):
    enter(window.open(ward[0], THREE, cost_ratio=4, bootstrap=20), "models", "rival_cutoff_1", "30")
    save_record(build_record(window.decision, Details(rationale="x")), [tmp_path / "r.json"])
    fresh.open(tmp_path / "r.json").command("models")
    assert fresh.text("rival_cutoff_1") == "30"
    assert fresh.rows("policies_table") == window.rows("policies_table")
