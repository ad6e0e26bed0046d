"""Noticing that people have several rows, by a column's values as well as its name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Booleans, Integers
from cutline.core.data.caveat import Caveat
from cutline.core.reading.cells import vocabulary as words
from cutline.core.reading.cells.categories import BLANK
from cutline.core.reading.cells.spelling import lacks_number, quoted
from cutline.core.reading.cells.table import SourceColumn
from cutline.core.reading.columns.profiles import Profile
from cutline.core.reading.people.identifiers import are_different_numbers, read_distinct
from cutline.core.reading.people.times import holds_dates

CODE = "repeated-people"
MOST_COLUMNS = 3
"""Each is read in full, since a stacked file repeats nobody in its first rows."""
FEWEST_IDS = 20
"""With fewer different values, only its name can show that a column holds ids."""

_NUMBERING = "id|ids|no|nr|num|number|code|key|sk|identifier|uuid|guid|hash|name|nummer|ref|idx"
_PERSON = re.compile(
    r"(?:id|u|unique|anon|study|pseudo|hashed|icu|hosp|hospital|unit|num|no)*"
    r"(?:patienten|patients?|patiente|paciente|paziente|pat|pt|subject|subj|sub|person|participant"
    r"|individual|respondent|member|client|customer|child|baby|infant|mother|woman|donor|proband"
    r"|mrn|nhs|nhi|pid|eid|ptid|seqn|empi|csn|stay|hadm|admission|encounter|enc|episode|spell"
    r"|visitoccurrence|medicalrecord|chart|bene|user|chi|urn|fin|acct|account)"
    rf"(?:{_NUMBERING}|unit|stay|enc|csn|mrn|durable)*"
)
_ANY_ID = re.compile(
    rf"id|uid|uuid|identifier|rowindex|(?:record|case|study|row|fall)(?:{_NUMBERING})"
    r"|hospital(?:no|num|number)"
)
_FOLD = re.compile(r"(?i)\W*(fold|rep(eat)?|boot(strap)?|resample|slice|split|cv|iter|run|model)")
_REPETITION = re.compile(r"(?:cv)?rep(?:eat|etition|licate)?(?:id|no|num\w*)?")
_IMPUTATION = re.compile(
    r"imp|imputation|imputed(?:data)?set|mim|mj|imp(?:utation)?(?:id|no|num\w*)"
)
_NO_IDS = words.BACKGROUND | words.RISK | words.FOLLOW_UP | words.COUNT
_NO_IDS |= set(
    words.words_in("""
    clinic practice country region doctor physician surgeon provider reader rater unit department
    diagnosis icd drug postcode rank percentile hour hours day days week years visit batch epoch
    """)
)


@dataclass(frozen=True)
class Suspect:
    """A column that may hold people's ids."""

    name: str
    is_named: bool
    """Its name is one that ids have."""
    is_shown: bool = False
    """Its first rows repeat as people's ids would."""


def _letters(profile: Profile) -> str:
    return "".join(word for word in profile.words if not word.isdigit())


def _codes(profile: Profile) -> Integers:
    places = {cell: at for at, cell in enumerate(profile.spellings) if not lacks_number(cell)}
    return np.array([places.get(cell, BLANK) for cell in profile.cells])


def _is_named(profile: Profile) -> bool:
    """Not a yes/no column called "patient", nor an "id" that holds the names of folds."""
    cells = [cell for cell in profile.spellings if not lacks_number(cell)]
    is_answer = bool(profile.labels) and profile.events is not None and len(profile.cells) > 12
    if not cells or all(map(_FOLD.match, cells)) or (profile.is_numeric and not profile.is_whole):
        return False
    if _PERSON.fullmatch(_letters(profile)):
        return not is_answer and not holds_dates(cells)
    is_few = len(cells) <= 10 and len(cells) ** 2 < len(profile.cells)
    return bool(_ANY_ID.fullmatch(_letters(profile))) and not is_few


