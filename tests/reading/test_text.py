"""Delimited text: where the table lies, and how its numbers are written."""

import hashlib
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from cutline.core.options import DataOptions
from cutline.core.progress import Cancelled
from cutline.core.reading import read_cohort
from cutline.core.reading.formats.text import streams
from tests.reading.samples import codes, people, read, refusal, scores, text_of

BODY = "1,0.9\n0,0.1\n1,0.7\n0,0.4\n"
RISKS = [0.9, 0.1, 0.7, 0.4]


@pytest.mark.parametrize(
    "text",
    [
        "Exported,2024-03-01\nRows,4\n\noutcome,risk\n" + BODY,
        "Truth,Model\noutcome,risk\n" + BODY,
        "outcome,risk\n(yes/no),(0-1)\n" + BODY,
        "outcome,risk\n-,-\n" + BODY,
        "# made by a script\n# outcome,risk\n" + BODY,
        "outcome,risk\n" + BODY + "(4 rows)\n",
        "outcome,risk\n" + BODY.replace("\n", ",\n"),
        "outcome,risk,remark\n1,0.9\n0,0.1,odd\n1,0.7\n0,0.4\n",
        'outcome, "risk, raw"\n' + BODY.replace(",", ", "),
        "```\n| outcome | risk |\n|---|---|\n|1|0.9|\n|0|0.1|\n|1|0.7|\n|0|0.4|\n```\n",
        "   y  risk\n0  1   0.9\n1  0   0.1\n2  1   0.7\n3  0   0.4\n",
        "height,outcome,risk\n5'2\",1,0.9\n6',0,0.1\n5',1,0.7\n5'9,0,0.4\n",
        "y,0,1\n1,0.1,0.9\n0,0.9,0.1\n1,0.3,0.7\n0,0.6,0.4\n",
        "outcome,risk\n1,０.９\n0,.1\n1,+0·7\n0,4e-1",
    ],
)
def test_the_table_is_found_and_nothing_else_counts(text):
    cohort = read(text)
    assert scores(cohort) == RISKS
    assert cohort.event.tolist() == [True, False, True, False]
    assert not cohort.origin.exclusions


def test_a_file_without_names_keeps_its_first_row_and_says_so():
    cohort = read("1.000e+00 9.0e-01\n0.000e+00 1.0e-01\n1.000e+00 7.0e-01\n0.000e+00 4.0e-01\n")
    assert (scores(cohort), codes(cohort)) == (RISKS, ["no-header"])


def test_a_row_of_totals_is_skipped_with_a_note():
    cohort = read("id,outcome,risk\nA1,1,0.9\nA2,0,0.1\nA3,0,0.2\nTotal,1,1.2\n")
    assert (cohort.size, codes(cohort)) == (3, ["total-row"])


def test_a_total_hip_is_a_person_in_a_table_without_numbers():
    rows = "Stent,yes,positive\nHernia,no,negative\n" * 3 + "Total hip,yes,negative\n"
    cohort = read("what,outcome,score\n" + rows, score=("score",))
    assert (cohort.size, codes(cohort)) == (7, ["doubtful-row"])


def test_incomplete_first_and_last_rows_are_people_rather_than_titles_or_notes():
    cohort = read("id,outcome,risk\nA0,,\nA1,1,0.9\nA2,0,0.1\nA3,0,0.2\nA4,,\n")
    assert (cohort.size, cohort.origin.excluded) == (3, 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("outcome,risk\n1,about 0.5\n" + BODY, '"about 0.5" in line 2'),
        ("outcome,risk\n,high\n" + BODY, '"high" in line 2'),
        ("outcome,risk\n" + BODY + "1,high\n", '"high" in line 6'),
        ("outcome,risk\n" + BODY + "1,0,5\n" + BODY, "Line 6"),
        ("outcome,risk,age\n1,0.9,50\n0,61\n0,0.2,70\n1,0.8,55\n", "Line 3"),
        ('id,outcome,risk\na,1,0.9\n"b,0,0.1\nc,1,0.7\n"d,0,0.4\ne,0,0.2\n', "line 3"),
        ("outcome,risk\n" + BODY + '1,"0.5', "line 6"),
        ("outcome,risk\n" + BODY + "1,0.", "cut off"),
        ('outcome,score\n1,"1,234"\n0,850\n0,12\n', "decimals or thousands"),
        ("outcome,risk\n1,10²\n" + BODY, "not a number"),
    ],
)
def test_a_faulty_row_is_refused_by_its_line(text, expected):
    assert expected in refusal(text)


