"""Why a file could not be read or written. Windows gives one error for many causes."""

import errno
import ntpath
import os
import re
import stat
import sys
from pathlib import Path, PureWindowsPath

from cutline.core.errors import CutlineError

ON_WINDOWS = sys.platform == "win32"
LONGEST_ON_WINDOWS = 259
"""Characters in a path, unless an administrator has allowed more."""
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')
_IN_USE = "it is probably open in another program, such as Excel or a PDF viewer. Close it there"


def fault_in_name(path: Path) -> str | None:
    """Windows would take such a name for a device, a hidden stream or another name."""
    if not ON_WINDOWS:
        return None
    whole = PureWindowsPath(str(path))
    for name in whole.parts[bool(whole.anchor) :]:
        if _DEVICE.fullmatch(stem := name.partition(".")[0]):
            return f"Windows keeps the name “{stem}” for a device. Use another name"
        if found := _FORBIDDEN.search(name):
            return f"Windows allows no {found[0]!r} in a name. Use another name"
        if name.endswith((".", " ")) and name != "..":
            return "Windows allows no dot or space at the end of a name. Use another name"
    return None


def fault_in_path(path: Path, longest_name: int = 0) -> str | None:
    """Why a file that was not found may be out of reach.

    `longest_name` is that of any other file that had to be made beside it.
    """
    if fault := fault_in_name(path):
        return fault
    if not ON_WINDOWS:
        return None
    whole = PureWindowsPath(ntpath.abspath(path))
    if whole.drive and not os.path.isdir(whole.anchor):
        place = "drive" if whole.drive.endswith(":") else "network folder"
        return f"the {place} {whole.drive} cannot be reached. Check that it is connected"
    if len(str(whole)) + max(longest_name - len(whole.name), 0) > LONGEST_ON_WINDOWS:
        return (
            f"its path, of {len(str(whole))} characters, is too long for Windows. Use a shorter "
            "name, or a folder that lies less deep"
        )
    return None


def refuse_unwritable(path: Path) -> None:
    """For what can be known before any work is done."""
    fault = fault_in_name(path)
    if not fault and ON_WINDOWS and os.path.isfile(path) and not path.stat().st_mode & stat.S_IWUSR:
        fault = "it is read-only. Use a new name"
    if re.fullmatch(r"/dev/(stdout|stderr|fd/\d+)", path.as_posix()):
        # Whatever file the stream goes to, such as a log, would be replaced.
        fault = "it is a stream, and Cutline saves whole files"
    if fault:
        raise CutlineError(f"“{path}” cannot be written: {fault}.")


def is_simply_missing(path: Path, error: Exception) -> bool:
    return isinstance(error, FileNotFoundError) and not fault_in_path(path)


def why_unreadable(path: Path, error: OSError | ValueError) -> str:
    if ON_WINDOWS and isinstance(error, PermissionError) and os.path.isfile(path):
        return f"{_IN_USE}, or check that you are allowed to read it"
    return fault_in_path(path) or _reason(error)


def why_not_made(path: Path, error: OSError, longest_name: int = 0) -> str:
    if isinstance(error, PermissionError):
        return "you are not allowed to save there. Choose another folder"
    if error.errno in (errno.ENOENT, errno.EINVAL) and (fault := fault_in_path(path, longest_name)):
        return fault
    return _reason(error) if os.path.isdir(path.parent) else why_no_folder(path)


def why_no_folder(path: Path) -> str:
    return fault_in_path(path) or "its folder does not exist"


def why_not_replaced(path: Path, error: OSError) -> str:
    is_locked = isinstance(error, PermissionError) or error.errno == errno.EBUSY
    if not is_locked or not os.path.exists(path):
        return why_not_made(path, error)
    return f"{_IN_USE} and try again, or use a new name"


def _reason(error: OSError | ValueError) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")
