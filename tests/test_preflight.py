import os
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from cutline.core.errors import CutlineError
from cutline.desktop.startup import libraries, preflight
from cutline.desktop.startup.preflight import check_display

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs the check")

ABSENT = (("libcutline-absent.so.0", "libcutline-absent0"),)
X11_FIRST_PORT = 6000


@pytest.fixture(autouse=True)
def _before_qt_with_no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(preflight, "_qt_is_running", lambda: False)


@pytest.fixture
def wayland(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "compositor")
    monkeypatch.setattr(libraries, "WAYLAND", ())
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("compositor")
        yield tmp_path / "compositor"


def refusal():
    try:
        check_display()
    except CutlineError as error:
        return str(error)
    return None


def test_with_no_display_it_points_to_the_commands_that_need_none():
    assert "no display" in refusal()
    assert "cutline evaluate" in refusal()


@pytest.mark.parametrize("platform", ["offscreen", "offscreen:size=800x600", "xcb;offscreen"])
def test_offscreen_needs_neither_a_display_nor_its_libraries(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    monkeypatch.setattr(libraries, "X11", ABSENT)
    assert refusal() is None


def test_a_dead_display_is_named(monkeypatch):
    monkeypatch.setattr(libraries, "X11", ())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        display = f"127.0.0.1:{deaf.getsockname()[1] - X11_FIRST_PORT}"
        monkeypatch.setenv("DISPLAY", display)
        assert f"{display} does not answer" in refusal()


@pytest.mark.parametrize("group", ["ALWAYS", "X11"])
def test_a_missing_library_comes_with_the_command_that_installs_it(monkeypatch, group):
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(libraries, group, libraries.ALWAYS + ABSENT)
    assert refusal().endswith("sudo apt-get install libcutline-absent0")


def test_wayland_needs_nothing_of_x11(monkeypatch, wayland):
    monkeypatch.setattr(libraries, "X11", ABSENT)
    assert refusal() is None


def test_a_vanished_wayland_display_is_named(wayland):
    wayland.unlink()
    assert "compositor is not there" in refusal()


def test_wayland_is_no_help_when_x11_is_demanded(monkeypatch, wayland):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    assert "no display" in refusal()


def python(code, **environment):
    command = [sys.executable, "-c", f"from cutline.desktop.startup.preflight import *\n{code}"]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


def test_the_check_loads_no_qt():
    code = "import sys; check_display(); print('PySide6' in sys.modules)"
    assert python(code, QT_QPA_PLATFORM="offscreen") == "False"


def test_an_application_that_already_runs_is_not_refused():
    code = (
        "from PySide6.QtGui import QGuiApplication as App\n"
        "app = App(['', '-platform', 'offscreen']); check_display(); print(app.platformName())"
    )
    assert python(code) == "offscreen"


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_qt_starts_on_a_display_that_passed():
    code = (
        "check_display(); from PySide6.QtGui import QGuiApplication as App\n"
        "print(App([]).platformName())"
    )
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert python(code, DISPLAY=f":{int(server.stdout.readline())}") == "xcb"
        finally:
            server.terminate()


@pytest.mark.skipif(not shutil.which("readelf"), reason="needs readelf")
def test_the_list_covers_what_the_installed_qt_links_to():
    qt = Path(find_spec("PySide6").origin).with_name("Qt")
    parts = ("Core", "DBus", "Gui", "OpenGL", "Svg", "Widgets", "XcbQpa")
    files = [qt / f"lib/libQt6{part}.so.6" for part in parts] + [
        qt / "plugins/platforms/libqxcb.so"
    ]
    lines = subprocess.check_output(["readelf", "--dynamic", *files], text=True).splitlines()
    linked = {line.split("[")[1].rstrip("]") for line in lines if "(NEEDED)" in line}
    listed = {library for library, _ in libraries.ALWAYS + libraries.X11}
    shipped = {path.name for path in (qt / "lib").iterdir()}
    # The base of every system, and the second library of glib's package.
    given = ("ld-", "libc.", "libdl.", "libgcc", "libm.", "libpthread", "libstdc++", "libz.")
    given += ("librt.", "libgthread")
    assert "libxcb-cursor.so.0" in linked
    assert {name for name in linked - listed - shipped if not name.startswith(given)} == set()
