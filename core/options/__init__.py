"""Every option, declared once. The command line imports this first, so it must not need NumPy.

DataOptions    change how a file is read
Settings       change the analysis
Assumptions    change a decision; `Choice` inherits them
ChoiceOptions  state a preference and a rule, and carry the two above
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cutline.core.options.choice import Assumptions, ChoiceOptions, Settings
from cutline.core.options.data import DataOptions
from cutline.core.options.declaration import Option, options_of

__all__ = ["Assumptions", "ChoiceOptions", "DataOptions", "Settings"]

_STATED_TEST = re.compile(r".*=[-\d.%\s]+,[-\d.%\s]+", re.DOTALL)


def every_option() -> dict[str, Option]:
    return options_of(DataOptions, ChoiceOptions, Assumptions, Settings)


def data_options() -> dict[str, Option]:
    """Those that are given with the data."""
    own = options_of(DataOptions)
    return {name: each for name, each in every_option().items() if name in own or each.with_data}


def choice_options() -> dict[str, Option]:
    with_data = data_options()
    return {name: each for name, each in every_option().items() if name not in with_data}


def grouped(given: Mapping[str, Any]) -> tuple[DataOptions, ChoiceOptions]:
    """Options by name, each put in the class that declares it. Other names are passed over."""

    def of(kind: type) -> dict[str, Any]:
        return {name: given[name] for name in options_of(kind) if name in given}

    data = DataOptions(**of(DataOptions))
    stated = tuple(filter(_STATED_TEST.fullmatch, data.comparator))
    choice = ChoiceOptions(
        **of(ChoiceOptions),
        stated_tests=stated,
        is_stated_first=bool(stated) and data.comparator[0] == stated[0],
        assumptions=Assumptions(**of(Assumptions)),
        settings=Settings(**of(Settings)),
    )
    return replace(data, comparator=tuple(x for x in data.comparator if x not in stated)), choice
