"""Every row comes out of `apply`, in order, as it went in, plus one column."""

import csv
import datetime
import gzip
import io
import json
import re
import subprocess
import sys
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import rdata
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.worksheet.table import Table
from pyarrow import feather, parquet
from python_calamine import CalamineWorkbook

import cutline
from cutline import CutlineError
from cutline.core.reading.formats.text import streams
from cutline.core.records.use import applying
from cutline.core.records.use.new_data import NewData
from tests.desktop.ward import simulated_ward
from tests.records.making import edit, recorded

NAMES = [
    *("Ann", "Carl Smith", "Ida van Dam", "Al D'Arcy", "Total hip replacement", "Sum Li", "007"),
    *("Łukasz Żółć", "Dvořák", "Smith, Jo", 'say "ah"', "a;b|c", "two\nlines", "=1+1", "# 12"),
    *("12345", "NA", " padded ", "Source: the ward's own list", ""),
]
risks = st.sampled_from([None, None, 0.003, 0.1, 0.199, 0.2, 0.25, 0.9])
lists = st.lists(st.tuples(st.sampled_from(NAMES), risks), min_size=1, max_size=12)


def seeded(examples):
    shared = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=shared,
    )


def flag(risk):
    return None if risk is None else int(risk >= 0.2)


@pytest.fixture(scope="module")
def rule():
    """Flags a risk of 0.2 or more."""
    return recorded(simulated_ward(300))


@pytest.fixture
def apply(rule, tmp_path):
    """Gives the copy's path, and what was said about it."""

    def apply(source, suffix=None):
        target = tmp_path / f"out{suffix or source.suffix}"
        applied = applying.write_flagged(rule._record, source, target, NewData())
        return target, " ".join(note.message for note in applied.notes)

    return apply


@pytest.fixture
def text_copy(apply, tmp_path):
    def text_copy(text, suffix=".csv"):
        (source := tmp_path / "new.csv").write_bytes(text.encode())
        return apply(source, suffix)[0].read_bytes().decode()

    return text_copy


@pytest.mark.slow
@seeded(100)
@given(
    lists,
    st.sampled_from([("name", "risk"), ("risk", "name"), ("name", "id", "risk"), ("risk", "id")]),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1250", "utf-16", "utf-16-be"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", "Clinic list\n\n"]),
)
def test_a_text_file_keeps_every_byte(
    apply, rule, tmp_path, people, columns, separator, encoding, line_end, quoting, title
):
    def line(cells):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerow(cells)
        return text.getvalue()[:-1]

    lines = [(line(columns), "flagged")]
    for number, (name, risk) in enumerate(people):
        written = str(risk or "").replace(".", "," if separator == ";" else ".")
        cells = {"name": name, "id": f"{number:03}", "risk": written}
        lines.append((line([cells[each] for each in columns]), "" if risk is None else flag(risk)))
    source = tmp_path / "new.csv"
    source.write_bytes((title + "".join(row + line_end for row, _ in lines)).encode(encoding))
    expected = title + "".join(f"{row}{separator}{added}{line_end}" for row, added in lines)
    assert apply(source)[0].read_bytes() == expected.encode(encoding)
    flags = np.array([flag(risk) for _, risk in people], float)
    applied = applying.apply_to_source(rule._record, source, NewData())
    np.testing.assert_array_equal(applied.flags, flags)


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ('risk\n0.1\n""\n0.5\n', 'risk,flagged\n0.1,0\n"",\n0.5,1\n'),
        ("risk\n\n0.1\n\n0.5\n\n", "risk,flagged\n,\n0.1,0\n,\n0.5,1\n\n"),
        ("risk\n0,1\n0,5", "risk;flagged\n0,1;0\n0,5;1"),
        ("name,risk\nAnn Lee,\nBob Jones,\n", "name,risk,flagged\nAnn Lee,,\nBob Jones,,\n"),
        ("a,risk\nx,0.1\ny,0.5\nCarl Smith", "a,risk,flagged\nx,0.1,0\ny,0.5,1\nCarl Smith,,"),
        ("id,risk\n1,0.1,\n2,0.5,\n", "id,risk,flagged\n1,0.1,0,\n2,0.5,1,\n"),
        ("id,risk,\n1,0.1,\n2,0.5,\n", "id,risk,,flagged\n1,0.1,,0\n2,0.5,,1\n"),
        ("id,risk\r1,0.1\r2,0.5\r", "id,risk,flagged\r1,0.1,0\r2,0.5,1\r"),
        ("sep=;\nid;risk\n1;0.1\n2;0.5\n", "sep=;\nid;risk;flagged\n1;0.1;0\n2;0.5;1\n"),
        ('"risk"\n"1" 0.1\n"2" 0.5\n', '"risk" flagged\n"1" 0.1 0\n"2" 0.5 1\n'),
        (
            "id  risk\n1   0.1\n22  NA\n3   0.5\n",
            'id  risk flagged\n1   0.1 0\n22  NA ""\n3   0.5 1\n',
        ),
        (
            "age,risk\n(years),(0-1)\n61,0.1\n70,0.5\n55,0.3\n",
            "age,risk,flagged\n(years),(0-1),\n61,0.1,0\n70,0.5,1\n55,0.3,1\n",
        ),
        (
            "risk,id\n0.1,1\n0.5,2\n\nSource: wards A, B, C\n",
            "risk,id,flagged\n0.1,1,0\n0.5,2,1\n\nSource: wards A, B,, C\n",
        ),
    ],
)
def test_an_untidy_text_file_keeps_its_lines(text_copy, given_text, expected):
    assert text_copy(given_text) == expected


