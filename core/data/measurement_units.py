"""The unit that a column's heading names, as in "hs-TnI (ng/L)"."""

import re

_IN_FULL = r"(?:mc|milli|micro|nano|pico)(?:g|grams?|moles?|mol)|gm|units|[µμun]kat"
_AMOUNT = (
    rf"(?:[kdcmµμunpf]?(?:g|mol|l|iu|u|eq|m|s|osm)|{_IN_FULL}|ie|cells|copies|lit(?:re|er)"
    r"|[x×]? ?10[\^*]?\S{1,3})"
)
_PER = rf"(?:{_AMOUNT}|min|h|hr|d|day|hpf|24 ?h|100 ?ml|1[.,]73 ?m)[²³23]?"
_UNIT = re.compile(
    rf"{_AMOUNT}?(?: feu| ddu)?(?: ?/ ?{_PER})+(?: (?:feu|ddu|hb|cr|crea|creat|creatinine))?"
    r"|[kmµμunp]?g|[cm]m[²³23]?|[mf]l|m?s(?:ec)?"
    r"|%|mm ?hg|kpa|bpm|°[cf]|points|years|months|weeks|days|hours|hu|mom",
    re.IGNORECASE,
)
_CONCENTRATION = re.compile(
    rf"(?<![^\W\d_])(?:[kmµμunpf]?(?:g|mol|iu|u|eq)|{_IN_FULL})"
    r" ?[/_] ?[dmµμu]?(?:l|mol)(?![^\W_])",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    r"(?:[<>≤≥]=?|(?<![^\W_])(?:below|under|above|over|than|least|most|exceed\w*|[lg][te]))"
    r"[ _]?\d[\d.,_]*[ _]?$",
    re.IGNORECASE,
)
"""The unit in "Hb below 7 g/dL" is that of the 7, and not of the column."""
_AT_END = re.compile(r"(.*\S)\s*(?:\((.+)\)|\[(.+)\]|, (.+)| in (.+)| (\S*/\S+))")


def split_unit(heading: str) -> tuple[str, str]:
    """The name and the unit. Other brackets, as in "score (v2)", stay in the name."""
    if found := _AT_END.fullmatch(heading):
        name, unit = filter(None, found.groups())
        if is_unit(unit):
            return name.removesuffix(","), unit.strip()
    return heading, ""


def is_unit(text: str) -> bool:
    return _UNIT.fullmatch(text.strip()) is not None


def begins_as_unit(text: str) -> bool:
    """As "ng/cc" and "mg/dl (calc)" do, and a ward such as "M/S" does not."""
    return re.match(r"(?i)[mµμunp]?(?:g|mol|iu) ?/ ?\w\w", text.strip()) is not None


def names_concentration(text: str) -> bool:
    return _CONCENTRATION.search(text) is not None


def names_measurement(text: str) -> bool:
    """Whether it has a concentration's unit, as "PCT_ng_ml" does, or ends in a length's."""
    found = _CONCENTRATION.finditer(text)
    has_own = any(not _LIMIT.search(text[: each.start()]) for each in found)
    return has_own or split_unit(text)[1] in ("mm", "cm")
