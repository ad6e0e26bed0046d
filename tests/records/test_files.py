"""A record's format, its files, and what it must never hold."""

import errno
import json
import math
import os
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.core.decision.choice import PinnedChoice
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.examples import EXAMPLES
from cutline.core.paths import refuse_unwritable
from cutline.core.reading.hashing import hashing
from cutline.core.records.building import build_record
from cutline.core.records.details import Details
from cutline.core.records.format.schema import schema
from cutline.core.records.format.sniff import is_record
from cutline.core.records.loading import load_record
from cutline.core.records.saving import save_record
from tests.records.making import edit, recorded, stored

TESTS = Path(__file__).parents[1]
VERSION_1 = TESTS / "fixtures" / "record-v1.json"
SIGNED = 'signatories = [{ name = "Chair", date = 2026-01-05 }]'


def test_the_shipped_schema_is_the_models():
    """`python -m cutline.core.records.format.schema` prints the file anew."""
    shipped = json.loads((files("cutline.resources") / "record.schema.json").read_text("utf-8"))
    assert shipped == schema()


@pytest.mark.slow
def test_a_version_1_record_opens_renders_applies_and_verifies_for_good(run, tmp_path):
    assert run("report --out old.pdf --out old.html --export parts --sql --", VERSION_1)[0] == 0
    assert run("verify old.pdf", VERSION_1.with_suffix(".csv"))[0] == 0
    assert cutline.load_record(VERSION_1).apply([19.9, 20]).tolist() == [0, 1]


def test_the_sample_record_verifies_against_its_example(run):
    assert run("verify", TESTS.parent / "docs" / "sample-record.pdf", EXAMPLES[0].path)[0] == 0


def test_all_three_files_hold_the_same_record(run, record, tmp_path):
    assert record(out="r.json r.pdf --out r.HTML")[0] == 0
    content = stored(tmp_path / "r.json")
    assert (content["format"], content["format_version"]) == ("cutline-decision", 1)
    assert (content["rationale"], content["decision"]["threshold"]) == ("Agreed.", 0.2)
    flags = "--outcome outcome --score risk --cost-ratio 4 --bootstrap 20 --json"
    assert content["evaluation"] == json.loads(run(f"evaluate ward.csv {flags}")[1])
    for name in ("r.pdf", "r.HTML", "r.json"):
        assert is_record(tmp_path / name)
        assert cutline.load_record(tmp_path / name).to_dict() == content
    (tmp_path / "ward.csv").unlink()
    assert run("report r.json --out again.pdf")[0] == 0
    assert (tmp_path / "again.pdf").read_bytes() == (tmp_path / "r.pdf").read_bytes()


def test_a_choice_comes_back_exactly_even_if_it_flags_no_one(rows, tmp_path):
    first = cutline.read(rows, outcome="outcome", score="risk").decide(threshold=0.07, bootstrap=0)
    analysis, choice = first._decision.analysis, first._decision.choice
    pinned = PinnedChoice("All", choice.step.preference, FIXED, (-math.inf,))
    choice = replace(choice, pinned=(pinned,)).with_step(
        rule=FIXED, thresholds=(math.inf,), starting=True
    )
    save_record(
        build_record(decide(analysis, choice), Details(rationale="x")), [tmp_path / "r.json"]
    )
    loaded = load_record(tmp_path / "r.json")
    assert loaded.choice == choice
    assert loaded.choice.step.preference.risk == Fraction(7, 100)
    assert (loaded.decision.acts_on, loaded.decision.threshold) == ("no one", None)
    assert "Infinity" not in (tmp_path / "r.json").read_text("utf-8")
    assert (loaded.evaluation["preference"], "as bad as" in loaded.justification) == (None, False)


