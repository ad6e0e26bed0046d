"""The SHA-256 of a source, computed on another thread while the source is being read."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.parquet_folder import parts_of
from cutline.core.reading.source import Pasted, Source, TwoTables


def _files_of(path: Path) -> list[Path]:
    return parts_of(path) if path.is_dir() else [path]


def sha256_of(path: Path, is_abandoned: Callable[[], bool] = lambda: False) -> str:
    """For a folder, that of each Parquet part's name within it and its bytes, in turn."""
    sha256 = hashlib.sha256()
    with refusing_damage(path.name, "a file"):
        for part in _files_of(path):
            if part != path:
                sha256.update(os.fsencode(part.relative_to(path).as_posix()))
            with part.open("rb") as file:
                while not is_abandoned() and (data := file.read(1 << 20)):
                    sha256.update(data)
    return sha256.hexdigest()


def _last_changes(path: Path) -> list[tuple[int, int]]:
    with refusing_damage(path.name, "a file"):
        return [(x.st_size, x.st_mtime_ns) for x in map(os.stat, _files_of(path))]


@contextmanager
def hashing(source: Source | None) -> Iterator[Callable[[], str | None]]:
    """Gives a function that waits for the hash, which is None for a data frame."""
    source = source.scores if isinstance(source, TwoTables) else source
    if not isinstance(source, str | os.PathLike):
        pasted = hashlib.sha256(source.data).hexdigest() if isinstance(source, Pasted) else None
        yield lambda: pasted
        return
    path, abandoned = Path(source), threading.Event()
    before = _last_changes(path)

    def digest() -> str:
        found = pending.result()
        if _last_changes(path) != before:
            raise CutlineError(f"{path.name} changed while it was being read. Try again.")
        return found

    with ThreadPoolExecutor(1) as pool:
        try:
            pending = pool.submit(sha256_of, path, abandoned.is_set)
            yield digest
        finally:
            abandoned.set()
