"""A text file's encoding: detected by chardet, or stated by the user."""

import codecs
import re

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import quoted

CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
"""chardet is held to these: given all that it knows, it reads "Niño" as "Niņo"."""
_UNICODE = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le")
MIXED = Caveat(
    "encoding",
    "Some letters could not be read",
    "The file begins as UTF-8 text and goes on in another encoding. The letters that could not be "
    "read are shown as \ufffd.",
)


def detect(name: str, data: bytes) -> str:
    import chardet

    # chardet scores only 16 KB, so start near the first accent, on a whole unit of UTF-32.
    accent = re.search(rb"[\x80-\xff]", data)
    start = max(0, accent.start() - 1024) // 4 * 4 if accent else 0
    data = data[start:]
    size = len(data.rstrip(b"\0\x1a")) or 1  # Padding at a file's end would pass for binary data.
    allowed = [*_UNICODE, *CODE_PAGES]
    found = chardet.detect(data, max_bytes=size, include_encodings=allowed, compat_names=False)
    if found["encoding"] is None:
        raise CutlineError(
            f"{name} is not a table in a format that Cutline reads. Save it as CSV, xlsx or "
            "Parquet. Only text files may be compressed."
        )
    return found["encoding"]


def is_unicode(encoding: str | None) -> bool:
    return encoding is None or encoding in _UNICODE


def notes_on(detected: str) -> list[Caveat]:
    if is_unicode(detected):
        return []
    message = (
        f"The file does not say how its text is encoded, and was read as {detected} "
        f"({CODE_PAGES[detected]})."
    )
    advice = "If any letters look wrong, choose another encoding."
    return [Caveat("encoding", "The text's encoding was guessed", message, advice=advice)]


def decoder(encoding: str) -> codecs.IncrementalDecoder:
    """Strict, except that the few bytes that a one-byte code page leaves out become U+FFFD."""
    try:
        "a".encode(encoding)  # Unlike a look-up, this rejects codecs such as base64.
        make = codecs.getincrementaldecoder(encoding)
        is_one_byte = all(make("replace").decode(bytes([byte])) for byte in range(256))
    except (LookupError, ValueError):
        raise CutlineError(
            f"There is no encoding {quoted(encoding)}.",
            "Give {encoding} a name such as utf-8, cp1252 or cp1250.",
        ) from None
    is_code_page = is_one_byte and codecs.lookup(encoding).name != "ascii"
    return make("replace" if is_code_page else "strict")
