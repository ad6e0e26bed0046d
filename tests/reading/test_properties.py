"""One table saved in many ways reads the same; a damaged file reads or is refused."""

import bz2
import csv
import gzip
import io
import json
import lzma
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from unittest import mock

import pandas as pd
import pyreadstat
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading import try_options
from cutline.core.reading.formats.text import delimited, streams
from tests.reading.samples import people, read

SEEDED = settings(derandomize=True, deadline=None, database=None)
EVENTS, RISKS = people(48)
NO_OUTCOME, NO_SCORE = {5, 47}, {0, 9, 47}
KEPT = [row for row in range(48) if row not in NO_OUTCOME | NO_SCORE]
WORDS = [
    *(("1", "0"), ("1.0", "0.0"), ("+1", "-1"), ("TRUE", "FALSE"), ("Yes", "no"), ("Y", "N")),
    *(("ja", "nein"), ("Oui", "Non"), ("Sí", "No"), ("sim", "não"), ("WAHR", "FALSCH")),
    *(("Tak", "Nie"), ("Да", "Нет"), ("Malignant", "Benign"), ("dead", "alive")),
]
HEADINGS = [("outcome", "risk"), ("y_true", "y_prob"), ("Ereignis", "Geschätztes Risiko")]
STYLES = {
    "plain": repr,
    "padded": "{:.5f}".format,
    "exponent": "{:.3E}".format,
    "percent": lambda risk: f"{Decimal(repr(risk)).scaleb(2):f}%",
    "spaced percent": lambda risk: f"{Decimal(repr(risk)).scaleb(2):f} %",
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "cp1251"]


def cells(words, style, comma, blank):
    for row, (event, risk) in enumerate(zip(EVENTS, RISKS.tolist(), strict=True)):
        label = words[not event] if row % 7 else words[not event].upper()
        number = STYLES[style](risk).replace(".", "," if comma else ".")
        yield [
            f"P{row:03}",
            blank if row in NO_OUTCOME else label,
            blank if row in NO_SCORE else number,
        ]


def assert_reads_right(path):
    cohort = read(path)
    (score,) = cohort.scores
    shift = -2 if score.units.scale == "percent" else 0
    risks = [float(Decimal(repr(value)).scaleb(shift)) for value in score.values.tolist()]
    assert risks == RISKS[KEPT].tolist()
    assert cohort.event.tolist() == EVENTS[KEPT].tolist()
    assert [each.people for each in cohort.origin.exclusions] == [2, 2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


@pytest.mark.slow
@settings(SEEDED, max_examples=150)
@given(
    rows=st.builds(
        lambda *choices: list(cells(*choices)),
        st.sampled_from(WORDS),
        st.sampled_from(list(STYLES)),
        st.booleans(),
        st.sampled_from(["", "NA", "#N/A", "."]),
    ),
    headings=st.sampled_from(HEADINGS),
    separator=st.sampled_from(",;\t| "),
    encoding=st.sampled_from(ENCODINGS),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    pack=st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress]),
    extras=st.sets(st.sampled_from(["title", "footer", "blank rows", "comments", "reversed"])),
    piece_bytes=st.sampled_from([streams.PIECE_BYTES, 400]),
)
def test_every_way_to_save_text_reads_the_same(
    folder, rows, headings, separator, encoding, line_end, quoting, pack, extras, piece_bytes
):
    rows = [["id", *headings], *rows]
    if "comments" in extras:
        remarks = ["", 'said "no"; 3, 4', "two\nlines", "", "5 6 7"]
        rows = [[*row, remarks[at % 5] if at else "remark"] for at, row in enumerate(rows)]
    if "reversed" in extras:
        rows = [row[::-1] for row in rows]
    if "blank rows" in extras:
        rows[20:20] = [[], [""] * len(rows[0])]
    if "title" in extras:
        rows[:0] = [["Audit of the model, spring"], []]
    if "footer" in extras:
        rows += [[], ["Source: a simulation"]]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\r\n", quoting=quoting).writerows(rows)
    content = text.getvalue().replace("\r\n", line_end)
    assume(content.encode(encoding, "replace").decode(encoding) == content)
    path = folder / "table.txt"
    path.write_bytes(pack(content.encode(encoding)))
    # Small pieces send a small file down the path that large ones take.
    with (
        mock.patch.object(streams, "PIECE_BYTES", piece_bytes),
        mock.patch.object(delimited, "_TAIL_BYTES", piece_bytes // 4),
    ):
        assert_reads_right(path)


def write_json_lines(frame, path):
    records = (row.dropna().to_dict() for _, row in frame.iterrows())
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, startrow=2, startcol=1),
    "parquet": lambda frame, path: frame.to_parquet(path, row_group_size=20),
    "feather": lambda frame, path: frame.to_feather(path, chunksize=20),
    "jsonl": write_json_lines,
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=1),
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}


@pytest.mark.slow
@settings(SEEDED, max_examples=70)
@given(
    suffix=st.sampled_from(list(WRITERS)),
    words=st.sampled_from([*WORDS, None]),
    style=st.sampled_from([*STYLES, None, None]),
    comma=st.booleans(),
)
def test_every_other_format_reads_the_same(folder, suffix, words, style, comma):
    rows = cells(words or ("1", "0"), style or "plain", comma and style is not None, None)
    frame = pd.DataFrame(rows, columns=["id", "outcome", "risk"])
    frame = frame.astype({"outcome": "str" if words else float, "risk": "str" if style else float})
    path = folder / f"table.{suffix}"
    WRITERS[suffix](frame, path)
    assert_reads_right(path)
    assert_reads_right(frame)


SAVED = sorted(
    path
    for path in (Path(__file__).parent / "inputs").iterdir()
    if path.suffix not in (".csv", ".md", "") or path.stem in ("r_write_csv", "title_and_footer")
)


@pytest.mark.slow
@settings(SEEDED, max_examples=250)
@given(
    original=st.sampled_from(SAVED),
    kept=st.just(1.0) | st.floats(0, 1),
    changes=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=4)), max_size=4
    ),
)
def test_a_damaged_file_gives_a_result_or_a_refusal(folder, original, kept, changes):
    content = bytearray(original.read_bytes())
    for position, removed, added in changes:
        start = int(position * len(content))
        content[start : start + (removed or len(added))] = added
    path = folder / original.name
    path.write_bytes(content[: int(kept * len(content))])
    with suppress(CutlineError):
        cohort = read(path)
        assert 0 < cohort.events < cohort.size
        assert len(cohort.scores[0].values) == len(cohort.event)
    attempt = try_options(path, DataOptions())
    assert (attempt.cohort is None) != (attempt.refusal is None)
