"""Past a limit, the refusal is clear and takes little memory."""

import gzip
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

from cutline.core.reading import limits
from cutline.core.reading.formats.text import streams
from tests.reading.samples import people, read, refusal, text_of

TABLE = "outcome,risk\n" + "1,0.9\n0,0.1\n" * 100


def refusal_within(megabytes, path):
    tracemalloc.start()
    try:
        message = refusal(path)
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()
    return message


@pytest.mark.slow
def test_five_thousand_columns_are_read():
    events, risks = people(30)
    others = {f"gene{n}": range(n, n + 60, 2) for n in range(5000)}
    assert read(text_of(**others, outcome=events, risk=risks)).size == 30


def test_too_many_columns(tmp_path):
    (path := tmp_path / "wide.csv").write_text(("1," * 100_000 + "1\n") * 3)
    assert "20,000 columns" in refusal_within(60, path)


def test_too_large_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    (path := tmp_path / "large.csv").write_text(TABLE)
    assert "more than 1,000 bytes" in refusal(path)


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "feather", "json", "dta"])
def test_too_many_rows(suffix, tmp_path, monkeypatch):
    frame = pd.DataFrame({"outcome": [1, 0] * 100, "risk": 0.5})
    writer = {"csv.gz": "csv", "dta": "stata"}.get(suffix, suffix)
    getattr(frame, f"to_{writer}")(path := tmp_path / f"long.{suffix}")
    monkeypatch.setattr(limits, "ROWS", 200)
    assert read(path).size == 200
    monkeypatch.setattr(limits, "ROWS", 199)
    assert "more than 199 rows" in refusal(path)


def test_a_line_without_end(tmp_path):
    (path := tmp_path / "endless.csv.gz").write_bytes(gzip.compress(b"a" * 10**7, 1) * 100)
    assert "A row of endless.csv.gz has more than" in refusal_within(80, path)


def test_a_file_that_unpacks_out_of_all_proportion(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PACKING_ALLOWANCE", 10**6)
    monkeypatch.setattr(streams, "PIECE_BYTES", 1 << 20)
    rows = gzip.compress(b"1,0.9\n0,0.1\n" * 10**6)
    (path := tmp_path / "packed.csv.gz").write_bytes(gzip.compress(TABLE.encode()) + rows * 100)
    assert "times its size" in refusal_within(80, path)


def test_a_workbook_that_unpacks_too_far(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 10**6)
    with zipfile.ZipFile(path := tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", " " * 2 * 10**6)
    assert "when unpacked" in refusal(path)


def test_a_sheet_with_one_far_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "outcome", 1
    book.save(path := tmp_path / "sparse.xlsx")
    assert "cells on a sheet" in refusal_within(20, path)


def test_a_sheet_with_one_cell_repeated_beyond_reason(tmp_path):
    row = '<table:table-row table:number-rows-repeated="100000">'
    cell = '<table:table-cell table:number-columns-repeated="900" office:value="1"/>'
    with zipfile.ZipFile(path := tmp_path / "repeated.ods", "w") as archive:
        archive.writestr("content.xml", f"<table:table>{row}{cell}")
    assert "cells on a sheet" in refusal_within(20, path)


@pytest.mark.parametrize("length", [100_001, 200_000])
def test_too_long_a_cell(length):
    assert "100,000 characters" in refusal(TABLE + "1," + "x" * length + "\n" + "0,0.1\n")
    assert "100,000 characters" in refusal(TABLE + "x" * length + ",0.5\n" + "0,0.1\n")


def test_too_many_groups():
    events, risks = people(1001)
    text = text_of(outcome=events, risk=risks, site=[f"S{n}" for n in range(1001)])
    assert "1,000 different labels" in refusal(text, group="site")


@pytest.mark.parametrize("filler", " *")
def test_a_long_run_of_spaces_or_flags_after_a_number_is_refused_like_any_other_text(filler):
    assert "not a number" in refusal(TABLE + "1,0.4" + filler * 99_000 + "x y\n" + "0,0.1\n")
