from tests.desktop.conftest import person
from tests.records.conftest import run

__all__ = ["person", "run"]