def test_a_last_value_that_may_be_cut_short_is_noted():
    assert codes(read("outcome,risk\n" + "1,0.912\n0,0.134\n" * 6 + "0,0.2")) == ["abrupt-end"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "1,234", "850"], [1234.5, 1234, 850]),
        (["1.234,5", "1.234", "850"], [1234.5, 1234, 850]),
        (["1 234,5", "1,234", "0,5"], [1234.5, 1.234, 0.5]),
        (["1'234.5", "1.234", "−3"], [1234.5, 1.234, -3]),
        (["1.234", "2.345", "850"], [1.234, 2.345, 850]),
    ],
)
def test_thousands_are_told_from_decimals_by_the_rest_of_the_column(cells, expected):
    rows = "".join(f"{at % 2};{cell}\n" for at, cell in enumerate(cells))
    assert scores(read("outcome;score\n" + rows)) == expected


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "PIECE_BYTES", 20_000)
    events, _ = people(9000)
    risks = np.random.default_rng(1).random(9000).tolist()
    lines = text_of(id=range(9000), outcome=events.astype(int), risk=risks).splitlines()

    def save(changes=()):
        path = tmp_path / "long.csv"
        changed = dict(changes)
        path.write_text("".join(changed.get(n, each) + "\n" for n, each in enumerate(lines, 1)))
        return path

    return save, risks


def test_a_long_file_is_read_to_the_last_digit_and_hashed(long_file):
    save, risks = long_file
    cohort = read(path := save())
    assert scores(cohort) == risks
    assert cohort.origin.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    assert cohort.origin.name == "long.csv"


def test_rows_beyond_the_sample_are_checked_and_named_by_their_line(long_file):
    save, _ = long_file
    oddities = {3000: "", 3001: ",,", 3002: "7,,", 4000: '"a\nb",1,n/a', 5000: "8, yes ,0.5"}
    cohort = read(save(oddities))
    assert (cohort.size, cohort.origin.excluded) == (8996, 2)
    assert '"<0.1" in line 7001' in refusal(save(oddities | {7000: "9,1,<0.1"}))
    assert '"Probable"' in refusal(save({7000: "9,Probable,0.1"}))
    assert "Line 7000" in refusal(save({7000: "9,1"}))
    assert "1.5 in line 3005" in refusal(save(oddities | {3005: "9,1,1.5"}), scale=("probability",))


def test_a_long_file_sorted_by_outcome_or_score_needs_no_flags():
    text = "died,risk\n" + "0,0\n" * 3000 + "1,0.5\n" * 10
    assert (read(text).size, read(text).events) == (3010, 10)


def test_reading_reports_progress_and_can_be_cancelled(long_file):
    shares = []

    def cancel_half_way(step, share):
        shares.append(share)
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_cohort(long_file[0](), DataOptions(), cancel_half_way)
    assert len(shares) > 3
    assert shares == sorted(shares)
    assert shares[-1] < 0.8


def test_an_archive_of_one_table_is_opened(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("export.csv", "outcome,risk\n" + BODY)
    assert scores(read(path)) == RISKS


def test_reading_text_does_not_import_pandas(long_file):
    program = (
        "import sys; from cutline.core import reading, options\n"
        "assert 'pyarrow' not in sys.modules\n"
        "reading.read_cohort(sys.argv[1], options.DataOptions())\n"
        "assert 'pandas' not in sys.modules"
    )
    path = long_file[0]({3000: ",,", 4000: "1,yes,n/a"})
    assert subprocess.run([sys.executable, "-c", program, path], check=False).returncode == 0
