"""Beyond 100,000 distinct scores, fits use fine bins. docs/methods.md states these bounds."""

import numpy as np
import pytest
from scipy.special import expit, logit

from cutline.core.evidence.tables import cells
from tests.evidence import obvious
from tests.evidence.samples import analysis_of, calibrated, model_of, values_of

BOUNDS = {
    "calibration_intercept": 1e-4,
    "calibration_slope": 1e-3,
    "ici": 1e-4,
    "e50": 1e-4,
    "e90": 1e-4,
    "eci": 1e-3,
    "ece": 1e-3,
    "emax": 1e-3,
}


@pytest.mark.parametrize(
    ("mean", "spread", "distort"),
    [(-1.5, 1.3, lambda x: x), (0, 3, lambda x: 1.5 * x + 1), (-10, 1.4, lambda x: x + 0.5)],
    ids=["calibrated", "overconfident", "1 in 10,000"],
)
def test_binned_estimates_keep_their_bounds_and_the_rest_stay_exact(
    mean, spread, distort, monkeypatch
):
    y, risks = calibrated(1, 120_000, mean, spread)
    p = expit(distort(logit(risks)))
    binned = analysis_of(y, p)
    assert len(binned.primary.cells.levels) <= cells.BINS
    counts = binned.primary.at(p[0])
    assert (counts.tp, counts.fp, counts.fn, counts.tn) == obvious.cells(y, p, p[0])

    monkeypatch.setattr(cells, "EXACT_LIMIT", len(y))
    found = values_of(binned)
    for key, exact in values_of(analysis_of(y, p)).items():
        assert found[key] == pytest.approx(exact, rel=0, abs=BOUNDS.get(key, 0)), key


def test_a_bin_is_narrow_and_holds_a_small_share_of_either_outcome():
    y, p = calibrated(2, 120_000)
    bins = model_of(y, p).cells
    assert np.max(logit(bins.means) - logit(bins.levels)) <= np.ptp(logit(p)) / 8191
    for people in (bins.cases, bins.controls):
        assert people.max() <= people.sum() / 4096 + 1


def test_weighted_rows_fall_into_the_same_bins_as_repeated_ones():
    y, p = calibrated(3, 110_000)
    times = np.random.default_rng(0).integers(1, 4, len(y))
    weighted = model_of(y, p, weight=times * 1.0).cells
    repeated = model_of(np.repeat(y, times), np.repeat(p, times)).cells
    assert np.array_equal(weighted.levels, repeated.levels)
    assert np.array_equal(weighted.cases, repeated.cases)
