"""Recent files, and how files with the same columns were read before."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from cutline.core.options import DataOptions
from cutline.core.options.stored import upgraded_options
from cutline.desktop.settings.storage import SettingsFile

RECENT_FILES = 8
COLUMN_SETS = 100


class RecentFiles:
    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings

    @property
    def paths(self) -> list[Path]:
        stored: list[Any] = self._settings.get("recent", [])
        return [Path(each) for each in stored if isinstance(each, str)]

    def keep_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.paths])
        self._settings.set("recent", [str(each) for each in paths][:RECENT_FILES])

    def forget(self) -> None:
        self._settings.set("recent", [])
        self._settings.set("columns", {})
        self._settings.set("data_paths", {})

    @property
    def has_choices(self) -> bool:
        return bool(self._settings.get("columns", {}))

    def choices_for(self, columns: str) -> DataOptions | None:
        """None if there are none, or they are damaged."""
        from pydantic import TypeAdapter, ValidationError

        stored: dict[str, Any] = self._settings.get("columns", {})
        try:
            return TypeAdapter(DataOptions).validate_python(upgraded_options(stored[columns]))
        except (KeyError, ValidationError):
            return None

    def keep_choices(self, columns: str, options: DataOptions) -> None:
        """Not what may differ in the next file with these columns, such as its encoding."""
        kept = asdict(
            options.without(
                "encoding",
                "join",
                "on",
                "date_order",
                "first_readings",
                "plain_covariates",
                "earlier_reduction",
                "ties_in_file_order",
            )
        )
        self._settings.add_entry("columns", columns, kept, COLUMN_SETS)
