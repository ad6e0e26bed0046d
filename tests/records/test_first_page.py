"""Page one fits, for every kind of study, and the later pages follow in order."""

import re

import numpy as np
import pytest

import cutline
from cutline.cli import main
from cutline.core.examples import EXAMPLES
from cutline.core.records.details import PARTS
from cutline.core.records.document.layout import document_of
from tests.records.making import pages_of, recorded

KINDS = {
    "a marker and a target": ({"score": "marker"}, {"rule": "min-sensitivity:0.95"}, {}),
    "a split": (
        {"split": "site", "choose_on": "North", "report_on": "South"},
        {"cost_ratio": 4, "rule": "min-cost"},
        {},
    ),
    "a rare outcome": ({"prevalence": 0.001}, {"cost_ratio": 9, "volume": 50_000}, {}),
    "everyone": ({}, {"cost_ratio": 99, "current": 0.2}, {"conclusion": "act-on-everyone"}),
    "no one": ({}, {"cost_ratio": 0.01, "rule": "min-cost"}, {"conclusion": "act-on-no-one"}),
    "more data": ({"score": ["risk", "other"]}, None, {"conclusion": "gather-more-data"}),
}
HEADINGS = ("Why", "What ", "Against the alternatives", "Before you sign", "Review and sign-off")


def check_first_page(record, path):
    record.save(path, paper="letter")
    first, second, *_ = pages_of(path)
    places = [first.index(heading) for heading in HEADINGS]
    assert places == sorted(places)
    assert second.startswith("The evidence")
    assert not re.search(r"(?i)net benefit|likely to be|choose that|\byour\b|nobody has", first)
    return first


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_page_one_has_its_five_parts_and_no_instruction(rows, tmp_path, kind):
    data, choice, details = KINDS[kind]
    record = recorded(rows, data, choice, population="Adults on the ward", **details)
    first = check_first_page(record, tmp_path / "r.pdf")
    assert kind != "everyone" or "should be flagged." not in first
    assert "For whom: Adults on the ward." in first
    is_explained = "“the chosen cut-off” refer to the rule" in pages_of(tmp_path / "r.pdf")[1]
    assert is_explained == ("conclusion" in details)
    if not record.to_dict()["conclusion"].startswith("act-on"):
        assert ("We count one" in first) == (choice is None or "cost_ratio" in choice)


@pytest.mark.slow
@pytest.mark.parametrize("example", [x for x in EXAMPLES if x.options.time or x.options.classes])
def test_so_it_does_with_censoring_and_with_classes(example, tmp_path):
    options = {key: value for key, value in vars(example.options).items() if value}
    options["classes"] = dict(example.options.classes) or None
    decision = cutline.read(example.path, **options).decide(cost_ratio=4, bootstrap=0)
    check_first_page(decision.record("Agreed."), tmp_path / "r.pdf")


@pytest.mark.slow
def test_it_fits_however_much_is_written_and_the_rest_follows(rows, tmp_path):
    names = ["question", "rationale", "decided_by", *(x for part in PARTS.values() for x in part)]
    texts = {name: f"{'We talked it over. ' * 60}End of {name}." for name in names}
    signers = [{"name": f"Member {number}"} for number in range(9)]
    frame = rows.assign(risk=rows["risk"][:250] / 3)
    data = {"score": ["risk", "other"], "comparator": "nurse", "group": "site"}
    choice = {"cost_ratio": 4, "rule": "min-sensitivity:0.9", "volume": 900}
    record = recorded(frame, data, choice, signatories=signers, **texts)
    check_first_page(record, tmp_path / "r.pdf")
    whole = re.sub(r" Decision record \w{12} \d+ / \d+", "", " ".join(pages_of(tmp_path / "r.pdf")))
    assert [x for x in (*(f"End of {name}." for name in names), "Member 8") if x not in whole] == []


def test_the_picture_has_a_dot_for_each_person(rows):
    record = recorded(rows)
    point = record.to_dict()["evaluation"]["models"][0]["point"]
    (crowds,) = [x for x in document_of(record._record).first_page if hasattr(x, "caption")]
    runs = [re.findall(r"h([\d.]+)", crowd.svg) for crowd in crowds.items]
    drawn = [sum(float(length) / 10 + 0.5 for length in each) for each in runs]
    assert drawn == [point["tp"] + point["fp"], point["fn"] + point["tn"]]


def test_the_later_pages_are_in_the_order_that_a_reader_needs(rows):
    record = recorded(rows, {"group": "site"})
    titles = [each.title for each in document_of(record._record).sections]
    assert titles[:3] == ["The evidence", "The alternatives", "The groups"]
    assert titles[-2:] == ["For whoever builds the rule in", "Methods and provenance"]


@pytest.mark.parametrize(
    ("data", "threshold"),
    [({}, 0.2), ({"score": "marker"}, 40), ({"score": "marker", "lower_is_positive": True}, 0)],
)
def test_the_builder_gets_test_values_on_each_side_that_apply_agrees_with(rows, data, threshold):
    record = recorded(rows, data, {"threshold": threshold})
    (section,) = [x for x in document_of(record._record).sections if "builds" in x.title]
    (table,) = [each.table for each in section.blocks if hasattr(each, "table")]
    _, *tested, empty = table.as_text()
    values = np.array([float(value.replace("−", "-")) for value, _ in tested])
    flagged = values <= threshold if "lower_is_positive" in data else values >= threshold
    assert [result == "Flagged" for _, result in tested] == flagged.tolist()
    assert (threshold in values, flagged.sum(), empty) == (True, 3, ["Empty", "No answer"])
    assert record.to_sql() in [getattr(each, "text", "") for each in section.blocks]


def test_evaluate_leads_with_a_screenful_and_all_prints_the_rest(rows, run):
    command = "evaluate ward.csv --outcome outcome --score risk --cost-ratio 4 --bootstrap 20"
    short, whole = run(command)[1], run(f"{command} --all")[1]
    assert len(short.splitlines()) <= 32
    assert whole.startswith(short.partition("\nAdd --all")[0])
    assert ("AUROC" in short, "AUROC" in whole) == (False, True)


def test_the_command_line_does_not_list_a_warning_twice(rows, tmp_path, capsys):
    rows.to_csv(path := tmp_path / "rows.csv", index=False)
    asked = "--outcome outcome --score risk --rule min-cost --cost-ratio 4 --bootstrap 0"
    out = ["--rationale", "Agreed.", "--out", str(tmp_path / "r.json")]
    assert main(["record", str(path), *asked.split(), *out]) == 0
    assert capsys.readouterr().out.count("on the same") == 1
