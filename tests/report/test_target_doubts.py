"""What the warning about several targets says, against the results that it is about."""

import numpy as np
import pandas as pd
import pytest

import cutline
from tests.people.timelines import warnings_in

ZONES = {"action": ["wait", "test", "treat"], "cut": ["min-sensitivity:0.9", 3.5]}
SPLIT = {"split": "part", "choose_on": "train", "report_on": "test"}


def study(seed=0, size=1600):
    rng = np.random.default_rng(seed)
    ill = rng.random(size) < 0.3
    columns = {"outcome": ill * 1, "marker": rng.normal(2.0 * ill).round(2)}
    labels = {"sex": np.resize(["F", "M"], size), "part": np.repeat(["train", "test"], size // 2)}
    return pd.DataFrame(columns | labels)


def followed(seed):
    rng, frame = np.random.default_rng(seed), study()
    onset, lost = rng.exponential(40 * np.exp(-frame["marker"])), rng.uniform(0, 9, len(frame))
    return frame.assign(outcome=(onset < lost) * 1, time=np.minimum(onset, lost))


def decided(frame, data=None, **choice):
    read = cutline.read(frame, outcome="outcome", score="marker", scale="raw", **(data or {}))
    return read.decide(bootstrap=0, **choice)


def doubt(decision):
    return warnings_in(decision.to_dict())["bound-not-sure"]


@pytest.mark.parametrize("shift", [0.1, 0.2, 0.3, 0.6])
def test_with_a_split_a_cut_off_is_called_sure_only_if_the_reported_rows_agree(shift):
    frame = study()
    frame["marker"] -= shift * (frame["part"] == "test")
    sure = decided(frame, SPLIT, rule="sure-sensitivity:0.9").to_dict()["models"][0]["point"]
    said = doubt(decided(frame, SPLIT, **ZONES))
    assert ("misses a target" in said) == (sure["sensitivity"]["value"] < 0.9)
    assert ("To be 95% sure" in said) == (sure["chance_met"] >= 0.95)


def test_targets_are_not_all_called_met_if_the_misses_seen_break_one():
    frame = followed(17)
    decision = decided(frame, {"time": "time", "horizon": 5}, rule="min-sensitivity:0.95", by="sex")
    assert "Not met by the misses seen" in " ".join(str(decision).split())
    assert "Counting the cases that it was seen to miss" in doubt(decision)


def test_a_chance_that_is_one_group_s_names_that_group():
    frame = study()
    frame["marker"] += 1.0 * (frame["sex"] == "F")
    said = doubt(decided(frame, rule="min-sensitivity:0.9", in_every="sex"))
    assert "finds at least 90 of every 100 cases (sex is “M”)" in said


def test_a_margin_in_each_group_is_not_called_sure_for_all_at_once():
    said = " ".join(str(decided(study(), rule="sure-sensitivity:0.9", by="sex")).split())
    assert "to be 95% sure in any one group" in said
