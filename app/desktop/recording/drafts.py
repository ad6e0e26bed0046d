"""Autosaved work. Each window has a file of its own, and holds a lock on it while it lives."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QLockFile

from cutline.core.errors import CutlineError
from cutline.core.files import write_atomically
from cutline.desktop.settings.storage import home


def _folder() -> Path:
    return home() / "drafts"


class Draft:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        # Only the death of its process frees a lock, however old it is.
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, content: bytes) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CutlineError(f"“{self.path.parent}” cannot be made: {error.strerror}.") from None
        self.claim()
        write_atomically(self.path, content)

    def release(self) -> None:
        """Leave it to be offered again."""
        self._lock.unlock()

    def set_aside(self) -> Path:
        """A damaged draft is offered no more, but a person may still find their words in it."""
        kept = self.path.with_suffix(".damaged")
        with contextlib.suppress(OSError):
            self.path.replace(kept)
        self.release()
        return kept

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()
        self.release()


def abandoned_drafts() -> Iterator[Draft]:
    """Those whose windows are gone, the newest first. Each is claimed as it is yielded."""
    dated = []
    for path in _folder().glob("*.json"):
        with contextlib.suppress(OSError):
            dated.append((path.stat().st_mtime, path))
    for _, path in sorted(dated, reverse=True):
        if (draft := Draft(path)).claim():
            yield draft
