"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Called with what is being done and the share finished, if known. It may raise `Cancelled`."""


CheckIn = Callable[[], None]
"""A `Progress` with its arguments filled in. Long work calls it often, so as to be cancelled."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work that called it."""


def silent(step: str, share: float | None) -> None:
    """The progress callback of a caller that is not watching."""
