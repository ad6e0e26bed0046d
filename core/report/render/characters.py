"""People's text, made fit to print: without forbidden characters, and cut to a width."""

import re
import unicodedata

from cutline.core.report.render.direction import in_reading_order, without_isolates

_EMOJI_JOINTS = re.compile(
    "[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
    "|\u200d(?=[\u2190-\u2bff\U0001f000-\U0001faff])"
)
_FLAG_LETTERS = {0x1F1E6 + index: ord("A") + index for index in range(26)}
_WORD_BULLETS = dict.fromkeys((0xF076, 0xF0A7, 0xF0B7, 0xF0D8, 0xF0FC), "•")
"""Word pastes a list's bullets as private characters of its Symbol and Wingdings fonts."""


def printable(text: str) -> str:
    """Without the control characters that XML and PDF/A forbid. The two joiners shape scripts."""
    text = "\n".join(text.replace("\t", " ").translate(_WORD_BULLETS).splitlines())
    return "".join(
        letter
        for letter in text
        if letter in "\n\u200c\u200d"
        or (unicodedata.category(letter) not in ("Cc", "Cf", "Cs") and letter < "\ufffe")
        or letter > "\uffff"
    )


def with_emoji_apart(text: str) -> str:
    """Without the joiners and modifiers that make one emoji of several; flags as letters."""
    return _EMOJI_JOINTS.sub("", text).translate(_FLAG_LETTERS)


def width_in_ems(text: str) -> float:
    """A generous estimate, since the font is chosen later, by typst or the reader's browser."""
    text = without_isolates(text)
    wide = sum(x in "MW" or unicodedata.east_asian_width(x) in ("W", "F") for x in text)
    capitals = sum(x.isupper() and x not in "MW" for x in text)
    return wide + 0.7 * capitals + 0.52 * (len(text) - wide - capitals)


def one_line(text: str, ems: float = 23) -> str:
    """Printable, on one line, in reading order, and cut with an ellipsis if wider than `ems`."""
    text = printable(text).replace("\n", " ")
    if width_in_ems(text) <= ems:
        return in_reading_order(text)
    text = text[: int(2 * ems)]
    while width_in_ems(f"{text}…") > ems:
        text = text[:-1]
    return in_reading_order(f"{text}…")
