"""Progress on a terminal. A pipe or a log gets none."""

import contextlib
import sys
import time
from collections.abc import Iterator

from cutline.core.progress import Progress, silent

QUIET_SECONDS = 0.3
LINE = 60


@contextlib.contextmanager
def terminal_progress() -> Iterator[Progress]:
    stream = sys.stderr
    if not stream.isatty():
        yield silent
        return
    start, shown = time.monotonic(), ""

    def show(step: str, share: float | None) -> None:
        nonlocal shown
        text = f"{step}…" if share is None else f"{step}… {share:.0%}"
        if text != shown and time.monotonic() - start >= QUIET_SECONDS:
            shown = text
            print(f"\r{text:<{LINE}}", end="", file=stream, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{'':<{LINE}}\r", end="", file=stream, flush=True)
