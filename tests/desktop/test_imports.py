"""Background jobs may import what they like, at the same time."""

import builtins
import sys
from importlib import import_module

import pytest

from cutline.desktop.jobs import Jobs

# The package waits until the other thread has begun on its module, or plainly cannot.
PACKAGE = """
import sys, time
from importlib._bootstrap import _module_locks
for _ in range(50):
    if "crossed.inner" not in _module_locks:
        time.sleep(0.01)
from crossed.inner import VALUE
"""


@pytest.fixture
def jobs(qapp, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    made = Jobs()
    yield made
    made.shut_down()
    for name in ("crossed", "crossed.inner", "touchy"):
        sys.modules.pop(name, None)


def test_a_module_is_not_inspected_as_it_loads(jobs, qtbot, tmp_path):
    """pydantic imports more of itself when it is asked for an attribute that it lacks."""
    source = "asked = []\ndef __getattr__(name):\n    asked.append(name)\n    raise AttributeError"
    (tmp_path / "touchy.py").write_text(source)
    got = []
    jobs.start("import", lambda _: __import__("touchy"), got.append)
    qtbot.waitUntil(lambda: bool(got), timeout=60_000)
    assert "__wrapped__" not in got[0].asked


def test_two_jobs_may_enter_one_package_at_different_modules(jobs, qtbot, tmp_path):
    (tmp_path / "crossed").mkdir()
    (tmp_path / "crossed" / "__init__.py").write_text(PACKAGE)
    (tmp_path / "crossed" / "inner.py").write_text("import crossed\nVALUE = 1")
    got = []
    jobs.start("outer", lambda _: import_module("crossed").VALUE, got.append)
    qtbot.waitUntil(lambda: "crossed" in sys.modules, timeout=60_000)
    jobs.start("inner", lambda _: import_module("crossed.inner").VALUE, got.append)
    qtbot.waitUntil(lambda: not jobs.is_running(), timeout=60_000)
    assert got == [1, 1]


def test_a_program_that_showed_the_window_gets_pyside_s_hook_back(jobs):
    jobs.start("nothing", lambda _: None)
    jobs.shut_down()
    assert builtins.__import__ is builtins.__feature_import__