def test_a_row_of_totals_comes_out_without_a_flag(apply, tmp_path):
    (source := tmp_path / "new.csv").write_text("what,risk\nTotal knee,0.7\nStent,0.6\nTotal,1.3\n")
    copy, said = apply(source)
    assert copy.read_text().splitlines()[1:] == ["Total knee,0.7,1", "Stent,0.6,1", "Total,1.3,"]
    assert "Row 4" in said


def ward_ending_in(last, path, *, ids=False):
    """Forty people, and then `last`."""
    names = [f"P{n}" for n in range(40)] if ids else ["Appendectomy", "Hernia repair"] * 20
    rows = [(name, int(n % 3 == 0), (n + 1) / 50) for n, name in enumerate(names)]
    WRITE[path.suffix](pd.DataFrame([*rows, last], None, ["what", "outcome", "risk"], object), path)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("last", "ids", "is_person"),
    [
        (("Total hip replacement", 1, 0.9), False, True),
        (("Total knee replacement, left", 0, 0.3), False, True),
        (("Total (all wards)", 1, 0.9), False, False),
        (("Median risk", 0, 0.41), False, False),
        (("Leeds average", 0.35, 0.41), False, False),
        (("Total of the Leeds clinics", 14, 16.4), False, False),
        (("Leeds average", None, 0.41), True, False),
    ],
)
def test_a_last_row_is_flagged_only_if_it_was_counted(tmp_path, suffix, last, ids, is_person):
    source = ward_ending_in(last, tmp_path / f"ward{suffix}", ids=ids)
    record = recorded(source)
    evaluation = record.to_dict()["evaluation"]
    assert (evaluation["data"]["n"], evaluation["data"]["excluded"]) == (40 + is_person, 0)
    (said,) = (each["message"] for each in evaluation["warnings"] if last[0] in each["message"])
    with pytest.warns(UserWarning, match=re.escape(said)):
        flags = record.apply(source)
    point = evaluation["models"][0]["point"]
    assert (np.nansum(flags), np.isnan(flags[-1])) == (point["tp"] + point["fp"], not is_person)
    assert record.verify(source) == []


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_earlier_record_that_left_out_a_total_hip_still_verifies(tmp_path, suffix):
    total = ward_ending_in(("Total", 14, 16.4), tmp_path / f"total{suffix}")
    recorded(total).save(path := tmp_path / "r.json")
    options = json.loads(path.read_text("utf-8"))["data_options"]
    del options["totals_by_label"]
    edit(path, "data_options", options, reseal=True)
    record = cutline.load_record(path)
    source = ward_ending_in(("Total hip replacement", 1, 0.9), tmp_path / f"ward{suffix}")
    assert record.verify(source) == []
    with pytest.warns(UserWarning, match="read as a person"):
        assert record.apply(source)[-1] == 1


