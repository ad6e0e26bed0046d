import json
from itertools import product

import pytest

from cutline.core.decision.elicitation import Series
from tests.records.making import pages_of
from tests.sharing.pages import (
    FRAME,
    KINDS,
    THREE,
    action_counts,
    share,
    share_kind,
    states_of,
    study_of,
)

HOSTILE = "</script><img src=x onerror=alert(1)> {{ 7*7 }} \"&' CutlineAnswer[e30=]"
READ = """prefix => [0, 1, 2].filter(action => document.getElementById(`${prefix}_${action}_0`))
    .map(action => [0, 1].map(side => document.getElementById(`${prefix}_${action}_${side}`))
    .map(each => prefix == "dots" ? each.children.length : +each.innerText.replace(/,|<1/g, "")))"""


def drag_across(page, slider="#cost_slider"):
    """Holds the mouse down, and pauses at each stop in turn."""
    box, last = page.locator(slider).bounding_box(), int(page.get_attribute(slider, "max"))
    left, width, y = box["x"] + 13, box["width"] - 26, box["y"] + box["height"] / 2
    page.mouse.move(left + width * int(page.input_value(slider)) / last, y)
    page.mouse.down()
    for place in range(last + 1):
        page.mouse.move(left + width * place / last, y)
        yield place
    page.mouse.up()


def answer(page, name, comment=""):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Why, in a sentence").fill(comment)
    page.get_by_role("button", name="This is my choice").click()
    return page.input_value("#answer")


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_at_every_stop_of_a_drag_the_counts_are_those_of_decide(visit, tmp_path, kind):
    path, decide = share_kind(tmp_path, kind)
    page, seen = visit(path), []
    for place in drag_across(page):
        assert page.input_value("#cost_slider") == str(place)
        said = page.get_attribute("#cost_slider", "aria-valuetext")
        decision = decide(said, page.inner_text("#value_0"))
        seen.append(counts := page.evaluate(READ, "study"))
        assert counts == action_counts(decision)
        assert sum(map(sum, page.evaluate(READ, "dots"))) == 1000
        if kind != "costs of a marker":
            size, shown = sum(map(sum, counts)), page.evaluate(READ, "shown")
            for action, side in product(range(len(counts)), (0, 1)):
                assert shown[action][side] == pytest.approx(
                    counts[action][side] / size * 1000, abs=1.6
                )
    assert len(seen) > 3


@pytest.mark.slow
def test_two_cut_offs_move_together_and_never_cross(visit, tmp_path):
    study = study_of({"score": "marker"})
    page = visit(share(tmp_path, study, {"action": THREE, "cut": [15, 40]}))
    page.locator("#cost_slider").press("ArrowRight")
    for slider in ("#cost_slider_2", "#cost_slider"):
        stopped = 0
        for _ in drag_across(page, slider):
            cuts = [page.inner_text(f"#value_{at}") for at in (0, 1)]
            decision = study.decide(action=THREE, cut=cuts, bootstrap=0)
            assert page.evaluate(READ, "study") == action_counts(decision)
            assert all(x in page.inner_text(f"#condition_{at}") for at, x in enumerate(cuts, 1))
            stopped += "It stops here" in page.inner_text("#position")
        assert stopped or slider == "#cost_slider"
    page.locator("#cost_slider_2").press("Home")
    line = answer(page, "Dr A")
    counts = page.evaluate(READ, "study")
    record = study.decide(action=THREE, cut=[15, 40], bootstrap=0).record("Agreed.", reply=line)
    steps = record.to_dict()["choice"]["stakeholders"][0]["whole"]["steps"]
    theirs = study.decide(action=THREE, cut=[x["thresholds"][0] for x in steps], bootstrap=0)
    assert action_counts(theirs) == counts


@pytest.mark.slow
def test_an_answer_reaches_the_record_as_a_file_and_as_a_line(visit, run, tmp_path):
    FRAME.to_csv(tmp_path / "rows.csv", index=False)
    data = "rows.csv --outcome outcome --score risk --bootstrap 20"
    assert run(f"share {data} --cost-ratio 4 --out page.html")[0] == 0
    page = visit(tmp_path / "page.html")
    page.get_by_role("button", name="This is my choice").click()
    assert "give your name" in page.get_by_role("alert").inner_text()
    page.locator("#cost_slider").press("ArrowRight")
    assert "Dr Żółć" in answer(page, "Dr Żółć", "A miss is worse.").split("CutlineAnswer")[0]
    with page.expect_download() as download:
        page.get_by_text("Save as a file").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    for key in ("ArrowLeft", "ArrowLeft"):
        page.locator("#cost_slider").press(key)
    assert not page.is_visible("#answer")
    page.get_by_label("I would rather").check()
    replies = "--reply", "answer-Dr-Żółć.txt", "--reply", answer(page, "Nurse B")
    status, out, _ = run(f"record {data} --cost-ratio 9 --rationale x --out r.json r.pdf", *replies)
    assert (status, "It keeps 2 views" in out) == (0, True)
    views = json.loads((tmp_path / "r.json").read_text("utf-8"))["choice"]["stakeholders"]
    assert [(x["name"], x["preference"]["ratio"], x["rejects"]) for x in views] == [
        ("Dr Żółć", "5", False),
        ("Nurse B", "3", True),
    ]
    assert "“Nurse B” would rather not use the rule at all" in out
    assert "Dr Żółć: 5× A miss is worse." in " ".join(pages_of(tmp_path / "r.pdf"))
    assert run("verify r.json rows.csv")[0] == 0


