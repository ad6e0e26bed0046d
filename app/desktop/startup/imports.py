"""Making it safe for several threads to import.

PySide replaces `__import__` with a hook that inspects each module, for `from __feature__`. The hook
switches itself off and on again for all threads at once, and so can meet a half-loaded module.
And Python's locks are one for each module: two threads that enter a package such as pandas at
different modules wait for each other, until Python gives one of them an error.
"""

import builtins
import threading
from importlib import import_module
from typing import Any

import PySide6.QtCore  # noqa: F401 (It installs the hook.)

_HOOK = vars(builtins).get("__feature_import__")
# Every import of a new module passes through this function. `import_module` bypasses `__import__`.
_BOOTSTRAP: Any = import_module("importlib._bootstrap")
_find_and_load = _BOOTSTRAP._find_and_load
_LOCK = threading.RLock()


def _find_and_load_in_turn(*arguments: Any) -> Any:
    with _LOCK:
        return _find_and_load(*arguments)


def serialise_imports() -> None:
    """One thread loads modules at a time, without PySide's hook."""
    _BOOTSTRAP._find_and_load = _find_and_load_in_turn
    if builtins.__import__ is _HOOK:
        builtins.__import__ = vars(builtins)["__orig_import__"]


def restore_imports() -> None:
    _BOOTSTRAP._find_and_load = _find_and_load
    if _HOOK and builtins.__import__ is vars(builtins)["__orig_import__"]:
        builtins.__import__ = _HOOK
