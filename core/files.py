"""Writing a file so that a crash or a full disk leaves the old one whole."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from cutline.core.errors import CutlineError


def refuse_existing(path: Path) -> None:
    if path.exists():
        raise CutlineError(f"“{path}” already exists.", "Add {force:True} to replace it.")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A temporary file beside `path`, which takes its place only once it is all on disk."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".cutline-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise OSError(0, "it is not an ordinary file")
        with temporary.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        reason = "its folder does not exist" if not target.parent.is_dir() else error.strerror
        raise CutlineError(f"“{path}” could not be written: {reason or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)