def named_for_people(profiles: Sequence[Profile]) -> list[Profile]:
    return list(filter(_is_named, profiles))


def _could_be_ids(profile: Profile) -> bool:
    cells = list(profile.spellings)
    if len(cells) < FEWEST_IDS or profile.mentions(_NO_IDS) or all(map(_FOLD.match, cells)):
        return False
    is_text = not profile.is_numeric and max(map(len, cells)) <= 80
    return (profile.is_whole or is_text) and not holds_dates(cells)


def _pairs(ids: Integers) -> tuple[Integers, Integers]:
    """Each row that repeats an id, and the row before it with that id."""
    order = np.argsort(ids, kind="stable")
    repeats = (ids[order[1:]] == ids[order[:-1]]) & (ids[order[1:]] != BLANK)
    return order[1:][repeats], order[:-1][repeats]


def _stays_the_same(ids: Integers, values: Integers) -> bool:
    """Whether rows with the same id agree on a value far more often than chance would have it."""
    later, earlier = _pairs(ids)
    by_chance = len(later) * (1 - np.sum((np.bincount(values + 1) / len(values)) ** 2))
    return bool(by_chance >= 8 and np.sum(values[later] != values[earlier]) <= by_chance / 20)


def _follows(one: Profile, other: Profile) -> bool:
    """Whether one only rises, or only falls, with the other, as a band does with its value."""
    if not (one.is_numeric and other.is_numeric):
        return False
    steps = np.diff(other.values[np.argsort(one.values, kind="stable")])
    return not (np.any(steps > 0) and np.any(steps < 0))


def _is_a_score(profile: Profile, risk: Profile) -> bool:
    """Whether it ranks the rows much as a risk does, as another model's whole percentages do."""
    if not (profile.is_numeric and risk.looks_like_risk):
        return False
    both = ~np.isnan(profile.values + risk.values)
    ranks = [np.sort(x).searchsorted(x) for x in (profile.values[both], risk.values[both])]
    return all(map(np.any, ranks)) and bool(np.abs(np.corrcoef(ranks)).min() > 0.9)


def _is_shown(profile: Profile, others: Sequence[Profile]) -> bool:
    """Whether its first rows behave as people's do."""
    ids = _codes(profile)
    later, earlier = _pairs(ids)
    if len(later) < FEWEST_IDS // 2 or any(_is_a_score(profile, each) for each in others):
        return False
    for other in others:
        is_trait = other.mentions(words.TRAITS | words.OUTCOME) or other.events is not None
        if is_trait and _stays_the_same(ids, _codes(other)) and not _follows(profile, other):
            return True
    if np.mean(later - earlier == 1) < 0.95:
        return False
    sizes = np.bincount(ids[ids != BLANK])[:-1]
    is_code = all(re.search(r"\d{3}", cell) and len(cell) > 3 for cell in profile.spellings)
    if len(sizes) > sizes.mean() and (is_code or (sizes == sizes[0]).all()):
        return not any(_follows(profile, each) for each in others if each.looks_like_risk)
    # A clock that runs on within each id, and starts again with the next.
    clocks = (each.values for each in others if each.is_numeric and not each.looks_like_risk)
    return any(
        np.mean(x[later] > x[earlier]) > 0.95 and np.sum(np.diff(x) < 0) > len(sizes) / 2
        for x in clocks
    )


def suspects(unused: Sequence[Profile], every: Sequence[Profile]) -> list[Suspect]:
    """The likeliest first."""
    found = [Suspect(each.name, True) for each in unused if _is_named(each)]
    others = [x for x in unused[:200] if not _is_named(x) and _could_be_ids(x)]
    for each in others[:20]:
        if _is_shown(each, [other for other in every[:50] if other is not each]):
            found.append(Suspect(each.name, False, True))
    different = (x for x in others if len(x.spellings) > 0.9 * len(x.cells) and x.field.heading)
    found += [Suspect(each.name, False) for each in different]
    return list({each.name: each for each in found[:MOST_COLUMNS][::-1]}.values())[::-1]


