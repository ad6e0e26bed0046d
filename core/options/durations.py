"""Lengths of time as people type and read them. They are held in hours."""

import re

from cutline.core.errors import CutlineError
from cutline.core.typed_numbers import parse_float

HOURS_IN = {"seconds": 1 / 3600, "minutes": 1 / 60, "hours": 1.0, "days": 24.0, "years": 8766.0}
"""For each unit that a column of plain numbers can be in. A year is 365.25 days."""
LONGEST = 200 * HOURS_IN["years"]
_UNITS = {
    r"s|secs?|seconds?": HOURS_IN["seconds"],
    r"mins?|minutes?": HOURS_IN["minutes"],
    r"h|hrs?|hours?": HOURS_IN["hours"],
    r"d|days?": HOURS_IN["days"],
    r"w|wks?|weeks?": 7 * HOURS_IN["days"],
    r"mos?|months?": HOURS_IN["years"] / 12,
    r"y|yrs?|years?": HOURS_IN["years"],
}


def parse_duration(text: str) -> float:
    """From 12h, 30 days or 90min. A lone "m" could be minutes or months, so it is refused."""
    typed = re.fullmatch(r"([-\d.,/ ]+)([a-z]*)", text.strip().lower())
    if typed and not typed[2] and not parse_float(typed[1]):
        return 0.0
    for unit, hours in _UNITS.items():
        if typed and re.fullmatch(unit, typed[2]):
            if not 0 <= (length := parse_float(typed[1]) * hours) <= LONGEST:
                raise CutlineError(f"A length of time runs from 0 to 200 years, not “{text}”.")
            return length
    raise CutlineError(
        f"“{text}” should be a length of time with its unit, such as 30min, 12h, 2d, 6mo or 1y."
    )


def duration_text(hours: float, *, roughly: bool = False) -> str:
    """As in "12 hours" or "3 days". Unless it is given `roughly`, it can be typed back."""
    fewest = {"years": 2 if roughly else 1, "days": 3 if roughly else 2, "hours": 1, "minutes": 0}
    for unit, least in fewest.items():
        count = hours / HOURS_IN[unit]
        if count >= least and (roughly or abs(count - round(count, 1)) < 1e-9):
            break
    number = f"{count:.{0 if count >= 20 else 1}f}".removesuffix(".0") if roughly else f"{count:g}"
    return f"{number} {unit.removesuffix('s') if number == '1' else unit if hours else 'hours'}"
