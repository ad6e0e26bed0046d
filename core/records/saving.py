"""Writing a record's files, and never over something that must be kept."""

import contextlib
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.files import refuse_existing, replacing
from cutline.core.records.document import rendering
from cutline.core.records.format.sniff import ALL_FORMATS, is_record
from cutline.core.records.loading import load_record
from cutline.core.records.record import Record


def check_targets(
    paths: Sequence[Path],
    suffixes: Sequence[str] = ALL_FORMATS,
    *,
    force: bool,
    inputs: Iterable[Path | None] = (),
) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    kept = [each for each in inputs if each is not None and os.path.exists(each)]
    for path in paths:
        if suffixes and path.suffix.lower() not in suffixes:
            raise CutlineError(
                f"The format of “{path}” is not known. Its name must end in {', '.join(suffixes)}."
            )
        if not os.path.isdir(path.parent):
            raise CutlineError(f"“{path}” cannot be written: its folder does not exist.")
        if not os.path.exists(path):
            continue
        if not path.is_file():
            raise CutlineError(f"“{path}” cannot be written: it is not an ordinary file.")
        if any(map(path.samefile, kept)):
            raise CutlineError(f"“{path}” is being read, so it is never replaced. Use a new name.")
        if _is_signed(path):
            raise CutlineError(
                f"“{path}” is a signed record, and is never replaced. Use a new name."
            )
        if not force:
            refuse_existing(path)


def _is_signed(path: Path) -> bool:
    try:
        return is_record(path) and load_record(path).status == "signed"
    except CutlineError:
        return False


def write_together(contents: Mapping[Path, bytes]) -> None:
    """No file takes its place until all have been written, so a full disk changes none."""
    with contextlib.ExitStack() as stack:
        for path, content in contents.items():
            stream = stack.enter_context(replacing(path))
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())


def save_record(
    record: Record,
    paths: Sequence[Path],
    *,
    paper: str = "a4",
    force: bool = False,
    inputs: Iterable[Path | None] = (),
) -> None:
    check_targets(paths, force=force, inputs=inputs)
    renderers = {
        ".json": lambda: rendering.as_json(record),
        ".pdf": lambda: rendering.as_pdf(record, paper),
        ".html": lambda: rendering.as_html(record, paper),
    }
    write_together({path: renderers[path.suffix.lower()]() for path in paths})


def save_in_all_formats(record: Record, paths: Sequence[Path], paper: str) -> str:
    """Returns why there is no PDF, if there is none: a missing font must not cost the others.

    `paths` are in the order of ALL_FORMATS.
    """
    pdf, data, page = paths
    contents = {data: rendering.as_json(record), page: rendering.as_html(record, paper)}
    problem = ""
    try:
        contents[pdf] = rendering.as_pdf(record, paper)
    except CutlineError as error:
        if pdf.exists():
            raise  # An old PDF beside the new files would be taken for the same record.
        problem = f"The PDF was not made. {error.cause}"
    check_targets(list(contents), force=True)
    write_together(contents)
    return problem
