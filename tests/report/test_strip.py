"""The strip keeps "which model?" apart from "is any worth using?"."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from cutline.core.decision.choice import StatedTest
from cutline.core.decision.comparing.ratio_sweep import Leader, _smoothed, sweep_of
from cutline.core.interaction.slider import slider_scale
from cutline.core.policy.preference import Preference
from cutline.core.report.text.verdicts import certainty, range_verdict
from tests.evidence.samples import analysis_of, calibrated, decision_of

Y, P = calibrated(1, 600)
TWINS = list(expit(logit(P) + np.random.default_rng(0).normal(0, 0.05, (3, 600))))


@pytest.fixture(scope="module")
def twins():
    return analysis_of(Y, *TWINS, bootstrap=200)


def over(analysis, low, high, **more):
    span = Preference.of_ratio(low), Preference.of_ratio(high)
    decision = decision_of(analysis, 4, plausible=span, **more)
    return range_verdict(decision, sweep_of(decision))


def test_near_equal_models_are_worth_using_until_a_default_catches_up(twins):
    assert "a model is clearly worth using" in over(twins, 3, 5)
    assert "whether" not in over(twins, 3, 5)
    assert "whether any model beats acting on everyone" in over(twins, 40, 60)
    assert "worth using" not in over(twins, 40, 60)


def test_the_two_doubts_differ_in_colour_and_in_every_caption(twins):
    decision = decision_of(twins, 4)
    segments = slider_scale(decision, sweep_of(decision), 0.1, 100).segments
    which, whether = (next(x for x in segments if x.low < at < x.high) for at in (4, 50))
    assert (which.fill, whether.fill) == ("some_model_fill", "doubt_fill")
    assert set(which.captions).isdisjoint(whether.captions)


def test_a_comparator_in_the_running_leaves_it_open_whether_a_model_helps(twins):
    point = decision_of(twins, 4).point
    nurse = StatedTest("nurse", point.value("sensitivity"), point.value("specificity"))
    assert "whether any model beats “nurse”" in over(twins, 3.5, 4.5, comparators=(nurse,))
    decision = decision_of(twins, 4)
    assert certainty(decision).startswith("A model is clearly worth using.")
    rivalled = replace(decision, choice=replace(decision.choice, comparators=(nurse,)))
    assert "clearly" not in certainty(rivalled)


def test_smoothing_never_hides_a_default_that_is_in_the_running():
    a, b, everyone = Leader("a", "model"), Leader("b", "model"), Leader("everyone", "everyone")
    calls = [(a, b)] * 10 + [(a, b, everyone)] + [(a, b)] * 5
    assert _smoothed(calls) == [(a, b)] * 10 + [(a, b, everyone)] * 6
