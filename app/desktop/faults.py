"""Catching unexpected exceptions. Qt would only print them, and leave old numbers on screen."""

import contextlib
import datetime
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from cutline.desktop.settings.storage import home

LOG_BYTES = 200_000


def log_fault(error: BaseException) -> None:
    """Log the type and traceback. The message could quote a patient's row, and is left out."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"  {Path(each.filename).name}:{each.lineno} in {each.name}" for each in frames]
    now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    entry = "\n".join([f"{now} {type(error).__name__}", *places, ""])
    with contextlib.suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
        log = home() / "faults.log"
        is_full = log.exists() and log.stat().st_size > LOG_BYTES
        with log.open("w" if is_full else "a", encoding="utf-8") as stream:
            stream.write(entry)


def watch_for_faults(tell: Callable[[BaseException], None]) -> Callable[[], None]:
    """Returns the function that stops watching."""
    earlier = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log_fault(error)
        tell(error)
        if sys.stderr is not None:
            earlier(kind, error, trace)

    def stop() -> None:
        if sys.excepthook is hook:
            sys.excepthook = earlier

    sys.excepthook = hook
    return stop
