"""Standard output and error, whatever their encoding, and whether or not they can be written."""

import codecs
import contextlib
import errno
import json
import os
import sys
from typing import Any, TextIO

from cutline.core.data.caveat import Caveat

_IN_ASCII = {
    "≥": ">=",
    "≤": "<=",
    "×": "x",
    "…": "...",
    **dict.fromkeys("−–—·", "-"),
    **dict.fromkeys("“”", '"'),
    "’": "'",
    # They only isolate right-to-left text.
    **dict.fromkeys("\u2068\u2069", ""),
}


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    """Signs in ASCII, and letters as escapes: with "?", two names could look the same."""
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end].translate(str.maketrans(_IN_ASCII))
    return missing.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error("cutline", _spelled_out)


def _as_shown(text: str, stream: TextIO) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, "cutline").decode(encoding)


class Output:
    """A stream that never raises, so that a command always gets to its own exit status."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    @property
    def is_closed_pipe(self) -> bool:
        """Windows calls it an invalid argument."""
        codes = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
        return self.failure is not None and self.failure.errno in codes

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def flush(self) -> None:
        """Every write is flushed."""

    def write(self, text: str) -> int:
        if self._stream is not None and self.failure is None:
            try:
                self._stream.write(_as_shown(text, self._stream))
                self._stream.flush()
            except OSError as error:
                self.failure = error
                # Otherwise Python tries again at exit, and fails with a status of its own.
                with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
                    os.dup2(nowhere.fileno(), self._stream.fileno())
        return len(text)


def print_exactly(code: str) -> None:
    """For text that a program will run, where a respelled name would be another name."""
    if _as_shown(code, sys.stdout) != code and hasattr(sys.stdout, "reconfigure"):
        note = f"Note: This is written in UTF-8, because {sys.stdout.encoding} cannot spell it."
        print(note, file=sys.stderr)
        sys.stdout.reconfigure(encoding="utf-8")
    print(code)


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_warning(caveat: Caveat) -> None:
    print(f"Warning: {caveat.title}. {caveat.with_advice}", file=sys.stderr)
