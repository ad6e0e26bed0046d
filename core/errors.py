"""The one exception that users see."""

from collections.abc import Callable
from string import Formatter
from typing import Any

Spelling = Callable[[str, str], str]
"""How a caller writes an option, from its name and a value, which may be empty."""


def as_keyword(name: str, value: str) -> str:
    if not value:
        return f"`{name}`"
    is_literal = value == "True" or value.removeprefix("-").replace(".", "", 1).isdecimal()
    return f"`{name}={value if is_literal else repr(value)}`"


class CutlineError(ValueError):
    """A refusal: its message names the cause and what to do about it.

    `cause` is plain text and names no option. `flags`, the advice, is a template, so users' text
    may enter it only through `values`. Its other blanks name options, which each caller spells in
    its own way: `{scale:raw}` is `--scale raw` on the command line and `scale='raw'` in Python.
    """

    def __init__(self, cause: str, flags: str = "", **values: object) -> None:
        self.cause, self._advice, self._values = cause, flags, values
        super().__init__(self.spelled(as_keyword))

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueError.__new__, (type(self), *self.args), vars(self)

    @property
    def options(self) -> frozenset[str]:
        """The options that the advice names."""
        names = (name for _, name, _, _ in Formatter().parse(self._advice))
        return frozenset(name for name in names if name and name not in self._values)

    def spelled(self, spelling: Spelling) -> str:
        blanks = {name: _Blank(name, spelling) for name in self.options}
        return f"{self.cause} {self._advice.format(**blanks, **self._values)}".strip()


class _Blank:
    def __init__(self, name: str, spelling: Spelling) -> None:
        self._name, self._spelling = name, spelling

    def __format__(self, value: str) -> str:
        return self._spelling(self._name, value)
