from tests.desktop.conftest import person, second
from tests.records.conftest import run

__all__ = ["person", "run", "second"]
