"""Caches that are kept on the object that they describe, and freed with it.

`functools.lru_cache` would keep every closed file's arrays alive through its keys.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

CAPACITY = 512


class lazy(Generic[Result]):
    """`functools.cached_property`, without the lock that all instances share in Python 3.11.

    With that lock the window would wait whenever a worker computed the same property of another.
    """

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, owner: object, kind: type | None = None) -> Result:
        if owner is None:
            return cast(Result, self)
        value = vars(owner)[self._compute.__name__] = self._compute(owner)
        return value


class _Results(dict[Any, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle gets none of them: their keys may hold functions."""
        return _Results, ()


def cached(
    function: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep a pure function's results on its first argument, which must be immutable."""
    slot = f"_cached_{function.__qualname__}"

    @wraps(function)
    def wrapper(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        results = vars(owner).get(slot) or vars(owner).setdefault(slot, _Results())
        key = (args, tuple(kwargs.items()))
        try:
            return cast(Result, results[key])
        except KeyError:
            if len(results) >= CAPACITY:
                results.clear()
        result = results[key] = function(owner, *args, **kwargs)
        return result

    return wrapper
