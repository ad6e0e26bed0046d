"""Version 1 is written where it says everything, and version 2 refuses what it does not know."""

import ast
import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pydantic import ValidationError

import cutline
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.policy.preference import Preference
from cutline.core.records.building import build_record
from cutline.core.records.details import Details
from cutline.core.records.format import v1
from cutline.core.records.format.versions import METHODS, RECORD
from cutline.core.records.loading import load_record
from cutline.core.records.record import ONLY_ON_SCREEN
from cutline.core.records.saving import save_record
from cutline.core.records.writing import Autosave, Writing
from tests.evidence.samples import leaves
from tests.records.making import edit, stored

FIXTURES = Path(__file__).parents[1] / "fixtures"
STEPS = Step(Preference.of_risk(0.1)), Step(Preference.of_risk(0.4))
ZONES = Choice(STEPS, ("reassure", "test", "treat"))


@pytest.fixture
def zones(rows, tmp_path):
    study = cutline.read(rows, outcome="outcome", score="risk")
    analysis = study.decide(bootstrap=0)._decision.analysis
    decision = decide(analysis, replace(ZONES, settings=analysis.settings, selected=1))
    save_record(build_record(decision, Details(rationale="Zones.")), [tmp_path / "zones.json"])
    return tmp_path / "zones.json"


def test_version_1_depends_on_no_live_class():
    imports = ast.walk(ast.parse(Path(v1.__file__).read_text("utf-8")))
    modules = {each.module for each in imports if isinstance(each, ast.ImportFrom)}
    assert modules == {"fractions", "typing", "pydantic"}


def test_what_the_first_release_stored_is_written_back_the_same():
    record = load_record(FIXTURES / "record-v1.json")
    before, after = (leaves(each) for each in (record.stored, record.sealed().stored))
    assert {key: after[key] for key in before} == before | {"/digest": after["/digest"]}
    content = (FIXTURES / "autosave-v1.json").read_bytes()
    again = json.loads(Autosave.from_bytes(content).to_bytes())
    assert leaves(json.loads(content)).items() <= leaves(again).items()


def test_several_actions_are_written_as_version_2_and_come_back_whole(zones, run):
    content, record = stored(zones), load_record(zones)
    assert content["format_version"] == 2
    assert [each["threshold"] for each in content["cutoffs"]] == [0.1, 0.4]
    assert (record.choice.steps, record.choice.actions) == (STEPS, ZONES.actions)
    assert run("verify zones.json ward.csv")[0] == 0
    edit(zones, "cutoffs.1.threshold", 0.5, reseal=True)
    assert run("verify zones.json ward.csv")[0] == 1


def test_several_cut_offs_are_never_taken_for_one(zones, run):
    assert run("apply zones.json ward.csv --out flagged.csv")[0] == 0
    copy = pd.read_csv("flagged.csv")
    assert ("flagged" in copy, set(copy.action)) == (False, set(ZONES.actions))
    for command in ("review zones.json ward.csv", "report zones.json --sql"):
        assert all(action in run(command)[1].lower() for action in ZONES.actions)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        ("alerts", [], "“alerts”"),
        ("cutoffs.0.by_group", {}, "“cutoffs.1.by_group”"),
        ("data_options.planet", "id", "“data_options.planet”"),
        ("choice.settings.clusters", 3, "“choice.settings.clusters”"),
        ("choice.steps.1.round_to", 5, "“choice.steps.2.round_to”"),
        ("choice.steps.0.rule", {"key": "unheard-of"}, "“unheard-of”"),
        ("format_version", 3, "version 3"),
    ],
)
def test_version_2_refuses_what_it_does_not_know(zones, place, value, named):
    edit(zones, place, value, reseal=True)
    with pytest.raises(CutlineError, match=f"newer Cutline: it uses {named}"):
        load_record(zones)


def test_a_live_field_that_the_format_lacks_is_not_dropped_in_silence():
    content = load_record(FIXTURES / "record-v1.json").model_dump(exclude=ONLY_ON_SCREEN)
    content["format"], content["choice"]["steps"][0]["round_to"] = "cutline-decision", 5
    with pytest.raises(ValidationError, match="round_to"):
        RECORD.write(content)


def test_an_autosave_of_several_actions_is_one_that_version_1_cannot_misread():
    first = Autosave.from_bytes((FIXTURES / "autosave-v1.json").read_bytes())
    autosave = first.model_copy(update={"choice": ZONES, "writing": Writing()})
    assert Autosave.from_bytes(autosave.to_bytes()) == autosave
    with pytest.raises(ValidationError):
        v1.Autosave.model_validate_json(autosave.to_bytes())


@pytest.fixture
def russian(rows, tmp_path):
    rows = rows.assign(site=["Москва", "Казань"] * (len(rows) // 2)).rename(
        columns={"risk": "риск"}
    )
    rows.to_csv(tmp_path / "ru.csv", index=False, encoding="cp1251")
    rows.to_csv(tmp_path / "unicode.csv", index=False)
    return tmp_path / "ru.csv"


def test_a_record_stores_its_encoding_and_verifies_against_a_copy_in_another(russian, run):
    flags = "--outcome outcome --score риск --group site --cost-ratio 4 --bootstrap 0"
    assert run(f"record ru.csv {flags} --rationale x --out ru.json")[0] == 0
    content = stored(russian.with_suffix(".json"))
    assert (content["data_options"]["encoding"], content["provenance"]["methods"]) == (
        "cp1251",
        METHODS,
    )
    assert [run(f"verify ru.json {name}.csv")[0] for name in ("ru", "unicode")] == [0, 0]


def test_a_record_whose_text_the_first_release_garbled_is_read_as_that_read_it(russian, run):
    garbled, path = "риск".encode("cp1251").decode("cp1252"), russian.with_suffix(".json")
    study = cutline.read(russian, outcome="outcome", score=garbled, group="site", encoding="cp1252")
    decision = study.decide(cost_ratio=4, bootstrap=0)
    decision.record("As it was.").save(path)
    edit(path, "data_options.encoding", None, reseal=True)
    edit(path, "provenance.methods", 0, reseal=True)
    assert run("verify ru.json ru.csv")[0] == run("review ru.json ru.csv")[0] == 0
    assert cutline.load_record(path).apply(russian).sum() == decision.tp + decision.fp


@pytest.mark.parametrize("shape", ["groups", "pathway"])
def test_a_stored_record_of_version_2_verifies_and_gives_its_actions(shape):
    fixtures = Path(__file__).parents[1] / "fixtures"
    record = cutline.load_record(fixtures / f"record-{shape}-v2.json")
    assert record.verify(fixtures / "record-v2.csv") == []
    given = list(record.apply(fixtures / "record-v2.csv"))
    for action in record.to_dict()["evaluation"]["policy"]["actions"]:
        assert given.count(action["name"]) == action["n"] > 0