@pytest.mark.parametrize("odd", ['"a\rb"', '"a\nb"', '5" nail', "plain"])
def test_flags_stay_beside_their_rows_over_many_blocks(apply, tmp_path, monkeypatch, odd):
    monkeypatch.setattr(streams, "PIECE_BYTES", 20_000)
    random = np.random.default_rng(0)
    rows = [
        (f"{odd if n % 2500 == 7 else n},{risk}", risk)
        for n, risk in enumerate(random.random(8000))
    ]
    rows[3000:3000] = [(",", None), ("", None), ("Carl Smith,", None)]
    (source := tmp_path / "new.csv.gz").write_bytes(
        gzip.compress(
            "".join(f"{row}\n" for row in ["id,risk", *(row for row, _ in rows)]).encode()
        )
    )
    flagged = [row and f"{row},{'' if risk is None else flag(risk)}" for row, risk in rows]
    expected = "".join(f"{row}\n" for row in ["id,risk,flagged", *flagged])
    assert apply(source, ".csv")[0].read_bytes() == expected.encode()


def test_shift_jis_keeps_the_spelling_of_its_letters(rule, tmp_path):
    name = b"\xfb\xfc\x8b\xb4"  # Python reads these bytes, but writes the same letters otherwise.
    (source := tmp_path / "new.csv").write_bytes(b"name,risk\n" + name + b",0.5\n")
    rule.apply(source, encoding="cp932", out=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == b"name,risk,flagged\n" + name + b",0.5,1\n"


CELLS = [
    (7, "00000"),
    (4857773456123, "General"),
    ("12345", "@"),
    (datetime.datetime(1950, 1, 2), "dd/mm/yyyy"),
    (datetime.time(8, 30), "h:mm"),
    (True, "General"),
    (0.125, "0.0%"),
    ("=A1*2", "General"),
    ("#DIV/0!", "General"),
    (None, "0.00"),
]


def cells_of(path):
    return {
        (sheet.title, cell.row, cell.column): (cell.value, cell.number_format)
        for sheet in openpyxl.load_workbook(path)
        for row in sheet
        for cell in row
        if cell.value is not None
    }


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.slow
@seeded(40)
@given(lists, st.permutations(CELLS), st.integers(0, 3), st.integers(0, 2))
def test_a_workbook_keeps_its_cells_formats_and_sheets(apply, tmp_path, people, others, top, left):
    book = openpyxl.Workbook()
    book.active["A1"] = "keep me"
    sheet = book.create_sheet("Patients")
    rows = [("name", "risk", "other"), *((*each, None) for each in people)]
    for row, values in enumerate(rows, top + 1):
        for column, value in enumerate(values, left + 1):
            sheet.cell(row, column, value or None)
        for column in range(left + 4, left + 6):
            sheet.cell(row, column).fill = openpyxl.styles.PatternFill("solid", "FFFF00")
    for row, (value, shown) in enumerate(others[: len(people)], top + 2):
        sheet.cell(row, left + 3, value).number_format = shown
    sheet.cell(top + len(rows) + 1, left + 1, "Exported from the ward's list")
    book.save(source := tmp_path / "new.xlsx")

    copy, said = apply(source)
    added = {
        ("Patients", row, left + 4): (value, "General")
        for row, value in enumerate(["flagged", *(flag(risk) for _, risk in people)], top + 1)
        if value is not None
    }
    assert cells_of(copy) == cells_of(source) | added
    assert not re.sub(r"Row \d+ .*?(remove it|nor flagged)\.", "", said).strip()
    before, after = parts_of(source), parts_of(copy)
    assert [name for name in before if after[name] != before[name]] == ["xl/worksheets/sheet2.xml"]


def respelled(path, change):
    parts = parts_of(path)
    parts["xl/worksheets/sheet1.xml"] = change(parts["xl/worksheets/sheet1.xml"].decode())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [("id", "risk"), (1, 0.1), (2, 0.5)]:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml.replace("<v>0.5</v>", "<f>1/2</f><v>0.5</v>"),
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: re.sub("<(/?)(?=[a-z])", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    ],
    ids=["a formula and its result", "no addresses", "a namespace prefix"],
)
def test_a_workbook_may_be_spelled_as_other_programs_do(apply, tmp_path, book, change):
    book.save(source := tmp_path / "new.xlsx")
    respelled(source, change)
    copy, _ = apply(source)
    assert pd.read_excel(copy, engine="openpyxl").to_dict("list") == {
        "id": [1, 2],
        "risk": [0.1, 0.5],
        "flagged": [0, 1],
    }
    assert cells_of(source).items() <= cells_of(copy).items()


