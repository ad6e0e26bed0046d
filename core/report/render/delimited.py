"""Rows as CSV or as tab-separated text for the clipboard."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"[+-]?[\d.,]+([eE][+-]?\d+)?%?")


def as_text_cell(text: str) -> str:
    """A spreadsheet would run "=1+1" as a formula; a leading apostrophe keeps it text."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def delimited(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(
        [as_text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return buffer.getvalue()


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark where Excel would otherwise garble the text."""
    text = delimited(rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
