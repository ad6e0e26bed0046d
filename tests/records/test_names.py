"""Names that run right to left, hold emoji or are very long."""

import json
import re

import numpy as np
import pytest
import typst
from PIL import Image

from cutline import CutlineError
from cutline.core.records.document import rendering
from cutline.core.report.render.characters import with_emoji_apart
from cutline.core.report.render.direction import in_reading_order
from tests.records.making import pages_of, recorded

RISK = "סיכון"
DOCTOR = "m 👩\u200d⚕\ufe0f"


@pytest.mark.parametrize(
    "marked",
    [
        "Flag when [סיכון] ≥ 0.2",
        "Flag when [درجة_الخطر_2] ≤ -1.5",
        "[להפנות] when [סיכון לסרטן השחלה לפי המודל החדש שלנו] ≥ 0.2",
        "[לחץ דם סיסטולי] <",
        "Sensitivity differs: [צפון] 45%, [גיל 65 ומעלה] 60%.",
        "[אחות] is the best policy",
        "  [אחות בכירה במחלקה לרפואה דחופה]  170  252",
        "Dissent: [דוקטור לוי: לשחרר מתחת ל-5, ולאשפז מעל 52.]",
        "[הוחלט בוועדה 3 ביולי, 2025.]",
        "For whom: [מבוגרים (18+) במיון.]",
        "Choose between סיכון and risk.",
        "Agreed.\n[הוועדה החליטה, לאחר דיון, להשתמש במודל ADNEX בסף של 20%.]",
    ],
)
def test_a_name_is_isolated_and_an_authors_sentence_is_kept_whole(marked):
    shown = marked.replace("[", "\u2068").replace("]", "\u2069")
    assert in_reading_order(re.sub(r"[][]", "", marked)) == shown
    assert in_reading_order(shown) == shown


def test_direction_controls_in_a_name_cannot_turn_the_rule():
    assert in_reading_order("when risk\u202e\u200f ≥ 0.2") == "when risk ≥ 0.2"


@pytest.mark.slow
def test_the_rule_reads_forwards_and_data_get_no_control_characters(run, rows, tmp_path):
    rows.rename(columns={"risk": RISK}).to_csv(tmp_path / "in.csv", index=False)
    flags = f"in.csv --outcome outcome --score {RISK} --score other --cost-ratio 4 --bootstrap 0"
    run(f"record {flags} --rationale x --out r.json r.pdf r.html --export parts")
    rule = f"when \u2068{RISK}\u2069 ≥ 0.2"
    assert rule in run(f"evaluate {flags} --all")[1]
    assert rule in (tmp_path / "r.html").read_text("utf-8")
    # A PDF holds its text from left to right, as it is seen.
    assert re.search(r"when \w{5} ≥ 0.2", " ".join(pages_of(tmp_path / "r.pdf")))
    data = [run("report r.json --sql")[1], str(json.loads(run(f"evaluate {flags} --json")[1]))]
    data += [(tmp_path / name).read_text("utf-8") for name in ("r.json", "parts/models.csv")]
    assert all(RISK in each and not re.search("\u2068|u2068", each) for each in data)


@pytest.mark.parametrize("scores", [[DOCTOR], ["other", DOCTOR]])
def test_the_part_of_an_emoji_that_no_font_has_is_named(rows, tmp_path, monkeypatch, scores):
    monkeypatch.setattr(rendering, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    record = recorded(rows.rename(columns={"risk": DOCTOR}), {"score": scores})
    with pytest.raises(CutlineError, match=r"“👩” \(U\+1F469 WOMAN\)"):
        record.save(tmp_path / "r.pdf")


def test_figures_take_emoji_apart_but_keep_a_scripts_joiners():
    assert with_emoji_apart(f"{DOCTOR} 🇳🇴 👍🏽 ක්\u200dෂ") == "m 👩⚕ NO 👍 ක්\u200dෂ"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["W" * 44, "predicted_risk_" * 20, "A long name " * 120])
def test_a_long_name_stays_within_the_margins(rows, tmp_path, name):
    frame = rows.rename(columns={"risk": name.strip()}).replace({"site": {"North": name}})
    data = {"score": [name.strip(), "other"], "group": "site"}
    record = recorded(frame, data, question=name, model_name=name, signatories=[{"name": name}])
    for page in rendering.as_pages(record._record, "a4", 25.4):  # One pixel to a millimetre.
        (tmp_path / "page.png").write_bytes(page)
        ink = np.asarray(Image.open(tmp_path / "page.png").convert("L")) < 250
        assert [ink[:, :17].sum(), ink[:, -17:].sum(), ink[-9:].sum()] == [0, 0, 0]