def test_sorting_a_filtered_sheet_or_a_table_takes_the_flags_along(apply, tmp_path, book):
    book.active.auto_filter.ref = "A1:B3"
    book.save(source := tmp_path / "new.xlsx")
    assert openpyxl.load_workbook(apply(source)[0]).active.auto_filter.ref == "A1:C3"
    book.active.auto_filter.ref = None
    book.active.add_table(Table(displayName="People", ref="A1:B3"))
    book.save(source)
    table = openpyxl.load_workbook(apply(source)[0]).active.tables["People"]
    assert (table.ref, table.autoFilter.ref) == ("A1:C3", "A1:C3")
    assert table.column_names == ["id", "risk", "flagged"]


def test_flags_go_beside_a_table_that_has_a_note_further_right(apply, tmp_path, book):
    book.active.add_table(Table(displayName="People", ref="A1:B3"))
    book.active["E2"] = "Checked by JS"
    book.active.print_area = "A1:B3"
    book.save(source := tmp_path / "new.xlsx")
    copy, said = apply(source)
    sheet = openpyxl.load_workbook(copy).active
    assert [cell.value for cell in sheet[2]] == [1, 0.1, 0, None, "Checked by JS"]
    assert (sheet.tables["People"].ref, said) == ("A1:C3", "")
    assert sheet.print_area.endswith("$A$1:$C$3")


def test_flags_that_a_filter_cannot_take_in_get_a_warning(apply, tmp_path, book):
    book.active.auto_filter.ref = "A1:B3"
    book.active["C2"] = "Checked by JS"
    book.save(source := tmp_path / "new.xlsx")
    copy, said = apply(source)
    assert openpyxl.load_workbook(copy).active["D3"].value == 1
    assert "sorting will not move them" in said


def test_no_flag_is_hidden_by_a_merged_cell(apply, tmp_path, book):
    book.active.merge_cells("B3:C3")
    book.active.merge_cells("A5:F5")
    book.save(source := tmp_path / "new.xlsx")
    sheet = openpyxl.load_workbook(apply(source)[0]).active
    assert [cell.value for cell in sheet["D"][:3]] == ["flagged", 0, 1]


def test_a_score_s_formula_without_a_result_is_named(apply, tmp_path):
    book = openpyxl.Workbook()
    for row in [("outcome", "risk"), (0, 0.1), (1, "=1/2"), (1, 0.7), (0, 0.3)]:
        book.active.append([None, *row])
    book.save(source := tmp_path / "new.xlsx")
    assert re.search("row 3.*without its result", apply(source)[1])
    warnings = cutline.read(source).decide(bootstrap=0).to_dict()["warnings"]
    assert "uncalculated" in [each["code"] for each in warnings]
    respelled(source, lambda xml: xml.replace('r="C3"', 'r="C3" t="str"'))
    assert apply(source)[1] == ""


