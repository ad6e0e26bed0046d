"""Reading a text file so that its names and labels are spelled as stored options have them."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions

Result = TypeVar("Result")

FIRST_RELEASE = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac_roman", "cp850")
"""It read any file that was not Unicode as one of these, at times wrongly, and stored no name."""


def read_as_stored(
    read: Callable[[DataOptions], Result], options: DataOptions, stored: str | None
) -> Result:
    """If a name with accents is not found, try the `stored` encoding and the first release's."""
    try:
        return read(options)
    except CutlineError:
        is_in_doubt = options.encoding is None and not repr(options).isascii()
        for encoding in filter(None, (stored, *FIRST_RELEASE)) if is_in_doubt else ():
            with contextlib.suppress(CutlineError):
                return read(replace(options, encoding=encoding))
        raise
