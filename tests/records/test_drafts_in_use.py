"""A draft that is passed on, and text that was pasted into a record."""

import pytest

import cutline
from cutline.core.records.saving import save_record
from cutline.core.records.writing import Writing
from tests.records.making import pages_of, recorded
from tests.records.test_groups_left_out import wards


def test_the_command_line_says_that_a_draft_is_one(tmp_path, run):
    wards(0).to_csv(data := tmp_path / "data.csv", index=False)
    decision = cutline.read(data, outcome="outcome", score="risk").decide(cost_ratio=4, bootstrap=0)
    for is_draft in (True, False):
        record = Writing().edited(rationale="Agreed.").record(decision._decision, draft=is_draft)
        save_record(record, [path := tmp_path / "r.json"], force=True)
        out = ["--out", tmp_path / "out.csv", "--force"]
        for command in (["verify", path, data], ["apply", path, data, *out]):
            status, *said = run(*command)
            assert status == 0
            assert ("only a draft" in " ".join("".join(said).split())) == is_draft


def test_so_does_python(tmp_path):
    decision = cutline.read(wards(0), outcome="outcome", score="risk").decide(cost_ratio=4)
    save_record(Writing().record(decision._decision, draft=True), [path := tmp_path / "r.json"])
    with pytest.warns(UserWarning, match="only a draft"):
        cutline.load_record(path).apply([0.1, 0.5])


def test_a_bullet_pasted_from_word_is_printed_as_one(tmp_path):
    record = recorded(wards(0), rationale="\uf0b7\tThe clinic can cope.")
    record.save(path := tmp_path / "r.pdf")
    assert "• The clinic can cope." in pages_of(path)[0]
    assert cutline.load_record(path).to_dict()["rationale"].startswith("\uf0b7")