@pytest.mark.slow
def test_the_questions_come_before_any_result_and_set_the_slider(visit, tmp_path):
    page, series = visit(share(tmp_path, ask_first=True)), Series()
    page.get_by_role("button", name="Yes", exact=True).click()
    page.get_by_role("button", name="Back", exact=True).click()
    while question := series.question:
        assert not page.is_visible("#confusion_matrix")
        assert f"Of {question.out_of:,} people" in page.inner_text("#situation")
        series = series.answered(reply := "yes" if question.risk > 0.12 else "no")
        page.click(f"[data-reply={reply}]")
    assert (page.is_visible("#questions"), page.inner_text("#value_0")) == (False, "7")
    record = study_of().decide(cost_ratio=4, bootstrap=0).record("x", reply=answer(page, "Dr A"))
    view = record.to_dict()["choice"]["stakeholders"][0]
    assert (view["before"]["ratio"], view["preference"]["ratio"]) == (
        str(series.preference.ratio),
        "7",
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "choice", [{"cost_ratio": 4, "current": 0.3}, {"action": THREE, "cut": [0.1, 0.5]}]
)
def test_without_scripts_it_shows_the_same_starting_choice(visit, tmp_path, choice):
    path = share(tmp_path, choice=choice)
    moving, still = visit(path), visit(path, java_script_enabled=False)
    for part in ("#confusion_matrix", "#summary", "#warnings", ".sentence", "#plots"):
        texts = ["".join(x.locator(part).all_text_contents()) for x in (still, moving)]
        assert "".join(texts[0].split()) == "".join(texts[1].split()) != ""
    assert still.inner_html("#dots") == moving.inner_html("#dots")
    assert (still.is_visible(".still"), moving.is_visible(".still")) == (True, False)
    assert not still.is_visible("#choice")


@pytest.mark.slow
def test_people_s_text_stays_text(visit, tmp_path):
    frame = FRAME.rename(columns={"marker": HOSTILE})
    nouns = {"case": HOSTILE, "cases": HOSTILE + "s"}
    study, choice = (
        study_of({"score": HOSTILE}, frame),
        {"action": ["wait", HOSTILE], "threshold": 20},
    )
    page = visit(share(tmp_path, study, choice, question=HOSTILE, nouns=nouns))
    page.locator("#cost_slider").press("ArrowRight")
    assert (page.inner_text("h1"), page.locator("img").count()) == (HOSTILE, 0)
    assert HOSTILE in page.inner_text("#found")
    record = study.decide(**choice, bootstrap=0).record("x", reply=answer(page, HOSTILE, HOSTILE))
    view = record.to_dict()["choice"]["stakeholders"][0]
    assert (view["name"], view["comment"]) == (HOSTILE, HOSTILE)


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1920])
def test_it_fits_the_screen_and_its_markers_follow_the_keyboard(visit, tmp_path, width):
    page = visit(share(tmp_path, question="Supercalifragilistic" * 5), width)
    page.get_by_text("The four plots").click()
    before = [each.bounding_box()["x"] for each in page.locator(".marker").all()]
    page.focus("#how a")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    after = [each.bounding_box()["x"] for each in page.locator(".marker").all()]
    assert [new > old for old, new in zip(before, after, strict=True)] == [True, True, False, False]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.get_by_role("slider", name="How bad a miss is").count() == 1


@pytest.mark.slow
def test_it_prints_on_one_page_with_the_reader_s_position(visit, tmp_path):
    page = visit(path := share(tmp_path))
    page.locator("#cost_slider").press("End")
    answer(page, "Dr A", "Safety first.")
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    (printed,) = pages_of(tmp_path / "page.pdf")
    assert states_of(path)["sliders"][0]["stops"][-1]["said"] in printed
    assert ("Your name" in printed, "Dr A" in printed) == (False, True)


@pytest.mark.slow
def test_the_questions_end_once_the_replies_lead_past_the_slider(visit, tmp_path):
    page = visit(share(tmp_path, ask_first=True))
    for _ in range(2):
        page.click("[data-reply=yes]")
    assert "even at a risk of 1 in 1,000" in page.inner_text("#how")
    assert page.input_value("#cost_slider") == page.get_attribute("#cost_slider", "max")
    record = study_of().decide(cost_ratio=4, bootstrap=0).record("x", reply=answer(page, "Dr A"))
    assert "before" not in record.to_dict()["choice"]["stakeholders"][0]
