"""Notes on the spacing of people's scores."""

from collections.abc import Iterator

import numpy as np

from cutline.core.arrays import Booleans, Integers
from cutline.core.data.caveat import Caveat
from cutline.core.data.timelines import TICKS_A_DAY
from cutline.core.reading.cells.spelling import quoted

LONG_GAP = 50
"""As a multiple of the usual time between scores. It is also at least two days."""


def repeated_times(rows: int, treatment: str) -> Iterator[Caveat]:
    if rows:
        scores = "1 score has" if rows == 1 else f"{rows:,} scores have"
        yield Caveat(
            "repeated-times",
            "Some scores share a time",
            f"{scores} the same time as another for the same person. {treatment}",
            advice="If the rows are duplicates, remove them.",
        )


def about_steps(steps: Integers, starts: Integers) -> Iterator[Caveat]:
    """`steps` are the ticks from each row to the next, and 1 from one person to the next."""
    treatment = "Each counts, but with a silence they raise only one alert."
    yield from repeated_times(int(np.count_nonzero(steps == 0)), treatment)
    some = steps[:: len(steps) // 10_000 + 1]
    if not len(some := some[some > 1]):
        return
    long = np.flatnonzero(steps > max(LONG_GAP * np.median(some), 2 * TICKS_A_DAY))
    if (share := steps[long].sum() / steps.sum()) > 0.2:
        people = len(np.unique(starts.searchsorted(long, side="right")))
        yield Caveat(
            "long-gaps",
            "Long gaps between scores count as time watched",
            f"They are {share:.0%} of it, among {people:,} of the people. If they lie between "
            "stays, the alerts per 100 days are too low.",
            advice="Take the stay's id as the person.",
        )


def fewer_scores(model: str, absent: Booleans) -> Caveat:
    return Caveat(
        "fewer-scores",
        f"{quoted(model)} has fewer scores",
        f"It has none in {np.count_nonzero(absent):,} of the {len(absent):,} rows, so it has fewer "
        "chances to catch a case, and to alert falsely.",
    )
