"""Python keywords as the declared options. Text is read just as the command line reads it."""

import numbers
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from cutline.core.errors import CutlineError
from cutline.core.options import parse_capacity, parse_cost, parse_threshold
from cutline.core.options.declaration import Option
from cutline.core.reading.cells.spelling import label_key
from cutline.core.typed_numbers import parse_float, parse_number, parse_plain


def path(value: Any) -> Path:
    if not isinstance(value, str | PathLike):
        raise CutlineError(f"A {type(value).__name__} is not a path.")
    return Path(value)


def parsed(keywords: Mapping[str, Any], declared: Mapping[str, Option]) -> dict[str, Any]:
    """Each keyword's value as its option holds it. Keywords that are None are left out."""
    for name in keywords.keys() - declared.keys():
        raise CutlineError(f"There is no option “{name}” here. They are: {', '.join(declared)}.")
    return {name: _value(declared[name], x) for name, x in keywords.items() if x is not None}


def names_comparators(value: Any, y_score: Any) -> bool:
    """Whether it is NAME=SENS,SPEC or columns of `y_score`, rather than each person's answer."""
    if value is None or isinstance(value, str):
        return True
    if hasattr(value, "keys") or not isinstance(value, Collection):
        return False
    columns = (
        {label_key(str(name)) for name in y_score}
        if hasattr(y_score, "columns") or isinstance(y_score, Mapping)
        else set()
    )
    return all(
        isinstance(x, str) and (("=" in x and "," in x) or label_key(x) in columns) for x in value
    )


def _value(option: Option, value: Any) -> Any:
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if option.is_switch:
        # Any text is true to Python, even "no".
        if not isinstance(value, numbers.Integral | np.bool_):
            raise CutlineError(f"{option.name} must be True or False, not {value!r}.")
        return bool(value)
    if isinstance(value, Mapping) and isinstance(option.metavar, tuple):
        keys = [each.lower() for each in option.metavar]
        if set(value) != set(keys):
            raise CutlineError(f"{option.name} needs exactly the keys {', '.join(keys)}.")
        value = [value[key] for key in keys]
    if option.name == "width" and isinstance(value, Mapping):
        value = [f"{measure}={width}" for measure, width in value.items()]
    if option.name == "classes":
        if not isinstance(value, Mapping):
            raise CutlineError("classes must map each class's label to its score column.")
        return tuple((str(label), str(column)) for label, column in value.items())
    if option.repeats or isinstance(option.metavar, tuple):
        is_several = isinstance(value, Iterable) and not isinstance(value, str)
        is_several &= not (option.with_commas and isinstance(value, Mapping))
        is_several &= not (option.name == "group" and hasattr(value, "iloc"))
        return tuple(_one(option, each) for each in (value if is_several else [value]))
    return _one(option, value)


def _one(option: Option, value: Any) -> Any:
    if option.with_commas and isinstance(value, Mapping):
        value = ",".join(f"{label}={each}" for label, each in value.items())
    elif option.with_commas and isinstance(value, Iterable) and not isinstance(value, str):
        value = ",".join(map(str, value))
    if isinstance(value, timedelta | np.timedelta64):
        value = f"{np.timedelta64(value) / np.timedelta64(1, 's'):f}s"
    if option.parse is parse_capacity and isinstance(value, numbers.Real):
        value = f"{value}/day"
    if isinstance(value, list | dict) or getattr(value, "shape", ()) != ():
        raise CutlineError(f"{option.name} takes one value here, not a {type(value).__name__}.")
    # Unlike a flag, a keyword may give a cost ratio as a percentage.
    parse = parse_number if option.parse is parse_plain else option.parse
    if isinstance(value, numbers.Real) and not isinstance(value, bool | Fraction):
        if isinstance(value, numbers.Integral) and parse is not str:
            value = int(value)
        if parse in (parse_float, parse_number, parse_threshold, parse_cost):
            return float(str(value))  # Through its text, so that a float32 0.1 means 0.1.
    try:
        return parse(str(value))
    except CutlineError as error:
        raise CutlineError(f"{option.name}: {error.cause}") from None
