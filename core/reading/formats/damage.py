"""Turning whatever a library raises on a broken file into a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from cutline.core.errors import CutlineError
from cutline.core.progress import Cancelled
from cutline.core.reading.cells.spelling import tidy

DAMAGED = "It may be damaged, incomplete or protected by a password. Save or copy it again."


@contextmanager
def refusing_damage(name: str, kind: str, likely: str = DAMAGED) -> Iterator[None]:
    """Catches `BaseException`, because that is what a panic in calamine's Rust code raises."""
    try:
        yield
    except (CutlineError, Cancelled, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        detail = tidy(str(error))[:160].rstrip(".") or type(error).__name__
        raise CutlineError(f"{name} could not be read as {kind} ({detail}). {likely}") from error
