"""Python keywords as the declared options. Text is read just as the command line reads it."""

import inspect
import numbers
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import timedelta
from difflib import get_close_matches
from fractions import Fraction
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, ParamSpec, TypeVar

import numpy as np

from cutline.core.errors import CutlineError
from cutline.core.options.declaration import Option
from cutline.core.options.parsing import parse_capacity, parse_cost, parse_threshold
from cutline.core.reading.cells.spelling import label_key
from cutline.core.typed_numbers import parse_float, parse_number, parse_plain

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def refusing_others(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """An unknown keyword is a `CutlineError` like any other mistake, and not a `TypeError`."""
    every = inspect.signature(function).parameters
    known = [name for name, each in every.items() if each.kind == each.KEYWORD_ONLY]

    @wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for name in kwargs.keys() - every.keys():
            _refuse(name, known)
        return function(*args, **kwargs)

    return checked


def _refuse(name: str, known: Collection[str]) -> NoReturn:
    near = [f" Did you mean “{each}”?" for each in get_close_matches(name, known, 1, 0.8)]
    raise CutlineError(
        f"There is no option “{name}” here.{''.join(near)} They are: {', '.join(known)}."
    )


def spelling_out(
    keys: type,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Lists the keys of `**details: Unpack[keys]` in the signature, where a notebook looks."""

    def spelled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature, kind = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
        *own, _ = signature.parameters.values()
        own += [
            inspect.Parameter(name, kind, default=None, annotation=each | None)
            for name, each in keys.__annotations__.items()
            if name not in signature.parameters
        ]
        vars(function)["__signature__"] = signature.replace(parameters=own)
        return function

    return spelled


def path(value: Any) -> Path:
    if not isinstance(value, str | PathLike):
        raise CutlineError(f"A {type(value).__name__} is not a path.")
    return Path(value)


def parsed(keywords: Mapping[str, Any], declared: Mapping[str, Option]) -> dict[str, Any]:
    """Each keyword's value as its option holds it. Keywords that are None are left out."""
    for name in keywords.keys() - declared.keys():
        _refuse(name, declared)
    return {name: _value(declared[name], x) for name, x in keywords.items() if x is not None}


def names_comparators(value: Any, y_score: Any) -> bool:
    """Whether it is NAME=SENS,SPEC or columns of `y_score`, rather than each person's answer."""
    if value is None or isinstance(value, str):
        return True
    if hasattr(value, "keys") or not isinstance(value, Collection):
        return False
    from cutline.core.reading.formats.frames import named_arrays

    columns = {label_key(str(name)) for name in named_arrays(y_score) or ()}
    return all(
        isinstance(x, str) and (("=" in x and "," in x) or label_key(x) in columns) for x in value
    )


def _by_label(option: Option, value: Any, *, is_within_list: bool = False) -> Any:
    """A labelled Series as a dict, for the options whose values would otherwise go by position.

    Within a list of cut-offs its index always names groups, even if it holds numbers.
    """
    is_ordered = option.name in ("cut", "threshold", "second_test") or isinstance(
        option.metavar, tuple
    )
    if not (is_ordered and hasattr(value, "iloc")):
        return value
    if value.ndim > 1:
        raise CutlineError(f"{option.name} takes a list, a dict or a Series, not a DataFrame.")
    labels = value.index.tolist()
    if not (
        is_within_list or value.index.name is not None or any(isinstance(x, str) for x in labels)
    ):
        return value
    if len(set(labels)) < len(labels):
        raise CutlineError(f"{option.name} has two values under one label.")
    names = (int(x) if isinstance(x, float) and x.is_integer() else x for x in labels)
    return dict(zip(names, value.to_numpy(), strict=True))


def _value(option: Option, value: Any) -> Any:
    value = _by_label(option, value)
    if option.name == "threshold" and isinstance(value, Mapping):
        raise CutlineError("threshold takes a number, or a list in the order of the scores.")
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
    if option.name in ("width", "read_as") and isinstance(value, Mapping):
        value = [f"{key}={each}" for key, each in value.items()]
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
    value = _by_label(option, value, is_within_list=option.name == "cut")
    if option.with_commas and isinstance(value, Mapping):
        value = ",".join(f"{label}={each!s}" for label, each in value.items())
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
