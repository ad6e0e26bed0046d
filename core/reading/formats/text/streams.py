"""Any text file as a stream of UTF-8, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.table import READING
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.text import encodings

PIECE_BYTES = 4 << 20


class Piece(NamedTuple):
    data: bytes
    share: float
    """How much of the file has been read, from 0 to 1."""


class TextStream:
    """A file, or pasted text as UTF-8. It can be read many times, and is never held whole."""

    def __init__(self, name: str, content: Path | bytes, encoding: str | None = None) -> None:
        self.name, self._content, self._stated = name, content, encoding
        self.is_file = isinstance(content, Path)
        self.size = content.stat().st_size if isinstance(content, Path) else len(content)
        self.notes: list[Caveat] = []
        self._encoding = encoding if self.is_file else "utf-8"
        """None while only ASCII has been read, which is the same in every code page."""
        self._has_utf8_mark = False

    @property
    def encoding(self) -> str | None:
        """What to state to read the same text again: None for detected Unicode or ASCII."""
        return self._stated or (None if encodings.is_unicode(self._encoding) else self._encoding)

    @property
    def is_plain_utf8(self) -> bool:
        """Without a byte-order mark, which is how programs other than Excel write it."""
        codec = codecs.lookup(self._encoding or "ascii")
        return codec.name in ("utf-8", "ascii") and not self._has_utf8_mark

    def pieces(self) -> Iterator[Piece]:
        """The text from its start, without a byte-order mark. Pieces end anywhere."""
        decoder = encodings.decoder(self._stated) if self._stated else None
        with refusing_damage(self.name, "text"):
            try:
                for count, (data, share) in enumerate(self._unpacked()):
                    if count == 0 and data.startswith(codecs.BOM_UTF8):
                        data, self._has_utf8_mark = data.removeprefix(codecs.BOM_UTF8), True
                    # UTF-16 without a mark passes for ASCII, but for its zero bytes.
                    has_zeros = count == 0 and b"\0" in data[:4096]
                    if not self._encoding and (has_zeros or not data.isascii()):
                        self._encoding = encodings.detect(self.name, data)
                        self.notes += encodings.notes_on(self._encoding)
                    if not decoder and self._encoding and self._encoding not in ("utf-8", "ascii"):
                        decoder = encodings.decoder(self._encoding)
                    if decoder:
                        data = decoder.decode(data).removeprefix("\ufeff").encode()
                    yield Piece(data, share)
                if decoder:
                    decoder.decode(b"", final=True)
            except UnicodeError:
                raise CutlineError(
                    f"Not all of {self.name} can be read as {self._encoding} text. It may have "
                    "another encoding, or be cut off.",
                    "Name the right one with {encoding}, or export the file again.",
                ) from None

    def start(self) -> bytes:
        """The first bytes, unpacked but not decoded."""
        with refusing_damage(self.name, "text"), self.as_stored() as (stream, _):
            return stream.read(1 << 16)

    def whole(self, progress: Progress) -> bytes:
        """Likewise, all of them."""
        data = bytearray()
        for piece, share in self._unpacked():
            progress(READING, share)
            data += piece
            limits.enforce(len(data), limits.DOCUMENT_BYTES, self.name, "bytes when unpacked")
        return bytes(data)

    def decoded(self, data: bytes | bytearray) -> str:
        """Whole lines of `pieces`. Detected UTF-8 is checked only here, to keep reading fast."""
        try:
            return data.decode()
        except UnicodeDecodeError:
            self.notes = [encodings.MIXED]
            return data.decode(errors="replace")

    @contextmanager
    def as_stored(self) -> Iterator[tuple[IO[bytes], str]]:
        """The bytes, unpacked but not decoded, and their encoding as far as they have been read."""
        content = self._content
        raw = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
        with raw, _unpacking(self.name, raw) as stream:
            yield stream, self._encoding or "utf-8"

    def _unpacked(self) -> Iterator[Piece]:
        content, total = self._content, 0
        raw = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
        with raw, _unpacking(self.name, raw) as stream:
            while data := stream.read(PIECE_BYTES):
                if data[-1] > 127:  # The first accent must not be cut in half.
                    data += stream.read(4)
                total += len(data)
                limits.enforce(total, limits.UNPACKED_BYTES, self.name, "bytes when unpacked")
                if total > max(limits.PACKING_ALLOWANCE, limits.PACKING_RATIO * raw.tell()):
                    raise CutlineError(
                        f"{self.name} unpacks to more than {limits.PACKING_RATIO} times its size, "
                        "which is Cutline's limit. If it is a real table, unpack it first."
                    )
                yield Piece(data, min(1.0, raw.tell() / max(self.size, 1)))


def _unpacking(name: str, raw: IO[bytes]) -> IO[bytes]:
    """The standard library's stream for the compression that the first bytes show, if any."""
    start = raw.read(10)
    raw.seek(0)
    for signature, module in ((rb"\x1f\x8b", gzip), (rb"BZh.1AY&SY", bz2), (rb"\xfd7zXZ", lzma)):
        if re.match(signature, start):
            return cast(IO[bytes], module.open(raw))
    if not start.startswith(b"PK\x03\x04"):
        return raw
    with zipfile.ZipFile(raw) as archive:
        files = [n for n in archive.namelist() if not re.search(r"/$|^__MACOSX|(^|/)\.", n)]
        if len(files) != 1:
            raise CutlineError(
                f"{name} is an archive of {len(files)} files. Unpack it and open one."
            )
        return archive.open(files[0])
