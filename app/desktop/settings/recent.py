"""Recent files, and how files with the same columns were read before."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from cutline.core.options import DataOptions
from cutline.desktop.settings.storage import SettingsFile

RECENT_FILES = 8
COLUMN_SETS = 100


class RecentFiles:
    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings

    @property
    def recent(self) -> list[Path]:
        stored: list[Any] = self._settings.get("recent", [])
        return [Path(each) for each in stored if isinstance(each, str)]

    def keep_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent])
        self._settings.set("recent", [str(each) for each in paths][:RECENT_FILES])

    def forget(self) -> None:
        self._settings.set("recent", [])
        self._settings.set("columns", {})
        self._settings.set("data_paths", {})

    @property
    def _choices(self) -> dict[str, Any]:
        return self._settings.get("columns", {})

    @property
    def has_choices(self) -> bool:
        return bool(self._choices)

    def choices_for(self, columns: str) -> DataOptions | None:
        """None if there are none, or they are damaged."""
        from pydantic import TypeAdapter, ValidationError

        try:
            return TypeAdapter(DataOptions).validate_python(self._choices[columns])
        except (KeyError, ValidationError):
            return None

    def keep_choices(self, columns: str, options: DataOptions) -> None:
        others = [each for each in self._choices.items() if each[0] != columns][-COLUMN_SETS:]
        self._settings.set("columns", dict([*others, (columns, asdict(options))]))
