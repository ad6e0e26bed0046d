"""Columns that the import screen offers as a score, a group or the site."""

from collections.abc import Sequence

from cutline.core.reading.cells import vocabulary as words
from cutline.core.reading.cells.spelling import lacks_number
from cutline.core.reading.columns.bands import MANY_GROUPS
from cutline.core.reading.columns.guessing import names_count, names_score
from cutline.core.reading.columns.profiles import Profile
from cutline.core.reading.people.repeats import named_for_people
from cutline.core.reading.people.times import holds_dates

_SITES = frozenset(
    words.words_in("site centre center hospital clinic practice study trial klinik zentrum")
)
_GROUPS = _SITES | frozenset(
    words.words_in("""
    ward country region cohort group subgroup sex gender race ethnicity ethnic band geschlecht
    sexe sexo sesso geslacht
    """)
)
_LABELLING = words.IDENTIFIER | {"name", "code", "no", "number", "cat", "category"}
_TIMING = frozenset(words.words_in("minute minutes hour hours day days weeks months years"))

_ONSET = frozenset({"onset", "event"})
_WHEN = _TIMING | {"onset", "time", "timestamp", "date", "datetime", "t", "hr", "hrs", "charttime"}
_MODEL = frozenset({"model", "algorithm", "method", "classifier", "learner", "estimator"})


def _names_group(profile: Profile, kinds: frozenset[str] = _GROUPS) -> bool:
    """By its last word that says anything: "site_id" and "age_group", but not "hospital_days"."""
    named = [word for word in profile.words if word not in _LABELLING]
    is_result = profile.mentions(words.OUTCOME | words.CONDITION | words.RISK)
    return bool(named) and named[-1] in kinds and not is_result


def plausible_groups(profiles: Sequence[Profile], whole: bool) -> list[Profile]:
    # In a long file sorted by site, the first rows all come from the same one.
    fewest = 2 if whole else 1
    return [x for x in profiles if _names_group(x) and fewest <= len(x.labels) <= 2 * MANY_GROUPS]


def plausible_sites(profiles: Sequence[Profile], whole: bool) -> list[Profile]:
    """Not a "study_id" that names each person."""
    fewest = 2 if whole else 1
    named = (each for each in profiles if _names_group(each, _SITES))
    return [x for x in named if fewest <= len(x.spellings) <= len(x.cells) / 10]


def plausible_scores(profiles: Sequence[Profile]) -> list[Profile]:
    """Every measurement that is not known to be something else. Risks and named scores lead."""
    other = words.BACKGROUND | words.FOLLOW_UP | words.OUTCOME | _TIMING

    def is_other(profile: Profile) -> bool:
        is_weight = profile.is_called(words.WEIGHT | words.SAMPLING)
        return profile.mentions(other) or is_weight or _names_group(profile) or names_count(profile)

    found = [
        each
        for each in profiles
        if each.is_measurement
        and not each.is_identifier
        and (names_score(each) or not is_other(each))
    ]
    return sorted(found, key=lambda each: not (names_score(each) or each.looks_like_risk))


def likely_about_people(profiles: Sequence[Profile]) -> dict[str, str]:
    """By option, the column to offer for the person, the two times and the model's name."""

    def is_time(profile: Profile) -> bool:
        is_readable = profile.is_numeric or profile.is_empty or holds_dates(profile.cells)
        is_named = profile.mentions(_WHEN) or holds_dates(profile.cells)
        return is_readable and is_named and not profile.mentions(words.TRAITS)

    def is_onset(profile: Profile) -> bool:
        return profile.mentions(_ONSET) or any(map(lacks_number, profile.spellings))

    times = sorted(filter(is_time, profiles), key=lambda each: not each.mentions(_ONSET))
    found = {
        "person": [*named_for_people(profiles), *(x for x in profiles if x.is_identifier)],
        "at": [each for each in times if not is_onset(each)],
        "onset": list(filter(is_onset, times)),
        "model_column": [x for x in profiles if x.mentions(_MODEL) and not x.is_measurement],
    }
    return {option: each[0].name for option, each in found.items() if each}
