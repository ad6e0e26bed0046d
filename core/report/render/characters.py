"""People's text, made fit to print: without forbidden characters, and cut to a width."""

import unicodedata


def printable(text: str) -> str:
    """Without the control characters that XML and PDF/A forbid. The two joiners shape scripts."""
    text = "\n".join(text.replace("\t", " ").splitlines())
    return "".join(
        letter
        for letter in text
        if letter in "\n\u200c\u200d"
        or (unicodedata.category(letter) not in ("Cc", "Cf", "Cs") and letter < "\ufffe")
        or letter > "\uffff"
    )


def width_in_ems(text: str) -> float:
    """A generous estimate, since the font is chosen later, by typst or the reader's browser."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return wide + 0.52 * (len(text) - wide)


def one_line(text: str, ems: float = 23) -> str:
    """Printable, on one line, and cut with an ellipsis if it is wider than `ems`."""
    text = printable(text).replace("\n", " ")
    if width_in_ems(text) <= ems:
        return text
    text = text[: int(2 * ems)]
    while width_in_ems(f"{text}…") > ems:
        text = text[:-1]
    return f"{text}…"
