"""Autosaved work. Each window has a file of its own, and holds a lock on it while it lives."""

import contextlib
import json
import secrets
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from cutline.core.errors import CutlineError
from cutline.core.files import write_atomically
from cutline.core.options.spelling import in_window
from cutline.desktop.recording.session import RecordSession
from cutline.desktop.settings.storage import home

AUTOSAVE_MS = 1000
FIRST, LATER = ".json", ".autosave"
"""By format version. The first release renames as damaged any "*.json" that it cannot read."""


def _folder() -> Path:
    return home() / "drafts"


class Draft:
    """An autosave's file, and its lock."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{secrets.token_hex(8)}{FIRST}"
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
        is_first = json.loads(content).get("format_version", 1) == 1
        write_atomically(path := self.path.with_suffix(FIRST if is_first else LATER), content)
        if path != self.path:
            with contextlib.suppress(OSError):
                self.path.unlink()
            self.path = path

    def is_about(self, path: Path | None, sha256: str | None) -> bool:
        """Whether it is work on this data file, or on a copy of it."""
        try:
            stored = json.loads(self.path.read_bytes())
            is_same_path = path is not None and stored["path"] == str(path.resolve())
            return is_same_path or (sha256 is not None and stored["sha256"] == sha256)
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return False

    def release(self) -> None:
        """Unlock the file, so that the next window to start offers to restore it."""
        self._lock.unlock()

    def set_aside(self) -> Path:
        """Rename a damaged file: it is no longer offered, but its text can still be rescued."""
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
    for path in (*_folder().glob(f"*{FIRST}"), *_folder().glob(f"*{LATER}")):
        with contextlib.suppress(OSError):
            dated.append((path.stat().st_mtime, path))
    for _, path in sorted(dated, reverse=True):
        if (draft := Draft(path)).claim():
            yield draft


class Autosaver(QObject):
    """Keeps this window's draft up to date for as long as there is unsaved work."""

    def __init__(self, session: RecordSession) -> None:
        super().__init__(session)
        self._session, self._draft = session, Draft()
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._save)
        session.changed.connect(self._schedule)

    def take_over(self, draft: Draft) -> None:
        """Go on in a restored draft's file, so that there is no moment without one."""
        self._draft.discard()
        self._draft = draft

    def shut_down(self) -> None:
        self._timer.stop()
        if self._session.may_discard:
            self._draft.discard()
        else:
            self._save()
        self._draft.release()

    def _schedule(self) -> None:
        # Not restarted, so that someone who never stops typing is still saved.
        if not self._timer.isActive():
            self._timer.start()

    def _save(self) -> None:
        session = self._session
        if not session.has_unsaved_work:
            self._draft.discard()
            return
        from cutline.core.records.writing import Autosave

        origin = session.workspace.shown.analysis.cohort.origin
        autosave = Autosave(
            name=origin.name,
            path=None if session.data_path is None else str(session.data_path.resolve()),
            sha256=origin.sha256,
            joined_sha256=origin.joined_sha256,
            data_options=origin.options,
            choice=session.workspace.shown.choice,
            writing=session.writing_or_blank,
            notes=origin.notes,
        )
        try:
            self._draft.write(autosave.to_bytes())
        except CutlineError as error:
            if not self._has_warned:
                self._has_warned = True
                session.warn(f"Your work is not being autosaved. {in_window(error)}")