TYPED = {
    "digits": pa.array(["1", "007", "", None]),
    "large": pa.array([2**62 + 1, None, 0, -1]),
    "day": pa.array([datetime.date(2020, 1, 2), None] * 2),
    "seen": pa.array([1, 2, None, 4], pa.timestamp("us", "Europe/Paris")),
    "dose": pa.array([Decimal("1.10"), None] * 2),
    "ok": pa.array([True, None, False, True]),
    "ward": pa.array(["b", "a", None, "b"]).dictionary_encode(),
    "nothing": pa.nulls(4, pa.string()),
    "codes": pa.array([[1], [], None, [2, 3]]),
    " spaced ": pa.array([0.5, None, 1, 2], pa.float32()),
}
SAVE = {".parquet": parquet.write_table, ".feather": feather.write_feather}
LOAD = {".parquet": parquet.read_table, ".feather": feather.read_table}


@pytest.mark.slow
@seeded(40)
@given(lists, st.sets(st.sampled_from(list(TYPED))), *[st.sampled_from(list(SAVE))] * 2)
def test_parquet_and_feather_keep_types_and_metadata(
    apply, tmp_path, people, others, first, second
):
    names, scores = zip(*people, strict=True)
    rows = [at % 4 for at in range(len(people))]
    columns = {"name": names, "risk": pa.array(scores, pa.float32())}
    columns |= {name: TYPED[name].take(rows) for name in sorted(others)}
    SAVE[first](pa.table(columns, metadata={"ward": "7"}), source := tmp_path / f"new{first}")
    copy, said = apply(source, second)
    before, after = LOAD[first](source), LOAD[second](copy)
    assert after["flagged"].to_pylist() == list(map(flag, scores))
    assert after.drop_columns("flagged").equals(before)
    assert (after.schema.metadata, said) == ({b"ward": b"7"}, "")


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(1000, 1002, name="pid"), pd.Index(["b", "a"], name="pid")]
)
def test_a_pandas_index_is_kept(apply, tmp_path, index):
    frame = pd.DataFrame({"risk": [0.1, 0.5]}, index)
    frame.to_parquet(source := tmp_path / "new.parquet")
    expected = frame.assign(flagged=np.array([0, 1], np.int8))
    pd.testing.assert_frame_equal(pd.read_parquet(apply(source)[0]), expected)
    assert pd.read_csv(apply(source, ".csv")[0])["pid"].tolist() == index.tolist()


