"""Telling an answer to a shared page from data, with nothing slow imported."""

from pathlib import Path

MARK = "CutlineAnswer"
LARGEST_BYTES = 1 << 20
"""Of a file or a mail that holds answers."""


def is_answer(path: Path) -> bool:
    try:
        is_small = path.is_file() and path.stat().st_size <= LARGEST_BYTES
        return is_small and MARK.encode() in path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False
