"""The ROC hull's sides are the blocks of SciPy's isotonic regression."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from cutline.core.evidence.measures.discrimination import isotonic_brier
from cutline.core.evidence.tables.hull import PASSES
from cutline.core.evidence.tables.sorted_scores import Corners


def steps_with(found, added):
    tp, fp = np.cumsum(found, axis=-1, dtype=float), np.cumsum(added, axis=-1, dtype=float)
    return Corners(-np.arange(tp.shape[-1]), tp, fp, fp, tp[..., -1], fp[..., -1])


def scipys_brier(found, added):
    people = found + added
    cases, people = found[people > 0], people[people > 0]
    risks = isotonic_regression(cases / people, weights=people, increasing=False).x
    return np.sum(cases * (1 - risks) ** 2 + (people - cases) * risks**2) / people.sum()


@pytest.mark.parametrize("size", [8, 40, 3000])
def test_each_replicate_has_its_own_hull_even_with_empty_steps_or_no_cases(size):
    rng = np.random.default_rng(size)
    found, added = rng.poisson(0.8, (30, size)), rng.poisson(np.linspace(0, 4, size), (30, size))
    found[[0, 7, -1]] = 0
    expected = list(map(scipys_brier, found, added))
    assert isotonic_brier(steps_with(found, added)) == pytest.approx(expected, abs=1e-14)


def test_a_long_smooth_dent_is_bridged():
    added = np.tile(np.arange(1, 10 * PASSES), (3, 1))
    found = np.ones_like(added)
    found[:, -5] = 2000, 1, 500
    expected = list(map(scipys_brier, found, added))
    assert isotonic_brier(steps_with(found, added)) == pytest.approx(expected, abs=1e-14)


def test_points_along_a_side_are_not_corners():
    assert steps_with([2, 1, 1, 1], [0, 1, 1, 5]).hull[1].tolist() == [0, 2, 3]
