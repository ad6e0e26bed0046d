"""Work on a second core gives what one core would, and stops when it is abandoned."""

from itertools import count

import numpy as np
import pytest

from cutline.core.evidence.tables.sorted_scores import BLOCK, SortedScores
from cutline.core.evidence.tables.threads import LEAD, WORTH_SHARING, ahead, sort_in_place
from cutline.core.progress import Cancelled


def test_items_made_ahead_keep_their_order():
    with ahead(iter(range(3 * LEAD))) as items:
        assert list(items) == list(range(3 * LEAD))


def test_a_cancel_stops_the_making_of_items():
    endless = count()
    with pytest.raises(Cancelled), ahead(endless):
        raise Cancelled
    assert next(endless) <= LEAD


def test_a_fault_in_making_an_item_reaches_the_caller():
    with pytest.raises(ZeroDivisionError), ahead(1 / x for x in (1, 0)) as items:
        list(items)


def test_a_search_in_blocks_is_the_plain_search():
    rng = np.random.default_rng(0)
    levels = np.sort(rng.random(50_000).round(5))
    wanted = np.sort(rng.uniform(-0.5, 1.5, 5 * BLOCK).round(5))
    flagged, above = SortedScores(levels).around(wanted)
    assert np.array_equal(flagged, len(levels) - levels.searchsorted(wanted, "left"))
    assert np.array_equal(above, len(levels) - levels.searchsorted(wanted, "right"))


@pytest.mark.parametrize("decimals", [0, 2, 12])
def test_a_sort_on_two_cores_is_the_plain_sort(decimals):
    values = np.random.default_rng(0).normal(size=WORTH_SHARING + 1).round(decimals)
    expected = np.sort(values)
    sort_in_place(values)
    assert np.array_equal(values, expected)
