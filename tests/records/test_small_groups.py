"""Pooling hides a small group's name and results, but not that the rule fails there."""

import json

import pandas as pd
import pytest

from tests.records.making import pages_of, recorded

EVERY_GROUP = [{"measure": "sensitivity", "at_least": 0.85, "every_group": True}]


def with_tiny_group(risk):
    rows = [(1, 0.6, "large")] * 150 + [(0, 0.05, "large")] * 300 + [(1, risk, "Tinyville")] * 8
    return pd.DataFrame(rows, columns=["outcome", "risk", "site"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("criteria", "title"),
    [
        (EVERY_GROUP, "does not meet our criteria in a small group"),
        ([], "works less well in a small group"),
    ],
)
def test_page_one_says_that_the_rule_fails_in_a_hidden_group(tmp_path, criteria, title):
    record = recorded(frame := with_tiny_group(0.05), {"group": "site"}, criteria=criteria)
    record.save(tmp_path / "r.pdf")
    first, *later = pages_of(tmp_path / "r.pdf")
    assert title in first
    assert ("Not met in a small group" in " ".join(later)) == bool(criteria)
    assert "All hold" not in " ".join(later)
    assert "Tinyville" not in json.dumps(record.to_dict())
    assert record.verify(frame) == []


def test_a_hidden_group_that_does_well_is_not_warned_of():
    record = recorded(with_tiny_group(0.6), {"group": "site"}, criteria=EVERY_GROUP)
    codes = [each["code"] for each in record.to_dict()["exhibits"]["warnings"]]
    assert "pooled-groups" in codes
    assert "hidden-group" not in codes
