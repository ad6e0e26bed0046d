"""Writing a record's files, and never over something that must be kept."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.files import refuse_existing, stamps, write_together
from cutline.core.paths import refuse_unwritable, why_no_folder
from cutline.core.records.document import rendering
from cutline.core.records.format.sniff import ALL_FORMATS, WORD, is_record
from cutline.core.records.loading import load_record
from cutline.core.records.record import Record


def check_targets(
    paths: Sequence[Path],
    suffixes: Sequence[str] = (*ALL_FORMATS, WORD),
    *,
    force: bool,
    inputs: Iterable[Path | None] = (),
) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    kept = [each for each in inputs if each is not None and os.path.exists(each)]
    for path in paths:
        refuse_unwritable(path)
        if suffixes and path.suffix.lower() not in suffixes:
            raise CutlineError(
                f"The format of “{path}” is not known. Its name must end in {', '.join(suffixes)}."
            )
        if not os.path.isdir(path.parent):
            raise CutlineError(f"“{path}” cannot be written: {why_no_folder(path)}.")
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


def study_among(paths: Iterable[Path], record: Record) -> list[Path]:
    """Those that are the record's own data files."""
    names = record.provenance.file, record.data_options.join
    hashes = record.provenance.sha256, record.joined_sha256

    def is_study(path: Path) -> bool:
        with contextlib.suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() in hashes
        return False

    return [x for x in paths if x.name in names and x.is_file() and is_study(x)]


def spare_study(target: Path, record: Record) -> None:
    if study_among([target], record):
        raise CutlineError(
            f"“{target}” holds the record's own data, so it is never replaced. Use a new name."
        )


def _is_signed(path: Path) -> bool:
    try:
        return is_record(path) and load_record(path).status == "signed"
    except CutlineError:
        return False


def watch(paths: Sequence[Path]) -> Callable[[], None]:
    """Returns a check that refuses if any of these files has been written since this call."""
    before = stamps(paths)

    def check() -> None:
        for path, stamp in stamps(paths).items():
            if stamp != before.get(path):
                raise CutlineError(
                    f"“{path}” was changed by another window or program while this record was "
                    "being made, so it was left alone. Save again, or use a new name."
                )

    return check


def rendered(record: Record, paths: Sequence[Path], paper: str) -> dict[Path, bytes]:
    """Each file's content, in the format that its name ends in."""
    renderers = {
        ".json": lambda: rendering.as_json(record),
        ".pdf": lambda: rendering.as_pdf(record, paper),
        ".html": lambda: rendering.as_html(record, paper),
        WORD: lambda: rendering.as_docx(record, paper),
    }
    return {path: renderers[path.suffix.lower()]() for path in paths}


def save_record(
    record: Record,
    paths: Sequence[Path],
    *,
    paper: str = "a4",
    force: bool = False,
    inputs: Sequence[Path | None] = (),
) -> None:
    check_targets(paths, force=force, inputs=[*inputs, *study_among(paths, record)])
    check = watch(paths)
    contents = rendered(record, paths, paper)
    check()
    write_together(contents)


def save_in_all_formats(record: Record, paths: Sequence[Path], paper: str) -> str:
    """Returns why there is no PDF, if there is none: a missing font must not cost the others.

    `paths` are in the order of ALL_FORMATS.
    """
    (pdf, data, page), check = paths, watch(paths)
    contents = {data: rendering.as_json(record), page: rendering.as_html(record, paper)}
    problem = ""
    try:
        contents[pdf] = rendering.as_pdf(record, paper)
    except CutlineError as error:
        if pdf.exists():
            raise  # An old PDF beside the new files would be taken for the same record.
        problem = f"The PDF was not made. {error.cause}"
    check_targets(list(contents), force=True)
    check()
    write_together(contents)
    return problem
