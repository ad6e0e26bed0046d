"""Any text file as a stream of UTF-8, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, cast

from cutline.core.errors import CutlineError
from cutline.core.reading import limits
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.formats.damage import refusing_damage

PIECE_BYTES = 4 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac_roman", "cp850")
_CONTROLS = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1e]")


class Piece(NamedTuple):
    data: bytes
    share: float
    """Of the file, read so far."""


@dataclass(frozen=True)
class TextStream:
    name: str
    content: Path | bytes

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def pieces(self) -> Iterator[Piece]:
        """The text from its start, without a byte-order mark. Pieces end anywhere."""
        decoder = None
        with refusing_damage(self.name, "text"):
            for count, (data, share) in enumerate(self._unpacked()):
                if count == 0:
                    encoding = self._encoding(data[: 1 << 20])
                    data = data.removeprefix(codecs.BOM_UTF8)
                    if encoding != "utf-8":
                        errors = "strict" if encoding.startswith("utf") else "replace"
                        decoder = codecs.getincrementaldecoder(encoding)(errors)
                yield Piece(decoder.decode(data).encode() if decoder else data, share)
            if decoder:
                decoder.decode(b"", final=True)

    @property
    def is_plain_utf8(self) -> bool:
        """Without a byte-order mark, which is how programs other than Excel write it."""
        with refusing_damage(self.name, "text"):
            start = next((piece.data[: 1 << 20] for piece in self._unpacked()), b"")
        return not start.startswith(codecs.BOM_UTF8) and _encoding_of(start) == "utf-8"

    def _unpacked(self) -> Iterator[Piece]:
        size, total = self.size, 0
        with ExitStack() as stack:
            content = self.content
            raw = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
            stream = self._unpacker(stack.enter_context(raw), stack)
            while data := stream.read(PIECE_BYTES):
                total += len(data)
                limits.enforce(total, limits.UNPACKED_BYTES, self.name, "bytes when unpacked")
                if total > max(limits.PACKING_ALLOWANCE, limits.PACKING_RATIO * raw.tell()):
                    raise CutlineError(
                        f"{self.name} unpacks to more than {limits.PACKING_RATIO} times its size, "
                        "which is Cutline's limit. If it is a real table, unpack it first."
                    )
                yield Piece(data, min(1.0, raw.tell() / max(size, 1)))

    def _unpacker(self, raw: IO[bytes], stack: ExitStack) -> IO[bytes]:
        start = raw.read(10)
        raw.seek(0)
        if start.startswith(b"\x1f\x8b"):
            return cast(IO[bytes], stack.enter_context(gzip.open(raw)))
        if start.startswith(b"BZh") and start[4:] == b"1AY&SY":
            return stack.enter_context(bz2.open(raw))
        if start.startswith(b"\xfd7zXZ"):
            return stack.enter_context(lzma.open(raw))
        if start.startswith(b"PK\x03\x04"):
            archive = stack.enter_context(zipfile.ZipFile(raw))
            files = [n for n in archive.namelist() if not re.search(r"/$|^__MACOSX|(^|/)\.", n)]
            if len(files) != 1:
                raise CutlineError(
                    f"{self.name} is an archive of {len(files)} files. Unpack it and open one."
                )
            return stack.enter_context(archive.open(files[0]))
        return raw

    def _encoding(self, start: bytes) -> str:
        encoding = _encoding_of(start)
        text = start[:4096].decode(encoding, "replace")
        if len(_CONTROLS.findall(text)) * 100 > len(text) or text.count("\0") * 2 > len(text):
            raise CutlineError(
                f"{self.name} is not a table in a format that Cutline reads. Save it as CSV, "
                "xlsx or Parquet. Only text files may be compressed."
            )
        return encoding


def _encoding_of(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[:4096:2].count(0), start[1:4096:2].count(0)
    if abs(even - odd) * 4 > len(start[:4096]):
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        if not start.startswith(codecs.BOM_UTF8):
            return _legacy_encoding(start)
    return "utf-8"


def _legacy_encoding(start: bytes) -> str:
    """Old code pages carry no mark. Take the one that spells most known words, else Western."""
    accented = set(re.findall(rb"[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*", start[:65536]))

    def known(encoding: str) -> int:
        words = (vocabulary.fold(word.decode(encoding, "replace")) for word in accented)
        return sum(len(word) > 1 and word in vocabulary.KNOWN for word in words)

    return max(_LEGACY, key=known)


def decoded(data: bytes | bytearray) -> str:
    """A file can look like UTF-8 for a long way before its first Western accent."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
