"""How the command line and the window name an option in a refusal."""

import shlex

from cutline.core.errors import CutlineError
from cutline.core.options import every_option


def as_flag(name: str, value: str = "") -> str:
    declared = every_option().get(name)
    flag = declared.flag if declared and declared.flag else "--" + name.replace("_", "-")
    if not value or (value == "True" and (declared is None or declared.is_switch)):
        return flag
    return f"{flag}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


def as_control(name: str, value: str = "") -> str:
    """Raises LookupError if no control takes the value as the flag does: 0.02 is typed as 2%."""
    declared = every_option()[name]
    if not declared.control or (value and declared.parse is not str):
        raise LookupError(name)
    if value and not declared.is_switch:
        return f"“{value}” under “{declared.control}”"
    return f"“{declared.control}”"


def in_window(error: CutlineError) -> str:
    """The cause, and the advice too if the window has a control for each option that it names."""
    try:
        return error.spelled(as_control) if error.options else error.cause
    except LookupError:
        return error.cause