def test_a_record_holds_no_rows_identifiers_or_folders(tmp_path):
    rng = np.random.default_rng(0)
    risks = rng.random(120).round(7)
    frame = pd.DataFrame({"id": [f"MRN{i}" for i in range(120)], "risk": risks})
    frame.assign(outcome=(rng.random(120) < risks) * 1).to_csv(tmp_path / "in.csv", index=False)
    content = recorded(tmp_path / "in.csv").to_dict()
    text = json.dumps(content)
    assert "MRN" not in text
    assert tmp_path.name not in text
    cutoffs = {each["threshold"] for each in content["evaluation"]["cutoffs"]}
    assert set(map(float, re.findall(r"0\.\d+", text))) & set(risks) <= cutoffs
    for figure in content["exhibits"]["figures"].values():
        own = [each for each in figure["series"] if each["colour"] == "model0"]
        assert 0 < max(len(each["x"]) for each in own) < 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sizes", "shown"),
    [
        ({"Tiny": 3, "Small": 40, "Large": 257}, {"Large": 257, "(pooled groups)": 43}),
        ({"Tiny": 3, "Wee": 4, "Small": 40, "Large": 253}, {"Large": 253, "(pooled groups)": 47}),
        ({"Tiny": 6, "Wee": 9, "Large": 285}, {"Large": 285, "(pooled groups)": 15}),
        ({"Tiny": 9, "Large": 291}, {"(pooled groups)": 300}),
        ({"Small": 10, "Large": 290}, {"Small": 10, "Large": 290}),
    ],
)
def test_small_groups_cannot_be_recovered_by_subtraction(rows, sizes, shown):
    rows["site"] = np.repeat(list(sizes), list(sizes.values()))
    criteria = [{"measure": "sensitivity", "at_least": 0.99, "every_group": True}]
    record = recorded(rows, {"group": "site", "score": ["risk", "other"]}, criteria=criteria)
    content = record.to_dict()
    for model in content["evaluation"]["models"]:
        assert {name: group["n"] for name, group in model["groups"].items()} == shown
    assert not re.search("Tiny|Wee", json.dumps(content))
    codes = [each["code"] for each in content["exhibits"]["warnings"]]
    assert ("pooled-groups" in codes) == (sizes != shown)
    assert record.verify(rows) == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: edit(path, "format_version", 3, reseal=True), "newer Cutline"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "damaged"),
        (lambda path: edit(path, "decision", None, reseal=False), "damaged. “decision”"),
        (lambda path: edit(path, "choice.preference.ratio", "1/0", reseal=False), "damaged"),
        (lambda path: edit(path, "exhibits.figures.roc.series.0.x", [], reseal=False), "damaged"),
        (lambda path: path.write_text('[{"risk": 1}]'), "not a Cutline record"),
        (lambda path: path.write_bytes(b"%PDF-1.7 cut off"), "damaged"),
        (Path.unlink, "no file"),
    ],
)
def test_a_newer_or_damaged_record_gets_a_clear_message(run, saved, damage, message):
    damage(saved)
    status, _, error = run("report r.json --out r.pdf")
    assert (status, message in error) == (2, True), error


def test_data_are_not_taken_for_records(rows, tmp_path):
    rows.to_json(tmp_path / "rows.json")
    assert not any(is_record(tmp_path / name) for name in ("rows.json", "ward.csv", "absent", "."))


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("new.json r.odt", "must end in"),
        ("new.json nowhere/r.pdf", "folder does not exist"),
        ("new.json old.pdf", "already exists"),
    ],
)
def test_every_path_is_checked_before_the_data_are_read(record, tmp_path, out, message):
    (tmp_path / "old.pdf").write_text("Keep me")
    (tmp_path / "ward.csv").unlink()
    status, _, error = record(out=out)
    assert (status, message in error) == (2, True)
    assert not (tmp_path / "new.json").exists()


def test_force_never_replaces_the_data_or_a_signed_record(run, record, rows, tmp_path):
    rows.to_json(tmp_path / "rows.json", orient="records")
    flags = "--outcome outcome --score risk --cost-ratio 4 --force"
    assert "never replaced" in run(f"record rows.json {flags} --rationale x --out ./rows.json")[2]
    assert "never replaced" in run(f"evaluate ward.csv {flags} --table ward.csv")[2]
    record(details=SIGNED, out="r.json r.html")
    signed = stored(tmp_path / "r.json")
    assert signed["status"] == "signed"
    for name in ("r.json", "r.html"):
        assert "signed record" in record("--force", out=name)[2]
    assert record("--replaces r.html", out="next.json")[0] == 0
    assert stored(tmp_path / "next.json")["replaces"] == signed["digest"]
    assert record("--force", out="next.json")[0] == 0


def test_a_full_disk_changes_none_of_the_files(record, tmp_path, monkeypatch):
    record(out="r.json r.html")
    before, written = {path: path.read_bytes() for path in tmp_path.iterdir()}, []

    def sync(descriptor):
        written.append(descriptor)
        if len(written) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    status, _, error = record("--force", out="r.json r.html", rationale="Changed.")
    assert (status, "“r.html” could not be written: No space left" in error) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_being_killed_while_saving_leaves_the_old_file(tmp_path):
    (target := tmp_path / "r.json").write_text("The old one")
    program = (
        "import os, sys, cutline\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "cutline.load_record(sys.argv[1]).save(sys.argv[2], force=True)"
    )
    assert subprocess.run([sys.executable, "-c", program, VERSION_1, target]).returncode == 9
    assert target.read_text() == "The old one"


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ('questoin = "x"', "no key “questoin”. Did you mean “question”?"),
        ('[[criteria]]\nmeasure = "ppv"\natleast = 0.5', "“criteria.1.atleast”: there is no such"),
        ('[[triggers]]\nmeasure = "recal"\nat_least = 0.5', "no measure “recal”"),
        ('[[triggers]]\nmeasure = "ppv"\nat_least = 50', "is a share"),
        ('[[stakeholders]]\nname = "Surgery"', "“Surgery” has no cost_ratio"),
        ('[nouns]\ncase = "cancer"', "“case” but not “cases”"),
        ('conclusion = "maybe"', "“conclusion”"),
        ("question = ", "not valid TOML"),
    ],
)
def test_faulty_details_are_refused_by_name(record, details, message):
    status, _, error = record(details=details)
    assert (status, message in error) == (2, True), error


