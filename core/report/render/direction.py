"""Keeping a right-to-left name from reordering the sentence around it.

By Unicode's bidirectional algorithm, such a name draws the numbers and signs after it into its own
direction, so that "name ≥ 0.2" shows as "0.2 ≤ name". Text is isolated only as it is displayed:
records, JSON, SQL and CSV hold no control characters.
"""

import re

_ISOLATE, _END = "\u2068", "\u2069"
_BLOCKS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
"""Those that Unicode keeps for Hebrew, Arabic and the other right-to-left scripts."""
_RTL, _LTR = f"[{_BLOCKS}]", rf"[^\W\d_{_BLOCKS}]"
_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_HAS_RTL = re.compile(_RTL)
_STARTS_RTL = re.compile(rf"[\W\d_]*{_RTL}")
_RULE_OR_ROW = re.compile(f"(?:[≥≤]| [<>=≠])[^{_BLOCKS}]*$|^  ")
_LABELLED = re.compile(rf"(?P<label>(?:Dissent|For whom): )(?P<text>{_RTL}.*)")
"""An author's own words, after their label on page one."""
_NAME = rf"{_RTL}(?:(?:[\d_/.'\"\u200c\u200d-]| (?! ))*{_RTL})*(?:[_-]?\d+(?![.,%]?\d|%))?"
"""Right-to-left words and any numbers within them, up to the next punctuation or column."""
_NAMES = re.compile(rf"(?P<name>{_NAME})(?P<before_words>(?=[\W_]*{_LTR}))?")


def in_reading_order(text: str) -> str:
    """With isolates (U+2068, U+2069) where they are needed, and no other direction controls."""
    text = _CONTROLS.sub("", text)
    return "\n".join(map(_line, text.split("\n"))) if _HAS_RTL.search(text) else text


def without_isolates(text: str) -> str:
    return text.replace(_ISOLATE, "").replace(_END, "")


def _line(line: str) -> str:
    starts_rtl = _STARTS_RTL.match(line) is not None
    if starts_rtl and _is_prose(line):
        return f"{_ISOLATE}{line}{_END}"
    if parts := _LABELLED.fullmatch(line):
        return f"{parts['label']}{_ISOLATE}{parts['text']}{_END}"

    def isolated(found: re.Match[str]) -> str:
        """A name between words is safe as it is, and stays fit to be copied into a command."""
        is_safe = found["before_words"] is not None and not starts_rtl
        return found[0] if is_safe else f"{_ISOLATE}{found[0]}{_END}"

    return _NAMES.sub(isolated, line)


def _is_prose(line: str) -> bool:
    """Whether it is someone's own right-to-left sentence, and not a rule or a row of a table."""
    words = [bool(_HAS_RTL.search(word)) for word in line.split() if any(map(str.isalnum, word))]
    has_only_numbers_besides = sum(words) > 2 and not re.search(_LTR, line)
    is_mostly_rtl = has_only_numbers_besides or sum(words) > 2 * len(words) / 3
    return is_mostly_rtl and not _RULE_OR_ROW.search(line)