@dataclass(frozen=True)
class Copies:
    """A column that may number stacked copies of the same people."""

    name: str
    are_imputed: bool


def copies_column(unused: Sequence[Profile]) -> Copies | None:
    """Of imputations, as mice, Stata, SPSS and SAS write them, or of repeated cross-validation."""
    for each in unused:
        if _IMPUTATION.fullmatch(_letters(each)) and each.is_whole:
            return Copies(each.name, True)
    return next((Copies(x.name, False) for x in unused if _REPETITION.fullmatch(_letters(x))), None)


def repeated_column(
    found: Sequence[Suspect],
    columns: Mapping[str, SourceColumn],
    event: Booleans,
    among: Booleans | None = None,
) -> tuple[str, int] | None:
    """The first whose ids repeat, within the rows `among` if given, and how many people it has."""
    for each in found:
        if are_different_numbers(columns[each.name]):
            continue
        ids = read_distinct(columns[each.name])
        repeats = int(np.count_nonzero(ids.codes != BLANK)) > len(ids)
        if repeats and among is not None:
            repeats = len(_pairs(ids.codes[among])[0]) > 0
        if repeats and (each.is_named or each.is_shown or _stays_the_same(ids.codes, event * 1)):
            return each.name, len(ids)
    return None


def extra_rows_note(column: str, people: int, rows: int) -> Caveat:
    """For rows with only an id, such as those of a repeating instrument in REDCap."""
    return Caveat(
        "extra-rows",
        "Some of the excluded rows are not further people",
        f"The {rows:,} rows have only {people:,} different values of {quoted(column)}. The extra "
        "rows have neither a score nor an outcome, so nobody was counted twice, but the number "
        "excluded is too high.",
        advice="Remove those rows to have it right.",
    )


def repeat_note(column: str, people: int, rows: int) -> Caveat:
    return Caveat(
        CODE,
        "Some people have several rows",
        f"The {rows:,} rows have only {people:,} different values of {quoted(column)}, yet each "
        "row was counted as a different person. If they are the same people, the results describe "
        "rows, not people, and the intervals are too narrow.",
        advice="Say which column names the person.",
    )


def repetition_notes(column: SourceColumn, event: Booleans) -> Iterator[Caveat]:
    """Each repetition has the same people, and so as many cases and controls as any other."""
    codes = read_distinct(column).codes
    cases, controls = (np.bincount(codes[rows] + 1)[1:] for rows in (event, ~event))
    if len(cases) == len(controls) > 1 and not (np.ptp(cases) or np.ptp(controls)):
        yield Caveat(
            CODE,
            "The file seems to hold the same people several times",
            f"Column {quoted(column.name)} has {len(cases):,} values, each with the same numbers "
            "of cases and of others. If those are repeats on the same people, each was counted as "
            "a different person, so the intervals are too narrow.",
            advice="Say which column names the person, or give each person one row.",
        )


def imputation_notes(column: SourceColumn, *, knows_people: bool) -> Iterator[Caveat]:
    sizes = np.bincount(read_distinct(column).codes + 1)[1:]
    # A yes/no column that marks the rows with an imputed value has two unequal parts.
    if len(sizes) > 2 or (len(sizes) == 2 and sizes[0] == sizes[1]):
        effect = (
            "The intervals allow for the copies, but not for the uncertainty of the imputed values."
            if knows_people
            else "Each copy was counted as a different person, so the intervals are too narrow."
        )
        yield Caveat(
            "stacked-imputations" if knows_people else CODE,
            "The file holds stacked imputations",
            f"Column {quoted(column.name)} numbers {len(sizes):,} copies of the same people. "
            f"{effect}",
            advice="Give each person one row, such as their mean score over the imputations.",
        )
