"""Find out whether a window can open, because Qt aborts the whole process when it cannot."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.desktop.startup import libraries

_WITHOUT_A_WINDOW = (
    "Start Cutline from a desktop session (over SSH, use ssh -X). "
    "`cutline evaluate` and `cutline record` need no display."
)


def check_display() -> None:
    """Refuse, saying what to do, if Qt would find no display or miss a system library."""
    if sys.platform != "linux" or _qt_is_running():
        return
    if problem := _library_problem(libraries.ALWAYS):
        raise CutlineError(problem)
    problems = []
    for platform in _platforms():
        problem = _platform_problem(platform)
        if problem is None:
            return
        problems.append(problem)
    raise CutlineError(problems[0])


def _qt_is_running() -> bool:
    gui = sys.modules.get("PySide6.QtGui")
    return gui is not None and isinstance(gui.QGuiApplication.instance(), gui.QGuiApplication)


def _platforms() -> list[str]:
    """The platform plugins that Qt will try, in its order."""
    asked = os.environ.get("QT_QPA_PLATFORM", "").split(";")
    if names := [entry.partition(":")[0].lower() for entry in asked if entry]:
        return names
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        return ["wayland", "xcb"]
    return ["xcb"]


def _platform_problem(platform: str) -> str | None:
    if platform == "xcb":
        return _x11_problem()
    if platform.startswith("wayland"):
        return _wayland_problem()
    return None


def _x11_problem() -> str | None:
    display = os.environ.get("DISPLAY")
    if not display:
        return f"There is no display to open the window on. {_WITHOUT_A_WINDOW}"
    if problem := _library_problem(libraries.X11):
        return problem
    try:
        _connect_to_x11(display)
    except ConnectionError:
        return f"The display {display} does not answer, or does not let you in. {_WITHOUT_A_WINDOW}"
    return None


@cache
def _connect_to_x11(display: str) -> None:
    """The connection stays open: a server resets when its last client leaves, and would drop Qt."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None))
    if xcb.xcb_connection_has_error(connection):
        xcb.xcb_disconnect(connection)
        raise ConnectionError(display)


def _wayland_problem() -> str | None:
    display = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
    if not Path(os.environ.get("XDG_RUNTIME_DIR", ""), display).is_socket():
        return f"The Wayland display {display} is not there. {_WITHOUT_A_WINDOW}"
    return _library_problem(libraries.WAYLAND)


def _library_problem(needed: tuple[tuple[str, str], ...]) -> str | None:
    packages = libraries.missing_packages(needed)
    if not packages:
        return None
    return (
        "The window needs system libraries that are missing. On Debian or Ubuntu, run this; "
        "elsewhere, install the equivalent packages:\n"
        f"  sudo apt-get install {' '.join(packages)}"
    )