def test_a_rationale_and_a_cutoff_are_required(run, record):
    assert "needs a rationale" in record(rationale=" ")[2]
    bare = "record ward.csv --outcome outcome --score risk --bootstrap 0 --rationale x --out r.json"
    assert "no cut-off was asked for" in run(bare)[2]


def test_details_reach_the_choice_and_evaluate(run, rows, tmp_path):
    (tmp_path / "d.toml").write_text(
        'current_practice = "nurse"\nrationale = "From the file."\nreview_date = 2027-01-31\n'
        "costs = { tp = 10, fp = 10, fn = 100, tn = 0, unit = 'EUR' }\n"
        'options = [{ name = "W", risk = "5%" },'
        '{ name = "J", cost_ratio = 2, rule = "youden" }]\n'
        'criteria = [{ measure = "flagged", at_most = 0.01 }]\n'
    )
    flags = (
        "ward.csv --outcome outcome --score risk --comparator nurse --bootstrap 0 --details d.toml"
    )
    result = json.loads(run(f"evaluate {flags} --json")[1])
    assert (result["preference"]["cost_ratio"], result["criteria"][0]["status"]) == (9, "not met")
    assert run(f"record {flags} --out r.json")[0] == 0
    content = stored(tmp_path / "r.json")
    assert (content["rationale"], content["review_date"]) == ("From the file.", "2027-01-31")
    assert content["choice"]["current_practice"] == "nurse"
    assert content["choice"]["options"][0]["preference"] == {"ratio": "19"}
    assert content["exhibits"]["warnings"][0]["code"] == "criteria-not-met"
    assert "EUR" in content["exhibits"]["sentences"]["expected_cost"]


def test_the_record_that_is_current_practice_is_never_replaced(run, saved):
    before, usual = saved.read_bytes(), "ward.csv --score risk --cost-ratio 3 --current r.json"
    for words in (f"evaluate {usual} --table r.json", f"record {usual} --rationale x --out r.json"):
        status, _, said = run(words, "--force")
        assert (status, "is being read" in said) == (2, True)
    assert saved.read_bytes() == before


def test_a_record_never_replaces_its_own_data(rows, tmp_path):
    rows.to_json(data := tmp_path / "ward.json", orient="records")
    with pytest.raises(cutline.CutlineError, match="never replaced"):
        recorded(data).save(data, force=True)


def test_an_export_names_what_an_earlier_record_left(run, saved, tmp_path):
    assert run("report r.json --export figures")[0] == 0
    assert run("report r.json --export figures --force")[2] == ""
    (tmp_path / "figures/groups.csv").write_text("earlier")
    assert 'not from this record: "groups.csv"' in run("report r.json --export figures --force")[2]
    assert (tmp_path / "figures/groups.csv").read_text() == "earlier"


def test_a_key_that_was_written_in_twice_is_refused(run, saved):
    text = saved.read_text("utf-8").replace(
        '"rationale":', '"rationale": "Edited", "rationale":', 1
    )
    saved.write_text(text, "utf-8")
    status, _, said = run("verify r.json ward.csv")
    assert (status, "“rationale” twice" in said) == (2, True)


COSTS = {"tp": 0, "fp": 100, "fn": 400, "tn": 0}


@pytest.mark.parametrize("other", [{"fn": 900}, {"fp": 1, "fn": 4}, {"unit": "pounds"}])
def test_details_never_replace_the_costs_that_were_given(rows, other):
    with pytest.raises(CutlineError, match="other costs, or another unit"):
        recorded(rows, choice={"costs": [*COSTS.values()], "unit": "euros"}, costs=COSTS | other)


@pytest.mark.parametrize(
    ("given", "details"),
    [
        ({"unit": "euros"}, {"costs": COSTS}),
        ({}, {"costs": COSTS | {"unit": "euros"}}),
        ({"unit": "euros"}, {"elicitation": {"method": "direct", "cost_ratio": 4}}),
    ],
)
def test_details_may_add_to_the_costs_that_were_given(rows, given, details):
    record = recorded(rows, choice={"costs": [*COSTS.values()], **given}, **details)
    kept = record._record.choice.step.elicitation.costs
    assert (kept.fn, kept.unit) == (400, "euros")


def test_a_file_that_changes_while_it_is_read_gets_no_hash(tmp_path):
    (path := tmp_path / "scores.csv").write_text("outcome,risk\n1,0.5\n")
    with hashing(path) as digest:
        path.write_text("outcome,risk\n1,0.5\n0,0.1\n")
        with pytest.raises(CutlineError, match="changed while it was being read"):
            digest()


def test_a_standard_stream_is_not_replaced_as_a_file():
    with pytest.raises(CutlineError, match="it is a stream"):
        refuse_unwritable(Path("/dev/stdout"))
