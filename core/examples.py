"""The example data that ships with Cutline. `./run examples` rebuilds the files."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from cutline.core.nouns import Nouns
from cutline.core.options import Assumptions, ChoiceOptions, DataOptions, Settings, grouped


@dataclass(frozen=True)
class Example:
    key: str
    question: str
    """The kind of decision that it shows."""
    title: str
    summary: str
    credit: str
    path: Path
    options: DataOptions
    words: Nouns
    rule: Mapping[str, Any]
    """The choice options that it opens with."""
    view: str = "curves"
    """The tab that answers its question."""

    @property
    def caption(self) -> str:
        """For a menu, which sets what follows a tab in a column of its own."""
        return f"{self.question}\t{self.title}"

    def applied_to(self, asked: ChoiceOptions) -> ChoiceOptions:
        """With its rule. Any assumptions or settings that were asked for stay."""
        own = grouped(self.rule)[1]
        return replace(
            own,
            assumptions=own.assumptions
            if asked.assumptions == Assumptions()
            else asked.assumptions,
            settings=own.settings if asked.settings == Settings() else asked.settings,
        )


_FOLDER = Path(str(files("cutline.resources"))) / "examples"


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _example(
    key: str, file: str, options: dict[str, Any], words: list[str], rule: Any = (), **texts: str
) -> Example:
    read_as = DataOptions(**{name: _frozen(value) for name, value in options.items()})
    return Example(
        key,
        **texts,
        path=_FOLDER / file,
        options=read_as,
        words=Nouns(*words),
        rule={name: _frozen(x) for name, x in dict(rule).items()},
    )


_LISTED = tomllib.loads((_FOLDER / "examples.toml").read_text("utf-8"))
EXAMPLES = tuple(_example(key, **entry) for key, entry in _LISTED.items())
