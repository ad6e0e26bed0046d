"""The SHA-256 that a PDF or web page carries of its own bytes, which shows that it was edited.

It does not depend on the layout. Pages are checked for good, so none of this may change.
"""

import hashlib
import io
import re
from typing import Literal

PageState = Literal["unchanged", "changed", "unchecked"]
"""Pages of the first release have no checksum, and are "unchecked"."""

_LABEL = b"cutline-page-sha256:"
_CHECKSUM = re.compile(_LABEL + rb"([0-9a-f]{64})")
_FIRST_RELEASE = (
    "it shows the pages afresh from that attachment",
    "They should match these, and carry the number",
)
"""Every page of the first release says both, though a page break may cut one. No later one may."""


def with_checksum(page: bytes) -> bytes:
    """In a comment near the end, where it moves none of a PDF's objects."""
    is_pdf = page.startswith(b"%PDF")
    place = page.rindex(b"startxref" if is_pdf else b"</body>")
    start = page[:place] + (b"%" if is_pdf else b"<!-- ") + _LABEL
    end = (b"\n" if is_pdf else b" -->\n") + page[place:]
    return start + _sha256(start + end) + end


def state_of(page: bytes) -> PageState:
    """A page with no checksum counts as changed, unless its text is that of the first release."""
    if found := list(_CHECKSUM.finditer(page)):
        start, end = found[-1].span(1)
        return "unchanged" if _sha256(page[:start] + page[end:]) == found[-1][1] else "changed"
    text = "".join(_text_of(page).split())
    is_old = any(phrase.replace(" ", "") in text for phrase in _FIRST_RELEASE)
    return "unchecked" if is_old else "changed"


def _sha256(page: bytes) -> bytes:
    """Mail, git and editors change a web page's line ends and byte-order mark, which never show."""
    if not page.startswith(b"%PDF"):
        page = b"\n".join(page.removeprefix(b"\xef\xbb\xbf").strip().splitlines())
    return hashlib.sha256(page).hexdigest().encode()


def _text_of(page: bytes) -> str:
    """Of a PDF, only the last two pages, which hold its closing paragraphs."""
    if not page.startswith(b"%PDF"):
        return page.decode(errors="replace")
    from pypdf import PdfReader

    try:
        return "".join(each.extract_text() for each in PdfReader(io.BytesIO(page)).pages[-2:])
    except Exception:  # A damaged PDF raises errors of every kind.
        return ""
