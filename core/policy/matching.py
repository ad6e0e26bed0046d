"""Setting one rule's actions against another's."""

from collections.abc import Sequence


def places_among(ours: Sequence[str], theirs: Sequence[str]) -> list[int]:
    """For each of their actions, the place of the one of ours that it counts as.

    That is the action of the same name. Any other goes by its place, as the mildest, one between or
    the strongest, but never passes one that has its name. Of two actions, the second goes with our
    second.
    """
    last = len(ours) - 1 if len(theirs) > 2 else 1
    by_place = [*(min(at, last) for at in range(len(theirs) - 1)), last]
    named = {at: ours.index(each) for at, each in enumerate(theirs) if each in ours}
    if list(named.values()) != sorted(named.values()):
        return by_place
    places = []
    for at, place in enumerate(by_place):
        lowest = max((x for other, x in named.items() if other <= at), default=0)
        highest = min((x for other, x in named.items() if other >= at), default=len(ours) - 1)
        places.append(min(max(place, lowest), highest))
    return places


def actions_up_to(step: int, ours: Sequence[str], theirs: Sequence[str]) -> int:
    """How many of their actions lie below this step of ours."""
    return sum(place <= step for place in places_among(ours, theirs))