def test_numbered_pandas_columns_can_still_be_read(rule, tmp_path):
    pd.DataFrame([[7, 0.1], [8, 0.5]]).to_parquet(source := tmp_path / "new.parquet")
    rule.apply(source, score="1", out=tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["flagged"].tolist() == [0, 1]


def test_categories_that_differ_between_row_groups_are_kept(apply, tmp_path):
    parts = [pa.table({"ward": pa.array([w]).dictionary_encode(), "risk": [0.5]}) for w in "ab"]
    parquet.write_table(pa.concat_tables(parts), source := tmp_path / "new.parquet", 1)
    assert feather.read_table(apply(source, ".feather")[0])["ward"].to_pylist() == ["a", "b"]


WRITE = {
    ".csv": lambda frame, path: frame.to_csv(path, index=False),
    ".jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    ".ods": lambda frame, path: frame.to_excel(path, index=False),
    ".xlsx": lambda frame, path: frame.to_excel(path, index=False),
    ".parquet": pd.DataFrame.to_parquet,
    ".feather": pd.DataFrame.to_feather,
    ".sav": pyreadstat.write_sav,
    ".dta": pyreadstat.write_dta,
    ".xpt": pyreadstat.write_xport,
}


def rows_of(path):
    """As text, whatever the format."""
    if path.suffix in LOAD:
        table = LOAD[path.suffix](path)
        rows = [table.column_names, *(row.values() for row in table.to_pylist())]
    elif path.suffix == ".xlsx":
        rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    else:
        text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
        rows = csv.reader(text, delimiter="," if path.suffix == ".csv" else "\t")
    return [["" if x is None else str(x).removesuffix(".0") for x in row] for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("first", WRITE)
@seeded(8)
@given(people=lists)
def test_any_format_becomes_any_other_with_every_row(apply, tmp_path, first, people):
    # Some of these writers trim text, or take "=" for a formula.
    people = [(name.strip(" =").replace("\n", " "), risk) for name, risk in people]
    frame = pd.DataFrame(people, columns=["name", "risk"]).astype({"risk": float})
    frame.insert(0, "id", [f"P{number}" for number in range(len(frame))])
    WRITE[first](frame, source := tmp_path / f"new{first}")
    expected = [
        [f"P{number}", name, str(risk or ""), "" if risk is None else str(flag(risk))]
        for number, (name, risk) in enumerate(people)
    ]
    for second in (".csv", ".tsv", ".xlsx", ".parquet", ".feather"):
        assert rows_of(apply(source, second)[0]) == [["id", "name", "risk", "flagged"], *expected]


NAMING_ROWS = {
    "columns.json": lambda frame, path: frame.to_json(path),
    "index.json": lambda frame, path: frame.to_json(path, orient="index"),
    "split.json": lambda frame, path: frame.to_json(path, orient="split"),
    "frame.rds": lambda frame, path: rdata.write_rds(path, frame),
}


@pytest.mark.parametrize("name", NAMING_ROWS)
@pytest.mark.parametrize("ids", [["P7", "P3", "P9"], [107, 103, 109], None])
def test_the_names_of_rows_become_a_first_column(apply, tmp_path, name, ids):
    index = pd.Index(ids, object if isinstance(ids[0], str) else int) if ids else None
    counting = pd.RangeIndex(1, 4) if name.endswith(".rds") else None
    frame = pd.DataFrame({"age": [50, 60, 70], "risk": [0.1, 0.5, 0.9]}, index if ids else counting)
    NAMING_ROWS[name](frame, source := tmp_path / name)
    for suffix in (".csv", ".xlsx", ".parquet"):
        header, *rows = rows_of(apply(source, suffix)[0])
        assert header[bool(ids) :] == ["age", "risk", "flagged"]
        assert [row[0] for row in rows] == [str(each) for each in ids or frame["age"]]


def test_types_cross_between_a_workbook_and_parquet(apply, tmp_path):
    seen = [datetime.datetime(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, 4)]
    columns = {"text": ["12345", "6"], "nhs": [4857773456123, 1], "seen": seen, "ok": [True, None]}
    table = pa.table(columns | {"risk": [0.1, 0.5]})
    parquet.write_table(table, source := tmp_path / "new.parquet")
    copy, said = apply(source, ".xlsx")
    sheet = openpyxl.load_workbook(copy).active
    assert ([c.value for c in sheet[2]], said) == (
        ["12345", 4857773456123, seen[0], True, 0.1, 0],
        "",
    )
    sheet.delete_cols(6)
    sheet.parent.save(source := tmp_path / "new.xlsx")
    back = parquet.read_table(apply(source, ".parquet")[0])
    assert back.drop_columns("flagged").to_pydict() == table.to_pydict()
    assert back["nhs"].type == pa.int64()


def test_what_a_format_cannot_keep_is_named(apply, tmp_path, book):
    book.create_sheet("Notes")["A1"] = "keep me"
    book.save(source := tmp_path / "new.xlsx")
    assert re.search('formulas.*"Notes".*types', apply(source, ".csv")[1])
    table = pa.table(TYPED | {"risk": [0.1] * 4, "second": pa.array(range(4), pa.timestamp("s"))})
    feather.write_feather(table, source := tmp_path / "new.feather")
    copy, said = apply(source, ".xlsx")
    assert '"large", "seen" and "codes": they are text' in said
    assert openpyxl.load_workbook(copy).active["B2"].value == str(2**62 + 1)
    assert apply(source, ".parquet")[1].endswith('nearest type that it has: "second".')
    (source := tmp_path / "new.csv").write_text("Ward 7\n\nx,x,risk\n1,2,0.1\n3,4,0.5\n")
    assert re.search('above the table.*"x #1" and "x #2"', apply(source, ".parquet")[1])
    pyreadstat.write_sav(pd.DataFrame({"risk": [0.1]}), source := tmp_path / "new.sav")
    assert "Labels" in apply(source, ".csv")[1]
    (source := tmp_path / "new.json").write_text(json.dumps([{"risk": 0.1, "a": {"b": 1}}]))
    assert "nested values" in apply(source, ".csv")[1]


def test_control_characters_reach_a_workbook(apply, tmp_path):
    texts = ["a\x01b", "a\r\nb", "_x0041_"]
    parquet.write_table(
        pa.table({"note": texts, "risk": [0.1] * 3}), source := tmp_path / "n.parquet"
    )
    assert [row[0] for row in rows_of(apply(source, ".xlsx")[0])[1:]] == texts


def test_a_file_that_changes_meanwhile_is_not_copied(rule, tmp_path):
    (source := tmp_path / "new.csv").write_text("id,risk\n1,0.1\n2,0.5\n")

    def progress(step, share):
        if step == "Checking the values":
            source.write_text("id,risk\n2,0.5\n1,0.1\n3,0.1\n")

    with pytest.raises(CutlineError, match="changed while"):
        applying.write_flagged(rule._record, source, tmp_path / "o.csv", NewData(), progress)
    assert not (tmp_path / "o.csv").exists()


def test_python_saves_a_copy_and_warns_of_what_it_lacks(rule, tmp_path, book):
    book.save(source := tmp_path / "new.xlsx")
    with pytest.warns(UserWarning, match="cannot keep everything"):
        assert rule.apply(source, sheet="Sheet", out=tmp_path / "out.csv").tolist() == [0, 1]
    with pytest.raises(CutlineError, match="already exists"):
        rule.apply(source, out=tmp_path / "out.csv")
    with pytest.raises(CutlineError, match="never replaced"):
        rule.apply(source, out=source, force=True)
    with pytest.raises(CutlineError, match="Only a file"):
        rule.apply([0.1], out=tmp_path / "other.csv")


@pytest.mark.parametrize("first", [".xlsx", ".sav", ".dta", ".parquet"])
def test_a_long_number_is_written_in_full(apply, tmp_path, first):
    frame = pd.DataFrame({"id": [44051401359, 12345678901.5, None], "risk": [0.1, 0.5, 0.5]})
    WRITE[first](frame, source := tmp_path / f"new{first}")
    ids = [row[0] for row in rows_of(apply(source, ".csv")[0])]
    assert ids == ["id", "44051401359", "12345678901.5", ""]


def test_a_sheet_s_dates_and_times_gain_no_digits_as_text(apply, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["seen", "at", "ok", "risk"])
    book.active.append([datetime.datetime(2020, 1, 2), datetime.time(1, 2), True, 0.1])
    book.active.append([datetime.datetime(2020, 1, 2, 5), datetime.time(3, 4), False, None])
    book.save(source := tmp_path / "new.xlsx")
    assert apply(source, ".csv")[0].read_text("utf-8-sig").splitlines()[1:] == [
        "2020-01-02,01:02:00,True,0.1,0",
        "2020-01-02 05:00:00,03:04:00,False,,",
    ]


@pytest.mark.parametrize("first", [9, 1, 0])
def test_a_row_of_data_is_not_the_header_for_holding_the_score_s_name(tmp_path, first):
    ward = simulated_ward(300)
    points = recorded(ward.assign(risk=(ward["risk"] * 20).round()), None, {"threshold": 5})
    pd.Series([first, 1, 7, 0, 0, 6]).to_csv(source := tmp_path / "series.csv")
    assert points.apply(source, score="0").tolist() == [first >= 5, 0, 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "score", "cause"),
    [
        (",risk\n1,0.1\n2,0.5\nid,risk\n3,0.6\n", "risk", '"risk" in line 4'),
        ("5,0.1\n0,0.5\n3,0.6\n", "0", 'no column "0"'),
    ],
)
def test_no_header_is_sought_below_the_first_people(rule, tmp_path, text, score, cause):
    (source := tmp_path / "new.csv").write_text(text)
    with pytest.raises(CutlineError, match=cause):
        rule.apply(source, score=score)


@pytest.mark.parametrize(
    "seen",
    [
        pa.array([datetime.datetime(2020, 1, 2), datetime.datetime(9999, 12, 31)]),
        pa.array([1, 1_600_000_000_123_456_789], pa.timestamp("ns")),
    ],
)
def test_spark_s_times_are_kept_however_far_or_fine(apply, tmp_path, seen):
    table, source = pa.table({"risk": [0.1, 0.5], "seen": seen}), tmp_path / "new.parquet"
    parquet.write_table(table, source, use_deprecated_int96_timestamps=True, store_schema=False)
    assert parquet.read_table(apply(source)[0])["seen"].combine_chunks() == seen


@pytest.mark.parametrize("second", [".csv", ".xlsx"])
def test_periods_and_bands_are_copied_by_name(apply, tmp_path, second):
    months, bands = pd.PeriodIndex(["2020-01", None], freq="M"), pd.cut([np.nan, 60], [50, 65])
    frame = pd.DataFrame({"month": months, "band": bands, "risk": [0.1, 0.5]})
    frame.to_feather(source := tmp_path / "new.feather")
    rows = rows_of(apply(source, second)[0])
    assert rows[1:] == [["2020-01", "", "0.1", "0"], ["", "(50, 65]", "0.5", "1"]]


@pytest.mark.slow
@pytest.mark.parametrize("rows", [2, 300])
def test_a_workbook_that_cannot_be_written_gives_one_line(rule, tmp_path, rows):
    resource = pytest.importorskip("resource")
    rule.save(tmp_path / "r.json")
    simulated_ward(300)[:rows].to_csv(tmp_path / "new.csv", index=False)
    done = subprocess.run(
        [sys.executable, "-Bm", "cutline", "apply", "r.json", "new.csv", "--out", "o.xlsx"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048)),
        capture_output=True,
        text=True,
        check=False,
    )
    (line,) = done.stderr.splitlines()
    assert "could not be written" in line


