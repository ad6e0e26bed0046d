"""Background work. Results reach the window's thread only, and only if they are still wanted."""

import gc
import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from cutline.core.errors import CutlineError
from cutline.core.progress import Cancelled, Progress
from cutline.desktop.startup.imports import restore_imports, serialise_imports

Result = TypeVar("Result")

REPORT_EVERY_SECONDS = 0.1
COLLECT_EVERY_MS = 500


@dataclass(eq=False)
class _Job:
    key: str
    deliver: Callable[[Any], None]
    refused: Callable[[CutlineError], None]
    quiet: bool
    step: tuple[str, float | None] = ("Working", None)
    cancelled: threading.Event = field(default_factory=threading.Event)


class Jobs(QObject):
    """One job at a time for each key: a new one cancels the old, whose results are then dropped."""

    progressed = Signal(str, object)
    """The step and its share, or "" when nothing that the user waits for is running."""
    refused = Signal(object)
    """A `CutlineError` from a job that did not ask to handle its own."""
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._current: dict[str, _Job] = {}
        self._threads: list[threading.Thread] = []
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self._collector = QTimer(self, interval=COLLECT_EVERY_MS)
        self._collector.timeout.connect(self._collect)

    def start(
        self,
        key: str,
        work: Callable[[Progress], Generator[Result] | Result],
        deliver: Callable[[Result], None] = lambda _: None,
        refused: Callable[[CutlineError], None] | None = None,
        *,
        quiet: bool = False,
    ) -> None:
        """Deliver what `work` returns, or each result that it yields.

        A `quiet` job shows no progress, and the Cancel button leaves it alone.
        """
        self.cancel(key)
        job = self._current[key] = _Job(key, deliver, refused or self.refused.emit, quiet)
        # Garbage collection on a worker would destroy Qt objects there, so a timer runs it here.
        gc.disable()
        self._collector.start()
        serialise_imports()
        # A daemon, so that closing never waits for a sort that cannot be interrupted.
        thread = threading.Thread(target=self._work, args=(job, work), name=key, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self._report()

    def is_running(self, key: str | None = None) -> bool:
        return bool(self._current) if key is None else key in self._current

    @property
    def is_saving(self) -> bool:
        """The key of every job that writes a user's file begins with "save"."""
        return any(key.startswith("save") for key in self._current)

    def cancel(self, key: str) -> None:
        if job := self._current.pop(key, None):
            job.cancelled.set()
            self._report()

    def cancel_visible(self) -> None:
        for job in [each for each in self._current.values() if not each.quiet]:
            self.cancel(job.key)

    def shut_down(self, timeout: float = 2.0) -> None:
        for key in list(self._current):
            self.cancel(key)
        deadline = time.monotonic() + timeout
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
        self._collector.stop()
        gc.enable()
        restore_imports()

    def _work(self, job: _Job, work: Callable[[Progress], Any]) -> None:
        reported = 0.0

        def post(action: Callable[..., None], *values: Any) -> None:
            if not job.cancelled.is_set():
                self._posted.emit((job, action, values))

        def progress(step: str, share: float | None) -> None:
            nonlocal reported
            if job.cancelled.is_set():
                raise Cancelled
            if step != job.step[0] or time.monotonic() - reported > REPORT_EVERY_SECONDS:
                job.step, reported = (step, share), time.monotonic()
                post(self._report)

        try:
            made = work(progress)
            for result in made if isinstance(made, Generator) else [made]:
                post(job.deliver, result)
        except Cancelled:
            pass
        except Exception as error:
            post(self._fail, job, error)
        post(self.cancel, job.key)

    def _run_posted(self, posted: tuple[_Job, Callable[..., None], tuple[Any, ...]]) -> None:
        job, action, values = posted
        if not job.cancelled.is_set():
            action(*values)

    def _fail(self, job: _Job, error: Exception) -> None:
        self.cancel(job.key)
        if isinstance(error, MemoryError):
            error = CutlineError("There is not enough memory for this.")
        if not isinstance(error, CutlineError):
            raise error
        job.refused(error)

    def _report(self) -> None:
        steps = [job.step for job in self._current.values() if not job.quiet]
        self.progressed.emit(*(steps[-1] if steps else ("", None)))

    def _collect(self) -> None:
        if any(thread.is_alive() for thread in self._threads):
            gc.disable()
            gc.collect(0)
        else:
            self._collector.stop()
            gc.enable()