def test_ids_and_thousands_keep_their_spelling_in_a_typed_copy(apply, tmp_path):
    text = "id;cost;risk\n4821e07;1.591;0,25\n73e1;990;0,1\n"
    (source := tmp_path / "new.csv").write_text(text)
    _, *rows = openpyxl.load_workbook(apply(source, ".xlsx")[0]).active.values
    assert [row[:2] for row in rows] == [("4821e07", "1.591"), ("73e1", 990)]
    assert parquet.read_table(apply(source, ".parquet")[0])["cost"].to_pylist() == ["1.591", "990"]


def from_duckdb(path, *values):
    import duckdb

    rows = ", ".join(f"({each}, 0.25::DOUBLE)" for each in values)
    with duckdb.connect() as database:
        database.sql(f"SELECT * FROM (VALUES {rows}) t(odd, risk)").write_parquet(str(path))
    return path


@pytest.mark.parametrize("value", ["INTERVAL 4 DAY", "TIMETZ '10:00:00+02'"])
def test_a_type_that_arrow_lacks_is_named(apply, tmp_path, value):
    assert '"odd"' in apply(from_duckdb(tmp_path / "new.parquet", value))[1]


@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP"])
def test_an_open_ended_date_becomes_text(apply, tmp_path, kind):
    values = (f"{kind} '{each}'" for each in ("infinity", "-infinity", "2026-01-02"))
    source = from_duckdb(tmp_path / "new.parquet", *values)
    assert pd.read_csv(apply(source, ".csv")[0], dtype=str).odd.tolist()[:2] == [
        "infinity",
        "-infinity",
    ]
    target, said = apply(source, ".xlsx")
    cells = [row[0] for row in openpyxl.load_workbook(target).active.values]
    assert cells == ["odd", "infinity", "-infinity", datetime.datetime(2026, 1, 2)]
    assert 'no type for some values of "odd"' in said
